"""Confidence on the SVM page: shading, probe points, and the arithmetic of the last probe."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lib.analysis.blocks import Block, formula, heading, hint, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.saved.predictions import on_balancing
from lib.analysis.supervised.models import Classifier
from lib.analysis.supervised.picture import Picture, View
from lib.charts import layers
from lib.charts.base import INK
from lib.i18n import _
from lib.ml.supervised import confidence


def look(picture: Picture, shown: Classifier, probes: Sequence[tuple[float, float]], compute: Compute) -> View:
    plane, model, names = picture.plane, picture.svm, picture.problem.classes
    if picture.problem.digest != shown.inputs.problem.digest:  # The picture is of a separate model.
        inputs = replace(shown.inputs, problem=picture.problem)
        shown = replace(shown, inputs=inputs, fit=picture.fit, held=None, rule=None)
    calibration = shown.calibration(compute)
    strength = compute(confidence.shading, model, calibration, plane, picture.regions)
    balancing = on_balancing(calibration, names, shown.positive)
    if not probes:
        return View(picture.figure(strength=strength), [hint(_("Click on the chart to add a probe.")), note(balancing)])
    places = np.array(probes)
    X = plane.lift(places)
    classes, probabilities = compute(confidence.judge, model, calibration, X)
    decision = compute(confidence.decision, model, X[-1])
    rows = picture.fit.support[decision.vectors]
    ends = plane.place(picture.problem.X[rows], picture.problem.rows[rows])
    shares = probabilities[np.arange(len(X)), classes]
    texts = [f"{number}: {share:.0%}" for number, share in enumerate(shares, 1)]
    tips = [f"P({names[label]}) = {share:.3f}" for label, share in zip(classes, shares, strict=True)]
    spokes = layers.lines([np.vstack([places[-1], end]) for end in ends], INK, 1.2)
    listing = table(
        [_("Probe"), _("SVM's class"), *(f"P({name})" for name in names)],
        [(index + 1, names[classes[index]], *row) for index, row in enumerate(probabilities.tolist())],
    )
    drawn = [spokes, *layers.flags(places, classes, texts, tips, [f"probe:{index}" for index in range(len(probes))])]
    figure = picture.figure(*drawn, strength=strength)
    return View(figure, [listing, note(balancing)], _arithmetic(picture, decision, len(probes)))


def _arithmetic(picture: Picture, found: confidence.Decision, number: int) -> list[Block]:
    """A probe's decision value, term by term."""
    problem, rows = picture.problem, picture.fit.support[found.vectors]
    explanation = _(
        "Each support vector contributes its weight times its kernel value (its similarity) to the probe. A total "
        "above 0 favours “{winner}” over “{rival}”, and a total of 1 is on the margin.",
        winner=problem.classes[found.winner],
        rival=problem.classes[found.rival],
    )
    terms: list[tuple[object, ...]] = [
        (
            _("Row {row}", row=problem.numbering.of(problem.rows[row])),
            problem.classes[problem.y[row]],
            weight,
            kernel,
            weight * kernel,
        )
        for row, weight, kernel in zip(rows, found.weights.tolist(), found.kernels.tolist(), strict=True)
    ]
    sums = {_("All others"): found.rest, _("Intercept b"): found.intercept, _("Decision value"): found.value}
    terms += [(label, "", "", "", value) for label, value in sums.items()]
    return [
        heading(_("The arithmetic of probe {number}", number=number)),
        say(explanation),
        formula("f(x) = Σ wᵢ K(xᵢ, x) + b"),
        table([_("Support vector"), _("Class"), "w", "K", "w × K"], terms),
    ]
