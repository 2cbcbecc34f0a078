from functools import partial

import altair as alt
import numpy as np
import pandas as pd
from sklearn.metrics import (
    accuracy_score,
    balanced_accuracy_score,
    get_scorer,
    mean_absolute_error,
    r2_score,
    roc_auc_score,
)
from sklearn.model_selection import GridSearchCV

from .split import X_folds, X_test, X_train, folds, pipeline, y_folds, y_test, y_train
from .table import HERE, given
from .weights import fold_pipeline, fold_weights, test_weights, weighted, weights

# %% Fit
if given.ranks_rows:

    def scorer(fitted, X, y, sample_weight=None):
        # The mean AUC of each class against the rest.
        if y.nunique() < 2:
            return np.nan
        values = fitted.decision_function(X)
        if values.ndim == 1:
            values = np.column_stack([-values, values])
        by_class = dict(zip(fitted.classes_, values.T, strict=True))
        auc = partial(roc_auc_score, sample_weight=sample_weight)
        return np.mean([auc(y == one, by_class.get(one, np.zeros(len(y)))) for one in y.unique()])
else:
    scorer = get_scorer(given.scoring)
if given.candidates:
    candidates = given.candidates
    grid = [{given.prefix + name: [value] for name, value in one.items()} for one in candidates]
    if given.weighted:
        search = GridSearchCV(fold_pipeline, grid, cv=folds, scoring=weighted(scorer, fold_weights), refit=False)
    else:
        search = GridSearchCV(pipeline, grid, cv=folds, scoring=scorer, refit=False)
    search.fit(X_folds, y_folds)
    # A fold in which the score cannot be computed is left out.
    by_fold = [search.cv_results_[f"split{fold}_test_score"] for fold in range(search.n_splits_)]
    means = np.nanmean(np.column_stack(by_fold), axis=1)
    pipeline.set_params(**search.cv_results_["params"][means.argmax()])
    print(candidates[means.argmax()])
predicted = pipeline.fit(X_train, y_train).predict(X_test)

# %% Score
if given.weighted:
    scorer, accuracy_score = weighted(scorer, weights), partial(accuracy_score, sample_weight=test_weights)
scores = {
    "cv_score": means.max(),
    "test_score": scorer(pipeline, X_test, y_test),
    "auc": scorer(pipeline, X_test, y_test),
    "accuracy": accuracy_score(y_test, predicted),
    "balanced_accuracy": balanced_accuracy_score(y_test, predicted),
    "r2": r2_score(y_test, predicted),
    "mae": mean_absolute_error(y_test, predicted),
    "baseline_mae": (y_test - y_train.mean()).abs().mean(),
}

# %% Plot
results = pd.DataFrame({"actual": y_test, "predicted": predicted})
if given.classes:
    chart = alt.Chart(results[:5000]).mark_rect().encode(x="predicted:N", y="actual:N", color="count()")
else:
    chart = alt.Chart(results[:5000]).mark_circle().encode(x="actual:Q", y="predicted:Q")
given.save_chart(chart, HERE / "chart.html")
