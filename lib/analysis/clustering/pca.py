"""Principal component analysis: a few directions that keep most of the variance."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lib.analysis import assumptions, columns, gestures
from lib.analysis.blocks import Block, Buttons, Cure, Table, hint, note, row, say, table
from lib.analysis.clustering import advice, marking, presenting
from lib.analysis.clustering.inputs import FAMILY, Inputs, Marked, Preparation, prepare
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Result, Score, Tab, sentences
from lib.analysis.settings import Choice, declared, setting
from lib.charts import clusters, curves
from lib.data.answers import with_columns
from lib.formats import formatted, listed, significant
from lib.i18n import N_, _
from lib.ml import components, plane, sampling
from lib.ml.clustering.points import Points
from lib.ml.components import Components

# The page says how many components keep this share of the variance.
ENOUGH = 0.9
# The table of loadings has at most so many rows, and so many components besides the two in the picture.
MOST_ROWS, MOST_ACROSS = 100, 8
# Points that spread this many times as far across as up fill the page's width. Others get a narrower chart.
WIDE = 1.8


def _fit(points: Points) -> Components:
    return components.first(points.X)


def _on_offer(context: Context, taken: str = "") -> dict[str, Any] | None:
    """Every component but the one that the other axis has `taken`."""
    found = context.form.compute(_fit, context.data.points)
    options = {str(at + 1): plane.component_title(found, at) for at in range(len(found)) if str(at + 1) != taken}
    return {"options": options} if len(found) > 1 else None


def _up(context: Context) -> dict[str, Any] | None:
    offer = _on_offer(context, taken=context["x"])
    return offer and offer | {"default": next(iter(offer["options"]))}


AXIS = Choice(options={"1": "PC1", "2": "PC2"}, in_a_row=False, scope="names")


@dataclass(frozen=True)
class Settings:
    x: str = setting(
        AXIS,
        label=N_("Across the chart"),
        help=N_("The component on the horizontal axis, with its share of the variance."),
        default="1",
        resets=("y",),
        adapt=_on_offer,
    )
    y: str = setting(
        AXIS,
        label=N_("Up the chart"),
        help=N_("The component on the vertical axis, with its share of the variance."),
        default="2",
        adapt=_up,
    )


@dataclass(frozen=True)
class ScalingInSight(Preparation):
    """Scaling decides what PCA finds, so its control is in plain sight."""

    scale: str = setting(declared(Preparation)["scale"], place="main")


@dataclass(frozen=True)
class Projection:
    """The `model` of the page's result."""

    inputs: Inputs
    components: Components
    shown: list[int]  # the two components in the picture, from 0; one, if there is only one

    @property
    def titles(self) -> list[str]:
        return [f"PC{at + 1}" for at in range(len(self.components))]


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    fitted = compute(_fit, inputs.points)
    found = Projection(inputs, fitted, [int(settings.x) - 1, int(settings.y) - 1][: len(fitted)])
    explained = Score(
        "explained",
        _("Variance shown"),
        float(fitted.shares[found.shown].sum()),
        _("Variance measures how far the rows spread. This is the share of it that lies along the two axes."),
        " + ".join(found.titles[at] for at in found.shown),
        form=".1%",
    )
    return Result(
        headline=[explained, Score("features", _("Features"), inputs.points.width), *_needed(fitted)],
        findings=[
            *sentences(*_meaning(found)),
            *inputs.source.advice,
            *advice.on_the_log(inputs),
            *columns.unscaled(inputs.points.spread, inputs.recipe),
        ],
        assumptions=assumptions.of_table(inputs.source, inputs.columns.features),
        tabs={
            "picture": Tab(_("Biplot"), partial(_biplot, found, compute)),
            "scree": Tab(_("Scree plot"), partial(_scree, found)),
            "loadings": Tab(_("Loadings"), partial(_loadings, found)),
        },
        model=found,
        make_rows=partial(_rows, found, compute),
    )


def _enough(fitted: Components) -> int | None:
    """How many components keep ENOUGH of the variance, if those that were worked out do."""
    reached = np.flatnonzero(fitted.shares.cumsum() >= ENOUGH)
    return int(reached[0]) + 1 if len(reached) else None


def _needed(fitted: Components) -> list[Score]:
    count, label = _enough(fitted), _("Components for {share:.0%}", share=ENOUGH)
    return (
        [Score("needed", label, count, _("The number of components that it takes to keep this share of the variance."))]
        if count
        else []
    )


