"""Everyone's lists for download, made in batches so that the work shows its progress."""

from functools import partial

import pandas as pd
from sklearn.utils import gen_batches

from lib.analysis.computing import Compute
from lib.errors import UserError
from lib.i18n import in_language, language
from lib.ml.recommender import Model, recommend_all

# A batch takes a second or two.
BATCH_SCORES = 80_000_000  # users × items, with item weights
MOST_IN_BATCH = 5000  # users
BATCH_COMPARISONS = 15_000_000  # users × ratings, where each user is compared with all others
MOST_BATCHES = 100  # of the latter kind


def everyones_lists(model: Model, compute: Compute) -> pd.DataFrame:
    """`recommend_all`, with the reasons in the visitor's language."""
    matrix = model.matrix
    if model.weights is not None:
        step = min(BATCH_SCORES // len(matrix.items), MOST_IN_BATCH)
    else:
        # Below 100,000 ratings, a user's list costs about the same however few there are.
        step = BATCH_COMPARISONS // max(matrix.by_user.nnz, 100_000)
        if len(matrix.users) > step * MOST_BATCHES:
            raise UserError(
                "Comparing each of {count:,} users with all the others would take too long. "
                "Choose the method “Items” for everyone's lists.",
                count=len(matrix.users),
            )
    spans = gen_batches(len(matrix.users), max(step, 1))
    batches = compute.each([partial(in_language, language.get(), recommend_all, model, 10, span) for span in spans])
    if any(isinstance(batch, UserError) for batch in batches):
        raise UserError("Not every user's list was finished, so there is no file. Try the download again.")
    return pd.concat(batches, ignore_index=True)
