"""Grids of numbers: the confusion matrix, and scores by C and gamma."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from lib.charts.base import AS_SVG, COLOURS, TEXT, Figure, data_set, source, spec
from lib.formats import as_text
from lib.i18n import _
from lib.ml.supervised.metrics import Confusion
from lib.ml.supervised.search import Ranking
from lib.ml.supervised.svm import Settings

MOST_WITH_NUMBERS = 16


def _cells(row: Any, column: Any, text: Any, colour: Any, strength: Any) -> dict[str, Any]:
    return {"cells": data_set(row=row, column=column, text=text, colour=colour, strength=strength)}


def confusion(found: Confusion, classes: Sequence[str], height: int) -> Figure:
    """Shaded by the share of each true class, so that a rare class shows as clearly as a common one."""
    true, predicted = np.indices(found.counts.shape).reshape(2, -1)
    share = found.counts / np.maximum(found.support, 1)[:, None]
    names, colour = np.array(classes), np.where(true == predicted, COLOURS[2], COLOURS[4])
    data = _cells(names[true], names[predicted], found.counts.ravel().astype(str), colour, share.ravel())
    return Figure(_grid((_("Predicted class"), _("True class")), tuple(classes), tuple(classes), height), data)


def search(candidates: Sequence[Settings], ranking: Ranking, height: int) -> Figure:
    """The rbf candidates. A star marks each that is in first place overall."""
    rbf = [index for index, settings in enumerate(candidates) if settings.kernel == "rbf"]
    cs, gammas = [as_text(candidates[i].C) for i in rbf], [as_text(candidates[i].gamma) for i in rbf]
    means, low = ranking.means[rbf], np.nanmin(ranking.means)
    text = [
        "–" if np.isnan(mean) else f"{mean:.3f}{' ★' if rank == 1 else ''}"
        for mean, rank in zip(means, ranking.ranks[rbf].tolist(), strict=True)
    ]
    strength = np.nan_to_num((means - low) / max(np.nanmax(ranking.means) - low, 1e-9)) ** 3
    across, down = tuple(sorted(set(gammas), key=float)), tuple(sorted(set(cs), key=float, reverse=True))
    return Figure(_grid(("gamma", "C"), across, down, height), _cells(cs, gammas, text, COLOURS[0], strength))


@spec
def _grid(titles: tuple[str, str], across: tuple[str, ...], down: tuple[str, ...], height: int) -> Any:
    slanted = sum(map(len, across)) > 40
    axis = alt.Axis(labelAngle=-40 if slanted else 0, labelLimit=110, titlePadding=6, labelOverlap=False)
    cells = source("cells").encode(
        x=alt.X("column:N", title=titles[0], scale=alt.Scale(domain=across), axis=axis),
        y=alt.Y(
            "row:N",
            title=titles[1],
            scale=alt.Scale(domain=down),
            axis=alt.Axis(labelLimit=110, titlePadding=6),
        ),
    )
    tooltip = [
        alt.Tooltip("row:N", title=titles[1]),
        alt.Tooltip("column:N", title=titles[0]),
        alt.Tooltip("text:N", title="="),
    ]
    shade = alt.Opacity("strength:Q", scale=alt.Scale(domain=[0, 1], range=[0.05, 0.7]), legend=None)
    layers = [cells.mark_rect().encode(color=alt.Color("colour:N", scale=None), opacity=shade, tooltip=tooltip)]
    if len(across) <= MOST_WITH_NUMBERS:
        layers.append(cells.mark_text(fontSize=15 if len(across) < 7 else 11, color=TEXT).encode(text="text:N"))
    return alt.layer(*layers, height=height, usermeta=AS_SVG)
