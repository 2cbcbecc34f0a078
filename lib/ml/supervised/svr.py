"""Support vector regression."""

from dataclasses import dataclass

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lib.data.model import Kind
from lib.ml.supervised import svm
from lib.ml.supervised.problem import Problem, typical_inputs

CURVE_POINTS = 200


@dataclass(frozen=True)
class Settings(svm.Kernel):
    epsilon: float = 0.1

    def estimator(self, scaled: bool) -> SVR | TransformedTargetRegressor:
        """Where the features are `scaled` the target is too, so that C and epsilon mean the same on any table."""
        model = SVR(**self.params(), epsilon=self.epsilon)
        return TransformedTargetRegressor(model, transformer=StandardScaler()) if scaled else model


@dataclass(frozen=True, eq=False)
class Model:
    """An SVR of (target - offset) / unit, which predicts in the target's own units."""

    svr: SVR
    offset: float
    unit: float

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.svr.predict(X) * self.unit + self.offset


@dataclass(frozen=True, eq=False)
class Fit:
    """Scores are on the test rows, and `tube` is epsilon in the target's units. Baselines guess the mean."""

    model: Model
    r2: float
    mae: float
    baseline_r2: float
    baseline_mae: float
    tube: float
    shown: np.ndarray
    predicted: np.ndarray
    support: np.ndarray


def fit(problem: Problem, settings: Settings) -> Fit:
    X, y, test = problem.X, problem.y, problem.test
    known = y[problem.train]
    offset, unit = (known.mean(), known.std() or 1.0) if problem.recipe.scale != "none" else (0.0, 1.0)
    model = Model(
        svm.trained(settings.estimator(scaled=False), X[problem.train], (known - offset) / unit), offset, unit
    )
    shown, guess = problem.shown(), np.full(len(test), known.mean())
    needed, predicted = np.union1d(shown, test), np.zeros(len(y))
    predicted[needed] = model.predict(X[needed])
    return Fit(
        model=model,
        r2=float(r2_score(y[test], predicted[test])),
        mae=float(mean_absolute_error(y[test], predicted[test])),
        baseline_r2=float(r2_score(y[test], guess)),
        baseline_mae=float(mean_absolute_error(y[test], guess)),
        tube=float(settings.epsilon * unit),
        shown=shown,
        predicted=predicted[shown],
        support=problem.train[model.svr.support_],
    )


def along(problem: Problem, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Values of one feature over its range, and prepared rows that have them, with all else typical."""
    known = problem.inputs[name].iloc[problem.train].dropna()
    if problem.kinds[name] == Kind.CATEGORY:
        values = known.value_counts().index[:CURVE_POINTS].sort_values().to_numpy()
    elif problem.kinds[name] == Kind.TIME and problem.recipe.categories == "ordinal":
        values = np.unique(known)  # Other times have no code.
    else:
        values = np.linspace(problem.inputs[name].min(), problem.inputs[name].max(), CURVE_POINTS)
    rows = typical_inputs(problem).iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
    rows[name] = values
    return values, problem.transformer.transform(rows)
