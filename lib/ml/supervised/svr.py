"""Support vector regression."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.metrics import mean_absolute_error, r2_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lib.data import weekdays
from lib.data.model import Kind
from lib.ml import preparation
from lib.ml.supervised import svm
from lib.ml.supervised.machines import QuickSVR
from lib.ml.supervised.problem import Problem, typical_inputs

CURVE_POINTS = 200


@dataclass(frozen=True)
class Settings(svm.Kernel):
    epsilon: float = 0.1  # errors up to this size cost nothing

    def estimator(self, scaled: bool) -> SVR | TransformedTargetRegressor:
        """Where the features are `scaled` the target is too, so that C and epsilon mean the same on any table."""
        return _with_target(SVR(**self.params(), epsilon=self.epsilon), scaled)

    def machine(self) -> QuickSVR:
        """Takes the target as it is given."""
        return QuickSVR(**self.params(), epsilon=self.epsilon)


def _with_target(model: SVR, scaled: bool) -> SVR | TransformedTargetRegressor:
    return TransformedTargetRegressor(model, transformer=StandardScaler()) if scaled else model


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted regression and its scores on the test rows."""

    model: SVR | TransformedTargetRegressor  # predicts in the target's own units
    r2: float  # the share of variance explained
    mae: float  # the mean absolute error
    baseline_r2: float  # of always guessing the training mean
    baseline_mae: float  # likewise
    tube: float  # epsilon in the target's units
    shown: np.ndarray  # the problem's rows that a chart draws
    predicted: np.ndarray  # the amount for each of those
    support: np.ndarray  # the problem's rows that are support vectors


def fit(problem: Problem, settings: Settings) -> Fit:
    X, y, test = problem.X, problem.y, problem.test
    known = y[problem.train]
    scaled = problem.recipe.scale != "none"
    with warnings.catch_warnings():
        # Rounding fails this check where amounts near 0 stand among huge ones. Scaling is invertible all the same.
        warnings.filterwarnings("ignore", "The provided functions or transformer are not strictly inverse")
        model = svm.trained(_with_target(settings.machine(), scaled), X[problem.train], known)
    machine, unit = (model.regressor_, model.transformer_.scale_[0]) if scaled else (model, 1.0)
    guess = np.full(len(test), known.mean())
    shown = problem.shown()
    needed = np.union1d(shown, test)
    predicted = np.zeros(len(y))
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
        support=problem.train[machine.support_],
    )


def along(problem: Problem, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Values of one feature over its range, and prepared rows that have them, with all else typical."""
    known = problem.inputs[name].iloc[problem.train].dropna()
    if problem.kinds[name] == Kind.CATEGORY:
        commonest = known.value_counts().index[:CURVE_POINTS].sort_values()
        values = np.array(weekdays.in_order(commonest), dtype=object)
    elif problem.kinds[name] == Kind.TIME and problem.recipe.categories == "ordinal":
        values = np.unique(known)  # Other times have no code.
    else:
        values = np.linspace(problem.inputs[name].min(), problem.inputs[name].max(), CURVE_POINTS)
    rows = typical_inputs(problem).iloc[np.zeros(len(values), dtype=int)].reset_index(drop=True)
    rows[name] = values
    return values, preparation.transform(problem.transformer, rows)
