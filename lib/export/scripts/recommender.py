"""The script that recommends."""

import json
from collections.abc import Sequence
from functools import partial

import pandas as pd
from scipy import sparse

from lib.analysis.recommender.lists import Recommendation
from lib.analysis.result import Score
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import write
from lib.formats import rounded
from lib.ml.recommender import Advice, item_weights, neighbours, rating_matrix
from lib.ml.recommender.similarity import DECIMALS


def of_list(found: Recommendation, scores: Sequence[Score]) -> Script:
    model, matrix = found.advice.model, found.advice.model.matrix
    files = {"ratings.json": partial(_nested, found.ratings.frame)}
    if model.weights and not model.weights.exact:
        files["weights.json"] = partial(_nested, _own_weights(found.advice, model.weights))
    return write(
        ["recommender"],
        scores,
        files,
        visitor=found.rated is not None,
        who=matrix.users[found.advice.person.row] if found.rated is None else dict(found.rated),
        popular=found.top["popular"].all(),
        by_items=model.weights is not None,
        exact=model.weights is not None and model.weights.exact,
        penalty=model.weights and model.weights.penalty,
        user_damping=item_weights.USER_DAMPING,
        item_damping=item_weights.ITEM_DAMPING,
        tuned=model.method == "tuned",
        pearson=model.similarity == "pearson",
        n_neighbors=model.n_neighbors,
        decimals=DECIMALS,
        flat=rounded(matrix.spread**2 / 2 / 10**DECIMALS, 3),
        min_overlap=neighbours.MIN_OVERLAP,
        half_trust=neighbours.HALF_TRUST,
        rating_penalty=neighbours.RATING_PENALTY,
        rounds=rating_matrix.BIAS_ROUNDS,
        damping=rating_matrix.BIAS_DAMPING,
        neutral=matrix.neutral,
        liked_from=matrix.liked_from,
        top=matrix.top,
    )


def _own_weights(advice: Advice, weights: item_weights.ItemWeights) -> pd.DataFrame:
    """The sparse weights that lead from the person's items, as rows of source, target and weight."""
    items, own = advice.model.matrix.items, advice.person.items
    entries = sparse.coo_array(weights.factors[0][own])
    return pd.DataFrame({"source": items[own[entries.row]], "target": items[entries.col], "weight": entries.data})


def _nested(frame: pd.DataFrame) -> bytes:
    """JSON keeps every name as it is, where a spreadsheet would take `=1+1` in a CSV for a formula."""
    nested: dict[str, dict[str, float]] = {}
    for outer, inner, value in frame.itertuples(index=False):
        nested.setdefault(outer, {})[inner] = value
    return json.dumps(nested, ensure_ascii=False).encode()
