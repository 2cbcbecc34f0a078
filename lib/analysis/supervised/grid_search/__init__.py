"""Grid search: try combinations of settings by cross-validation, and test the winner once."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from lib.analysis.addresses import address
from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import changed
from lib.analysis.supervised import advice, assumptions, deciding, entrants, kernels, poor, predictions, scores
from lib.analysis.supervised.grid_search import current, edges, rounds, tabs
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.grid_search.rounds import Race
from lib.analysis.supervised.grid_search.settings import EITHER_TASK, Settings
from lib.analysis.supervised.inputs import Inputs
from lib.analysis.supervised.models import Classifier, Regressor
from lib.analysis.supervised.scores import MEASURES
from lib.errors import UserError
from lib.i18n import _
from lib.ml.supervised import estimates, fits, grid, svm, svr, tuning
from lib.ml.supervised.grid import State, Trial
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.search import Candidate

GENTLER = {"rbf_C": "1,10", "rbf_gamma": "0.01,0.1", "linear_C": "1", "poly_C": "", "drop": None}


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    found = (_automatic if settings.search == "auto" else _through_grid)(inputs, settings, compute)
    onward, tested = _onward(found, found.best), _tested(found.winner)
    on_edge = [] if found.automatic else edges.findings(found, settings)
    further = [finding.cure for finding in on_edge if finding.cure]
    result = Result(
        headline=_headline(found, tested),
        findings=[
            *poor.after_search(found.winner, may_balance=not found.automatic),
            *sentences(*(_automatic_meaning if found.automatic else _grid_meaning)(found), found.on_costs),
            *advice.about_data(inputs, compute),
            *on_edge,
        ],
        assumptions=assumptions.of(inputs),
        tabs={
            "picture": Tab(_("Picture"), partial(tabs.winner_and_heatmap, found, settings, onward, further, compute)),
            "candidates": Tab(_("Candidates"), partial(tabs.candidates, found)),
            "curve": Tab(_("Validation curve"), partial(tabs.validation_curve, found, settings.vary, compute)),
            "predict": Tab(_("Predict")),
        },
        model=found,
        link=address(onward.path, changed({}, onward.changes)),
        more_scores={id: score.value for id, score in tested.items()} | {"cv_score": found.score},
        make_rows=partial(predictions.download, found.winner, compute),
    )

    def whole() -> Result:
        winner = found.winner
        threshold = deciding.about_balancing(winner, compute) if isinstance(winner, Classifier) else []
        return replace(result, findings=[*result.findings, *_against_current(found, settings, compute), *threshold])

    # Those sentences take further fits, and nothing else needs to wait for them.
    return replace(result, rest=whole) if found.automatic or settings.class_weight == "balanced" else result


def _shared_settings(problem: Problem, settings: Settings, balanced: bool) -> Candidate:
    if problem.classes:
        return svm.Settings(coef0=settings.coef0, balanced=balanced)
    return svr.Settings(coef0=settings.coef0, epsilon=settings.epsilon)


def _race(problem: Problem, candidates: list[Candidate], scoring: str, compute: Compute) -> Race:
    return Race(problem, compute, partial(tabs.sketch, problem, scoring), dict.fromkeys(candidates, Trial()))


def _through_grid(inputs: Inputs, settings: Settings, compute: Compute) -> Search:
    problem = inputs.problem
    candidates = settings.grid.candidates(_shared_settings(problem, settings, settings.class_weight == "balanced"))
    if not candidates:
        raise UserError("The grid is empty. Give at least one kernel its values in the sidebar.")
    scoring = settings.scoring if problem.classes else "r2"
    race = _race(problem, candidates, scoring, compute)
    rounds.through_grid(race, settings.cv, scoring, settings.drop)
    if not (means := grid.means(race.board, scoring)):
        raise _no_winner(race, scoring)
    # A grid's winner is tested on the very score that it won by, so costs do not decide its classes.
    winner = _trained(inputs, grid.best(means), settings, compute)
    return Search(winner, race.board, scoring, settings.cv, automatic=False)


def _automatic(inputs: Inputs, settings: Settings, compute: Compute) -> Search:
    problem = inputs.problem
    base = _shared_settings(problem, settings, tuning.needs_balancing(problem))
    race = _race(problem, tuning.candidates(problem, base), "auc" if problem.classes else "r2", compute)
    start = _current_settings(problem, settings)
    best = rounds.find_good_settings(race, start)
    scoring = tuning.scoring(race.board, problem)
    if best is None:
        raise _no_winner(race, scoring)
    winner, on_costs = _decided(inputs, best, settings, compute)
    return Search(
        winner, race.board, scoring, tuning.fold_count(problem), automatic=True, current=start, on_costs=on_costs
    )


def _current_settings(problem: Problem, settings: Settings) -> Candidate:
    """The SVM that the search starts from. Settings that its kernel does not use keep their defaults."""
    shared = _shared_settings(problem, settings, settings.class_weight == "balanced")
    kernel = svm.Kernel(settings.kernel, settings.C, settings.gamma, settings.degree, settings.coef0)
    return replace(shared, **{"coef0": svm.Kernel.coef0, **kernel.params()})


def _against_current(found: Search, settings: Settings, compute: Compute) -> list[Finding]:
    if found.current is None or found.current == found.best:
        return []
    if found.board[found.current].state is State.SCORED:
        back = replace(_onward(found, found.current), label=_("Keep the current settings"))
        with suppress(UserError):
            before = _decided(found.winner.inputs, found.current, settings, compute)[0]
            return current.findings(found.winner, before, back)
    return sentences(_("The current settings did not finish, so the winner is not compared with them."))


def _no_winner(race: Race, scoring: str) -> UserError:
    if grid.having(race.board, State.SCORED):
        return UserError(
            "The target does not vary within any fold, so {measure} cannot compare the candidates. "
            "It needs more rows, or fewer folds.",
            measure=_(MEASURES[scoring]),
        )
    return UserError("No candidate finished. Scale the features, or try smaller values of C.")


def _trained(inputs: Inputs, best: Candidate, settings: Settings, compute: Compute) -> Classifier | Regressor:
    if isinstance(best, svm.Settings):
        return deciding.trained(inputs, best, settings.decision, settings.cv, compute)
    return Regressor(inputs, best, compute(fits.of_amounts, inputs.problem, best), settings.level)


def _decided(
    inputs: Inputs, best: Candidate, settings: Settings, compute: Compute
) -> tuple[Classifier | Regressor, str]:
    """The model with the threshold that the costs call for, and a sentence on that."""
    model = _trained(inputs, best, settings, compute)
    return deciding.decided(model, settings.decision, compute) if isinstance(model, Classifier) else (model, "")


def _onward(found: Search, best: Candidate) -> Cure:
    """The link to these settings on their own page."""
    inputs, own = found.winner.inputs, entrants.parameters(best)
    if isinstance(best, svr.Settings):
        return entrants.link(_("Open the winner on the SVM regression page"), inputs, "svr", own)
    folds = {} if found.automatic else {"cv": found.cv}
    return entrants.link(_("Open the winner on the SVM page"), inputs, "svm", own | folds)


def _tested(winner: Classifier | Regressor) -> dict[str, Score]:
    """The winner's scores on the test rows, by id."""
    known = scores.of(winner)
    if isinstance(winner, Regressor):
        return known
    f1 = Score("f1_macro", _(MEASURES["f1_macro"]), winner.fit.test.f1_macro)
    return {id: known[id] for id in ("auc", "balanced_accuracy", "accuracy")} | {f1.id: f1}