def _meaning(found: Projection) -> list[str]:
    """For each component in the picture, the features that count most in it."""
    if not found.components.shares.any():
        return [_("All rows are the same, so there is no variance to explain.")]
    text = N_("{component} holds {share:.1%} of the variance, and gives the most weight to {names}.")
    said = []
    for at in found.shown:
        weights = np.abs(found.components.loadings[at])
        heaviest = [feature for feature in np.argsort(-weights)[:3] if weights[feature] >= weights.max() / 2]
        names = listed([found.inputs.points.titles[feature] for feature in heaviest])
        said.append(_(text, component=found.titles[at], share=found.components.shares[at], names=names))
    return said


def _biplot(found: Projection, compute: Compute) -> list[Block]:
    inputs, known = found.inputs, marking.groups(found.inputs, compute)
    rows = clusters.shown_rows(known.labels) if known else sampling.at_most(len(inputs.points), sampling.CHART_ROWS)
    points = replace(inputs.points, plane=plane.of_components(inputs.points[rows], found.components, found.shown))
    names = marking.labels(inputs, compute)
    if names is None and len(points) <= MOST_ROWS:
        names = points.names
    figure = clusters.annotated(clusters.by_groups(points, known), points, names)
    figure = gestures.omittable(figure, inputs.source)
    notes = [
        note(*presenting.picture_notes(points), presenting.arrows_note(points), marking.label_note(names)),
        hint(marking.label_hint(names)),
        note(*inputs.preparation_notes),
    ]
    if points.plane.equal and points.plane.x.half < WIDE * points.plane.y.half:
        return [row([figure], notes, widths=(3, 2))]
    return [figure, *notes]


def _variances(found: Projection) -> pd.DataFrame:
    shares = found.components.shares
    return pd.DataFrame(
        {
            _("Component"): found.titles,
            _("Variance"): found.components.variances,
            _("Share of the variance"): shares,
            _("Cumulative share"): shares.cumsum(),
        }
    )


def _scree(found: Projection) -> list[Block]:
    variances, count = _variances(found), _enough(found.components)
    shares = {name: 100 * values for name, values in variances.iloc[:, 2:].items()}
    titles = (_("Component"), _("Share of the variance (%)"))
    rows = [(name, significant(own), f"{share:.1%}", f"{kept:.1%}") for name, own, share, kept in variances.to_numpy()]
    onward = []
    if count and count < len(found.inputs.points.kinds):
        params = columns.carried(found.inputs.source, FAMILY.settings, components=count, x=None, y=None)
        onward = [Cure(_("Cluster on the first {count} {count:component|components}", count=count), params, "kmeans")]
    return [
        say(
            _(
                "Each component explains less of the variance than the one before. Where the line of single shares "
                "flattens, further components add little."
            )
        ),
        curves.curve(np.arange(1, len(rows) + 1), shares, titles),
        Buttons(onward),
        table(variances.columns, rows),
        note(
            len(rows) == components.MOST and _("Only the first {count} components are computed.", count=components.MOST)
        ),
    ]


def _loadings(found: Projection) -> list[Block]:
    loadings, titles = found.components.loadings, found.inputs.points.titles
    features = clusters.weightiest(loadings[found.shown], MOST_ROWS)
    is_whole = len(features) == len(titles)
    features = np.sort(features) if is_whole else features
    across = sorted({*range(min(len(loadings), MOST_ACROSS)), *found.shown})
    weights = loadings[across].T[features]
    text = N_("These are the {count} features that count most in the picture.")
    return [
        say(
            _("A component is a weighted sum of the features, and the weights are called loadings."),
            _("Other programs may give a component with every sign turned round, which means the same."),
        ),
        Table(
            [_("Feature"), *(found.titles[at] for at in across)],
            [[titles[at], *map(formatted, own)] for at, own in zip(features, weights, strict=True)],
            [["", *clusters.heat(1.5 * own / np.abs(weights).max())] for own in weights],
        ),
        note(not is_whole and _(text, count=len(features))),
    ]


def _all_scores(points: Points) -> np.ndarray:
    return _fit(points).scores(points.X)


def _rows(found: Projection, compute: Compute) -> pd.DataFrame:
    scores = compute(_all_scores, found.inputs.points)
    return with_columns(found.inputs.source.table, dict(zip(found.titles, scores.T, strict=True)))


def sheets(found: Projection) -> dict[str, pd.DataFrame]:
    """The workbook's other sheets."""
    loadings = pd.DataFrame(found.components.loadings.T, columns=found.titles)
    loadings.insert(0, _("Feature"), found.inputs.points.titles)
    return {_("Loadings"): loadings, _("Variance"): _variances(found)}


PROJECTING = replace(
    FAMILY,
    settings=(*columns.TABLE_SETTINGS, Marked),
    prepare=partial(prepare, choice=Marked, preparation=ScalingInSight),
)
ANALYSIS = Analysis(PROJECTING, "wine", Settings, analyse, card="data=wine")
