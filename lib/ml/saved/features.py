"""The features of a model that is to be saved."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from lib.data.model import Kind
from lib.ml import preparation
from lib.ml.matrices import Feature, Features
from lib.ml.supervised.problem import Problem


def kinds(features: Features) -> dict[str, Kind]:
    return {feature.name: feature.kind for feature in features}


def of_problem(problem: Problem) -> Features:
    return of_transformer(problem.transformer, problem.inputs.iloc[problem.train], problem.kinds)


def of_transformer(fitted: ColumnTransformer, training: pd.DataFrame, kinds: Mapping[str, Kind]) -> Features:
    ranged = training[[name for name, kind in kinds.items() if kind in (Kind.NUMBER, Kind.DATE)]]
    lows, highs = ranged.min().dropna().to_dict(), ranged.max().to_dict()
    return preparation.as_features(fitted, {name: [low, highs[name]] for name, low in lows.items()})


def made_up(features: Features, count: int) -> dict[str, list[Any]]:
    """Rows that belong to nobody, by column. The last one is all missing."""
    rng = np.random.default_rng(0)

    def cells(feature: Feature) -> list[Any]:
        if feature.values:
            return [feature.values[at] for at in rng.integers(len(feature.values), size=count - 1)]
        low, high = feature.span or (0, 24)
        return rng.uniform(low, high, count - 1).tolist()

    return {feature.name: [*cells(feature), None] for feature in features}
