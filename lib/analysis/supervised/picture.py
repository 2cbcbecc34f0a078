"""Which model a classifier's picture shows, and on which plane."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lib.analysis import columns, gestures
from lib.analysis.computing import Compute
from lib.analysis.form import Context
from lib.analysis.settings import Choice, setting
from lib.analysis.sources import Source
from lib.analysis.supervised.inputs import Inputs
from lib.charts import models
from lib.charts.base import Figure
from lib.charts.layers import Layer
from lib.i18n import N_, _
from lib.ml import regions
from lib.ml.plane import Plane
from lib.ml.supervised import decision, search, svm
from lib.ml.supervised.calibration import Calibration, calibrate
from lib.ml.supervised.decision import Costs, Rule
from lib.ml.supervised.problem import Problem, prepare, slice_through


def _if_too_many_features(context: Context) -> dict[str, Any] | None:
    problem = context.data.problem
    return {} if problem.X.shape[1] > 2 and len(problem.numbers) >= 2 else None


def _axis(context: Context) -> dict[str, Any] | None:
    if _if_too_many_features(context) is None:
        return None
    return {"options": context.data.source.by_id(context.data.problem.numbers)}


@dataclass(frozen=True)
class PictureSettings:
    """They apply where there is more to see than fits on a chart."""

    view: str = setting(
        Choice(
            N_("Picture"),
            N_("A slice through the real model, or a separate model trained on just the two features shown."),
            "slice",
            options={"slice": N_("Slice"), "separate": N_("Separate model")},
        ),
        place="columns",
        adapt=_if_too_many_features,
    )
    x: str = setting(columns.X_AXIS, adapt=_axis)
    y: str = setting(columns.Y_AXIS, adapt=_axis)

    def plane(self, inputs: Inputs, compute: Compute) -> Plane:
        """The slice through the real model."""
        names = (self.x, "" if self.y == self.x else self.y)
        return compute(slice_through, inputs.problem, names, inputs.source.box)


@dataclass(frozen=True)
class Classifier:
    """The `model` of a classification page's result."""

    inputs: Inputs
    settings: svm.Settings
    fit: svm.Fit
    folds: int | None = None  # how many folds cross-validation used, once it is done
    cv: int = 5  # how many it is asked for
    held: search.HeldOut | None = None  # what it found, once it is done
    positive: int = 1  # the class to be found
    costs: Costs = field(default_factory=Costs)  # of missing it, and of a false alarm
    rule: Rule | None = None  # decides between two classes in the SVM's place, if there is a cost or a threshold

    def held_out(self, compute: Compute) -> search.HeldOut:
        return self.held or compute(search.held_out, self.inputs.problem, self.settings, self.cv)

    def calibration(self, compute: Compute) -> Calibration:
        """What turns decision values into probabilities."""
        if self.rule:
            return self.rule.calibration
        return compute(calibrate, self.inputs.problem, self.held_out(compute), self.settings.balanced)

    def decided(self) -> svm.Fit:
        """The fit, scored by the classes that are really given."""
        return decision.applied(self.inputs.problem, self.fit, self.rule) if self.rule else self.fit

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The class that is really given to each prepared row."""
        classes, decisions = self.fit.model.judge(X)
        return self.rule.classes(decisions) if self.rule else classes

    def own_on_test(self) -> np.ndarray:
        """The SVM's own class for each test row."""
        decisions = self.fit.decisions[self.inputs.problem.test]
        # Votes are whole numbers, and the first of equals wins.
        return (decisions >= 0).astype(int) if decisions.ndim == 1 else decisions.round().argmax(axis=1)

    def tested(self) -> np.ndarray:
        """The class that is really given to each test row."""
        return self.rule.classes(self.fit.decisions[self.inputs.problem.test]) if self.rule else self.own_on_test()


@dataclass(frozen=True)
class Picture:
    source: Source
    problem: Problem
    fit: svm.Fit
    plane: Plane
    regions: regions.Regions
    notes: list[object]

    def figure(self, *layers: Layer, **options: Any) -> Figure:
        figure = models.boundary(self.problem, self.fit, self.plane, self.regions, *layers, **options)
        return gestures.movable(figure, self.source, len(self.problem.kinds))


def _on_own_boundary(rule: Rule) -> str:
    at = rule.calibration.boundary(rule.positive)
    return _("The picture shows the SVM's own boundary and mistakes, which lie at P = {threshold:.3g}.", threshold=at)


def make(classifier: Classifier, chosen: PictureSettings, compute: Compute) -> Picture:
    inputs, fit = classifier.inputs, classifier.fit
    problem, plane, about = inputs.problem, chosen.plane(inputs, compute), ""
    if chosen.view == "separate":
        names, whole = (plane.x.title, plane.y.title), problem.complete
        problem = compute(prepare, inputs.source.table, problem.target, names, problem.recipe, inputs.split, True)
        problem = problem if whole else problem.preview() or problem
        plane, fit = compute(slice_through, problem, names, None), compute(svm.fit, problem, classifier.settings)
        about = _(
            "The picture is a separate model on these two features alone, with test accuracy {score:.3f}. "
            "The scores above are the full model's.",
            score=fit.test.accuracy,
        )
    elif not plane.complete and plane.explained is None:
        about = _(
            "The picture is a slice of the model with all other features at typical values, "
            "so a point's prediction need not be that of the region in which it lies."
        )
    elif not plane.complete:
        about = _(
            "The picture is a slice of the model along two principal components, "
            "which keep {share:.0%} of the variance.",
            share=plane.explained,
        )
    notes: list[object] = [
        about,
        classifier.rule and _on_own_boundary(classifier.rule),
        not plane.y.title and _("There is one feature; points are spread upwards only to be seen."),
        columns.sample_note(len(fit.shown), len(problem.y)),
    ]
    return Picture(inputs.source, problem, fit, plane, compute(regions.of_svm, fit.model, plane), notes)
