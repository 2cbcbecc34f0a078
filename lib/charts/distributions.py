"""Small charts of one column's values."""

import altair as alt
import pandas as pd

from lib.charts.base import COLOURS, INK, Figure, source, spec
from lib.i18n import _

HEIGHT = 92


def histogram(bins: pd.DataFrame, *, used: bool) -> Figure:
    """From `low`, `high` and `count`. A column that the models leave out is grey."""
    whole = bool((bins["low"] % 1 == 0.5).all())
    return Figure(_histogram(used, whole), {"bins": bins})


def bars(counts: pd.DataFrame, *, used: bool) -> Figure:
    """From `label` and `count`, in that order from the top."""
    return Figure(_bars(used), {"counts": counts})


@spec
def _histogram(used: bool, whole: bool) -> alt.Chart:
    axis = alt.Axis(tickCount=4, tickMinStep=1 if whole else 0, grid=False, format=",~r", labelOverlap=True)
    return (
        source("bins")
        .mark_bar(color=COLOURS[0] if used else INK, binSpacing=1)
        .encode(
            x=alt.X("low:Q", bin="binned", title=None, axis=axis, scale=alt.Scale(zero=False, nice=False)),
            x2="high:Q",
            y=alt.Y("count:Q", axis=None),
            tooltip=[
                alt.Tooltip("low:Q", title=_("From"), format=",~r"),
                alt.Tooltip("high:Q", title=_("To"), format=",~r"),
                alt.Tooltip("count:Q", title=_("Rows"), format=","),
            ],
        )
        .properties(height=HEIGHT)
    )


@spec
def _bars(used: bool) -> alt.Chart:
    return (
        source("counts")
        .mark_bar(color=COLOURS[0] if used else INK)
        .encode(
            x=alt.X("count:Q", axis=None),
            y=alt.Y(
                "label:N",
                sort=None,
                title=None,
                axis=alt.Axis(labelLimit=95, labelOverlap=False, labelFlush=False),
            ),
            tooltip=[
                alt.Tooltip("label:N", title=_("Value")),
                alt.Tooltip("count:Q", title=_("Rows"), format=","),
            ],
        )
        .properties(height=HEIGHT)
    )
