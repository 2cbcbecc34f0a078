"""A table, prepared for clustering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.compose import ColumnTransformer

from lib.data.model import Kind, Table
from lib.errors import UserError
from lib.ml import plane, preparation, sampling
from lib.ml.preparation import Recipe, Scaling


@dataclass(frozen=True, eq=False)
class Points:
    """`X` has one prepared row for each of the table's `rows`, of which it has `total`.

    `skewed` names the columns with a long tail that no log has tamed. `digest` stands for `X` alone,
    so a result cached under it must not depend on `plane`.
    """

    X: np.ndarray
    rows: np.ndarray
    total: int
    kinds: Mapping[str, Kind]
    transformer: ColumnTransformer
    numbers: Mapping[str, Scaling]
    plane: plane.Plane
    filled: int
    skewed: tuple[str, ...]
    spread: tuple[float, str, str]
    digest: str

    def sample(self, limit: int) -> Self:
        """These points, or a seeded sample if there are more than `limit`."""
        if len(self.X) <= limit:
            return self
        chosen = sampling.at_most(len(self.X), limit)
        return replace(self, X=self.X[chosen], rows=self.rows[chosen], digest=f"{self.digest}/{limit}")

    def preview(self) -> Self | None:
        return self.sample(sampling.PREVIEW_ROWS) if len(self.X) > 2 * sampling.PREVIEW_ROWS else None


def prepare(
    table: Table,
    features: Sequence[str],
    recipe: Recipe,
    axes: Sequence[str] = (),
    box: plane.Box | None = None,
) -> Points:
    """All rows of the table, to be drawn on `axes` within `box`."""
    if len(table.frame) < 2:
        raise UserError("Clustering needs at least two rows.")
    kinds = preparation.feature_kinds(table, features)
    rows = preparation.inputs(table.frame, kinds)
    transformer = preparation.transformer(rows, kinds, recipe)
    X = np.ascontiguousarray(transformer.fit_transform(rows), dtype=float)
    numbers = preparation.scalings(transformer)
    return Points(
        X=X,
        rows=np.arange(len(X)),
        total=len(X),
        kinds=kinds,
        transformer=transformer,
        numbers=numbers,
        plane=plane.framed(plane.choose(X, numbers, axes, X.mean(axis=0)), box),
        filled=int(rows.isna().sum().sum()),
        skewed=tuple(name for name in numbers if not recipe.log and preparation.is_skewed(rows[name])),
        spread=preparation.spread_ratio(X, numbers),
        digest=repr((table.digest, tuple(features), recipe)),
    )
