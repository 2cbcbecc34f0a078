"""The recommender: people who agreed in the past suggest what to try next."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import pandas as pd

from lib.analysis.blocks import Block, note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis, Family
from lib.analysis.recommender import evaluation, inputs, neighbours, reasons
from lib.analysis.recommender.inputs import Inputs, Layout, Settings
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.charts import ratings as charts
from lib.data.ratings import Ratings, movielens
from lib.i18n import _
from lib.ml import recommender
from lib.ml.recommender import Advice

MOST_NOTICES = 2


@dataclass(frozen=True)
class Recommendation:
    ratings: Ratings
    advice: Advice
    top: pd.DataFrame  # the list, as `recommender.top_list` gives it
    rated: Mapping[str, float] | None  # the visitor's own ratings, if the list is for them


def analyse(given: Inputs, settings: Settings, compute: Compute) -> Result:
    rated, unknown = inputs.own_ratings(given.matrix, settings.rated) if settings.visitor else (None, [])
    who = settings.user if rated is None else rated
    # One person's list takes milliseconds: less than sending the matrix to a worker would.
    model = recommender.Model(given.matrix, settings.method, settings.similarity, settings.n_neighbors)
    advice = recommender.advise(model, who)
    top = recommender.top_list(advice)
    findings = sentences(_meaning(advice, top), _caution(advice))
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
            "evaluate": Tab(_("Evaluate"), partial(evaluation.held_out, given.ratings, settings, compute)),
        },
        model=Recommendation(given.ratings, advice, top, rated),
        make_rows=top.copy,
    )


def _scores(advice: Advice, top: pd.DataFrame) -> list[Score]:
    if top.empty:
        return []
    best = top.iloc[0]
    if best["popular"]:
        return [
            Score("rated", _("Items rated"), len(advice.person.items)),
            Score("likes", _("Top item's likes"), int(best["score"]), _("How many users rated it highly.")),
            Score("plain_mean", _("Top item's mean rating"), best["plain_mean"]),
        ]
    if advice.model.method == "tuned":
        first = Score(
            "score", _("Top item's evidence"), best["score"], _("The neighbours' weighted likings, added up.")
        )
        second = Score("predicted", _("Top item's predicted rating"), best["predicted"])
    else:
        first = Score("score", _("Top item's weighted mean"), best["score"], _("Each rating weighs by its similarity."))
        second = Score("plain_mean", _("Top item's plain mean"), best["plain_mean"])
    return [
        Score(
            "neighbours",
            _("Neighbours"),
            len(advice.near.rows),
            _("The similar users on whose ratings the list rests."),
        ),
        Score("similarity", _("Nearest one's similarity"), advice.near.similarity[0]),
        first,
        second,
    ]


def _picture(given: Inputs, advice: Advice, top: pd.DataFrame) -> list[Block]:
    about = note(*_about(given))
    if top.empty:
        return [about]
    if top["popular"][0]:
        return [charts.top_list(top, _("Users who liked it"), "plain_mean", _("Mean rating")), about]
    if advice.model.method == "tuned":
        return [charts.top_list(top, _("Evidence"), "predicted", _("Predicted rating")), about]
    return [charts.top_list(top, _("Weighted mean"), "plain_mean", _("Plain mean")), about]


def _about(given: Inputs) -> list[object]:
    """Small print on the data: its size and scale, where it is from, and what was done in reading it."""
    ratings, matrix = given.ratings, given.matrix
    size = _(
        "{count:,} ratings from {low:g} to {high:g}, by {users:,} users of {items:,} items.",
        count=len(ratings.frame),
        users=len(matrix.users),
        items=len(matrix.items),
        low=matrix.low,
        high=matrix.high,
    )
    return [
        size,
        not ratings.reading.layout and _("The data is synthetic: the viewers and films are invented."),
        ratings.name == movielens.NAME
        and _("MovieLens is by GroupLens (Harper and Konstan, 2015), for non-commercial use."),
        *ratings.notes,
    ]


def _meaning(advice: Advice, top: pd.DataFrame) -> str:
    """One sentence on what the list rests on."""
    if top.empty:
        return _("This user has rated every item, so there is nothing left to recommend.")
    best = top.iloc[0]
    if best["popular"] and not len(advice.person.items):
        return _("These are the most-liked items. Rate a few, and the list becomes your own.")
    if best["popular"] and not len(advice.near.rows):
        return _(
            "No user is similar enough to be a neighbour, so these are the most-liked items. "
            "More ratings, and more varied ones, would help."
        )
    if best["popular"]:
        return _("The neighbours have nothing new to recommend, so these are the most-liked items.")
    if (thin := int((top["raters"] <= 2).sum())) > len(top) / 2:
        return _(
            "{thin} of these {count} items rest on only one or two neighbours' ratings, which is weak evidence.",
            thin=thin,
            count=len(top),
        )
    return _(
        "“{item}” comes first: {raters:,} of the {count:,} neighbours rated it, at {mean:.2f} on average.",
        item=best["item"],
        raters=best["raters"],
        count=len(advice.near.rows),
        mean=best["plain_mean"],
    )


def _caution(advice: Advice) -> str:
    """Why every similarity can be 0 while the tuned method still has a list."""
    flat = len(set(advice.person.ratings)) == 1
    if flat and advice.model.similarity == "pearson" and len(advice.near.rows):
        return _("Pearson is 0 until the ratings vary, so neighbours are chosen by shared items alone.")
    return ""


ANALYSIS = Analysis(Family("recommender", "ratings", (Layout,), inputs.prepare), "tastes", Settings, analyse)
