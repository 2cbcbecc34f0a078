"""Confidence on the SVM page: shading, probe points, and the arithmetic of the last probe."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from lib.charts import layers
from lib.charts.base import INK
from lib.charts.layers import Layer
from lib.i18n import N_, Message, _
from lib.ml.supervised import confidence, svm
from lib.settings import Flag
from lib.ui import link, page
from lib.ui.runtime.compute import compute
from lib.ui.supervised.picture import Picture

CONFIDENCE = Flag(
    "confidence",
    N_("Show confidence"),
    N_("Shades each region by its class's probability. A click on the chart adds a probe."),
    False,
)


@dataclass(frozen=True)
class Probed:
    """`decision` belongs to the last of `places`, and is None if there are none."""

    strength: np.ndarray
    places: np.ndarray
    classes: np.ndarray
    probabilities: np.ndarray
    decision: confidence.Decision | None
    layers: list[Layer]
    assumption: Message | None


def add(x: float, y: float) -> None:
    place = [float(f"{x:.4g}"), float(f"{y:.4g}")]
    link.write_positions("probe", [*link.positions("probe"), place], confidence=True)


def look(picture: Picture, settings: svm.Settings) -> Probed:
    plane, model, places = picture.plane, picture.fit.model, link.positions("probe")
    temperature = compute(confidence.calibrate, picture.problem, settings)
    strength = compute(confidence.shading, model, temperature, plane, picture.regions)
    assumption = confidence.assumption(settings)
    if not len(places):
        return Probed(strength, places, np.empty(0), np.empty((0, 0)), None, [], assumption)
    X = plane.lift(places)
    classes, probabilities = compute(confidence.judge, model, temperature, X)
    decision = compute(confidence.decision, model, X[-1])
    rows = picture.fit.support[decision.vectors]
    ends = plane.place(picture.problem.X[rows], picture.problem.rows[rows])
    shares = probabilities[np.arange(len(X)), classes]
    texts = [f"{i + 1}: {share:.0%}" for i, share in enumerate(shares)]
    tips = [f"P({picture.problem.classes[c]}) = {share:.3f}" for c, share in zip(classes, shares, strict=True)]
    drawn = [
        layers.lines([np.vstack([places[-1], end]) for end in ends], INK, 1.2),
        *layers.flags(places, classes, texts, tips),
    ]
    return Probed(strength, places, classes, probabilities, decision, drawn, assumption)


def edit(picture: Picture, probed: Probed) -> None:
    """The list of probes, which can be typed, with their probabilities."""
    plane, names = picture.plane, picture.problem.classes
    rows = pd.DataFrame({"x": probed.places[:, 0], "y": probed.places[:, 1]})
    titles = {"x": plane.x.title, "y": plane.y.title or "–"}
    config = {key: st.column_config.NumberColumn(title, format="plain") for key, title in titles.items()}
    key = f"probes-{probed.places.tolist()}"
    edited = st.data_editor(rows, num_rows="dynamic", hide_index=True, column_config=config, key=key, height=178)
    # A half-typed row is no probe yet, and must not reset the editor.
    if not edited.isna().any().any() and edited.to_numpy().tolist() != probed.places.tolist():
        link.write_positions("probe", edited.to_numpy())
        st.rerun()
    if not len(probed.places):
        page.note(_("Click on the chart, or type a row here, to add a probe."), probed.assumption)
        return
    page.table(
        [
            (i + 1, names[label], *shares)
            for i, (label, shares) in enumerate(zip(probed.classes, probed.probabilities.tolist(), strict=True))
        ],
        [_("Probe"), _("SVM's class"), *(f"P({name})" for name in names)],
    )
    page.note(probed.assumption)


def explain(picture: Picture, probed: Probed) -> None:
    """The last probe's decision value, term by term."""
    if (found := probed.decision) is None:
        return
    problem = picture.problem
    st.subheader(_("The arithmetic of probe {number}", number=len(probed.places)), anchor=False)
    page.say(
        _(
            "Each support vector adds its weight times its kernel value at the probe. A positive total favours "
            "“{winner}” over “{rival}”, and the margin is at 1.",
            winner=problem.classes[found.winner],
            rival=problem.classes[found.rival],
        )
    )
    st.latex(r"f(x) = \sum_i w_i \, K(x_i, x) + b", width="content")
    rows = picture.fit.support[found.vectors]
    terms = [
        (
            _("Row {row}", row=problem.rows[row] + 1),
            problem.classes[problem.y[row]],
            weight,
            kernel,
            weight * kernel,
        )
        for row, weight, kernel in zip(rows, found.weights.tolist(), found.kernels.tolist(), strict=True)
    ]
    sums = [
        (_("All others"), found.rest),
        (_("Intercept b"), found.intercept),
        (_("Decision value"), found.value),
    ]
    page.table(
        [*terms, *((label, "", "", "", value) for label, value in sums)],
        [_("Support vector"), _("Class"), "w", "K", "w × K"],
    )
