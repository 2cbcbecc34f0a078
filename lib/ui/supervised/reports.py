"""The SVM page's report, its comparisons, and its lesson on kernels."""

from dataclasses import replace

import numpy as np
import streamlit as st

from lib.charts import models
from lib.data import samples
from lib.data.columns import from_frame
from lib.i18n import _
from lib.ml import regions
from lib.ml.preparation import Recipe
from lib.ml.supervised import svm
from lib.ml.supervised.problem import Problem, Split, prepare, slice_through
from lib.ui import page
from lib.ui.runtime.compute import compute, each
from lib.ui.supervised import inputs
from lib.ui.supervised.picture import View

LIFTED = "x² + y²"


def classification_report(problem: Problem, fit: svm.Fit) -> None:
    test = fit.test
    # As scikit-learn does, a class that occurs but has no defined score counts as 0.
    present = np.isfinite(test.f1)
    scores, support = np.nan_to_num([test.precision, test.recall, test.f1]).T[present], test.support[present]
    rows = [
        (name, *row, count)
        for name, row, count in zip(
            np.array(problem.classes)[present].tolist(), scores.tolist(), support.tolist(), strict=True
        )
    ]
    rows.append((_("Mean of the classes"), *scores.mean(axis=0).tolist(), int(support.sum())))
    rows.append((_("Weighted by rows"), *np.average(scores, axis=0, weights=support).tolist(), int(support.sum())))
    page.table(rows, [_("Class"), _("Precision"), _("Recall"), "F1", _("Test rows")])
    page.note(
        _(
            "Precision is the share of a class's predictions that are right, "
            "and recall the share of the class that is found."
        ),
        _("Accuracy on the training rows: {score:.3f}.", score=fit.train.accuracy),
    )


def comparisons(problem: Problem, view: View, settings: svm.Settings) -> None:
    """The three kernels, and balancing off and on, all on the same split."""
    kernels = [replace(settings, kernel=kernel) for kernel in inputs.KERNEL.options]
    *fits, other = each(svm.fit, [*kernels, replace(settings, balanced=not settings.balanced)], problem)
    plane = compute(slice_through, problem, (view.plane.x.title, view.plane.y.title), None) if view.own else view.plane
    for column, candidate, fit in zip(st.columns(3), kernels, fits, strict=True):
        with column:
            st.subheader(inputs.described(candidate), anchor=False)
            if fit is None:
                page.note(_("Not finished"))
                continue
            page.say(
                _(
                    "Test accuracy {score:.3f}, balanced {balanced:.3f}",
                    score=fit.test.accuracy,
                    balanced=fit.test.balanced_accuracy,
                )
            )
            page.draw(
                models.boundary(problem, fit, plane, compute(regions.of_svm, fit.model, plane), small=True, height=270)
            )
    page.note("" if plane.complete else _("Each picture is a slice of its model."))
    same = fits[kernels.index(settings)]
    if same and other:
        pair = [other.test, same.test] if settings.balanced else [same.test, other.test]
        rows = [
            (_("Recall of “{name}”", name=name), *(float(test.recall[c]) for test in pair))
            for c, name in enumerate(problem.classes)
        ]
        rows.append((_("Test accuracy"), *(test.accuracy for test in pair)))
        rows.append((_("Balanced accuracy"), *(test.balanced_accuracy for test in pair)))
        st.subheader(_("Balancing"), anchor=False)
        page.table(rows, ["", _("Off"), _("On")])


def kernel_trick(chosen: inputs.Inputs) -> None:
    """A linear SVM on the circles, before and after lifting them."""
    frame = (chosen.source.table if chosen.source.id == "circles" else samples.load("circles")).frame
    frame = frame.set_axis(["x", "y", "class"], axis=1).assign(**{LIFTED: frame["x"] ** 2 + frame["y"] ** 2})
    table = from_frame(frame, "circles", samples.kinds_of(frame))
    st.subheader(_("The kernel trick"), anchor=False)
    page.say(
        _(
            "No straight line parts two circles. Add the feature x² + y², and one does. A kernel gives the SVM such "
            "features without ever computing them: (x₁ + x₂)², for one, holds x₁², x₁x₂ and x₂²."
        )
    )
    for column, features in zip(st.columns(2), (("x", "y"), ("x", LIFTED)), strict=True):
        problem = compute(prepare, table, "class", features, Recipe(), Split(), True)
        fit, plane = (
            compute(svm.fit, problem, svm.Settings("linear", 10)),
            compute(slice_through, problem, features, None),
        )
        with column:
            page.note(
                _(
                    "A linear SVM on {names}: test accuracy {score:.3f}.",
                    names=", ".join(features),
                    score=fit.test.accuracy,
                )
            )
            page.draw(
                models.boundary(problem, fit, plane, compute(regions.of_svm, fit.model, plane), small=True, height=300)
            )
