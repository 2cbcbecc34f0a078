"""A small, real picture for each page of the home page's gallery."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from lib.charts import clusters, density, distributions, heatmaps, models, ratings, trees
from lib.charts.base import Figure
from lib.data import distributions as counting
from lib.data import image_export, image_samples, rating_samples, samples
from lib.ml import (
    agglomerative,
    dbscan,
    kmeans,
    mean_shift,
    points,
    problem,
    quantization,
    rating_matrix,
    regions,
    search,
    similarity,
    svm,
    svr,
)
from lib.ml.preparation import Recipe

HEIGHT = 130
SIZE = 160
AS_IT_IS = Recipe(scale="none")


def _bare(spec: Any) -> Any:
    """The same spec without axes, legends, tooltips or text."""
    if isinstance(spec, list):
        return [
            _bare(part) for part in spec if not (isinstance(part, dict) and part.get("mark", {}).get("type") == "text")
        ]
    if not isinstance(spec, dict):
        return spec
    kept = {
        key: value if key in ("scale", "transform", "params") else _bare(value)
        for key, value in spec.items()
        if key not in ("tooltip", "title")
    }
    return {**kept, "axis": None, "legend": None} if "field" in spec and "type" in spec else kept


def thumbnail(figure: Figure) -> Figure:
    return replace(figure, spec={**_bare(figure.spec), "height": HEIGHT}, legend=())


def _cloud(name: str) -> points.Points:
    return points.prepare(samples.load(name, SIZE), ("x", "y"), AS_IT_IS)


@lru_cache(maxsize=1)
def pictures() -> dict[str, Figure]:
    """By page. These fits are small and always the same, so all visitors share them."""
    task = problem.prepare(samples.load("centre", SIZE), "class", ("x", "y"), AS_IT_IS, problem.Split(), True)
    fit, plane = svm.fit(task, svm.Settings()), problem.slice_through(task, ("x", "y"), None)
    candidates, folds = search.Grid(linear_C=(), poly_C=()).candidates(), search.folds(task, 2)
    ranking = search.rank([search.validate(folds, "accuracy", settings) for settings in candidates])
    wave = problem.prepare(samples.load("sine", SIZE), "y", ("x",), AS_IT_IS, problem.Split(), False)
    curve, (along, rows) = svr.fit(wave, svr.Settings(gamma=10, epsilon=0.3)), svr.along(wave, "x")
    blobs, outliers, moons, stretched = map(_cloud, ("blobs", "outliers", "moons", "stretched"))
    tree = agglomerative.grow(blobs, "ward")
    stars = rating_matrix.of(rating_samples.load("tiny"))
    figures = {
        "table": distributions.histogram(
            counting.histogram(samples.load("stadium").frame["cars"].to_numpy()), used=True
        ),
        "svm": models.boundary(task, fit, plane, regions.of_svm(fit.model, plane), height=HEIGHT),
        "grid_search": heatmaps.search(candidates, ranking, HEIGHT),
        "svr": models.curve(wave, curve, "x", along, curve.model.predict(rows), height=HEIGHT),
        "kmeans": clusters.scatter(blobs, kmeans.fit(blobs, 4), height=HEIGHT),
        "mean_shift": density.modes(outliers, mean_shift.fit(outliers, 0.3), height=HEIGHT),
        "agglomerative": trees.dendrogram(tree, agglomerative.cut(tree, 4)),
        "dbscan": density.roles(moons, dbscan.fit(moons, 0.22, 5), height=HEIGHT),
        "compare": clusters.scatter(stretched, kmeans.fit(stretched, 3), height=HEIGHT),
        "recommender": ratings.heatmap(similarity.similarity_table(stars, list(stars.users), "pearson"), "pearson"),
    }
    return {path: thumbnail(figure) for path, figure in figures.items()}


@lru_cache(maxsize=1)
def quantized_photo() -> bytes:
    """A strip of a sample photo in five colours, as a PNG."""
    result = quantization.quantize(np.ascontiguousarray(image_samples.load_sample("china").pixels[40:360:2, ::2]), 5)
    return image_export.indexed_png(result.palette, result.indices)
