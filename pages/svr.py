"""SVM regression: the flattest curve that keeps most points inside a tube."""

from dataclasses import asdict

import streamlit as st

from lib.charts import models
from lib.data.model import Kind
from lib.export.scripts import supervised
from lib.i18n import N_, _
from lib.ml.clustering import profiles
from lib.ml.supervised import svm, svr
from lib.settings import Number, Setting
from lib.ui import columns, controls, page, sketchpad
from lib.ui.page import Score
from lib.ui.run import Cure
from lib.ui.runtime.compute import compute, finish, previewed, unless_trivial
from lib.ui.supervised import advice, inputs, predicting

EPSILON = Number(
    "epsilon",
    "epsilon",
    N_("Errors smaller than this are free. With scaling, it is in standard deviations of the target."),
    0.1,
    low=0,
    high=100_000,
)
ALONG = Setting("along", N_("Prediction along"), N_("The feature to vary, with all others at typical values."))

page.start(_("SVM regression"), columns=True)
chosen = inputs.choose(default="sine", classify=False)
kinds, kernel = chosen.problem.kinds, inputs.kernel(chosen.problem)
with controls.main():
    settings = svr.Settings(**asdict(kernel), epsilon=controls.number(EPSILON))
    # Times first, then numbers: they make the most telling curves.
    options = [name for name in kinds if chosen.problem.inputs[name].iloc[chosen.problem.train].count()]
    options.sort(key=lambda name: [Kind.TIME, Kind.NUMBER, Kind.CATEGORY].index(kinds[name]))
    along = columns.one(ALONG, chosen.source, options, options[0]) if len(options) > 1 else "".join(options)

problem, fit = previewed(svr.fit, chosen.problem, settings)

page.scores(
    Score(_("Test R²"), fit.r2, _("The share of the target's variance that is explained. 1 is perfect.")),
    Score(
        _("R² of guessing the mean"),
        fit.baseline_r2,
        _("What always answering the training rows' mean would score."),
    ),
    Score(_("Test MAE"), fit.mae, _("The mean absolute error, in the target's own units.")),
    Score(
        _("MAE of guessing the mean"),
        fit.baseline_mae,
        _("What always answering the training rows' mean would score."),
    ),
)
# With one number as the feature, the curve says it all.
curve_alone = len(kinds) == 1 and kinds.get(along, Kind.CATEGORY) != Kind.CATEGORY
left, right = (st.container(), None) if curve_alone else st.columns([3, 2], gap="medium")
with left:
    if along:
        values, rows = compute(svr.along, problem, along)
        predicted = unless_trivial(svm.is_small(fit.model.svr), fit.model.predict, rows)
        if kinds[along] == Kind.CATEGORY:
            page.table(
                zip(values, predicted.tolist(), strict=True),
                [along, _("Predicted {name}", name=problem.target)],
            )
        elif chosen.source.id == sketchpad.DRAWING:
            figure = models.curve(problem, fit, along, values, predicted, box=chosen.source.box, clickable=True)
            page.draw(figure, key="picture", on_click=sketchpad.on_click())
        else:
            page.draw(models.curve(problem, fit, along, values, predicted))
if right:
    with right:
        page.draw(models.against_actual(problem, fit))
page.say(
    _(
        "Predictions of “{target}” are off by {mae} on average, against {baseline} for always guessing the mean.",
        target=problem.target,
        mae=profiles.readable(fit.mae),
        baseline=profiles.readable(fit.baseline_mae),
    ),
    _("Errors within ± {tube} cost nothing.", tube=profiles.readable(fit.tube)),
    _("That is epsilon times the target's standard deviation.") * (problem.recipe.scale != "none"),
)
with st.container():
    advice.show(advice.about_data(chosen))
    if fit.r2 <= fit.baseline_r2 + 0.01:
        fresh = Cure(_("Use the default settings"), dict.fromkeys(("kernel", "C", "gamma", "epsilon", "scale")))
        page.advice(
            _("The model is no better than always guessing the mean."),
            None if settings == svr.Settings() else fresh,
        )
page.note(
    *chosen.notes,
    _("The prediction along “{name}” holds all other features at typical values.", name=along) * (len(kinds) > 1),
    _("The picture shows a sample of {count:,} of the {total:,} rows.", count=len(fit.shown), total=len(problem.y))
    * (len(fit.shown) < len(problem.y)),
)
finish()

tab, place = page.tabs(residuals=_("Residuals"), predict=_("Predict"), learn=_("Learn"), code=_("Code"))
with place, page.section():
    if tab == "residuals":
        page.draw(models.residuals(problem, fit, height=300))
        page.note(_("A pattern here is something that the model has missed. An even band around 0 is just noise."))
    elif tab == "predict":
        predicting.show(chosen.source.table, problem, predicting.regressor(problem, fit))
    elif tab == "learn":
        page.how_it_works(
            _(
                "SVM regression looks for the flattest curve that keeps the points inside a tube of half-width "
                "epsilon. Points inside cost nothing and do not shape the curve. Points on the edge or outside are "
                "the *support vectors*, and pay C for each unit of distance. The kernel and gamma decide how freely "
                "the curve may bend. When the features are scaled the target is too, and the results are turned "
                "back into its own units."
            ),
            [r"\min_{w,\,b}\; \tfrac12 \lVert w \rVert^2 + C \sum_i \max\bigl(0,\; |y_i - f(x_i)| - \varepsilon\bigr)"],
            _("For smooth, curved relations in up to some tens of thousands of rows, even with a few outliers."),
            _("For predicting beyond the range of the data, where an RBF model falls back to a constant."),
        )
    else:
        page.code(supervised.regression(chosen.source.table, problem, settings))
