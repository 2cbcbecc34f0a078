"""The "Why" tab: the neighbours behind one item of the list, adding up to its numbers."""

import pandas as pd

from lib.analysis.blocks import Block, Buttons, Cure, Table, note, say, table
from lib.errors import UserError
from lib.i18n import _
from lib.ml import recommender
from lib.ml.recommender import Advice

MOST_REASONS = 10


def why(advice: Advice, top: pd.DataFrame, place: int) -> list[Block]:
    if top.empty:
        raise UserError("There is no list to explain. Choose a user who has not rated every item.")
    if top["popular"][0]:
        least = advice.model.matrix.liked_from
        return [
            say(
                _(
                    "No neighbour stands behind this list. "
                    "It ranks items by how many users rated them {least:g} or more.",
                    least=least,
                )
            )
        ]
    position = min(place, len(top)) - 1
    places = [Cure(str(number), {"place": number}) for number in range(1, len(top) + 1)]
    row, explain = top.iloc[position], _why_tuned if advice.model.method == "tuned" else _why_textbook
    return [
        Buttons(places, _("Place in the list"), position),
        *explain(advice, row, recommender.reasons(advice, row["item"])),
    ]


def _why_textbook(advice: Advice, row: pd.Series, reasons: pd.DataFrame) -> list[Block]:
    reasons = reasons.assign(product=reasons["similarity"] * reasons["rating"])
    sentence = say(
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
    return [sentence, _reasons_table(reasons, titles, summed=list(titles))]


def _why_tuned(advice: Advice, row: pd.Series, reasons: pd.DataFrame) -> list[Block]:
    matrix, pull = advice.model.matrix, reasons["pull"].sum()
    column = matrix.items.get_loc(row["item"])
    total = advice.near.start[column] + pull
    sentence = say(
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
    terms = note(
        _("Vote = liking × weight. Pull = surprise × rating weight."),
        _(
            "Liking is 0 at a rating of {neutral:.3g} and 1 at {top:g}. "
            "A surprise is a rating less what that neighbour would be expected to give.",
            neutral=matrix.neutral,
            top=matrix.top,
        ),
    )
    return [sentence, _reasons_table(reasons, titles, summed=["vote", "pull"]), terms]


def _reasons_table(reasons: pd.DataFrame, titles: dict[str, str], summed: list[str]) -> Table:
    """The weightiest neighbours, one row for all the others, and the sums."""

    def sums(label: str, part: pd.DataFrame) -> list[object]:
        return [label, "", "", *(part[name].sum() if name in summed else "" for name in titles)]

    shown, rest = reasons[:MOST_REASONS], reasons[MOST_REASONS:]
    shown = shown.assign(rating=shown["rating"].map("{:g}".format))
    rows = [list(row) for row in shown[["user", "overlap", "rating", *titles]].itertuples(index=False)]
    if len(rest):
        rows.append(sums(_("Other neighbours: {count:,}", count=len(rest)), rest))
    return table([_("Neighbour"), _("Shared items"), _("Rating"), *titles.values()], [*rows, sums(_("Sum"), reasons)])
