"""From the sidebar to prepared points, and the settings that more than one clustering page uses."""

from dataclasses import dataclass

import streamlit as st

from lib.data import roles
from lib.i18n import N_, _
from lib.ml.clustering.points import Points, prepare
from lib.settings import Choice, Number
from lib.ui import columns, controls, sources
from lib.ui.runtime.compute import compute

VIEW = Choice(
    "view",
    N_("Picture"),
    N_("Two of the columns, or the projection that keeps most of the variance."),
    "pca",
    {"columns": N_("Two columns"), "pca": N_("PCA")},
)
N_CLUSTERS = Number(
    "n_clusters", N_("Clusters (k)"), N_("How many clusters to make."), 4, low=1, high=30, step=1, whole=True
)
QUANTILE = Number(
    "quantile",
    N_("Quantile"),
    N_("The share of the points that a window should reach. It sets the bandwidth."),
    0.2,
    low=0.01,
    high=1,
    step=0.01,
)
LINKAGE = Choice(
    "linkage",
    N_("Linkage"),
    N_("How the distance between two clusters is measured."),
    "ward",
    {"ward": N_("Ward"), "average": N_("Average"), "complete": N_("Complete"), "single": N_("Single")},
)
EPS = Number("eps", N_("Radius (eps)"), N_("Points within this distance are neighbours."), 0.5, low=1e-9, high=1e102)
MIN_SAMPLES = Number(
    "min_samples",
    "min_samples",
    N_("How many points within eps, itself included, make a point core."),
    5,
    low=1,
    high=100,
    step=1,
    whole=True,
)


@dataclass(frozen=True)
class Inputs:
    """`notes` say what was used and left out; `unscaled` is advice, or empty; `classes` are unused class columns."""

    source: sources.Source
    points: Points
    seed: int
    notes: tuple[str, ...]
    unscaled: str
    classes: tuple[str, ...]


def choose(source: sources.Source, truth: str = "") -> Inputs:
    features, left_out = columns.features(source, truth=truth)
    recipe, numbers = columns.recipe(source), columns.numbers_among(source, features)
    axes: tuple[str, ...] = ()
    if len(features) > 2 and len(numbers) >= 2:
        in_columns = len(features) == len(numbers) == 3 or "x" in st.query_params
        with controls.fold("columns"):
            view = controls.choice(VIEW, default="columns" if in_columns else "pca")
        if view == "columns":
            across, up = columns.axes(source, numbers)
            up = up or next(name for name in reversed(numbers) if name != across)
            axes = (across or next(name for name in reversed(numbers) if name != up), up)
    seed = controls.seed()
    columns.course_button()
    points = compute(prepare, source.table, features, recipe, axes, source.box)
    using = (
        ""
        if source.flat
        else _("Clustering {rows:,} rows on {names}.", rows=points.total, names=columns.listed(features))
    )
    notes = (using, left_out, columns.log_note(points.numbers), columns.filled_note(points.filled))
    reasons = roles.features(source.table, clustering=True).reasons
    classes = tuple(name for name in source.table.kinds if reasons.get(name) == "class" and name not in features)
    return Inputs(source, points, seed, notes, columns.unscaled(points.spread, recipe), classes)


def sample_note(sample: Points) -> str:
    if len(sample) == sample.total:
        return ""
    return _("From a sample of {count:,} of the {total:,} rows.", count=len(sample), total=sample.total)
