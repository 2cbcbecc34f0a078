"""The "Evaluate" tab: every method beside the baselines, and which of them wins."""

from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, Table, Text, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.recommender.inputs import METHODS, SIMILARITIES, Settings
from lib.data.ratings import Ratings
from lib.formats import formatted
from lib.i18n import N_, _
from lib.ml.recommender import evaluation, item_weights
from lib.ml.recommender.evaluation import Scores, Trial

FEW_RATINGS = 100


@dataclass(frozen=True)
class Entrant:
    label: str  # as the table names it
    settings: dict[str, str]  # those that choose it; none for a baseline
    scores: Scores  # on the held-out rows


def held_out(ratings: Ratings, settings: Settings, compute: Compute) -> list[Block]:
    trial = compute(evaluation.trial_of, ratings, settings.seed)
    methods = _judged(trial, settings.n_neighbors, compute)
    label = _("Baseline: most popular items") if ratings.is_log else _("Baseline: most-liked items")
    popular = Entrant(label, {}, compute(evaluation.judge_popular, trial))
    entrants = [*methods, popular]
    if not ratings.is_log:
        entrants.append(Entrant(_("Baseline: always predict the mean rating"), {}, evaluation.judge_mean(trial)))
    return [
        *_verdict(trial, methods, popular, settings),
        _table(entrants, ratings.is_log),
        _small_print(trial, dated=ratings.times is not None),
    ]


def _judged(trial: Trial, n_neighbors: int, compute: Compute) -> list[Entrant]:
    """The methods that finished, best first."""
    weights = compute(item_weights.fit, trial.train)
    entries = [(_(METHODS["items"]), {"method": "items"})]
    calls = [partial(evaluation.judge, trial, "items", "pearson", weights=weights)]
    for method, name in product(("tuned", "textbook"), SIMILARITIES):
        label = _("{method}, {similarity}", method=_(METHODS[method]), similarity=_(SIMILARITIES[name]))
        entries.append((label, {"method": method, "similarity": name}))
        # The textbook method has no number of neighbours, so its scores stay cached while the slider moves.
        calls.append(partial(evaluation.judge, trial, method, name, n_neighbors if method == "tuned" else 1))
    results = zip(entries, compute.each(calls), strict=True)
    finished = [Entrant(*entry, scores) for entry, scores in results if isinstance(scores, Scores)]
    return sorted(finished, key=lambda entrant: -entrant.scores.precision)


def _verdict(trial: Trial, methods: list[Entrant], popular: Entrant, settings: Settings) -> list[Block]:
    """Which method wins and whether by more than chance, with a button to it if another is in force."""
    if len(trial.test) < FEW_RATINGS:
        text = N_("Only {count} {count:row is|rows are} hidden for testing, so these scores are mostly chance.")
        return [say(_(text, count=len(trial.test)))]
    if not methods:
        return []
    best = methods[0]
    if not evaluation.is_ahead(best.scores, popular.scores):
        return [say(_("No method wins here: none is clearly better than recommending the most popular items."))]
    rivals = [other for other in methods if other.settings["method"] != best.settings["method"]]
    lead = _("The method “{best}” wins on this data.", best=best.label)
    if rivals and not evaluation.is_ahead(best.scores, rivals[0].scores):
        lead = _(
            "The method “{best}” comes first on this data, but its lead over “{rival}” could be chance.",
            best=best.label,
            rival=rivals[0].label,
        )
    gain = popular.scores.precision > 0 and _(
        "It finds {ratio:.2f} times as many items that users really liked as recommending the most popular does.",
        ratio=best.scores.precision / popular.scores.precision,
    )
    if all(getattr(settings, id) == value for id, value in best.settings.items()):
        return [say(lead, gain)]
    return [say(lead, gain), Buttons([Cure(_("Use “{best}”", best=best.label), best.settings)])]


def _table(entrants: list[Entrant], is_log: bool) -> Table:
    """A log has no ratings to predict, so it has no RMSE or coverage."""
    header = [_("Method"), _("Precision@10"), _("nDCG@10"), _("Variety"), _("RMSE"), _("Coverage")]
    rows = []
    for entrant in entrants:
        scores = entrant.scores
        ranking = [_with_interval(scores.precisions), _with_interval(scores.gains), scores.variety]
        rows.append([entrant.label, *ranking, scores.rmse, scores.coverage])
    shown = slice(4 if is_log else None)
    return table(header[shown], [row[shown] for row in rows])


def _with_interval(values: np.ndarray) -> str:
    if len(values) < 2:
        return formatted(float(values[0]) if len(values) else np.nan)
    low, high = map(formatted, evaluation.interval(values))
    return f"{values.mean():.3f} ({_('{low} to {high}', low=low, high=high)})"


def _small_print(trial: Trial, dated: bool) -> Text:
    users, is_log = trial.test["user"].nunique(), trial.train.is_log
    hidden = _("A random fifth of the rows is hidden for testing, and each method learns from the rest.")
    if dated:
        hidden = _("The latest fifth of each user's items is hidden for testing, and each method learns from the rest.")
    precision = _(
        "Precision@10 is the share of the ten recommendations that the user really rated {least:g} or more.",
        least=trial.train.liked_from,
    )
    return note(
        hidden,
        users < trial.n_users
        and _("The scores are estimates from {judged:,} of {users:,} users.", judged=users, users=trial.n_users),
        _("Precision@10 is the share of the ten recommendations that the user really chose.") if is_log else precision,
        _(
            "nDCG@10 also scores the ten recommendations, but gives more credit for good items near the top. A "
            "perfect list scores 1."
        ),
        _("The numbers in brackets are 95% confidence intervals."),
        _("Variety is the share of all items that are recommended to at least one user."),
        not is_log and _("RMSE is the typical error of a predicted rating: lower is better."),
        not is_log and _("Coverage is the share of hidden ratings whose item a similar user had rated."),
    )
