"""Then and now: a column's two distributions, and the moves between segments."""

from collections.abc import Sequence

import altair as alt
import numpy as np

from lib.charts.base import AS_SVG, COLOURS, NOISE, TEXT, Figure, Key, data_set, source, spec
from lib.i18n import _

# A label starts with its place, so that two bins that are spelled alike stay apart and in order.
WITHOUT_PLACE = "slice(datum.label, 3)"


def _placed(labels: Sequence[str]) -> np.ndarray:
    return np.array([f"{place:03}{label}" for place, label in enumerate(labels)], dtype=object)


def then_and_now(labels: Sequence[str], then: np.ndarray, now: np.ndarray) -> Figure:
    """Two shares for each label."""
    bars = data_set(
        place=np.tile(_placed(labels), 2),
        label=np.tile(np.array(labels, dtype=object), 2),
        period=np.repeat([0, 1], len(labels)),
        share=np.append(then, now),
    )
    return Figure(_then_and_now(), {"shares": bars}, [Key("■", NOISE, _("Then")), Key("■", COLOURS[0], _("Now"))])


@spec
def _then_and_now() -> alt.Chart:
    axis = alt.Axis(labelExpr=WITHOUT_PLACE, labelAngle=-40, labelLimit=80, labelOverlap=False)
    return (
        source("shares")
        .mark_bar()
        .encode(
            x=alt.X("place:O", title=None, axis=axis),
            xOffset="period:O",
            y=alt.Y("share:Q", title=_("Share of rows"), axis=alt.Axis(format="%", tickCount=4)),
            color=alt.Color("period:O", scale=alt.Scale(domain=[0, 1], range=[NOISE, COLOURS[0]]), legend=None),
            tooltip=[
                alt.Tooltip("label:N", title=_("Value")),
                alt.Tooltip("share:Q", title=_("Share of rows"), format=".1%"),
            ],
        )
        .properties(height=170)
    )


def moves(counts: np.ndarray, before: Sequence[str], now: Sequence[str]) -> Figure:
    """How many went from each group `before` to each group `now`. Those who stayed are grey."""
    down, across = np.nonzero(counts)
    shown, stayed = counts[down, across], down == across
    most = np.where(stayed, shown[stayed].max(initial=1), shown[~stayed].max(initial=1))
    cells = data_set(
        before=_placed(before)[down],
        now=_placed(now)[across],
        count=shown,
        colour=np.where(stayed, NOISE, COLOURS[0]),
        strength=0.1 + 0.55 * shown / most,
    )
    return Figure(_moves(), {"moves": cells})


@spec
def _moves() -> alt.LayerChart | alt.FacetChart:
    cells = source("moves").encode(
        x=alt.X("now:O", title=_("Now"), axis=alt.Axis(labelExpr=WITHOUT_PLACE, labelAngle=0, orient="top")),
        y=alt.Y("before:O", title=_("Before"), axis=alt.Axis(labelExpr=WITHOUT_PLACE)),
    )
    shaded = cells.mark_rect().encode(
        color=alt.Color("colour:N", scale=None), opacity=alt.Opacity("strength:Q", scale=None)
    )
    written = cells.mark_text(color=TEXT, fontSize=13).encode(text=alt.Text("count:Q", format=","))
    return alt.layer(shaded, written).properties(height=290, usermeta=AS_SVG)
