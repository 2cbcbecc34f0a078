"""Then and now: a column's two distributions."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from lib.charts.base import COLOURS, NOISE, Figure, Key, data_set, source, spec
from lib.i18n import _

# A label starts with its place, so that two bins that are spelled alike stay apart and in order.
WITHOUT_PLACE = "slice(datum.label, 3)"
AXIS_HEIGHT, LINE_HEIGHT = 48, 15


def then_and_now(labels: Sequence[str], then: np.ndarray, now: np.ndarray, *, binned: bool) -> Figure:
    """Two shares for each label. Bins stand side by side. Names go down the chart, where each has its own line."""
    bars = data_set(
        place=np.tile(np.array([f"{place:03}{label}" for place, label in enumerate(labels)], dtype=object), 2),
        label=np.tile(np.array(labels, dtype=object), 2),
        period=np.repeat([0, 1], len(labels)),
        share=np.append(then, now),
    )
    legend = [Key("■", NOISE, _("Then")), Key("■", COLOURS[0], _("Now"))]
    return Figure(_then_and_now(0 if binned else len(labels)), {"shares": bars}, legend)


@spec
def _then_and_now(lines: int) -> alt.Chart:
    shares: dict[str, Any] = {"title": _("Share of rows"), "axis": alt.Axis(format="%", tickCount=4)}
    chart = (
        source("shares")
        .mark_bar()
        .encode(
            color=alt.Color("period:O", scale=alt.Scale(domain=[0, 1], range=[NOISE, COLOURS[0]]), legend=None),
            tooltip=[
                alt.Tooltip("label:N", title=_("Value")),
                alt.Tooltip("share:Q", title=_("Share of rows"), format=".1%"),
            ],
        )
    )
    if lines:
        names = alt.Y("place:O", title=None, axis=alt.Axis(labelExpr=WITHOUT_PLACE, labelLimit=120))
        chart = chart.encode(x=alt.X("share:Q", **shares), y=names, yOffset="period:O")
    else:
        axis = alt.Axis(labelExpr=WITHOUT_PLACE, labelAngle=0, labelOverlap="greedy", labelSeparation=8)
        chart = chart.encode(
            x=alt.X("place:O", title=None, axis=axis), y=alt.Y("share:Q", **shares), xOffset="period:O"
        )
    return chart.properties(height=max(170, AXIS_HEIGHT + LINE_HEIGHT * lines))
