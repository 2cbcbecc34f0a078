"""Grids of numbers: the confusion matrix, and scores by C and gamma."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np

from lib.charts.base import AS_SVG, COLOURS, NOISE, TEXT, Figure, data_set, source, spec
from lib.formats import as_text
from lib.i18n import _
from lib.ml.supervised.grid import Board, State, Trial, gamma_of
from lib.ml.supervised.metrics import Confusion
from lib.ml.supervised.search import Candidate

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


def search(board: Board, scoring: str, starred: Sequence[Candidate], scale_gamma: float, height: int) -> Figure:
    """A column for each gamma of the RBF kernel, then one for each other kernel. Only those in the race have colour."""

    def place(candidate: Candidate) -> tuple[bool, str, float]:
        gamma = gamma_of(candidate, scale_gamma)
        return candidate.kernel != "rbf", candidate.kernel, gamma if candidate.kernel == "rbf" else candidate.degree

    # The current settings may differ from another candidate only in what no axis shows.
    one_a_cell = {(one.C, _column(one)): one for one in [*reversed(board), *starred]}.values()
    board = {candidate: trial for candidate, trial in board.items() if candidate in one_a_cell}
    means = np.array([trial.mean(scoring) for trial in board.values()])
    known = means[np.isfinite(means)] if np.isfinite(means).any() else np.zeros(1)
    # An R² can be far below 0, which would leave no shades for the others.
    low = max(known.min(), known.max() - 1)
    strength = np.nan_to_num((means - low) / max(known.max() - low, 1e-9)).clip(0) ** 3
    texts = [_score_text(trial, scoring, candidate in starred) for candidate, trial in board.items()]
    colours = [COLOURS[0] if trial.state in (State.SCORED, State.WAITING) else NOISE for trial in board.values()]
    across = tuple(dict.fromkeys(map(_column, sorted(board, key=place))))
    down = tuple(map(as_text, sorted({float(candidate.C) for candidate in board}, reverse=True)))
    cells = _cells([as_text(float(one.C)) for one in board], list(map(_column, board)), texts, colours, strength)
    return Figure(_grid((_("RBF's gamma, or another kernel"), "C"), across, down, height), cells)


def _column(candidate: Candidate) -> str:
    if candidate.kernel == "rbf":
        return as_text(candidate.gamma)
    return _("Linear") if candidate.kernel == "linear" else f"{_('Poly')} {candidate.degree}"


def _score_text(trial: Trial, scoring: str, starred: bool) -> str:
    """A dropped candidate's score is in brackets."""
    if np.isnan(mean := trial.mean(scoring)):
        return {State.WAITING: "…", State.SLOW: _("slow")}.get(trial.state, "–")
    if trial.state in (State.DROPPED, State.SLOW):
        return f"({mean:.3f})"
    return f"{mean:.3f}{'★' if starred else ''}"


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
