"""The script of a clustering page."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering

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
    source = found.inputs.source
    files, shaping = shaped(source, points.kinds, np.arange(len(source.table.frame)))
    return write(
        ["table", "clustering"],
        scores,
        {"data.csv": partial(_inputs_csv, source.table.frame[list(points.kinds)], dict(points.kinds)), **files},
        **loading(points.kinds, *source.about_summary) | shaping,
        prepare=points.transformer,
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


def _inputs_csv(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> bytes:
    return spreadsheets.to_csv(preparation.inputs(frame, kinds))
