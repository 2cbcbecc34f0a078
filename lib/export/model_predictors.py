"""The part of a model file that predicts. Reading it makes sure that any row is answered, in bounded time."""

import math
from typing import Any

import numpy as np

from lib.export.model_parts import array, made, require
from lib.ml.supervised.linear import Weights
from lib.ml.supervised.machines import Machine
from lib.ml.supervised.neighbours import Voters
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.trees import LEAF, MOST_DEPTH, MOST_TREES, Trees

PLACE = "$.rule.machine"
# An SVM has no type, as in version 1.
TYPES: dict[type, str] = {Weights: "linear", Voters: "neighbours", Trees: "trees"}
# The squares and sums of larger numbers could overflow.
LARGEST = 1e150


def written(predictor: Predictor) -> dict[str, Any]:
    named = {"type": TYPES[type(predictor)]} if type(predictor) in TYPES else {}
    return named | vars(predictor)


def read(part: dict[str, Any], classes: int, width: int) -> Predictor:
    """`classes` is 0 for amounts, and `width` is that of a prepared row."""
    reader = {"svm": _machine, "linear": _weights, "neighbours": _voters, "trees": _trees}[part.get("type", "svm")]
    return reader({key: value for key, value in part.items() if key != "type"}, classes, width)


def _numbers(values: list[Any], *shape: int) -> np.ndarray:
    numbers = array(values, shape, PLACE).astype(float)
    require((np.abs(numbers) <= LARGEST).all(), PLACE)
    return numbers


def _indices(values: list[Any], count: int, low: int, end: int) -> np.ndarray:
    indices = array(values, (count,), PLACE, "i")
    require(((low <= indices) & (indices < end)).all(), PLACE)
    return indices


def _machine(part: dict[str, Any], classes: int, width: int) -> Machine:
    contests, vectors = math.comb(classes, 2) or 1, len(part["vectors"])
    if part["kernel"] == "linear":
        vectors, weights = contests, (0, 0)
    else:
        weights = (max(classes - 1, 1), vectors)
        require(len(part["counts"]) == classes and (not classes or sum(part["counts"]) == vectors), PLACE)
    shapes = {"vectors": (vectors, width), "weights": weights, "intercepts": (contests,)}
    return made(Machine, part, **{name: array(part[name], shape, PLACE) for name, shape in shapes.items()})


def _weights(part: dict[str, Any], classes: int, width: int) -> Weights:
    values = classes if classes > 2 else 1
    return Weights(_numbers(part["weights"], values, width), _numbers(part["intercepts"], values))


def _voters(part: dict[str, Any], classes: int, width: int) -> Voters:
    count, weights = len(part["rows"]), _numbers(part["class_weights"], classes)
    require(part["k"] <= count and (weights >= 1 / LARGEST).all(), PLACE)
    targets = _indices(part["targets"], count, 0, classes) if classes else _numbers(part["targets"], count)
    return made(Voters, part, rows=_numbers(part["rows"], count, width), targets=targets, class_weights=weights)


def _trees(part: dict[str, Any], classes: int, width: int) -> Trees:
    nodes, count, boosted = len(part["columns"]), len(part["roots"]), bool(part["start"])
    turns = classes if boosted and classes > 2 else 1
    trees = Trees(
        roots=_indices(part["roots"], count, 0, nodes),
        columns=_indices(part["columns"], nodes, LEAF, width),
        thresholds=_numbers(part["thresholds"], nodes),
        jumps=_indices(part["jumps"], nodes, 0, nodes),
        leaves=_numbers(part["leaves"], len(part["leaves"]), 1 if boosted else classes or 1),
        start=_numbers(part["start"], turns * boosted),
    )
    require(count % turns == 0 and count <= MOST_TREES * turns, PLACE)
    require((trees.jumps[trees.columns == LEAF] < len(trees.leaves)).all() and _is_well_grown(trees), PLACE)
    if classes and not boosted:
        require((trees.leaves >= 0).all() and np.allclose(trees.leaves.sum(axis=1), 1), PLACE)
    return trees


def _is_well_grown(trees: Trees) -> bool:
    """Whether each node is reached in exactly one way, within MOST_DEPTH questions. Then no row goes in circles."""
    splits = np.flatnonzero(trees.columns != LEAF)
    reached = np.concatenate([trees.roots, splits + 1, trees.jumps[splits]])
    if not np.array_equal(np.sort(reached), np.arange(len(trees.columns))):
        return False
    level = trees.roots
    for _depth in range(MOST_DEPTH):
        level = level[trees.columns[level] != LEAF]
        level = np.append(level + 1, trees.jumps[level])
    return bool((trees.columns[level] == LEAF).all())
