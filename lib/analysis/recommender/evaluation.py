"""The "Evaluate" tab: both methods with both similarities, beside the baselines."""

from functools import partial
from itertools import product

from lib.analysis.blocks import Block, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.recommender.inputs import METHODS, SIMILARITIES, Settings
from lib.data.ratings import Ratings
from lib.i18n import _
from lib.ml.recommender import evaluation
from lib.ml.recommender.evaluation import Scores

FEW_RATINGS = 100


def held_out(ratings: Ratings, settings: Settings, compute: Compute) -> list[Block]:
    trial, calls = compute(evaluation.trial_of, ratings, settings.seed), {}
    for method, name in product(METHODS, SIMILARITIES):
        label = _("{method}, {similarity}", method=_(METHODS[method]), similarity=_(SIMILARITIES[name]))
        # The textbook method has no number of neighbours, so its scores stay cached while the slider moves.
        calls[label] = partial(evaluation.judge, trial, method, name, settings.n_neighbors if method == "tuned" else 1)
    judged = compute.each(list(calls.values()))
    tuned, popular = judged[0], compute(evaluation.judge_popular, trial)
    results = dict(zip(calls, judged, strict=True))
    results[_("Baseline: most liked, and each item's mean")] = popular
    results[_("Baseline: the overall mean")] = evaluation.judge_mean(trial)
    rows = [
        [label, s.rmse, s.precision, s.coverage, s.variety] for label, s in results.items() if isinstance(s, Scores)
    ]
    meaning = ""
    if len(trial.test) < FEW_RATINGS:
        meaning = _("Only {count} ratings are held out, so these scores are mostly chance.", count=len(trial.test))
    elif isinstance(tuned, Scores) and popular.precision > 0:
        meaning = _(
            "The tuned Pearson list finds {ratio:.2f} times as many liked items as the most-liked list.",
            ratio=tuned.precision / popular.precision,
        )
    users = trial.test["user"].nunique()
    return [
        say(meaning),
        table([_("Method"), _("RMSE"), _("Precision@10"), _("Coverage"), _("Variety")], rows),
        note(
            _("A random fifth of the ratings is hidden, and each method learns from the rest."),
            users < trial.n_users
            and _("The scores are estimates from {judged:,} of {users:,} users.", judged=users, users=trial.n_users),
            _("RMSE is the typical error of a predicted rating: lower is better."),
            _(
                "Precision@10 is the share of a list that the user turns out to have rated {least:g} or more.",
                least=trial.train.liked_from,
            ),
            _("Coverage is the share of hidden ratings for which a neighbour rated the item."),
            _("Variety is the share of all items that reach someone's list."),
        ),
    ]
