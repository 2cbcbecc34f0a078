"""The script of a clustering page, or of principal components."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering

from lib.analysis.clustering import pca
from lib.analysis.clustering.inputs import Inputs
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.result import Score
from lib.charts.texts import inert_title
from lib.data.model import Kind
from lib.export import spreadsheets
from lib.export.scripts.bundle import Script
from lib.export.scripts.shaping import shaped
from lib.export.scripts.table import loading
from lib.export.scripts.writing import write
from lib.ml import preparation
from lib.ml.clustering import agglomerative, silhouette, ward


def of_clusters(found: Segmentation, scores: Sequence[Score]) -> Script:
    points, result, plane = found.inputs.points, found.clustering, found.inputs.points.plane
    estimated = len(result.silhouette.rows) < (result.labels >= 0).sum()
    fitted = result.sampled or len(points)
    return _script(
        "clustering",
        found.inputs,
        scores,
        reduction=points.reduction and points.reduction.estimator,
        model=result.estimator,
        sampled=result.sampled,
        large_tree=isinstance(result.estimator, AgglomerativeClustering) and fitted > agglomerative.FIT_ROWS,
        ward_tree=ward.ward_tree,
        count=result.count,
        metric=points.metric,
        predicts=hasattr(result.estimator, "predict"),
        has_silhouette=not result.silhouette.reason,
        estimate_rows=silhouette.ESTIMATE_ROWS if estimated else None,
        two_columns=plane.explained is None and plane.y.title,
        projected=points.width > 1,
        x=plane.x.title,
        y=plane.y.title,
        x_title=inert_title(plane.x.title),
        y_title=inert_title(plane.y.title),
    )


def of_projection(found: pca.Projection, scores: Sequence[Score]) -> Script:
    model, features = found.components.estimator, list(found.inputs.points.titles)
    return _script("pca", found.inputs, scores, model=model, features=features, shown=found.shown, enough=pca.ENOUGH)


def _script(template: str, inputs: Inputs, scores: Sequence[Score], **given: Any) -> Script:
    """Load and prepare the table, then go on as the template says."""
    source, points = inputs.source, inputs.points
    files, shaping = shaped(source, points.kinds, np.arange(len(source.table.frame)))
    return write(
        ["table", template],
        scores,
        {"data.csv": partial(_inputs_csv, source.table.frame[list(points.kinds)], dict(points.kinds)), **files},
        **loading(points.kinds, *source.about_summary) | shaping,
        prepare=points.transformer,
        **given,
    )


def _inputs_csv(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> bytes:
    return spreadsheets.to_csv(preparation.inputs(frame, kinds))
