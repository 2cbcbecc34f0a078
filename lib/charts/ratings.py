"""Pictures of a recommender: the list, its reasons, the similarity matrix and two users' shared ratings."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from lib.charts.base import COLOURS, INK, Figure, source, spec
from lib.formats import formatted, listed
from lib.i18n import _

# Each row keeps its height on any screen, so that a bar never covers a name.
ROWS = alt.Step(33)
PAIR_SIDE = 320
# Names stand above their bars, not on an axis, so that long titles fit on a phone too.
ABOVE_BAR: dict[str, Any] = {"dy": -5, "fontSize": 13, "color": "currentColor"}
# Light enough for dark numbers to be read on every cell, in either theme.
SCALES = {
    "pearson": alt.Scale(domain=[-1, 0, 1], range=["#eeac3c", "#f4f4f2", "#56a8e0"], interpolate="rgb"),
    "euclidean": alt.Scale(domain=[0, 1], range=["#f4f4f2", "#56a8e0"], interpolate="rgb"),
}


def top_list(top: pd.DataFrame, score_title: str, beside: str, beside_title: str) -> Figure:
    """A bar for each item's score, under its name, its score and the column `beside`."""
    form = ",.0f" if top["popular"].all() else ""
    numbers = zip(top["score"].tolist(), top[beside].tolist(), strict=True)
    rows = top[["item", "score", "raters"]].assign(
        place=range(1, len(top) + 1),
        label=[f"{place}. {item}" for place, item in enumerate(top["item"], 1)],
        numbers=[f"{formatted(score, form)}  ·  {formatted(other)}" for score, other in numbers],
    )
    tips = (("item:N", _("Item")), ("raters:Q", _("Users it is based on")))
    return Figure(_bars(score_title, f"{score_title}  ·  {beside_title}", tips), {"top": rows})


def similar_items(found: pd.DataFrame) -> Figure:
    """A bar for each item's weight, with the number of users that it shares with the chosen item."""
    top = found.rename(columns={"weight": "score", "shared": "raters"}).assign(popular=False)
    return top_list(top, _("Weight"), "raters", _("Users with both"))


def parts(labels: Sequence[str], values: Sequence[float], title: str) -> Figure:
    """A bar for each part of a score, to the left if it counts against the item."""
    rows = pd.DataFrame({"label": labels, "score": values, "numbers": [f"{value:+z,.3f}" for value in values]})
    return Figure(_bars(title, "", (("label:N", _("Comes from")),)), {"top": rows.assign(place=rows.index)})


@spec
def _bars(title: str, heading: str, tips: tuple[tuple[str, str], ...]) -> alt.TopLevelMixin:
    """Each `score` as a bar, under its `label` and its `numbers`. `tips` are the tooltip's fields and their titles."""
    tooltip = [alt.Tooltip(field, title=name) for field, name in tips]
    rows = source("top").encode(y=alt.Y("place:O", axis=None), tooltip=tooltip)
    bars = rows.mark_bar(size=9, yOffset=9, cornerRadiusEnd=2).encode(
        x=alt.X("score:Q", title=title, axis=alt.Axis(tickCount=5, grid=False)),
        color=alt.when(alt.datum.score < 0).then(alt.value(COLOURS[1])).otherwise(alt.value(COLOURS[0])),
    )
    names = rows.mark_text(align="left", x=0, limit=alt.expr("width - 100"), **ABOVE_BAR).encode(text="label:N")
    numbers = rows.mark_text(align="right", x="width", **ABOVE_BAR).encode(text="numbers:N")
    above = alt.Title(heading, anchor="end", fontSize=13, fontWeight="normal", color=INK, offset=2)
    return alt.layer(bars, names, numbers).properties(height=ROWS, title=above)


def heatmap(table: pd.DataFrame, similarity: str) -> Figure:
    """The matrix of `similarity_table`, in the table's own order."""
    return Figure(_heatmap(similarity), {"cells": table})


@spec
def _heatmap(similarity: str) -> alt.TopLevelMixin:
    cells = source("cells").encode(
        x=alt.X(
            "second:N",
            sort=None,
            title=None,
            axis=alt.Axis(labelAngle=-45, labelLimit=90, labelOverlap=False),
        ),
        y=alt.Y("first:N", sort=None, title=None, axis=alt.Axis(labelLimit=90, labelOverlap=False)),
        tooltip=[
            alt.Tooltip("first:N", title=_("User")),
            alt.Tooltip("second:N", title=_("Compared with")),
            alt.Tooltip("similarity:Q", title=_("Similarity"), format=".3f"),
            alt.Tooltip("overlap:Q", title=_("Shared items")),
        ],
    )
    colour = alt.Color("similarity:Q", scale=SCALES[similarity], legend=None)
    values = cells.mark_text(color="#1d2630", fontSize=alt.expr("min(13, bandwidth('x') / 2.7)"))
    return alt.layer(
        cells.mark_rect().encode(color=colour), values.encode(text=alt.Text("similarity:Q", format=".2f"))
    ).properties(height=400)


def shared_ratings(shared: pd.DataFrame, first: str, second: str, low: float, high: float) -> Figure:
    """Two users' ratings of the same items. Items on one spot make one larger point."""
    spots = shared.groupby(["x", "y"])["item"]
    points = spots.agg(count="size", items=lambda items: listed(list(items), 4))
    diagonal = pd.DataFrame({"x": [low, high], "y": [low, high]})
    return Figure(_shared_ratings(first, second, low, high), {"points": points.reset_index(), "diagonal": diagonal})


@spec
def _shared_ratings(first: str, second: str, low: float, high: float) -> alt.TopLevelMixin:
    margin = (high - low) / 10 or 1
    scale = alt.Scale(domain=[low - margin, high + margin], nice=False, zero=False)
    axis = alt.Axis(tickCount=5, grid=True, titleLimit=PAIR_SIDE - 60)
    # Vega refuses a title that is just "constructor", so a name never stands alone.
    x = alt.X("x:Q", title=f"x: {first}", scale=scale, axis=axis)
    y = alt.Y("y:Q", title=f"y: {second}", scale=scale, axis=axis)
    # Default tooltips and descriptions are expressions made from the titles, which a backslash would break.
    diagonal = source("diagonal").mark_line(color=INK, strokeDash=[4, 4], strokeWidth=1, aria=False, tooltip=False)
    points = source("points").mark_circle(color=COLOURS[0], opacity=0.8, aria=False)
    tooltip = [alt.Tooltip("count:Q", title=_("Shared items")), alt.Tooltip("items:N", title=_("Items"))]
    size = alt.Size("count:Q", scale=alt.Scale(range=[30, 320], zero=True), legend=None)
    return alt.layer(diagonal.encode(x=x, y=y), points.encode(x=x, y=y, size=size, tooltip=tooltip)).properties(
        height=PAIR_SIDE
    )
