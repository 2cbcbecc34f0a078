"""Grid search: try every combination of settings by cross-validation, and test the winner once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lib.analysis import columns
from lib.analysis.blocks import Block, Buttons, Cure, note, row, table
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, address
from lib.analysis.result import Result, Score, Tab, sentences
from lib.analysis.settings import Choice, Number, Numbers, Setting, setting
from lib.analysis.supervised import advice, kernels, picture, predictions
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.picture import Classifier, PictureSettings
from lib.analysis.supervised.svm import accuracy_score
from lib.charts import curves, heatmaps
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.supervised import search, svm
from lib.ml.supervised.search import Grid

SCORINGS = {"f1_macro": N_("Macro F1"), "accuracy": N_("Accuracy"), "balanced_accuracy": N_("Balanced accuracy")}
GENTLER = {"rbf_C": "1,10", "rbf_gamma": "0.01,0.1", "linear_C": "1", "poly_C": ""}


def _values(label: str, default: Sequence[float], one: Number, place: str = "main") -> Any:
    help = N_("The values to try, with commas between them. Leave it empty to skip this kernel.")
    return setting(Numbers(label, help, tuple(default), low=one.low, high=one.high, whole=one.whole, place=place))


@dataclass(frozen=True)
class Settings(PictureSettings):
    scoring: str = setting(
        Choice(
            N_("Scoring"),
            N_("What the candidates compete on. Macro F1 and balanced accuracy count every class the same."),
            "f1_macro",
            options=SCORINGS,
            in_a_row=False,
        ),
        course="accuracy",
    )
    cv: int = setting(kernels.CV)
    rbf_C: tuple[float, ...] = _values(N_("RBF: C"), Grid.rbf_C, kernels.C)
    rbf_gamma: tuple[float, ...] = _values(N_("RBF: gamma"), Grid.gammas, kernels.GAMMA)
    linear_C: tuple[float, ...] = _values(N_("Linear: C"), Grid.linear_C, kernels.C)
    poly_C: tuple[float, ...] = _values(N_("Poly: C"), Grid.poly_C, kernels.C, "more")
    poly_degree: tuple[float, ...] = _values(N_("Poly: degree"), Grid.degrees, kernels.DEGREE, "more")
    coef0: float = setting(kernels.COEF0)
    class_weight: str = setting(kernels.CLASS_WEIGHT, place="more")
    vary: str = setting(Setting(default="C"), place="")


@dataclass(frozen=True)
class Search:
    """The `model` of this page's result."""

    winner: Classifier
    candidates: list[svm.Settings]
    ranking: search.Ranking
    folds: search.Folds
    scoring: str


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    grid = Grid(
        settings.linear_C, settings.poly_C, settings.poly_degree, settings.rbf_C, settings.rbf_gamma, settings.coef0
    )
    if not (candidates := grid.candidates(settings.class_weight == "balanced")):
        raise UserError("The grid is empty. Give at least one kernel its values in the sidebar.")
    folds, scoring = compute(search.folds, inputs.problem, settings.cv), settings.scoring
    scores = compute.each([partial(search.validate, folds, scoring, candidate) for candidate in candidates])
    ranking = search.rank([None if isinstance(score, UserError) else score for score in scores])
    best = candidates[ranking.winner]
    winner = Classifier(inputs, best, compute(svm.fit, inputs.problem, best), len(folds.parts))
    found = Search(winner, candidates, ranking, folds, scoring)
    params = columns.carried(
        inputs.source,
        (*CLASSIFICATION.settings, PictureSettings),
        **best.params(),
        class_weight=settings.class_weight,
        cv=settings.cv,
    )
    onward = Cure(_("Open the winner on the SVM page"), params, "svm")
    return Result(
        headline=_scores(found),
        findings=[*sentences(*_meaning(found, grid)), *advice.about_data(inputs, compute)],
        tabs={
            "picture": Tab(_("Picture"), partial(_picture, found, settings, onward, compute)),
            "candidates": Tab(_("Candidates"), partial(_candidates, found)),
            "curve": Tab(_("Validation curve"), partial(_validation_curve, found, settings.vary, compute)),
        },
        model=found,
        link=address("svm", params),
        more_scores={"balanced_accuracy": winner.fit.test.balanced_accuracy},
        make_rows=partial(predictions.download, winner, compute),
    )


