"""Stand-alone scripts that reproduce what a page shows. Each function says what its templates/ are given."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis.clustering.segments import Segmentation
from lib.analysis.quantization import Reduction
from lib.analysis.recommender.lists import Recommendation
from lib.analysis.result import Result, Score
from lib.analysis.supervised.grid_search import Search
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.picture import Classifier
from lib.analysis.supervised.predictions import Regressor
from lib.data.image_files import plain_png
from lib.data.model import Kind
from lib.export import spreadsheets
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import Remark, write
from lib.formats import joined, rounded
from lib.i18n import _
from lib.ml import preparation
from lib.ml.clustering import silhouette
from lib.ml.quantization import LUMA, colour_space
from lib.ml.recommender import neighbours, rating_matrix
from lib.ml.recommender.similarity import DECIMALS
from lib.ml.supervised import search, svm


def script(result: Result) -> Script:
    """The script that prints the result's headline. It is quick to make, since data is written only by `as_zip`."""
    writers: dict[type, Callable[..., Script]] = {
        Classifier: _classification,
        Search: _grid_search,
        Regressor: _regression,
        Segmentation: _clustering,
        Reduction: _quantization,
        Recommendation: _recommender,
    }
    return writers[type(result.model)](result.model, result.headline)


def _classification(model: Classifier, scores: Sequence[Score]) -> Script:
    return _supervised(model.inputs, scores, model=model.settings.estimator(), folds=model.folds)


def _grid_search(found: Search, scores: Sequence[Score]) -> Script:
    """Candidates that did not finish on the page are left out."""
    finished = [found.candidates[index].params() for index in np.flatnonzero(np.isfinite(found.ranking.means))]
    winner, model = found.winner, svm.Settings(balanced=found.winner.settings.balanced).estimator()
    return _supervised(winner.inputs, scores, finished, model=model, folds=winner.folds, scoring=found.scoring)


def _regression(model: Regressor, scores: Sequence[Score]) -> Script:
    scaled = model.inputs.problem.recipe.scale != "none"
    return _supervised(model.inputs, scores, model=model.settings.estimator(scaled=scaled), folds=None)


def _supervised(inputs: Inputs, scores: Sequence[Score], candidates: Sequence[Any] = (), **given: Any) -> Script:
    problem = inputs.problem
    target = inputs.source.table.frame[problem.target].iloc[problem.rows].reset_index(drop=True)
    numeric = pd.api.types.is_numeric_dtype(target)
    if problem.classes and numeric and (target % 1 != 0).any():
        target = pd.Series(problem.y)  # scikit-learn takes fractions for amounts.
    rows = pd.concat([problem.inputs, target.rename(problem.target)], axis=1)
    return write(
        ["table", "supervised"],
        scores,
        {"data.csv": partial(spreadsheets.to_csv, rows)},
        **_loading({**problem.kinds, problem.target: Kind.NUMBER if numeric else Kind.CATEGORY}, problem.sampled),
        **vars(problem.split),
        **given,
        prepare=problem.transformer,
        classes=problem.classes,
        candidates=candidates,
        search_rows=search.ROWS,
    )


def _clustering(found: Segmentation, scores: Sequence[Score]) -> Script:
    points, result, plane = found.inputs.points, found.clustering, found.inputs.points.plane
    estimated = len(result.silhouette.rows) < (result.labels >= 0).sum()
    return write(
        ["table", "clustering"],
        scores,
        {"data.csv": partial(_inputs_csv, found.inputs.source.table.frame[list(points.kinds)], dict(points.kinds))},
        **_loading(points.kinds),
        prepare=points.transformer,
        model=result.estimator,
        sampled=result.sampled,
        predicts=hasattr(result.estimator, "predict"),
        has_silhouette=not result.silhouette.reason,
        estimate_rows=silhouette.ESTIMATE_ROWS if estimated else None,
        two_columns=plane.explained is None and plane.y.title,
        projected=points.width > 1,
        x=plane.x.title,
        y=plane.y.title,
    )


def _loading(kinds: Mapping[str, Kind], sampled: object = None) -> dict[str, Any]:
    """What templates/table.py is given."""
    texts = [name for name, kind in kinds.items() if kind == Kind.CATEGORY]
    times = Kind.TIME in kinds.values() and _("Times of day are given in hours.")
    return {"columns": list(kinds), "texts": texts, "remark": Remark(joined(sampled, times))}


def _inputs_csv(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> bytes:
    return spreadsheets.to_csv(preparation.inputs(frame, kinds))


def _quantization(reduction: Reduction, scores: Sequence[Score]) -> Script:
    pixels, histogram, palette = reduction.picture.pixels, reduction.studied.histogram, reduction.fit.palette
    # As in `assign`: an exact copy has no error to spread, and only opaque entries take part.
    exact = histogram.n_distinct <= len(palette) - histogram.has_hidden
    dither = reduction.settings.dither and not exact and (palette[:, 3:] == 255).all(axis=1).any()
    return write(
        ["quantization"],
        # The script measures the file even while the page is still doing so.
        [replace(score, value=0, instead="") if score.id == "bytes" else score for score in scores],
        {"image.png": partial(plain_png, pixels)},
        transparent=pixels.shape[2] == 4,
        grey_mode=reduction.studied.grey and {3: "L", 4: "LA"}[pixels.shape[2]],
        channels=pixels.shape[2],
        cell_width=histogram.width,
        has_hidden=histogram.has_hidden,
        model=reduction.fit.estimator,
        dither=dither,
        luma=LUMA.tolist(),
        opacity_weight=colour_space.OPACITY_WEIGHT,
        opaque_gap=colour_space.OPAQUE_GAP,
    )


def _recommender(found: Recommendation, scores: Sequence[Score]) -> Script:
    model, matrix = found.advice.model, found.advice.model.matrix
    return write(
        ["recommender"],
        scores,
        {"ratings.json": partial(_nested, found.ratings.frame)},
        visitor=found.rated is not None,
        who=matrix.users[found.advice.person.row] if found.rated is None else dict(found.rated),
        popular=found.top["popular"].all(),
        tuned=model.method == "tuned",
        pearson=model.similarity == "pearson",
        n_neighbors=model.n_neighbors,
        decimals=DECIMALS,
        flat=rounded(matrix.spread**2 / 2 / 10**DECIMALS, 3),
        min_overlap=neighbours.MIN_OVERLAP,
        half_trust=neighbours.HALF_TRUST,
        rating_penalty=neighbours.RATING_PENALTY,
        rounds=rating_matrix.BIAS_ROUNDS,
        damping=rating_matrix.BIAS_DAMPING,
        neutral=matrix.neutral,
        liked_from=matrix.liked_from,
        top=matrix.top,
    )


def _nested(frame: pd.DataFrame) -> bytes:
    """JSON keeps every name as it is, where a spreadsheet would take `=1+1` in a CSV for a formula."""
    nested: dict[str, dict[str, float]] = {}
    for user, item, rating in frame[["user", "item", "rating"]].itertuples(index=False):
        nested.setdefault(user, {})[item] = rating
    return json.dumps(nested, ensure_ascii=False).encode()
