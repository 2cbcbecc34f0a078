"""The recommender: what people rated or bought suggests what to try next."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lib.analysis.blocks import Block, note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, Family
from lib.analysis.recommender import evaluation, inputs, neighbours, reasons, similar
from lib.analysis.recommender.inputs import Inputs, Layout, Settings
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.charts import ratings as charts
from lib.data.ratings import Ratings, movielens
from lib.i18n import N_, _
from lib.ml import recommender
from lib.ml.recommender import Advice, explanations, item_weights
from lib.ml.recommender.advice import top_list

MOST_NOTICES = 2


@dataclass(frozen=True)
class Recommendation:
    ratings: Ratings
    advice: Advice
    top: pd.DataFrame  # the list, as `top_list` gives it
    rated: Mapping[str, float] | None  # the visitor's own ratings, if the list is for them


def analyse(given: Inputs, settings: Settings, compute: Compute) -> Result:
    rated, unknown = inputs.own_ratings(given.matrix, settings.rated) if settings.visitor else (None, [])
    who = settings.user if rated is None else rated
    weights = compute(item_weights.fit, given.matrix) if settings.method == "items" else None
    # One person's list takes milliseconds: less than sending the matrix to a worker would.
    model = recommender.Model(given.matrix, settings.method, settings.similarity, settings.n_neighbors, weights)
    advice = recommender.advise(model, who)
    top = top_list(advice)
    findings = [*sentences(_meaning(advice, top), _caution(advice)), *inputs.questions(given.ratings)]
    if not len(advice.person.items):
        ticking, rating = (
            _("Tick a few, and the list becomes your own."),
            _("Rate a few, and the list becomes your own."),
        )
        findings.insert(1, Finding(ticking if given.matrix.is_log else rating, hint=True))
    for text in unknown[:MOST_NOTICES]:
        notice = _("“{value}” in the link is not a rating of an item in this data.", value=text[:60])
        findings.append(Finding(notice, advice=True))
    return Result(
        headline=_scores(advice, top),
        findings=findings,
        tabs={
            "picture": Tab(_("List"), partial(_picture, given, advice, top)),
            "why": Tab(_("Why"), partial(reasons.why, advice, top, settings.place)),
            "neighbours": Tab(_("Neighbours"), partial(neighbours.compare, advice, who, settings.other)),
            "similar": Tab(_("Similar"), partial(similar.items_like, given.matrix, settings.item, compute)),
            "evaluate": Tab(_("Evaluate"), partial(evaluation.held_out, given.ratings, settings, compute)),
        },
        model=Recommendation(given.ratings, advice, top, rated),
        make_rows=top.copy,
    )


def _scores(advice: Advice, top: pd.DataFrame) -> list[Score]:
    if top.empty:
        return []
    best, is_log = top.iloc[0], advice.model.matrix.is_log
    own = Score("rated", _("Items chosen") if is_log else _("Items rated"), len(advice.person.items))
    users = Score(
        "raters", _("Top item's users"), int(best["raters"]), _("How many users the recommendation is based on.")
    )
    if best["popular"] and is_log:
        return [own, users]
    if best["popular"]:
        return [
            own,
            Score("likes", _("Top item's likes"), int(best["score"]), _("How many users rated the first item highly.")),
            Score("plain_mean", _("Top item's mean rating"), best["plain_mean"]).as_amount(),
        ]
    if weights := advice.model.weights:
        about = _("How strongly the items that this user already has suggest the first item.")
        first = Score("score", _("Top item's score"), best["score"], about)
        about = _(
            "The penalty keeps the weights between items small, so that chance counts less. It is set automatically."
        )
        return [own, first, users, Score("penalty", _("Penalty"), weights.penalty, about, form="g")]
    if advice.model.method == "tuned":
        about = _(
            "How strongly users with similar taste recommend the first item. The more similar a user is, the more "
            "that user counts."
        )
        first = Score("score", _("Top item's evidence"), best["score"], about)
        second = Score("predicted", _("Top item's predicted rating"), best["predicted"]).as_amount()
    else:
        about = _("The neighbours' mean rating of the first item, in which more similar neighbours count more.")
        first = Score("score", _("Top item's weighted mean"), best["score"], about).as_amount()
        second = Score("plain_mean", _("Top item's plain mean"), best["plain_mean"]).as_amount()
    count = Score("neighbours", _("Neighbours"), len(advice.near.rows), _("How many similar users were consulted."))
    if is_log:
        return [count, first, users]
    return [count, Score("similarity", _("Closest neighbour's similarity"), advice.near.similarity[0]), first, second]


def _picture(given: Inputs, advice: Advice, top: pd.DataFrame) -> list[Block]:
    weights = advice.model.weights
    shortcut = _("To save time on this much data, each item is compared only with related items.")
    about = note(*_about(given), weights and not weights.exact and shortcut)
    if top.empty:
        return [about]
    blocks: list[Block] = [charts.top_list(top, *_numbers_shown(advice, popular=top["popular"][0]))]
    if top["popular"].any() and not top["popular"].all():
        blocks.append(note(_("Too few items suit this user, so popular ones with a score of 0 were added.")))
    return [*blocks, about]


def _numbers_shown(advice: Advice, popular: bool) -> tuple[str, str, str]:
    """The title of the list's score, and the column that stands beside it, with its title."""
    is_log, method = advice.model.matrix.is_log, advice.model.method
    if popular and is_log:
        return _("Users who chose it"), "plain_mean", _("Mean count")
    if popular:
        return _("Users who liked it"), "plain_mean", _("Mean rating")
    title = {"items": _("Item score"), "tuned": _("Evidence"), "textbook": _("Weighted mean")}[method]
    if is_log:
        return title, "raters", _("Users who chose it") if method == "items" else _("Neighbours who chose it")
    if method == "tuned":
        return title, "predicted", _("Predicted rating")
    return title, "plain_mean", _("Mean rating") if method == "items" else _("Plain mean")


