"""SVM classification: the widest road between the classes."""

from dataclasses import asdict

import streamlit as st

from lib.charts import heatmaps
from lib.errors import UserError
from lib.export.scripts import supervised
from lib.i18n import _
from lib.ml.supervised import search, svm
from lib.ui import controls, page, sketchpad
from lib.ui.page import Score
from lib.ui.runtime import compute
from lib.ui.supervised import advice, inputs, picture, predicting, probes, reports

page.start(_("SVM classification"), columns=True)
chosen = inputs.choose(default="centre", classify=True)
view = picture.choose(chosen)
kernel = inputs.kernel(chosen.problem)
with controls.main():
    settings = svm.Settings(**asdict(kernel), balanced=inputs.balanced())
with controls.more():
    cv = controls.integer(inputs.CV)

problem, fit = compute.previewed(svm.fit, chosen.problem, settings)
pictured = picture.make(view, problem, fit, settings)

score_row = page.scores(
    Score(_("Test accuracy"), fit.test.accuracy, _("The share of the test rows that is classified correctly.")),
    Score(
        _("Balanced accuracy"),
        fit.test.balanced_accuracy,
        _("The mean of the classes' recalls on the test rows."),
    ),
    Score(_("Majority baseline"), fit.baseline, _("The test accuracy of always guessing the commonest class.")),
)
left, right = st.columns([3, 2], gap="medium")
probed = None
with right:
    if controls.flag(probes.CONFIDENCE) and problem.complete:
        with page.section():
            probed = probes.look(pictured, settings)
            probes.edit(pictured, probed)
    else:
        page.draw(heatmaps.confusion(fit.test, problem.classes, height=390))
with left:
    layers, strength = (probed.layers, probed.strength) if probed else ([], None)
    figure = pictured.figure(*layers, strength=strength, clickable=True)
    page.draw(figure, key="picture", on_click=sketchpad.on_click(probes.add))
page.say(advice.meaning(problem, fit))
with st.container():
    advice.show(advice.about_data(chosen) + advice.about_classifier(problem, fit, settings))
page.note(*chosen.notes, *pictured.notes)
with st.container():
    if probed:
        probes.explain(pictured, probed)
compute.finish()

tab, place = page.tabs(report=_("Report"), compare=_("Compare"), predict=_("Predict"), learn=_("Learn"), code=_("Code"))
with place, page.section():
    if tab == "report":
        reports.classification_report(problem, fit)
    elif tab == "compare":
        reports.comparisons(problem, view, settings)
    elif tab == "predict":
        predicting.show(chosen.source.table, problem, predicting.classifier(problem, fit, settings))
    elif tab == "learn":
        page.how_it_works(
            _(
                "A good boundary is right on most points, is flat, and runs midway between the nearest points of "
                "each class, the *support vectors*, with the widest possible margin. C is the price of a point "
                "inside the margin or on the wrong side, so a larger C means less regularisation. A kernel *K* adds "
                "features until a flat boundary works. Its gamma is an inverse width. Balancing raises C for rare "
                "classes. Confidence grows with the distance from the boundary. With more than two classes, every "
                "pair votes."
            ),
            [
                r"\min_{w,\,b}\; \tfrac12 \lVert w \rVert^2 + C \sum_i \max\bigl(0,\; 1 - y_i f(x_i)\bigr)",
                r"K_\text{linear} = x \cdot x' \qquad K_\text{poly} = (\gamma\, x \cdot x' + \text{coef0})^d \qquad "
                r"K_\text{rbf} = e^{-\gamma \lVert x - x' \rVert^2}",
            ],
            _("For up to some tens of thousands of rows with scaled features, even when the features are many."),
            _("For millions of rows, or when you must explain each feature's effect."),
        )
        reports.kernel_trick(chosen)

# Last, because it is five more fits and nothing else needs to wait for it.
folds, validated, remark = None, float("nan"), None
try:
    prepared = compute.compute(search.folds, problem, cv)
    validated = float(compute.compute(search.validate, prepared, "accuracy", settings).mean())
    folds = len(prepared.parts)
    remark = _("on a sample of {count:,} rows", count=prepared.rows) if prepared.rows < len(problem.train) else None
except (UserError, compute.Stopped):
    remark = _("not available")
explanation = _("The mean accuracy on held-out folds of the training rows. It leaves the test rows untouched.")
page.score(Score(_("Cross-validated accuracy"), validated, explanation, remark), score_row)
if tab == "code":
    with place:
        page.code(supervised.classification(chosen.source.table, problem, settings, folds))
