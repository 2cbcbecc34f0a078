"""Finding the columns from which a target was worked out, such as the parts of a total."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lib.data import roles
from lib.data.guesses import Guess
from lib.data.model import Kind, Table
from lib.data.roles import evidence
from lib.i18n import N_, Message

LEAST_ROWS, MOST_ROWS, MOST_TERMS = 40, 600, 12
# A formula holds if it leaves no more than this share of the target's deviation: exactly, or but for rounding.
EXACT, ROUNDED = 0.002, 0.03
# The share of rows that it must hold in, as the rest may be slips, and that a column must fill to take part.
MOST, FILLED = 0.95, 0.7

# Columns, with how they are tied to the target as the reason.
Formula = Guess[tuple[str, ...]]


@evidence.once_per_table
def behind(table: Table, target: str) -> Formula | None:
    """The columns that a formula ties to the target.

    It is sure, so that they can be left out unasked, if it is one that people write and other features remain.
    A table of two features is more likely an exercise, in which the formula is what is to be learnt.
    """
    features = set(roles.features(table, target).default)
    names = [name for name in evidence.examined(table) if name in features and name not in roles.clocks(table)]
    rows = table.frame[[*names, target]].iloc[evidence.sample_rows(table)].dropna(subset=target)
    rows = rows.iloc[:: 1 + len(rows) // MOST_ROWS]
    if len(rows) < LEAST_ROWS or rows[target].nunique() < 2 or len(features) < 2:
        return None
    y = rows.pop(target)
    numbers = rows[[name for name in names if table.kinds[name] == Kind.NUMBER]].astype(float)
    found = list(_relabellings(rows, y, table))
    if ended := tuple(name for name in roles.follow_ups(table, target) if name in features):
        text = N_("“{names}” says how long a row was followed, which is known only once “{target}” is.")
        found.append(Guess(ended, Message(text, target=target, names="”, “".join(ended))))
    if table.kinds[target] == Kind.NUMBER and y.nunique() > 2:
        found = [*_arithmetic(numbers, y.astype(float)), *found]
    if not (sure := [formula for formula in found if formula.sure]):
        return next(iter(found), None)
    parts = tuple(dict.fromkeys(name for formula in sure for name in formula.value))
    return Guess(parts, sure[0].reason, sure=len(features) > max(len(parts), 1 if ended else 2))


def _relabellings(rows: pd.DataFrame, y: pd.Series, table: Table) -> Iterator[Formula]:
    """Columns that hold the target's classes under other names, that were cut into them, or that were cut from it."""
    classes = pd.factorize(y)[0]
    for name, values in rows.items():
        labels, told = pd.factorize(values)[0], {"target": y.name, "name": name}
        if _are_common(classes) and labels.max() == classes.max() == evidence.combined(classes, labels).max():
            yield Guess((str(name),), Message("“{target}” is the same as “{name}”, only with other labels.", **told))
        elif _is_filled_for_one(values, classes):
            yield Guess((str(name),), Message("“{name}” is filled in for just one class of “{target}”.", **told))
        elif table.kinds[str(name)] == Kind.NUMBER and _is_cut(values, classes):
            yield Guess((str(name),), Message("“{target}” just says which range “{name}” falls in.", **told))
        elif table.kinds[str(y.name)] == Kind.NUMBER and _is_cut(y, labels):
            yield Guess((str(name),), Message("“{name}” just says which range “{target}” falls in.", **told))


def _are_common(labels: np.ndarray) -> bool:
    """Whether there are few labels, and two with too many rows to match another column by chance."""
    return 0 < labels.max() < roles.MAX_CLASSES and np.sort(np.bincount(labels[labels >= 0]))[-2] >= 10


def _is_filled_for_one(values: pd.Series, classes: np.ndarray) -> bool:
    """Whether one of two classes has a value and the other has none, as only those who left have a reason to."""
    if classes.max() != 1 or not _are_common(classes):
        return False
    fewer, more = sorted(values.notna().groupby(classes).mean())
    return fewer <= 1 - MOST and more >= MOST


def _is_cut(values: pd.Series, labels: np.ndarray) -> bool:
    """Whether each label is one band of the values. Classes that are really apart leave a gap, and a cut does not."""
    numbers = values.to_numpy(float, na_value=np.nan)
    known = np.isfinite(numbers) & (labels >= 0)
    if known.mean() < FILLED or not _are_common(labels[known]):
        return False
    order = np.argsort(numbers[known])
    steps, borders = np.diff(numbers[known][order]), np.flatnonzero(np.diff(labels[known][order]))
    if len(borders) != labels.max() or not steps[borders].all() or np.count_nonzero(steps) < 2 * (labels.max() + 1):
        return False
    # A gap is wider than the ten nearest steps on its two sides together.
    rises, places = steps[steps > 0], np.cumsum(steps > 0)[borders] - 1
    return all(rises[place] <= rises[max(place - 5, 0) : place + 6].sum() / 2 for place in places)


