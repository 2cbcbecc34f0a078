"""Grid search: try every combination of settings by cross-validation, and test the winner once."""

import numpy as np
import streamlit as st

from lib.charts import curves, heatmaps
from lib.errors import UserError
from lib.export.scripts import supervised
from lib.i18n import N_, _
from lib.ml.supervised import search, svm
from lib.settings import Choice, Numbers, Setting
from lib.ui import columns, controls, link, page
from lib.ui.page import Score
from lib.ui.runtime.compute import compute, each, finish
from lib.ui.supervised import advice, inputs, picture
from lib.ui.supervised.inputs import DEGREE, GAMMA, C

SCORING = Choice(
    "scoring",
    N_("Scoring"),
    N_("What the candidates compete on. Macro F1 and balanced accuracy count every class the same."),
    "f1_macro",
    {"f1_macro": N_("Macro F1"), "accuracy": N_("Accuracy"), "balanced_accuracy": N_("Balanced accuracy")},
)
LISTED = N_("The values to try, with commas between them. Leave it empty to skip this kernel.")
COURSE = search.Grid()
RBF_C = Numbers("rbf_C", N_("RBF: C"), LISTED, tuple(COURSE.rbf_C), C.low, C.high)
GAMMAS = Numbers("rbf_gamma", N_("RBF: gamma"), LISTED, tuple(COURSE.gammas), GAMMA.low, GAMMA.high)
LINEAR_C = Numbers("linear_C", N_("Linear: C"), LISTED, tuple(COURSE.linear_C), C.low, C.high)
POLY_C = Numbers("poly_C", N_("Poly: C"), LISTED, tuple(COURSE.poly_C), C.low, C.high)
DEGREES = Numbers("poly_degree", N_("Poly: degree"), LISTED, tuple(COURSE.degrees), DEGREE.low, DEGREE.high, True)
VARIED = Setting("vary", N_("Parameter"), N_("The one setting to vary, with the winner's others kept."))
GENTLER = {"rbf_C": "1,10", "rbf_gamma": "0.01,0.1", "linear_C": "1", "poly_C": ""}

page.start(_("Grid search"), columns=True)
chosen = inputs.choose(default="moons", classify=True, gentler=GENTLER)
problem, view = chosen.problem, picture.choose(chosen)
with controls.main():
    scoring, cv = controls.choice(SCORING, in_a_row=False), controls.integer(inputs.CV)
    rbf_C, gammas, linear_C = controls.numbers(RBF_C), controls.numbers(GAMMAS), controls.numbers(LINEAR_C)
with controls.more():
    grid = search.Grid(
        linear_C,
        controls.numbers(POLY_C),
        controls.numbers(DEGREES),
        rbf_C,
        gammas,
        coef0=controls.number(inputs.COEF0),
    )
    candidates = grid.candidates(inputs.balanced())
if not candidates:
    raise UserError("The grid is empty. Give at least one kernel its values in the sidebar.")

folds = compute(search.folds, problem, cv)
ranking = search.rank(each(search.validate, candidates, folds, scoring))
winner, ties = candidates[ranking.winner], int((ranking.ranks == 1).sum())
fit = compute(svm.fit, problem, winner)
pictured = picture.make(view, problem, fit, winner)

measure = _(SCORING.options[scoring])
page.scores(
    Score(
        _("Best cross-validated score"),
        float(ranking.means[ranking.winner]),
        _("The winner's mean over the folds."),
        measure,
    ),
    Score(
        _("Its score on the test rows"),
        getattr(fit.test, scoring),
        _("The test rows were used once, for this."),
        measure,
    ),
    Score(_("Test accuracy"), fit.test.accuracy, _("The share of the test rows that is classified correctly.")),
)
left, right = st.columns([3, 2], gap="medium")
with left:
    page.draw(pictured.figure(height=400))
with right:
    if rbf_C and gammas:
        page.draw(heatmaps.search(candidates, ranking, height=375))
    weight = "balanced" if winner.balanced else "none"
    link.to(
        "svm",
        _("Open the winner on the SVM page"),
        {**columns.carried(), "data": chosen.source.id, **winner.params(), "class_weight": weight},
    )
edges = grid.edges(winner)
page.say(
    _("The best of {count} candidates is “{winner}”.", count=len(candidates), winner=inputs.described(winner)),
    _("{count} candidates tie for first place, so any of them would do.", count=ties) if ties > 1 else "",
    _("It lies on the grid's edge in {names}, so a better value may lie beyond.", names=columns.listed(edges))
    if edges
    else "",
)
with st.container():
    advice.show(advice.about_data(chosen))
sampled = _("The search used a sample of {count:,} training rows.", count=folds.rows) * (
    folds.rows < len(problem.train)
)
page.note(*chosen.notes, sampled, *pictured.notes)
finish()

tab, place = page.tabs(candidates=_("Candidates"), curve=_("Validation curve"), learn=_("Learn"), code=_("Code"))
with place, page.section():
    if tab == "candidates":
        rows = []
        for index in np.argsort(ranking.ranks, kind="stable"):
            rank, mean = ranking.ranks[index], float(ranking.means[index])
            shared = _("{rank} (tie)", rank=rank) if (ranking.ranks == rank).sum() > 1 else str(rank)
            rows.append(
                (
                    _("Not finished") if np.isnan(mean) else shared,
                    inputs.described(candidates[index]),
                    mean,
                    float(ranking.spreads[index]),
                )
            )
        page.table(
            rows,
            [
                _("Rank"),
                _("Candidate"),
                _("Mean of {count} folds", count=len(folds.parts)),
                _("Standard deviation"),
            ],
        )
    elif tab == "curve":
        name = controls.pick(VARIED, list(winner.params())[1:], "C")
        varied = search.around(winner, name, problem.scale_gamma)
        found = each(search.both_scores, varied, folds, scoring)
        scores = np.array([np.full((len(folds.parts), 2), np.nan) if s is None else s for s in found])
        sides = {_("Validation folds"): scores[..., 0], _("Training folds"): scores[..., 1]}
        at = problem.scale_gamma if getattr(winner, name) == "scale" else getattr(winner, name)
        means, spreads = ({side: how(s, axis=1) for side, s in sides.items()} for how in (np.mean, np.std))
        values = [getattr(settings, name) for settings in varied]
        page.draw(
            curves.curve(
                values,
                means,
                (name, measure),
                marks=[(_("Winner"), at)],
                spread=spreads,
                log=name != "degree",
            )
        )
        page.note(_("Where both curves are low the model is too simple; where they part it is memorising."))
    elif tab == "learn":
        page.how_it_works(
            _(
                "Choosing settings by their test score would flatter the model. So the training rows are cut into "
                "folds, and each candidate is trained on all folds but one and scored on that one, in turn. "
                "Preparation is fitted anew inside each fold. A validation curve tunes one parameter this way; a "
                "grid search tunes several. Only the winner, trained on all training rows, ever meets the test rows."
            ),
            [r"\bar{s} = \frac{1}{k} \sum_{j=1}^{k} s_j", r"F_1 = \frac{2\,P\,R}{P + R}"],
            _("When two or three settings interact, as C and gamma do, and one fit is quick."),
            _("When means differ by less than their spread: the ranking is then mostly luck."),
        )
    else:
        page.code(supervised.grid_search(chosen.source.table, problem, candidates, ranking, len(folds.parts), scoring))
