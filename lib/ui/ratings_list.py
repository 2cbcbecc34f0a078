"""The recommender's list, and the reasons for each item on it."""

import pandas as pd
import streamlit as st

from lib.charts import ratings as charts
from lib.i18n import _
from lib.ml import recommender
from lib.ml.recommender import Advice
from lib.ui import controls, link, page
from lib.ui.page import Score

MOST_REASONS = 10


def scores(advice: Advice, top: pd.DataFrame) -> None:
    best = top.iloc[0]
    if best["popular"]:
        page.scores(
            Score(_("Items rated"), len(advice.person.items)),
            Score(_("Top item's likes"), int(best["score"]), _("How many users rated it highly.")),
            Score(_("Top item's mean rating"), best["plain_mean"]),
        )
        return
    if advice.model.method == "tuned":
        first = Score(_("Top item's evidence"), best["score"], _("The neighbours' weighted likings, added up."))
        second = Score(_("Top item's predicted rating"), best["predicted"])
    else:
        first = Score(_("Top item's weighted mean"), best["score"], _("Each rating weighs by its similarity."))
        second = Score(_("Top item's plain mean"), best["plain_mean"])
    page.scores(
        Score(_("Neighbours"), len(advice.near.rows), _("The similar users on whose ratings the list rests.")),
        Score(_("Nearest one's similarity"), advice.near.similarity[0]),
        first,
        second,
    )


def chart(advice: Advice, top: pd.DataFrame) -> None:
    if top["popular"][0]:
        figure = charts.top_list(top, _("Users who liked it"), "plain_mean", _("Mean rating"))
    elif advice.model.method == "tuned":
        figure = charts.top_list(top, _("Evidence"), "predicted", _("Predicted rating"))
    else:
        figure = charts.top_list(top, _("Weighted mean"), "plain_mean", _("Plain mean"))
    page.draw(figure)


def meaning(advice: Advice, top: pd.DataFrame) -> str:
    """One sentence on what the list rests on."""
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


def caution(advice: Advice) -> str:
    """Why every similarity can be 0 while the tuned method still has a list."""
    flat = len(set(advice.person.ratings)) == 1
    if flat and advice.model.similarity == "pearson" and len(advice.near.rows):
        return _("Pearson is 0 until the ratings vary, so neighbours are chosen by shared items alone.")
    return ""


def why(advice: Advice, top: pd.DataFrame) -> None:
    """The neighbours behind one item of the list, adding up to its numbers."""
    if top["popular"][0]:
        page.say(
            _(
                "No neighbour stands behind this list. It ranks items by how many users rated them {least:g} or more.",
                least=advice.model.matrix.liked_from,
            )
        )
        return
    place = min(link.read("place", lambda text: range(1, 11).index(int(text)) + 1, 1), len(top))
    keywords = controls.bound("place", place, lambda new: {"place": new})
    st.segmented_control(_("Place in the list"), range(1, len(top) + 1), required=True, **keywords)
    row = top.iloc[place - 1]
    reasons = recommender.reasons(advice, row["item"])
    (_why_tuned if advice.model.method == "tuned" else _why_textbook)(advice, row, reasons)


def _why_textbook(advice: Advice, row: pd.Series, reasons: pd.DataFrame) -> None:
    reasons = reasons.assign(product=reasons["similarity"] * reasons["rating"])
    page.say(
        _(
            "The weighted mean of “{item}” is {products:,.4f} / {weights:,.4f} = {score:,.4f}.",
            item=row["item"],
            products=reasons["product"].sum(),
            weights=reasons["similarity"].sum(),
            score=row["score"],
        )
    )
    titles = {
        "similarity": _("Similarity"),
        "product": _("Similarity × rating"),
        "vote": _("Part of the mean"),
    }
    _reasons_table(reasons, titles, summed=list(titles))


def _why_tuned(advice: Advice, row: pd.Series, reasons: pd.DataFrame) -> None:
    matrix, pull = advice.model.matrix, reasons["pull"].sum()
    column = matrix.items.get_loc(row["item"])
    total = advice.near.start[column] + pull
    page.say(
        _(
            "The evidence for “{item}” is {score:,.3f}: the sum of the votes.",
            item=row["item"],
            score=row["score"],
        ),
        _(
            "Its predicted rating is the overall mean {mean:,.3f}, {user:+,.3f} for this user's generosity, "
            "{item:+,.3f} for the item's quality and {pull:+,.3f} from the neighbours' pulls: {total:,.3f}.",
            mean=matrix.mean,
            user=advice.person.bias,
            item=matrix.item_bias[column],
            pull=pull,
            total=total,
        ),
        not matrix.low <= total <= matrix.high and _("The scale ends at {end:g}.", end=row["predicted"]),
    )
    titles = {
        "liking": _("Liking"),
        "weight": _("Weight"),
        "vote": _("Vote"),
        "surprise": _("Surprise"),
        "rating_weight": _("Rating weight"),
        "pull": _("Pull"),
    }
    _reasons_table(reasons, titles, summed=["vote", "pull"])
    page.note(
        _("Vote = liking × weight. Pull = surprise × rating weight."),
        _(
            "Liking is 0 at a rating of {neutral:.3g} and 1 at {top:g}. "
            "A surprise is a rating less what that neighbour would be expected to give.",
            neutral=matrix.neutral,
            top=matrix.top,
        ),
    )


def _reasons_table(reasons: pd.DataFrame, titles: dict[str, str], summed: list[str]) -> None:
    """The weightiest neighbours, one row for all the others, and the sums."""

    def sums(label: str, part: pd.DataFrame) -> list[object]:
        return [label, "", "", *(part[name].sum() if name in summed else "" for name in titles)]

    shown, rest = reasons[:MOST_REASONS], reasons[MOST_REASONS:]
    shown = shown.assign(rating=shown["rating"].map("{:g}".format))
    rows = [list(row) for row in shown[["user", "overlap", "rating", *titles]].itertuples(index=False)]
    if len(rest):
        rows.append(sums(_("Other neighbours: {count:,}", count=len(rest)), rest))
    page.table([*rows, sums(_("Sum"), reasons)], [_("Neighbour"), _("Shared items"), _("Rating"), *titles.values()])
