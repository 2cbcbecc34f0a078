"""From a link and a table to prepared points."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from lib.analysis import columns, sources
from lib.analysis.definition import Family
from lib.analysis.form import Context, Form
from lib.analysis.settings import Choice, Name, Names, Number, declared, setting
from lib.analysis.sources import Source
from lib.data import roles
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml import components as principal
from lib.ml.clustering import comparison, tails
from lib.ml.clustering import points as clustering_points
from lib.ml.clustering.points import Points
from lib.ml.plane import without_floor
from lib.ml.preparation import Recipe

TOTAL_NAME = re.compile(r"revenue|sales|turnover|spen[dt]|amount|monetary|profit|total ?charges|销售额|金额|营收", re.I)
RATIO_NAME = re.compile(r"score|rate|ratio|share|avg|average|mean|\bper\b|%|率|均", re.I)
N_CLUSTERS = Number(
    N_("Clusters (k)"),
    N_("How many clusters to make."),
    4,
    low=1,
    high=30,
    whole=True,
    only=(*range(1, 13), 15, 20, 30),
)


def _view(context: Context) -> dict[str, Any] | None:
    features = context["features"]
    numbers = columns.numbers_among(context.data, features)
    if len(features) <= 2 or len(numbers) < 2 or context["components"]:
        return None
    return {"default": "columns"} if len(features) == len(numbers) == 3 or "x" in context.form.params else {}


def _axis(context: Context) -> dict[str, Any] | None:
    if context["view"] != "columns":
        return None
    return {"options": context.data.by_id(columns.numbers_among(context.data, context["features"]))}


def _any_column(context: Context) -> dict[str, Any]:
    return {"options": context.data.by_id(context.data.table.kinds)}


@dataclass(frozen=True)
class Marked:
    """The columns that are used, and those that mark the points. Adapts to a `Source`."""

    features: tuple[str, ...] = setting(columns.FEATURES, adapt=lambda context: columns.features_on_offer(context.data))
    colour: str = setting(
        Name(N_("Colour by"), N_("Colours the points by a column, such as a known class."), blank=N_("None chosen")),
        place="columns",
        adapt=_any_column,
    )
    label: str = setting(
        Name(N_("Label by"), N_("Writes a column's value beside each point."), blank=N_("None chosen")),
        place="columns",
        adapt=_any_column,
    )

    def axes(self, numbers: Sequence[str]) -> tuple[str, ...]:
        return ()


@dataclass(frozen=True)
class Columns(Marked):
    components: int | None = setting(
        Number(
            N_("Principal components"),
            N_("Cluster on the first so many principal components, in place of the features themselves."),
            low=1,
            high=principal.MOST,
            whole=True,
            slider=False,
            blank=N_("All features"),
            place="columns",
            scope="names",
        ),
        # A drawing keeps the axes of its canvas.
        adapt=lambda context: None if context.data.box else {},
    )
    view: str = setting(
        Choice(
            N_("Picture"),
            N_("Draw two of the columns, or the flat view of all of them that shows most of their spread (PCA)."),
            "pca",
            options={"columns": N_("Two columns"), "pca": N_("PCA")},
        ),
        place="columns",
        adapt=_view,
    )
    x: str = setting(columns.X_AXIS, adapt=_axis)
    y: str = setting(columns.Y_AXIS, adapt=_axis)

    def axes(self, numbers: Sequence[str]) -> tuple[str, ...]:
        """Two different columns to draw, or none for a projection."""
        if self.view != "columns":
            return ()
        up = self.y if self.y not in ("", self.x) else next(name for name in reversed(numbers) if name != self.x)
        return self.x or next(name for name in reversed(numbers) if name != up), up


def _log(context: Context) -> dict[str, Any]:
    """On by default where long tails would decide the result. Unscaled features are wanted as they are."""
    source, features = context.data, context.form.entries["features"].value
    if context["scale"] == "none" or not features:
        return {}
    return {"default": tails.decide(source.table, columns.numbers_among(source, features))}


@dataclass(frozen=True)
class Preparation(columns.Preparation):
    """Adapts to a `Source`, once the features have been read."""

    log: bool = setting(declared(columns.Preparation)["log"], adapt=_log)


def _total(context: Context) -> dict[str, Any] | None:
    source = context.data.source
    amounts = [] if source.flat else roles.amount_columns(source.table)
    if not amounts:
        return None
    said = {name: source.table.id_of(name) for name in amounts if name not in source.table.outcomes}
    likely = [name for name, plain in said.items() if TOTAL_NAME.search(plain) and not RATIO_NAME.search(plain)]
    return {"options": source.by_id(amounts), "default": tuple(likely[-1:])}


@dataclass(frozen=True)
class Inspection:
    """The settings that every clusterer's own class inherits. They adapt to `Inputs`."""

    point: int = setting(
        Number(default=0, low=1, high=1, whole=True),
        place="",
        scope="names",
        adapt=lambda context: {"high": context.data.points.total + context.data.points.numbering.dropped},
    )
    total: tuple[str, ...] = setting(
        Names(N_("Amount to add up"), N_("Shows how much of this amount, such as the revenue, each segment brings.")),
        place="",
        adapt=_total,
    )
    # How many clusters the comparison showed, if its link came from a sample of the rows.
    compared: int = setting(Number(default=0, low=1, high=comparison.ROWS, whole=True), place="", scope="units")


@dataclass(frozen=True)
class Inputs:
    source: Source
    points: Points  # all rows, or a preview's
    recipe: Recipe
    columns: Marked
    names: Mapping[str, Mapping[str, str]]  # what the user calls the clusters: by table, then as `naming` keeps them

    def preview(self) -> Self | None:
        sample = self.points.preview()
        return None if sample is None else replace(self, points=sample)

    @property
    def notes(self) -> list[str]:
        """What a clustering used, and how that was prepared."""
        text = N_("The clustering uses {rows:,} rows, and the columns {names}.")
        using = _(text, rows=self.points.total, names=listed(self.columns.features))
        return ["" if self.source.flat else using, *self.preparation_notes]

    @property
    def preparation_notes(self) -> list[str]:
        """What was left out, put on a log scale and filled in."""
        left_out = columns.left_out(self.source, self.columns.features)
        return [left_out, columns.log_note(self.points.numbers), columns.filled_note(self.points.filled)]


def prepare(
    form: Form, data: Any, default: str, choice: type[Marked] = Columns, preparation: type[Preparation] = Preparation
) -> Inputs:
    source = sources.source(form, data, default)
    chosen = form.read(choice, source)
    recipe = form.read(preparation, source).recipe
    axes = chosen.axes(columns.numbers_among(source, chosen.features))
    points = form.compute(clustering_points.prepare, source.table, chosen.features, recipe, axes, source.box)
    if source.flat:
        points = replace(points, plane=without_floor(points.plane))
    if isinstance(chosen, Columns) and chosen.components:
        points = form.compute(clustering_points.reduced, points, chosen.components)
    return Inputs(source, points, recipe, chosen, form.names)


def sample_note(sample: Points) -> str:
    if len(sample) == sample.total:
        return ""
    return _("From a sample of {count:,} of the {total:,} rows.", count=len(sample), total=sample.total)


FAMILY = Family("clustering", "table", (*columns.TABLE_SETTINGS, Columns), prepare)
