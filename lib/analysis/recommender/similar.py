"""The "Similar" tab: the items that go with any one item."""

from lib.analysis.blocks import Block, note, say
from lib.analysis.computing import Compute
from lib.charts import ratings as charts
from lib.i18n import _
from lib.ml import recommender
from lib.ml.recommender import Model, item_weights
from lib.ml.recommender.rating_matrix import RatingMatrix


def items_like(matrix: RatingMatrix, item: str, compute: Compute) -> list[Block]:
    found = recommender.similar_items(Model(matrix, "items", weights=compute(item_weights.fit, matrix)), item)
    if found.empty:
        return [say(_("No item is similar to “{item}”: too few of its users have other items in common.", item=item))]
    users = int(matrix.raters[matrix.items.get_loc(item)])
    return [
        charts.similar_items(found),
        note(
            _("People who like these also tend to like “{item}”. Its users: {count:,}.", item=item, count=users),
            _("The weight is the strength of that link. Being popular does not by itself give a high weight."),
        ),
    ]
