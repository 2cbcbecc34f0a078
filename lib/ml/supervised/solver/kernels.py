"""Kernel values by matrix products, which is several times quicker than libsvm's one value at a time."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

# Kernel values are worked out in tiles of this shape, which stay in the processor's cache.
TILE_ROWS, TILE_COLUMNS = 128, 512
# From so many kernel values, a sum is shared between two threads. That does not change its digits.
TWO_THREADS_FROM = 2_000_000


@dataclass(frozen=True, eq=False)
class Gram:
    """The kernel between some rows and some vectors. It holds two thin factors, so memory grows only with the rows."""

    kernel: str  # "linear", "poly" or "rbf"
    degree: int
    rows: np.ndarray  # a row's dot product with a vector is what is raised to the degree, or what 2 is raised to
    vectors: np.ndarray

    @classmethod
    def of(cls, model: Any, rows: np.ndarray, vectors: np.ndarray) -> Self:
        """`model` has scikit-learn's `kernel`, `gamma`, `degree` and `coef0`."""
        ones, other_ones = np.ones(len(rows)), np.ones(len(vectors))
        if model.kernel == "poly":
            rows = np.column_stack([rows, ones])
            vectors = np.column_stack([model.gamma * vectors, model.coef0 * other_ones])
        elif model.kernel == "rbf":
            # -|a - b|² is the product of (a, |a|², 1) and (2b, -1, -|b|²). Centring keeps its digits.
            centre = vectors.mean(axis=0) if len(vectors) else 0.0
            rows, vectors = ((side - centre) * np.sqrt(model.gamma / np.log(2)) for side in (rows, vectors))
            rows = np.column_stack([rows, (rows**2).sum(axis=1), ones])
            vectors = np.column_stack([2 * vectors, -other_ones, -(vectors**2).sum(axis=1)])
        return cls(model.kernel, model.degree, rows, vectors)

    def among(self, chosen: np.ndarray) -> Self:
        """Where the rows are the vectors: the kernel among some of them."""
        return replace(self, rows=self.rows[chosen], vectors=self.vectors[chosen])

    def matrix(self, single: bool = False) -> np.ndarray:
        """All its values. `single` uses 32-bit floats."""
        kind = np.float32 if single else float
        return self._finished(self.rows.astype(kind) @ self.vectors.astype(kind).T)

    def likeness(self, rows: np.ndarray, centre: int) -> np.ndarray:
        """For each of these rows, a number that is larger the more it is like one vector."""
        products = self.rows[rows] @ self.vectors[centre]
        if self.kernel == "rbf":
            return products
        return np.abs(products) / np.sqrt(np.einsum("ij,ij->i", self.rows[rows], self.vectors[rows]) + 1e-300)

    @cached_property
    def rounding(self) -> np.ndarray:
        """Where the rows are the vectors: about how far rounding moves each one's values, in floats' precisions."""
        if self.kernel == "rbf":
            return (1 - self.vectors[:, -1]) / 4
        diagonal = self._finished(np.einsum("ij,ij->i", self.rows, self.vectors))
        return np.sqrt(diagonal) * np.sqrt(diagonal.max())

    def sums(self, weights: np.ndarray, chosen: Any = slice(None), single: bool = False) -> np.ndarray:
        """For each row, the weighted sum of its kernel values with the chosen vectors. `single` uses 32-bit floats."""
        if self.kernel == "linear":
            return self.rows @ (self.vectors[chosen].T @ weights)
        rows = self._single_rows if single else self.rows
        vectors, weights = self.vectors[chosen].astype(rows.dtype), weights.astype(rows.dtype)
        sums = np.zeros((len(rows), *weights.shape[1:]))

        def add_tiles(starts: range) -> None:
            for start in starts:
                across = slice(start, start + TILE_COLUMNS)
                for first in range(0, len(vectors), TILE_ROWS):
                    down = slice(first, first + TILE_ROWS)
                    sums[across] += self._finished(vectors[down] @ rows[across].T).T @ weights[down]

        starts = range(0, len(rows), TILE_COLUMNS)
        if len(rows) * len(vectors) < TWO_THREADS_FROM:
            add_tiles(starts)
            return sums
        with ThreadPoolExecutor(1) as helper:
            other_half = helper.submit(add_tiles, starts[1::2])
            add_tiles(starts[::2])
            other_half.result()
        return sums

    @cached_property
    def _single_rows(self) -> np.ndarray:
        return self.rows.astype(np.float32)

    def _finished(self, products: np.ndarray) -> np.ndarray:
        """The kernel's values, from the factors' products. It may overwrite those."""
        if self.kernel == "linear":
            return products
        if self.kernel == "rbf":
            # Smaller values could end up denormal, and far slower to compute with.
            least = np.finfo(products.dtype).minexp / 2
            return np.exp2(products.clip(least, 0, out=products), out=products)
        power = products.copy()
        with np.errstate(over="ignore"):  # The fit refuses values that are not finite.
            for _ in range(self.degree - 1):  # Much quicker than `**` on negative numbers.
                power *= products
        return power