def _headline(found: Search, tested: dict[str, Score]) -> list[Score]:
    if found.automatic:
        return [score for id, score in tested.items() if id != "f1_macro"]
    problem, measure = found.winner.inputs.problem, _(MEASURES[found.scoring])
    if problem.tested:
        label, meaning = (
            _("Its score on the test rows"),
            _("The test rows played no part in the search, so this score is a fair one."),
        )
    else:
        label, meaning = (
            _("Its score on the training rows"),
            _("The model was trained on these same rows, so expect a lower score on new ones."),
        )
    plainest = "mae"
    if problem.classes:
        plainest = "accuracy" if estimates.rare_class(problem) is None else "balanced_accuracy"
    return [
        Score(
            "cv_score",
            _("Best cross-validated score"),
            found.score,
            _("The winner's mean score over the parts (folds) into which the training rows were cut."),
            measure,
        ),
        Score("test_score", label, tested[found.scoring].value, meaning, measure),
        tested[plainest],
    ]


def _grid_meaning(found: Search) -> list[object]:
    ranks = grid.ranks(grid.means(found.board, found.scoring))
    ties, winner = list(ranks.values()).count(1), kernels.described(found.best)
    dropped = len(grid.having(found.board, State.DROPPED, State.SLOW))
    unfinished = len(found.board) - len(ranks) - dropped
    return [
        _("The best of {count} {count:candidate|candidates} is “{winner}”.", count=len(ranks), winner=winner),
        ties > 1 and _("{count} candidates tie for first place, so any of them would do.", count=ties),
        dropped and _("Other candidates that were dropped after scoring poorly on a sample: {count}.", count=dropped),
        unfinished and _("Other candidates that did not finish: {count}.", count=unfinished),
    ]


def _automatic_meaning(found: Search) -> list[object]:
    best, means = found.best, grid.means(found.board, found.scoring)
    return [
        _(
            "The choice among {count} {count:candidate|candidates} is “{winner}”.",
            count=len(means),
            winner=kernels.described(best),
        ),
        _reason_for_choice(found),
        isinstance(best, svm.Settings) and best.balanced and _("Balancing is on, so every class counts the same."),
    ]


def _reason_for_choice(found: Search) -> str:
    means = grid.means(found.board, found.scoring)
    if found.best == found.current:
        return _("These are the current settings: no other did clearly better.")
    if found.score >= max(means.values()) - grid.TIE:
        return ""
    if grid.best(means) in tuning.misplaced(found.board):
        return _(
            "Another candidate has the highest AUC, but it puts more rows in the wrong class, so it was not chosen."
        )
    return _("Several settings score about the same, so the simplest was chosen.")


ANALYSIS = Analysis(
    EITHER_TASK,
    "moons",
    Settings,
    analyse,
    when_slow=partial(kernels.when_slow, gentler=GENTLER),
    card="cv=2&linear_C=&poly_C=&noise=0.3",
    card_figure=1,
)
