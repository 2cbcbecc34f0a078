"""Which model an SVM's picture shows, and on which plane."""

from dataclasses import dataclass
from typing import Any

from lib.charts import models
from lib.charts.base import Figure
from lib.charts.layers import Layer
from lib.i18n import N_, _
from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.supervised import svm
from lib.ml.supervised.problem import Problem, prepare, slice_through
from lib.settings import Choice
from lib.ui import columns, controls
from lib.ui.runtime.compute import compute, previewed, unless_trivial
from lib.ui.supervised.inputs import Inputs

VIEW = Choice(
    "view",
    N_("Picture"),
    N_("A slice through the real model, or a separate model trained on just the two features shown."),
    "slice",
    {"slice": N_("Slice"), "separate": N_("Separate model")},
)


@dataclass(frozen=True)
class View:
    """`own` is the problem of a separate two-feature model, if the picture is of one."""

    plane: Plane
    own: Problem | None = None


@dataclass(frozen=True)
class Picture:
    problem: Problem
    fit: svm.Fit
    plane: Plane
    regions: regions.Regions
    notes: tuple[str, ...]

    def figure(self, *layers: Layer, **options: Any) -> Figure:
        return models.boundary(self.problem, self.fit, self.plane, self.regions, *layers, **options)


def choose(inputs: Inputs) -> View:
    """Draws the picture's controls, where there is more to see than fits on a chart."""
    problem, names, separate = inputs.problem, ("", ""), False
    if problem.X.shape[1] > 2 and len(problem.numbers) >= 2:
        with controls.fold("columns"):
            separate = controls.choice(VIEW) == "separate"
        names = columns.axes(inputs.source, list(problem.numbers))
    plane = compute(slice_through, problem, names, inputs.source.box)
    if not separate:
        return View(plane)
    names = (plane.x.title, plane.y.title)
    own = compute(prepare, inputs.source.table, problem.target, names, problem.recipe, inputs.split, True)
    return View(compute(slice_through, own, names, None), own)


def make(view: View, problem: Problem, fit: svm.Fit, settings: svm.Settings) -> Picture:
    plane, notes = view.plane, []
    if view.own:
        problem, fit = previewed(svm.fit, view.own, settings)
        notes.append(
            _(
                "The picture is a separate model on these two features alone, with test accuracy {score:.3f}. "
                "The scores above are the full model's.",
                score=fit.test.accuracy,
            )
        )
    elif not plane.complete:
        notes.append(
            _(
                "The picture is a slice of the model with all other features at typical values, "
                "so a point's prediction need not be that of the region in which it lies."
            )
            if plane.explained is None
            else _(
                "The picture is a slice of the model along two principal components, "
                "which keep {share:.0%} of the variance.",
                share=plane.explained,
            )
        )
    if not plane.y.title:
        notes.append(_("There is one feature; points are spread upwards only to be seen."))
    if len(fit.shown) < len(problem.y):
        notes.append(
            _(
                "The picture shows a sample of {count:,} of the {total:,} rows.",
                count=len(fit.shown),
                total=len(problem.y),
            )
        )
    small = len(problem.classes) == 2 and svm.is_small(fit.model)
    return Picture(problem, fit, plane, unless_trivial(small, regions.of_svm, fit.model, plane), tuple(notes))
