"""Which model a classifier's picture shows, and on which plane."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block
from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.settings import Choice, setting
from lib.analysis.sources import Source
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier
from lib.charts import models
from lib.charts.base import Figure
from lib.charts.layers import Layer
from lib.i18n import N_, _
from lib.ml import regions
from lib.ml.plane import Plane, without_floor
from lib.ml.supervised import fits
from lib.ml.supervised.decision import Rule
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.problem import Problem, prepare, slice_through


def _if_too_many_features(context: Context) -> dict[str, Any] | None:
    problem = context.data.problem
    return {} if problem.classes and problem.X.shape[1] > 2 and len(problem.numbers) >= 2 else None


def _axis(context: Context) -> dict[str, Any] | None:
    if _if_too_many_features(context) is None:
        return None
    return {"options": context.data.source.by_id(context.data.problem.numbers)}


@dataclass(frozen=True)
class PictureSettings:
    """Settings that apply where the model has more features than a chart can show."""

    view: str = setting(
        Choice(
            N_("Picture"),
            N_(
                "A chart can show only two features. Slice shows the real model with the other features held fixed. "
                "Separate model trains a new one on just these two. "
                "Predictions colours each point by its predicted class."
            ),
            "slice",
            options={"slice": N_("Slice"), "separate": N_("Separate model"), "predicted": N_("Predictions")},
            in_a_row=False,
        ),
        place="columns",
        adapt=_if_too_many_features,
    )
    x: str = setting(columns.X_AXIS, adapt=_axis)
    y: str = setting(columns.Y_AXIS, adapt=_axis)

    def plane(self, inputs: Inputs, compute: Compute) -> Plane:
        """The slice through the real model."""
        names = (self.x, "" if self.y == self.x else self.y)
        plane = compute(slice_through, inputs.problem, names, inputs.source.box)
        return without_floor(plane) if inputs.source.flat else plane


@dataclass(frozen=True)
class Picture:
    source: Source
    problem: Problem
    learner: Learner
    fit: fits.ClassFit
    plane: Plane
    regions: regions.Regions
    notes: list[object]
    by_prediction: bool  # the points have the colours of their predicted classes, and the regions are not drawn

    @property
    def svm(self) -> Solved:
        """The model, on the SVM's own page."""
        assert isinstance(self.fit.model, Solved)
        return self.fit.model

    def figure(self, *layers: Layer, **options: Any) -> Figure:
        areas = None if self.by_prediction else self.regions
        figure = models.boundary(self.problem, self.fit, self.plane, areas, *layers, **options)
        return gestures.movable(figure, self.source, len(self.problem.kinds))


@dataclass(frozen=True)
class View:
    """One way to show a picture."""

    figure: Figure
    beside: Sequence[Block] = ()
    below: Sequence[Block] = ()


def _on_own_boundary(rule: Rule) -> str:
    at = rule.calibration.boundary(rule.positive)
    return _(
        "The picture does not follow your threshold: it shows the model's own boundary and mistakes, at a probability"
        " of {threshold:.3g}.",
        threshold=at,
    )


def make(classifier: Classifier, chosen: PictureSettings, compute: Compute) -> Picture:
    inputs, fit = classifier.inputs, classifier.fit
    problem, plane, about = inputs.problem, chosen.plane(inputs, compute), ""
    if chosen.view == "separate":
        names, whole = (plane.x.title, plane.y.title), problem.complete
        problem = compute(prepare, inputs.source.table, problem.target, names, problem.recipe, inputs.split, True)
        problem = problem if whole else problem.preview() or problem
        plane = compute(slice_through, problem, names, None)
        fit = compute(fits.of_classes, problem, classifier.settings)
        about = _(
            "The picture is a separate model on these two features alone, with test accuracy {score:.3f}. "
            "The scores above are the full model's.",
            score=fit.test.accuracy,
        )
    elif chosen.view == "predicted":
        about = _("Each point has the colour of the class that the model predicts for it, from all its features.")
    elif not plane.complete and plane.explained is None:
        about = _(
            "The background shows the prediction with all other features at typical values. A point has its own "
            "values of those, so its prediction can differ from the colour behind it."
        )
    elif not plane.complete:
        about = _(
            "The picture shows the model along the two directions in which the data varies most (principal "
            "components). They hold {share:.0%} of the variance.",
            share=plane.explained,
        )
    notes: list[object] = [
        about,
        classifier.rule and _on_own_boundary(classifier.rule),
        not plane.y.title
        and _("Only the horizontal position counts. The points are spread upwards so that you can see them."),
        columns.sample_note(len(fit.shown), len(problem.y)),
    ]
    areas = compute(regions.of_model, fit.model, plane)
    return Picture(inputs.source, problem, classifier.settings, fit, plane, areas, notes, chosen.view == "predicted")
