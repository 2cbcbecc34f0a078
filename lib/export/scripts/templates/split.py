import json

from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline

from .table import HERE, columns, data, given

# %% Split
X, y = data[columns[:-1]], data[columns[-1]]
if given.listed:
    given.reason
    split = json.loads((HERE / "split.json").read_text())
    parts = [whole.iloc[split[side]] for whole in (X, y) for side in ("train", "test")]
elif given.stratify:
    parts = train_test_split(X, y, test_size=given.test_size, stratify=y, random_state=given.seed)
else:
    parts = train_test_split(X, y, test_size=given.test_size, random_state=given.seed)
X_train, X_test, y_train, y_test = parts
if given.folds:
    if given.listed:
        X_folds, y_folds, folds = X_train, y_train, split["folds"]
    else:
        X_folds, y_folds = X_train.head(given.search_rows), y_train.head(given.search_rows)
        folds = given.folds

# %% Prepare
prepare = given.prepare
model = given.model
pipeline = Pipeline([("prepare", prepare), ("model", model)])
