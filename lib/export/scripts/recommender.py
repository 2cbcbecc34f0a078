"""The script that recommends."""

import json
from collections.abc import Sequence
from functools import partial

import pandas as pd

from lib.analysis.recommender.lists import Recommendation
from lib.analysis.result import Score
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import write
from lib.formats import rounded
from lib.ml.recommender import neighbours, rating_matrix
from lib.ml.recommender.similarity import DECIMALS


def of_list(found: Recommendation, scores: Sequence[Score]) -> Script:
    model, matrix = found.advice.model, found.advice.model.matrix
    return write(
        ["recommender"],
        scores,
        {"ratings.json": partial(_nested, found.ratings.frame)},
        visitor=found.rated is not None,
        who=matrix.users[found.advice.person.row] if found.rated is None else dict(found.rated),
        popular=found.top["popular"].all(),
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


def _nested(frame: pd.DataFrame) -> bytes:
    """JSON keeps every name as it is, where a spreadsheet would take `=1+1` in a CSV for a formula."""
    nested: dict[str, dict[str, float]] = {}
    for user, item, rating in frame[["user", "item", "rating"]].itertuples(index=False):
        nested.setdefault(user, {})[item] = rating
    return json.dumps(nested, ensure_ascii=False).encode()