def _about(given: Inputs) -> list[object]:
    """Small print on the data: its size and scale, where it is from, and what was done in reading it."""
    ratings, matrix = given.ratings, given.matrix
    text = N_(
        "{count:,} {count:rating|ratings} from {low:g} to {high:g}, "
        "by {users:,} {users:user|users} of {items:,} {items:item|items}."
    )
    if matrix.is_log:
        text = N_(
            "{count:,} {count:interaction|interactions}, "
            "by {users:,} {users:user|users} of {items:,} {items:item|items}."
        )
    sizes = {"count": len(ratings.frame), "users": len(matrix.users), "items": len(matrix.items)}
    return [
        _(text, **sizes, low=matrix.low, high=matrix.high),
        not ratings.reading.layout and _("The data is synthetic: the viewers and films are invented."),
        ratings.name == movielens.NAME
        and _("MovieLens is by GroupLens (Harper and Konstan, 2015), for non-commercial use."),
        *ratings.notes,
    ]


def _meaning(advice: Advice, top: pd.DataFrame) -> str:
    """One sentence on what the list rests on."""
    if top.empty:
        return _("This user has every item already, so there is nothing left to recommend.")
    best = top.iloc[0]
    if best["popular"]:
        return _why_popular(advice)
    if advice.model.weights or advice.model.matrix.is_log:
        [reason] = explanations.short_reasons(advice, top[:1])
        return _("“{item}” comes first. {reason}.", item=best["item"], reason=reason)
    if (thin := int((top["raters"] <= 2).sum())) > len(top) / 2:
        return _(
            "{thin} of {count:this|these} {count} {count:item|items} {thin:was|were} rated by only one or two "
            "similar users, which is weak evidence.",
            thin=thin,
            count=len(top),
        )
    return _(
        "“{item}” comes first: {raters:,} of the {count:,} {count:user|users} with similar taste (the neighbours) "
        "rated it, at {mean:.2f} on average.",
        item=best["item"],
        raters=best["raters"],
        count=len(advice.near.rows),
        mean=best["plain_mean"],
    )


def _why_popular(advice: Advice) -> str:
    is_log = advice.model.matrix.is_log
    if not len(advice.person.items):
        return _("These are the most popular items.") if is_log else _("These are the most-liked items.")
    if advice.model.weights or is_log:
        return _("No new item goes with those that this user already has, so these are the most popular items.")
    if not len(advice.near.rows):
        return _(
            "No other user has similar enough taste, so these are the most-liked items. It would help to rate more "
            "items, some high and some low."
        )
    return _("The users with similar taste have nothing new to recommend, so these are the most-liked items.")


def _caution(advice: Advice) -> str:
    """Why every similarity can be 0 while the tuned method still has a list."""
    flat = len(set(advice.person.ratings)) == 1 and not advice.model.matrix.is_log
    if flat and advice.model.similarity == "pearson" and len(advice.near.rows):
        return _("This user's ratings are all equal, so Pearson is 0 and neighbours are chosen by shared items alone.")
    return ""


ANALYSIS = Analysis(Family("recommender", "ratings", (Layout,), inputs.prepare), "tastes", Settings, analyse)