def _scores(found: Search) -> list[Score]:
    measure, fit = _(SCORINGS[found.scoring]), found.winner.fit
    validated, tested = float(found.ranking.means[found.ranking.winner]), getattr(fit.test, found.scoring)
    return [
        Score("cv_score", _("Best cross-validated score"), validated, _("The winner's mean over the folds."), measure),
        Score(
            "test_score", _("Its score on the test rows"), tested, _("The test rows were used once, for this."), measure
        ),
        accuracy_score(fit),
    ]


def _meaning(found: Search, grid: Grid) -> list[object]:
    best, ties = found.winner.settings, int((found.ranking.ranks == 1).sum())
    edges = listed(grid.edges(best))
    return [
        _("The best of {count} candidates is “{winner}”.", count=len(found.candidates), winner=kernels.described(best)),
        ties > 1 and _("{count} candidates tie for first place, so any of them would do.", count=ties),
        edges and _("It lies on the grid's edge in {names}, so a better value may lie beyond.", names=edges),
    ]


def _picture(found: Search, settings: Settings, onward: Cure, compute: Compute) -> list[Block]:
    inputs, pictured = found.winner.inputs, picture.make(found.winner, settings, compute)
    beside: list[Block] = [Buttons([onward])]
    if settings.rbf_C and settings.rbf_gamma:
        beside.insert(0, heatmaps.search(found.candidates, found.ranking, height=375))
    sampled = found.folds.rows < len(inputs.problem.train)
    sample = sampled and _("The search used a sample of {count:,} training rows.", count=found.folds.rows)
    return [row([pictured.figure(height=400)], beside, widths=(3, 2)), note(*inputs.notes, sample, *pictured.notes)]


def _candidates(found: Search) -> list[Block]:
    ranking, rows = found.ranking, []
    for index in np.argsort(ranking.ranks, kind="stable"):
        rank, mean = ranking.ranks[index], float(ranking.means[index])
        place = _("{rank} (tie)", rank=rank) if (ranking.ranks == rank).sum() > 1 else str(rank)
        settings = kernels.described(found.candidates[index])
        rows.append((_("Not finished") if np.isnan(mean) else place, settings, mean, float(ranking.spreads[index])))
    means = _("Mean of {count} folds", count=len(found.folds.parts))
    return [table([_("Rank"), _("Candidate"), means, _("Standard deviation")], rows)]


def _validation_curve(found: Search, name: str, compute: Compute) -> list[Block]:
    """The score against one setting, with the winner's others kept. One that its kernel lacks gives way to C."""
    best, scale_gamma = found.winner.settings, found.winner.inputs.problem.scale_gamma
    names = list(best.params())[1:]
    name = name if name in names else "C"
    varied = search.around(best, name, scale_gamma)
    tried = compute.each([partial(search.both_scores, found.folds, found.scoring, one) for one in varied])
    unknown = np.full((len(found.folds.parts), 2), np.nan)
    scores = np.array([unknown if isinstance(score, UserError) else score for score in tried])
    sides = {_("Validation folds"): scores[..., 0], _("Training folds"): scores[..., 1]}
    curve = curves.curve(
        [getattr(one, name) for one in varied],
        {side: values.mean(axis=1) for side, values in sides.items()},
        (name, _(SCORINGS[found.scoring])),
        marks=[(_("Winner"), getattr(best, name))],
        spread={side: values.std(axis=1) for side, values in sides.items()},
        log=name != "degree",
    )
    return [
        Buttons([Cure(other, {"vary": other}) for other in names], _("Parameter"), names.index(name)),
        curve,
        note(_("Where both curves are low the model is too simple; where they part it is memorising.")),
    ]


ANALYSIS = Analysis(
    CLASSIFICATION,
    "moons",
    Settings,
    analyse,
    when_slow=partial(kernels.when_slow, gentler=GENTLER),
    card="cv=2&linear_C=&poly_C=&noise=0.3",
    card_figure=1,
)
