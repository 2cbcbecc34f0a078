"""A linear model as an equation in the user's own units."""

from dataclasses import dataclass, replace

import numpy as np

from lib.data.model import Kind
from lib.formats import rounded
from lib.ml import preparation
from lib.ml.supervised.linear import Weights
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.problem import Problem

# libsvm stops within about this much of the true decision value, so further digits mean nothing.
TOLERANCE = 0.003
MOST_TERMS = 60


@dataclass(frozen=True, eq=False)
class Linear:
    """The value is the sum of weight x term, plus the constant."""

    terms: list[str]  # such as "age" or "[city = Oslo]"
    weights: np.ndarray  # of the terms
    constant: float
    sizes: np.ndarray  # the largest size of each term among the training rows
    effects: np.ndarray  # the standard deviation of each weight x term over those rows
    tolerance: float  # how exactly the value is known
    margin: float  # for a boundary, the width of its margin among the prepared features
    bases: tuple[str, ...] = ()  # the categories, such as "city = Oslo", that the others are set against

    @property
    def has_boundary(self) -> bool:
        """False if the value is the same everywhere, as when one class is always predicted."""
        return bool(self.effects.max() > self.tolerance)

    def text(self, most: int = MOST_TERMS) -> str:
        """Such as "2 age - 0.5 height + 3". Past `most`, the weakest terms give way to an ellipsis."""
        kept = np.sort(np.argsort(-self.effects, kind="stable")[:most])
        parts = [(_shortest(self.weights[at], self.tolerance / self.sizes[at]), self.terms[at]) for at in kept]
        if np.delete(self.effects, kept).any():
            parts.append((1.0, "…"))
        parts.append((_shortest(self.constant, self.tolerance), ""))
        written = "".join(_signed(weight, term) for weight, term in parts if weight)
        if written.startswith(" - "):
            return f"-{written[3:]}"
        return written[3:] or "0"

    def boundary(self) -> str:
        """Where the value is 0, solved for the last term that counts. It needs `has_boundary`."""
        counting = np.flatnonzero(self.effects > self.tolerance)
        last = counting[-1]
        others = np.delete(np.arange(len(self.terms)), last)
        pivot = -self.weights[last]
        rest = replace(
            self,
            terms=[self.terms[at] for at in others],
            weights=self.weights[others] / pivot,
            constant=self.constant / pivot,
            sizes=self.sizes[others],
            effects=self.effects[others] / abs(pivot),
            tolerance=self.tolerance / abs(pivot),
        )
        return f"{self.terms[last]} = {rest.text()}"


def _shortest(value: float, tolerance: float) -> float:
    """The number with the fewest digits that is within the tolerance of the value."""
    tries = (0.0, *(rounded(value, digits) for digits in range(1, 13)))
    return next((short for short in tries if abs(short - value) <= tolerance), float(value))


def _signed(weight: float, term: str) -> str:
    number = "" if abs(weight) == 1 and term else f"{abs(weight):.12g}"
    return f" {'-' if weight < 0 else '+'} {' '.join(filter(None, [number, term]))}"


def _in_own_units(problem: Problem, weights: np.ndarray, intercept: float, unit: float = 1.0) -> Linear:
    """`unit` is the length of 1 on the scale of the model's own output."""
    terms, offsets, units = preparation.terms(problem.transformer)
    X, own = problem.X[problem.train], unit * weights / units
    return Linear(
        terms=terms,
        weights=own,
        constant=float(unit * intercept - own @ offsets),
        sizes=np.maximum(np.abs(X * units + offsets).max(axis=0), 1e-300),
        effects=unit * np.abs(weights) * X.std(axis=0),
        tolerance=TOLERANCE * unit,
        margin=2 / max(float(np.linalg.norm(weights)), 1e-300),
    )


def of_classifier(problem: Problem, model: Solved) -> dict[tuple[int, int], Linear]:
    """For each pair of classes, the decision value. It is positive on the second one's side."""
    return {
        (first, second): _in_own_units(problem, -weights @ model.machine.vectors[vectors], -intercept)
        for first, second, vectors, weights, intercept in model.machine.pairs()
    }


def of_regressor(problem: Problem, model: Solved) -> Linear:
    """The prediction."""
    return _in_own_units(problem, model.coef_[0], model.machine.intercepts[0] + model.offset / model.unit, model.unit)


def of_weights(problem: Problem, predictor: Weights, pair: tuple[int, int] | None = None, log: bool = False) -> Linear:
    """The prediction of a `Weights` or, for a `pair` of classes, the log odds of the second against the first.

    With `log`, the prediction is the target's logarithm.
    """
    every = np.column_stack([predictor.weights, predictor.intercepts])
    if pair is None:
        *weights, intercept = every[0]
        unit = 1.0 if log else float(problem.y[problem.train].std()) or 1.0
        return _rebased(problem, _in_own_units(problem, np.array(weights) / unit, intercept / unit, unit))
    if len(every) == 1:
        every = np.vstack([np.zeros_like(every), every])
    *weights, intercept = every[pair[1]] - every[pair[0]]
    return _rebased(problem, _in_own_units(problem, np.array(weights), intercept))


def _rebased(problem: Problem, linear: Linear) -> Linear:
    """The same equation, with the weight of each column's commonest category moved into the constant.

    One of a column's categories always holds, so only the differences between their weights mean anything.
    """
    weights, effects, constant, bases = linear.weights.copy(), linear.effects.copy(), linear.constant, []
    for name, places in preparation.columns_by_feature(problem.transformer).items():
        if problem.kinds[name] != Kind.CATEGORY or problem.recipe.categories != "onehot":
            continue
        marks = problem.X[np.ix_(problem.train, places)]
        base = places[marks.sum(axis=0).argmax()]
        constant += weights[base]
        weights[places] -= weights[base]
        effects[places] = np.abs(weights[places]) * marks.std(axis=0)
        bases.append(linear.terms[base][1:-1])
    return replace(linear, weights=weights, effects=effects, constant=float(constant), bases=tuple(bases))
