"""The labels that a formula keeps, so that it knows them in a later file however that spells them."""

from dataclasses import replace

import pandas as pd

from lib.data.cells.labels import respelled
from lib.data.shaping.parsing import Node
from lib.data.shaping.values import Type, Value

# A column with more may hold people's names, which do not belong in a model file.
MOST_LABELS = 50


def labels_of(value: Value, name: str, formula: Node) -> tuple[str, ...]:
    """The labels to save: the column's own and those in the formula. Of too many, only those in the formula."""
    labels, named = pd.Series(value.data.unique()).dropna().astype("str"), _named(name, formula)
    if len(labels) > MOST_LABELS:
        labels = labels[respelled(labels, named).isin(named)] if named else labels[:0]
    lacking = [text for text in named if not respelled(pd.Series([text]), labels).isin(labels).all()]
    return (*sorted(labels), *lacking)


def _named(name: str, formula: Node) -> list[str]:
    """The texts that the formula compares this column with."""
    tests = [node for node in formula.walk() if node.form in ("==", "!=", "in", "not in") and name in node.columns]
    constants = [part.value for test in tests for part in test.walk() if part.form == "constant"]
    return list(dict.fromkeys(text for text in constants if isinstance(text, str)))


def spelled_as(value: Value, labels: tuple[str, ...]) -> Value:
    return replace(value, data=respelled(value.data, labels)) if labels and value.type is Type.TEXT else value