def _arithmetic(numbers: pd.DataFrame, y: pd.Series) -> Iterator[Formula]:
    """Every formula that gives the target, since a table may hold both its parts and its logarithm."""
    while formula := _one_formula(numbers, y):
        yield formula
        numbers = numbers.drop(columns=list(formula.value))


def _one_formula(numbers: pd.DataFrame, y: pd.Series) -> Formula | None:
    """A sum, a product (which is a sum of logarithms), or one column on another scale."""
    logs, log_y = numbers.where(numbers > 0).apply(np.log), y.where(y > 0).transform(np.log)
    other = None
    for inputs, output, signs in ((numbers, y, "+−"), (logs, log_y, "×÷"), (logs, y, ""), (numbers, log_y, "")):
        weights, error = _terms(inputs, output)
        names = tuple(weights.index)
        # A day's opening price is very near its closing price, but is not worked out from it.
        if len(names) == 1 and error <= (1e-6 if signs and abs(weights.iloc[0] - 1) < 0.02 else 2 * EXACT):
            return Guess(names, Message("“{target}” is “{name}” on another scale.", target=y.name, name=names[0]))
        if not signs or not 2 <= len(names) <= MOST_TERMS:
            continue
        text = Message("“{target}” can be worked out from “{names}”.", target=y.name, names="”, “".join(names))
        if np.allclose(weights.abs(), 1, atol=0.02):
            # Shares that add up to 100, or a total with a fixed fee, are not the bare sum.
            bare = abs((output - inputs[list(names)] @ weights.round()).median()) <= ROUNDED * output.std()
            written = Message("“{target}” is {formula}.", target=y.name, formula=_written(weights, signs))
            # Of an area and a price per square metre, only the ratio is unknown beforehand. It has the most values.
            parts = names if signs == "+−" else (str(numbers[list(names)].nunique().idxmax()),)
            return Guess(parts, written if bare else text)
        plain_mean = signs == "+−" and np.allclose(weights, 1 / len(names), rtol=0.03)
        if plain_mean or error <= EXACT:
            weighted_mean = signs == "+−" and weights.min() > 0 and np.isclose(weights.sum(), 1, atol=0.01)
            other = other or Guess(names, text, sure=bool(plain_mean or weighted_mean))
    return other


def _written(weights: pd.Series, signs: str) -> str:
    """Such as “a” + “b” − “c”."""
    terms = sorted(weights.items(), key=lambda term: term[1] < 0)
    text = " ".join(f"{signs[int(weight < 0)]} “{name}”" for name, weight in terms)
    return text.removeprefix(f"{signs[0]} ")


def _terms(inputs: pd.DataFrame, output: pd.Series) -> tuple[pd.Series, float]:
    """The weights of the columns that add up to the output, if any do, and the share of its deviation that is left."""
    inputs, nothing = inputs.loc[:, inputs.count() > FILLED * len(inputs)], (pd.Series(dtype=float), 1.0)
    X, y = inputs.to_numpy(float), output.to_numpy()
    known = (np.abs(X) < 1e100).all(axis=1) & (np.abs(y) < 1e100)
    X, y = X[known], y[known]
    if not X.shape[1] or len(y) < max(LEAST_ROWS, 2 * X.shape[1]):
        return nothing
    for _pass in range(2):  # Slips stand out more clearly once the worst are gone.
        kept = np.argsort(np.abs(_fit(X, y)[1]))[: int(len(y) * np.sqrt(MOST))]
        X, y = X[kept], y[kept]
    # A target that is nearly always the same is given by anything.
    if np.mean(y == np.median(y)) > 0.8 or _fit(X, y)[1].std() > ROUNDED * y.std():
        return nothing
    chosen = _needed(X, y)
    weights, errors = _fit(X[:, chosen], y)
    return pd.Series(weights, index=inputs.columns[chosen]), errors.std() / y.std()


def _needed(X: np.ndarray, y: np.ndarray) -> list[int]:
    """The columns that are left when each is dropped that the fit can do without, the least telling first."""
    allowed = max(1.5 * _fit(X, y)[1].std(), 1e-6 * y.std())
    chosen = list(range(X.shape[1]))
    telling = np.abs((X - X.mean(axis=0)).T @ (y - y.mean())) / np.maximum(X.std(axis=0), 1e-300)
    for column in np.argsort(telling):
        rest = [other for other in chosen if other != column]
        if rest and _fit(X[:, rest], y)[1].std() <= allowed:
            chosen = rest
    return chosen


def _fit(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights and the errors of least squares with an intercept."""
    spreads = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    scaled, centred = (X - X.mean(axis=0)) / spreads, y - y.mean()
    weights = np.linalg.lstsq(scaled.T @ scaled, scaled.T @ centred, rcond=1e-12)[0]
    return weights / spreads, centred - scaled @ weights
