"""The automatic search's test score beside the better yardstick: a linear model or boosted trees, as they come.

python -m tests.benchmarks.tuning [real] [made] [amounts]

The search's constants were chosen on the `real` tables under seeds 1 to 3. Neither `made` nor `amounts` took part.
"""

import sys

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, linear_model

from lib import read_table, run
from lib.ml.supervised import estimates
from tests.shared import SHARED

SEEDS = (0, 4)
# Each with its target, where the app would ask.
CLASS_FILES = {
    "tables/Telco-Customer-Churn.csv": "",
    "tables/Social_Network_Ads.csv": "",
    "tables/iris.data": "",
    "tables/winequality-red.csv": "quality",
    "tables/titanic.csv": "Survived",
    "tables/breast-cancer-wisconsin.data": "",
    "tables/seeds_dataset.txt": "",
    "tables/Aggregation.txt": "",
    "tables/spiral.txt": "",
    "tables/watermelon3_gbk.csv": "",
    "tables/Algerian_forest_fires_dataset_UPDATE.csv": "",
    "tables/wholesale.csv": "Channel",
    "course/event.txt": "",
    "course/events.txt": "",
    "course/imbalance.txt": "",
    "course/multiple2.txt": "",
}
AMOUNT_FILES = {
    "tables/Advertising.csv": "Sales",
    "tables/ENB2012_data.xlsx": "Y1",
    "tables/winequality-red.csv": "quality",
    "tables/california_housing.csv": "median_house_value",
}


def files(targets):
    """The name, the link's parameters and the table of each that is there."""
    for name, target in targets.items():
        if (path := SHARED / name).exists():
            yield path.name, target and f"target={target}", read_table(path.read_bytes(), path.name)


def samples(*names):
    return [(name, f"data={name}", None) for name in names]


def made():
    def table(X, y):
        return pd.DataFrame(X).add_prefix("f").assign(label=np.where(y > 0, "yes", "no"))

    rng = np.random.default_rng(0)
    X = rng.normal(size=(10_000, 3))
    yield "3% defaults", "", table(X, rng.random(len(X)) < 1 / (1 + np.exp(6 - 2.7 * X[:, 0])))
    yield "1% rare", "", table(*datasets.make_classification(6000, 12, n_informative=5, weights=[0.99], random_state=0))
    yield "wide", "", table(*datasets.make_classification(400, 200, n_informative=8, random_state=0))
    yield "Hastie", "", table(*datasets.make_hastie_10_2(2000, random_state=0))
    X = rng.uniform(0, 6, (3000, 2))
    yield "chessboard", "", table(X, X.astype(int).sum(axis=1) % 2)


def yardsticks(problem):
    """The test AUC or R² of each, with smaller leaves on a table too small for leaves of 20 rows."""
    X, y, train, test = problem.X, problem.y, problem.train, problem.test
    trees = {"min_samples_leaf": int(np.clip(len(train) // 10, 1, 20)), "early_stopping": False, "random_state": 0}
    if not problem.classes:
        models = linear_model.Ridge(), ensemble.HistGradientBoostingRegressor(**trees)
        return [model.fit(X[train], y[train]).score(X[test], y[test]) for model in models]
    models = linear_model.LogisticRegression(max_iter=1000), ensemble.HistGradientBoostingClassifier(**trees)
    shares = [model.fit(X[train], y[train]).predict_proba(X[test]) for model in models]
    return [estimates.auc(y[test], one[:, 1] if len(problem.classes) == 2 else one).value for one in shares]


def compare(cases, score, task="", seeds=SEEDS):
    leads = []
    for name, params, table in cases:
        by_seed = []
        for seed in seeds:
            result = run(f"/grid_search?search=auto&seed={seed}&{task}&{params}", table)
            by_seed.append(result.scores[score] - max(yardsticks(result.model.winner.inputs.problem)))
        leads.append(np.nanmean(by_seed))
        print(f"{name}: {score} {result.scores[score]:.3f}, lead", *(f"{lead:+.4f}" for lead in by_seed), flush=True)
    print(f"Mean lead over the better yardstick on {len(leads)} tables: {np.mean(leads):+.4f} (target for AUC -0.01)")


if __name__ == "__main__":
    parts = sys.argv[1:] or ["real", "made", "amounts"]
    if "real" in parts:
        compare([*files(CLASS_FILES), *samples("iris", "wine", "breast_cancer", "digits")], "auc")
    if "made" in parts:
        compare(made(), "auc")
    if "amounts" in parts:
        compare([*files(AMOUNT_FILES), *samples("diabetes", "stadium")], "r2", "task=regression", SEEDS[:1])
