"""The "Why" tab: a sentence and the few things that count most for one item of the list, then all the arithmetic."""

import pandas as pd

from lib.analysis.blocks import Block, Buttons, Cure, Table, heading, note, say, table
from lib.charts import ratings as charts
from lib.charts.base import Figure
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml import recommender
from lib.ml.recommender import Advice, explanations

MOST_BARS, MOST_REASONS = 5, 10
OTHER_ITEMS, OTHER_NEIGHBOURS = N_("Other items: {count:,}"), N_("Other neighbours: {count:,}")


def why(advice: Advice, top: pd.DataFrame, place: int) -> list[Block]:
    if top.empty:
        raise UserError("This user already has every item, so there is nothing to explain. Choose another user.")
    if top["popular"][0]:
        return [say(_why_popular(advice))]
    position = min(place, len(top)) - 1
    places = [Cure(str(number), {"place": number}) for number in range(1, len(top) + 1)]
    buttons, row = Buttons(places, _("Place in the list"), position), top.iloc[position]
    if row["popular"]:
        return [buttons, say(_("“{item}” is in the list only because it is popular.", item=row["item"]))]
    explain = _by_items if advice.model.weights else _by_neighbours
    return [buttons, *explain(advice, row)]


def _because(advice: Advice, row: pd.Series) -> str:
    """Why an item is in the list, in one sentence."""
    reason = explanations.short_reasons(advice, pd.DataFrame([row]))[0]
    return _("Why “{item}”? {reason}.", item=row["item"], reason=reason)


def _why_popular(advice: Advice) -> str:
    matrix = advice.model.matrix
    if matrix.is_log:
        return _("This list is not personal. It ranks items by how many users chose them.")
    return _(
        "This list is not personal. It ranks items by how many users rated them {least:g} or more.",
        least=matrix.liked_from,
    )


def _largest(names: pd.Series, values: pd.Series, others: str, title: str) -> Figure:
    """Bars for the first few parts, and one for all the others, so that they add up to the score."""
    labels, shown = list(names[:MOST_BARS]), list(values[:MOST_BARS])
    if len(values) > MOST_BARS:
        labels.append(_(others, count=len(values) - MOST_BARS))
        shown.append(values[MOST_BARS:].sum())
    return charts.parts(labels, shown, title)


def _by_items(advice: Advice, row: pd.Series) -> list[Block]:
    matrix, parts = advice.model.matrix, recommender.parts(advice, row["item"])
    titles = {"item": _("Item"), "rating": _value_title(advice), "liking": _("Liking"), "weight": _("Weight")}
    return [
        say(_because(advice, row), _("Its score of {score:,.3f} is the sum of the parts below.", score=row["score"])),
        _largest(parts["item"], parts["part"], OTHER_ITEMS, _("Part of the score")),
        heading(_("The arithmetic")),
        _summed_table(parts, titles | {"part": _("Part")}, ["part"], OTHER_ITEMS),
        note(
            _(
                "Part = liking × weight. Liking says how much this user likes an item. The weight says how well "
                "liking that item predicts liking the recommended one."
            ),
            _liking_scale(advice) if matrix.low < matrix.top else "",
        ),
    ]


def _value_title(advice: Advice) -> str:
    return _("Count") if advice.model.matrix.is_log else _("Rating")


def _liking_scale(advice: Advice) -> str:
    matrix = advice.model.matrix
    if matrix.is_log:
        return _("Liking is 0.5 at a count of {low:g}, and 1 from {top:g} up.", low=matrix.low, top=matrix.top)
    return _("Liking is 0 at a rating of {neutral:.3g}, and 1 at {top:g}.", neutral=matrix.neutral, top=matrix.top)


def _by_neighbours(advice: Advice, row: pd.Series) -> list[Block]:
    reasons, tuned = recommender.reasons(advice, row["item"]), advice.model.method == "tuned"
    names = reasons["user"]
    if not advice.model.matrix.is_log:
        pairs = reasons[["user", "rating"]][:MOST_BARS].itertuples(index=False)
        names = pd.Series([_("{user} gave it {rating:g}", user=user, rating=rating) for user, rating in pairs])
    weightiest = _("The users with the most influence: {names}.", names=listed(list(reasons["user"][:2])))
    return [
        say(_because(advice, row), weightiest),
        _largest(names, reasons["vote"], OTHER_NEIGHBOURS, _("Vote") if tuned else _("Part of the mean")),
        heading(_("The arithmetic")),
        *(_why_tuned if tuned else _why_textbook)(advice, row, reasons),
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
        "product": _("Similarity × count") if advice.model.matrix.is_log else _("Similarity × rating"),
        "vote": _("Part of the mean"),
    }
    return [sentence, _reasons_table(advice, reasons, titles, summed=list(titles))]


def _why_tuned(advice: Advice, row: pd.Series, reasons: pd.DataFrame) -> list[Block]:
    matrix, pull = advice.model.matrix, reasons["pull"].sum()
    evidence = _("The neighbours' votes for “{item}” add up to {score:,.3f}.", item=row["item"], score=row["score"])
    titles = {"liking": _("Liking"), "weight": _("Weight"), "vote": _("Vote")}
    vote = _("Vote = liking × weight: how much a neighbour likes the item, times how well their taste matches.")
    if matrix.is_log:
        return [say(evidence), _reasons_table(advice, reasons, titles, ["vote"]), note(vote)]
    column = matrix.items.get_loc(row["item"])
    total = advice.near.start[column] + pull
    sentence = say(
        evidence,
        _(
            "Its predicted rating starts from the mean of all ratings, {mean:,.2f}. It changes by {user:+z,.2f} for "
            "how high this user usually rates, by {item:+z,.2f} for how high the item is usually rated, and by "
            "{pull:+z,.2f} for the neighbours' pulls. That gives {total:,.2f}.",
            mean=matrix.mean,
            user=advice.person.bias,
            item=matrix.item_bias[column],
            pull=pull,
            total=total,
        ),
        not matrix.low <= total <= matrix.high and _("The rating scale ends at {end:g}.", end=row["predicted"]),
    )
    titles |= {"surprise": _("Surprise"), "rating_weight": _("Rating weight"), "pull": _("Pull")}
    terms = note(
        vote,
        _liking_scale(advice),
        _(
            "Pull = surprise × rating weight. The surprise is how much higher the neighbour rated the item than "
            "expected, and the rating weight is how far this user tends to be surprised in the same way."
        ),
    )
    return [sentence, _reasons_table(advice, reasons, titles, summed=["vote", "pull"]), terms]


def _reasons_table(advice: Advice, reasons: pd.DataFrame, titles: dict[str, str], summed: list[str]) -> Table:
    who = {"user": _("Neighbour"), "overlap": _("Shared items"), "rating": _value_title(advice)}
    return _summed_table(reasons, who | titles, summed, OTHER_NEIGHBOURS)


def _summed_table(parts: pd.DataFrame, titles: dict[str, str], summed: list[str], others: str) -> Table:
    """The first rows of the columns in `titles`, one row for all the `others`, and the sums."""

    def sums(label: str, rows: pd.DataFrame) -> list[object]:
        return [label, *(rows[name].sum() if name in summed else "" for name in list(titles)[1:])]

    shown, rest = parts[:MOST_REASONS], parts[MOST_REASONS:]
    rows = list(shown.assign(rating=shown["rating"].map("{:g}".format))[list(titles)].itertuples(index=False))
    other_rows = [sums(_(others, count=len(rest)), rest)] if len(rest) else []
    return table(titles.values(), [*rows, *other_rows, sums(_("Sum"), parts)])
