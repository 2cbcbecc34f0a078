"""A table, prepared for clustering."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import OneHotEncoder, normalize
from sklearn.utils import gen_batches

from lib.data.model import Kind, Table
from lib.data.numbering import Numbering
from lib.errors import UserError
from lib.i18n import _
from lib.ml import components, plane, preparation, sampling
from lib.ml.components import Components
from lib.ml.preparation import Recipe, Scaling

CHUNK_CELLS = 2_000_000
LONGEST_NAME = 60
# What scikit-learn calls the rare categories together.
RARE = {"infrequent_sklearn": "…"}


@dataclass(frozen=True, eq=False)
class Points:
    """Prepared rows, packed to stay small in the cache and on their way to a worker. `points[index]` unpacks some."""

    floats: np.ndarray  # the features that are not one-hot
    bits: np.ndarray  # the one-hot features, which come last, eight to a byte
    width: int  # how many features there are in all
    rows: np.ndarray  # each point's position in the table
    numbering: Numbering  # the table's
    total: int  # how many rows the table has
    kinds: Mapping[str, Kind]  # of the chosen columns
    transformer: ColumnTransformer  # fitted on all rows
    numbers: Mapping[str, Scaling]  # for each number column, the way back to its units
    plane: plane.Plane  # where the points are drawn
    filled: int  # how many missing cells were filled in
    skewed: tuple[str, ...]  # the columns with a long tail whose log was not taken
    spread: tuple[float, str, str]  # see `preparation.spread_ratio`
    digest: str  # stands for `X` alone, so a result cached under it must not depend on `plane`
    titles: tuple[str, ...]  # of each feature, such as "age" or "city: Oslo"
    names: pd.Series | None  # of each point, if the table has an identifier
    metric: str = "euclidean"  # how distances are measured; or "manhattan", "cosine" or "correlation"
    reduction: Components | None = None  # if given, `X` holds the rows' scores on these in place of the features

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: slice | list[int] | np.ndarray) -> np.ndarray:
        """These rows of `X`, as a new array."""
        flags = np.unpackbits(self.bits[index], axis=1, count=self.width - self.floats.shape[1])
        return np.hstack([self.floats[index], flags])

    @property
    def X(self) -> np.ndarray:
        """The whole matrix, built anew each time. It can take hundreds of megabytes, so leave it to workers."""
        return self[:]

    def place(self, index: slice | list[int] | np.ndarray = slice(None)) -> np.ndarray:
        """Where these points are drawn."""
        return self.plane.place(self[index], self.rows[index])

    @property
    def loadings(self) -> np.ndarray:
        """How much each feature counts along the plane's two axes, (2, features)."""
        return self.plane.basis if self.reduction is None else self.plane.basis @ self.reduction.loadings

    def called(self, index: list[int] | np.ndarray) -> list[str]:
        """What the user calls these points: by the table's identifier, or else by their row numbers."""
        numbered, rows = _("Row {row}"), self.numbering.of(self.rows[index]).tolist()
        names = [""] * len(rows) if self.names is None else self.names.iloc[index].tolist()
        return [name or numbered.format(row=row) for name, row in zip(names, rows, strict=True)]

    def find(self, text: str) -> int | None:
        """The first point whose name is this text, or else ends in it, or else holds it. Case does not matter."""
        if self.names is None or not (text := text.strip().lower()):
            return None
        names = self.names.str.lower()
        for matches in (names == text, names.str.endswith(f" {text}"), names.str.contains(text, regex=False)):
            if matches.any():
                return int(matches.argmax())
        return None

    def measured_by(self, metric: str) -> Self:
        return self if metric == self.metric else replace(self, metric=metric, digest=f"{self.digest}/{metric}")

    def as_euclidean(self, index: np.ndarray) -> np.ndarray:
        """These rows, placed so that straight lines rank their distances as cosine or correlation does."""
        return as_euclidean(self[index], self.metric)

    def nearest(self, candidates: np.ndarray) -> np.ndarray:
        """For each point, the index of the nearest of the `candidates` (n, width)."""
        chunks = gen_batches(len(self), 1 + CHUNK_CELLS // self.width)
        found = [pairwise_distances_argmin(self[chunk], candidates, metric=self.metric) for chunk in chunks]
        return np.concatenate(found)

    def count_distinct(self, first: int | None = None) -> int:
        """How many different points there are, among all or among the `first` few."""
        return len(np.unique(np.hstack([self.floats[:first], self.bits[:first]]), axis=0))

    def sample(self, limit: int) -> Self:
        """These points, or a seeded sample if there are more than `limit`."""
        if len(self) <= limit:
            return self
        chosen = sampling.at_most(len(self), limit)
        floats, bits, rows = self.floats[chosen], self.bits[chosen], self.rows[chosen]
        names = None if self.names is None else self.names.iloc[chosen]
        return replace(self, floats=floats, bits=bits, rows=rows, names=names, digest=f"{self.digest}/{limit}")

    def preview(self) -> Self | None:
        return self.sample(sampling.PREVIEW_ROWS) if len(self) > 2 * sampling.PREVIEW_ROWS else None


def as_euclidean(X: np.ndarray, metric: str) -> np.ndarray:
    if metric == "correlation":
        X = X - X.mean(axis=1, keepdims=True)
    return normalize(X) if metric in ("cosine", "correlation") else X


def prepare(
    table: Table, features: Sequence[str], recipe: Recipe, axes: Sequence[str] = (), box: plane.Box | None = None
) -> Points:
    """All rows of the table, to be drawn on `axes` within `box`."""
    if len(table.frame) < 2:
        raise UserError("Clustering needs at least two rows.")
    kinds = preparation.feature_kinds(table, features)
    rows = preparation.inputs(table.frame, kinds)
    transformer = preparation.transformer(rows, kinds, recipe)
    X = np.ascontiguousarray(transformer.fit_transform(rows), dtype=float)
    numbers = preparation.scalings(transformer)
    one_hot = transformer.output_indices_.get("categories") if recipe.categories == "onehot" else None
    floats, flags = np.hsplit(X, [one_hot.start if one_hot else X.shape[1]])
    return Points(
        floats=np.ascontiguousarray(floats),
        bits=np.packbits(flags != 0, axis=1),
        width=X.shape[1],
        rows=np.arange(len(X)),
        numbering=table.numbering,
        total=len(X),
        kinds=kinds,
        transformer=transformer,
        numbers=numbers,
        plane=plane.in_units(plane.framed(plane.choose(X, numbers, axes, X.mean(axis=0)), box), table.units),
        filled=int(rows.isna().to_numpy().sum()),
        skewed=tuple(name for name in numbers if not recipe.log and preparation.is_skewed(rows[name])),
        spread=preparation.spread_ratio(X, numbers),
        digest=repr((table.digest, tuple(features), recipe)),
        titles=_titles(transformer, X.shape[1]),
        names=row_names(table),
    )


def reduced(points: Points, count: int) -> Points:
    """The same rows, described by their scores on the first `count` principal components."""
    X = points.X
    found = components.first(X, count)
    scores = found.scores(X)
    return replace(
        points,
        floats=scores,
        bits=points.bits[:, :0],
        width=len(found),
        plane=plane.of_scores(scores, found),
        digest=f"{points.digest}/{len(found)} components",
        reduction=found,
    )


def row_names(table: Table) -> pd.Series | None:
    """The identifier as text. A name is preferred to a number, which gets its column's name in front."""
    identifiers = [name for name, kind in table.kinds.items() if kind == Kind.IDENTIFIER]
    if not identifiers:
        return None
    worded = [name for name in identifiers if not pd.api.types.is_numeric_dtype(table.frame[name])]
    column = max(worded or identifiers, key=lambda name: "name" in name.lower())
    return texts_of(table, column, "" if worded else f"{column} ")


def texts_of(table: Table, column: str, prefix: str = "") -> pd.Series:
    """A column's cells as they were written, and "" where one is empty."""
    return (prefix + preparation.as_labels(table.written[column]).astype("str").str.slice(0, LONGEST_NAME)).fillna("")


def _titles(transformer: ColumnTransformer, width: int) -> tuple[str, ...]:
    titles = np.empty(width, dtype=object)
    for name, places in preparation.columns_by_feature(transformer).items():
        titles[places] = name
    if "categories" in transformer.named_transformers_:
        encoder, span = transformer["categories"]["encode"], transformer.output_indices_["categories"]
        if isinstance(encoder, OneHotEncoder):
            # Given empty names for the columns, its own are "_{value}".
            values = [name[1:] for name in encoder.get_feature_names_out([""] * encoder.n_features_in_)]
            titles[span] = [f"{name}: {RARE.get(one, one)}" for name, one in zip(titles[span], values, strict=True)]
    return tuple(titles)
