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
        return [say(_("No other item goes with “{item}”: it shares too few users with any.", item=item))]
    users = int(matrix.raters[matrix.items.get_loc(item)])
    return [
        charts.similar_items(found),
        note(
            _("These items speak most for “{item}”. Its users: {count:,}.", item=item, count=users),
            _("A weight leaves out what other items already explain, so being popular is not enough."),
        ),
    ]
