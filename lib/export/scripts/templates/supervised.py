from functools import partial

import altair as alt
import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import (
    accuracy_score,
    balanced_accuracy_score,
    get_scorer,
    mean_absolute_error,
    precision_score,
    r2_score,
    roc_auc_score,
)
from sklearn.model_selection import cross_val_score

from .split import X_folds, X_test, X_train, folds, pipeline, y_folds, y_test, y_train
from .table import HERE, given
from .weights import fold_pipeline, fold_weights, test_weights, weighted, weights

# %% Fit
if given.classes:
    guessed = DummyClassifier().fit(X_train, y_train).predict(X_test)
else:
    guessed = DummyRegressor().fit(X_train, y_train).predict(X_test)
predicted = pipeline.fit(X_train, y_train).predict(X_test)
if given.classes:
    names = list(pipeline.classes_)
    positive = names[given.positive]
    if given.votes:
        values = pipeline.predict_proba(X_test)
        values = values[:, 1] - values[:, 0] if len(names) == 2 else values
    else:
        values = pipeline.decision_function(X_test)
    values = np.column_stack([-values, values]) if len(names) == 2 else values
if given.rule:
    rule, costs = given.rule, given.costs
    if given.calibrated:
        # The calibration comes from cross-validating the training rows, and so does a proposed threshold.
        probabilities = softmax(values / rule["temperature"] + rule["offsets"], axis=1)
    else:
        probabilities = pipeline.predict_proba(X_test).round(12)
    called = probabilities[:, given.positive] >= rule["threshold"]
    predicted = np.where(called, positive, names[1 - given.positive])
    misses, false_alarms = ~called & (y_test == positive), called & (y_test != positive)

# %% Score
if given.folds:
    if given.weighted:
        fold_pipeline.set_params(**given.fold_settings)
        in_folds = partial(cross_val_score, fold_pipeline, X_folds, y_folds, cv=folds)
    else:
        in_folds = partial(cross_val_score, pipeline, X_folds, y_folds, cv=folds)
if given.weighted:
    auc = partial(roc_auc_score, sample_weight=test_weights)
    scores = {
        "accuracy": accuracy_score(y_test, predicted, sample_weight=test_weights),
        "balanced_accuracy": balanced_accuracy_score(y_test, predicted),
        "auc": np.mean([auc(y_test == name, values[:, names.index(name)]) for name in y_test.unique()]),
        "recall": np.mean(predicted[y_test == positive] == positive),
        "precision": precision_score(y_test == positive, predicted == positive, sample_weight=test_weights),
        "cost": test_weights @ (costs["miss"] * misses + costs["false_alarm"] * false_alarms),
        "cv_balanced_accuracy": in_folds(scoring="balanced_accuracy").mean(),
        "baseline": np.average(y_test == (y_train.value_counts() * weights).idxmax(), weights=test_weights),
        "cv_accuracy": in_folds(scoring=weighted(get_scorer("accuracy"), fold_weights)).mean(),
    }
else:
    scores = {
        "accuracy": accuracy_score(y_test, predicted),
        "balanced_accuracy": balanced_accuracy_score(y_test, predicted),
        "auc": np.mean([roc_auc_score(y_test == name, values[:, names.index(name)]) for name in y_test.unique()]),
        "recall": np.mean(predicted[y_test == positive] == positive),
        "precision": np.mean(y_test[predicted == positive] == positive),
        "cost": costs["miss"] * misses.sum() + costs["false_alarm"] * false_alarms.sum(),
        "cv_balanced_accuracy": in_folds(scoring="balanced_accuracy").mean(),
        "baseline": accuracy_score(y_test, guessed),
        "cv_accuracy": in_folds(scoring="accuracy").mean(),
        "r2": r2_score(y_test, predicted),
        "mae": mean_absolute_error(y_test, predicted),
        "baseline_mae": mean_absolute_error(y_test, guessed),
    }

# %% Plot
results = pd.DataFrame({"actual": y_test, "predicted": predicted})
if given.classes:
    chart = alt.Chart(results[:5000]).mark_rect().encode(x="predicted:N", y="actual:N", color="count()")
else:
    chart = alt.Chart(results[:5000]).mark_circle().encode(x="actual:Q", y="predicted:Q")
given.save_chart(chart, HERE / "chart.html")
