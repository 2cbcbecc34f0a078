"""The "Neighbours" tab: the similarity matrix, the ranked neighbours, and any pair's arithmetic."""

from dataclasses import replace

import pandas as pd

from lib.analysis.blocks import Block, formula, note, row, say, table
from lib.charts import ratings as charts
from lib.i18n import _
from lib.ml import recommender
from lib.ml.recommender import Advice, similarity
from lib.ml.recommender.neighbours import MIN_OVERLAP
from lib.ml.recommender.rating_matrix import User, profile

MOST_IN_MATRIX = 12
MOST_NEIGHBOURS = 200
# Up to this many shared items, the arithmetic is written out row by row.
MOST_SHARED = 12


def compare(advice: Advice, who: User, other: str) -> list[Block]:
    """`other` is the user to compare with; the nearest if it is empty."""
    if advice.model.weights:
        tuned = recommender.advise(replace(advice.model, method="tuned", weights=None), who)
        return [
            note(_("The Items method compares no users. These are the Tuned method's neighbours.")),
            *compare(tuned, who, other),
        ]
    matrix, near = advice.model.matrix, recommender.neighbour_table(advice)
    name, others = who if isinstance(who, str) else _("You"), list(near["user"][: MOST_IN_MATRIX - 1])
    if matrix.is_log:  # Without ratings to agree on, the similarities say little.
        return [row(_ranked(advice, near), _shared_items(advice, other or [*others, matrix.users[0]][0]))]
    if len(matrix.users) <= MOST_IN_MATRIX:
        others += [user for user in matrix.users if user not in (who, *others)]
        caption = _("The similarity of every pair of users.")
    else:
        caption = _(
            "The chosen user and the {count} most similar of {users:,}.", count=len(others), users=len(matrix.users)
        )
    cells = similarity.similarity_table(matrix, [who, *others], advice.model.similarity, visitor=name)
    return [
        row([charts.heatmap(cells, advice.model.similarity), note(caption)], _ranked(advice, near), widths=(3, 2)),
        _pair(advice, name, other or [*others, matrix.users[0]][0]),
    ]


def _ranked(advice: Advice, near: pd.DataFrame) -> list[Block]:
    titles = {"user": _("Neighbour"), "similarity": _("Similarity"), "overlap": _("Shared items")}
    if advice.model.method == "tuned":
        titles["closeness"] = _("Closeness")
        if advice.model.matrix.is_log:
            del titles["similarity"]
    by_chance = _(
        "Users with under {least} shared items come last, as their similarity may be chance.", least=MIN_OVERLAP
    )
    return [
        table(titles.values(), near[list(titles)][:MOST_NEIGHBOURS].itertuples(index=False)),
        note(
            _(
                "The nearest {shown} of {count:,} {count:neighbour|neighbours}.",
                shown=min(len(near), MOST_NEIGHBOURS),
                count=len(near),
            ),
            "closeness" in titles and _("Closeness is high when two users agree and also share many items."),
            (near["overlap"] < MIN_OVERLAP).any() and by_chance,
        ),
    ]


def _shared_items(advice: Advice, other: str) -> list[Block]:
    matrix = advice.model.matrix
    shared = matrix.items[similarity.pair(matrix, advice.person, profile(matrix, other)).items]
    sentence = say(_("Items shared with {other}: {count:,}.", other=other, count=len(shared)))
    return [sentence, table([_("Item")], [[item] for item in shared[:MOST_NEIGHBOURS]])] if len(shared) else [sentence]


def _pair(advice: Advice, name: str, other: str) -> Block:
    matrix = advice.model.matrix
    pair = similarity.pair(matrix, advice.person, profile(matrix, other))
    shared = pd.DataFrame({"item": matrix.items[pair.items], "x": pair.x, "y": pair.y})
    if shared.empty:
        return say(_("These two users have rated no item in common, so their similarity is 0."))
    caption = note(_("Shared items: {count:,}. On the dashed line, both gave the same rating.", count=len(shared)))
    picture = charts.shared_ratings(shared, name, other, matrix.low, matrix.high)
    return row([picture, caption], _arithmetic(pair, shared, name, other), widths=(1, 2))


def _arithmetic(pair: similarity.Pair, shared: pd.DataFrame, name: str, other: str) -> list[Block]:
    names = _(
        "x is the rating by {first} (mean x̄ = {mean_x:.2f}), and y that by {second} (mean ȳ = {mean_y:.2f}).",
        first=name,
        second=other,
        mean_x=pair.mean_x,
        mean_y=pair.mean_y,
    )
    rows: list[list[object]] = []
    for item, x, y in shared[:MOST_SHARED].itertuples(index=False):
        dx, dy = x - pair.mean_x, y - pair.mean_y
        rows.append([item, f"{x:g}", f"{y:g}", (x - y) ** 2, dx * dy + 0.0, dx**2, dy**2])
    if len(shared) > MOST_SHARED:
        rows.append([_("Other items: {count:,}", count=len(shared) - MOST_SHARED), *["…"] * 6])
    rows.append([_("Sum"), "", "", pair.squared_distance, pair.sxy, pair.sxx, pair.syy])
    euclidean = f"1 / (1 + √{pair.squared_distance:.3f}) = {pair.euclidean:.4f}"
    pearson = f"{pair.sxy:.3f} / √({pair.sxx:.3f} × {pair.syy:.3f}) = {pair.pearson:.4f}"
    return [
        say(names),
        table([_("Item"), "x", "y", "(x−y)²", "(x−x̄)(y−ȳ)", "(x−x̄)²", "(y−ȳ)²"], rows),
        formula(_("Euclidean score: {steps}", steps=euclidean)),
        formula(_("Pearson correlation: {steps}", steps=pearson))
        if pair.varies
        else say(_("The Pearson correlation counts as 0, because one of the two rated all these items the same.")),
    ]
