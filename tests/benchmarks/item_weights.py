"""Item weights beside a plain NumPy EASE and implicit's ALS, and everyone's lists for a large log.

python -m tests.benchmarks.item_weights quality|speed|large [path to a file of ratings]
"""

import resource
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from threadpoolctl import threadpool_limits

from lib.analysis.computing import Compute
from lib.analysis.recommender.takeaway import everyones_lists
from lib.data.ratings import read_ratings
from lib.export.spreadsheets import to_csv
from lib.ml.recommender import evaluation, fit, rating_matrix, recommend_all
from tests.benchmarks.recommender import SEEDS, large_ratings
from tests.shared import SHARED

# Each peer is credited with whichever of its settings does best on the held-out rows themselves.
EASE_PENALTIES = (50, 100, 200, 400)
ALS_SETTINGS = (
    {"regularization": 30, "alpha": 3},
    {"regularization": 50, "alpha": 6},
    {"regularization": 20, "alpha": 6},
)


def ease(likings, penalty):
    """Steck's closed form, B = I − P / diag(P) with P = (XᵀX + λ)⁻¹, through the users-by-users system."""
    x = likings.toarray().astype(np.float32)
    solved = np.linalg.inv(x @ x.T + penalty * np.eye(len(x), dtype=np.float32)) @ x
    return x - penalty * solved / (1 - (solved * x).sum(axis=0))


def fitted_als(liked, **settings):
    model = AlternatingLeastSquares(factors=64, iterations=15, num_threads=1, random_state=0, **settings)
    model.fit(liked, show_progress=False)
    return model


def als(likings, **settings):
    model = fitted_als(sparse.csr_matrix(likings.maximum(0)), **settings)
    return model.user_factors @ model.item_factors.T


def top_ten(scores, matrix):
    scores[matrix.by_user.tocoo().coords] = -np.inf
    columns = np.argpartition(-scores, 10, axis=1)[:, :10]
    return pd.DataFrame({"user": matrix.users.repeat(10), "item": matrix.items[columns.ravel()]})


def precisions(frame, seed):
    train, test = evaluation.split(frame, seed)
    model = fit(train, method="items")
    matrix, liked = model.matrix, test[test["rating"] >= model.matrix.liked_from]
    likings = rating_matrix.likings_of(matrix, matrix.by_user)
    lists = {"ours": recommend_all(model)}
    lists |= {f"EASE {penalty}": top_ten(ease(likings, penalty), matrix) for penalty in EASE_PENALTIES}
    lists |= {f"ALS {settings}": top_ten(als(likings, **settings), matrix) for settings in ALS_SETTINGS}
    users = liked["user"].nunique()
    return {name: len(top.merge(liked, on=["user", "item"])) / 10 / users for name, top in lists.items()}


def quality(frame):
    print("Precision@10, mean of three random fifths (target: at least 1 times each peer; aim: 1.03 times EASE)")
    for name, data in {"ratings": frame, "pairs": frame.assign(rating=1.0)}.items():
        mean = pd.DataFrame([precisions(data, seed) for seed in SEEDS]).mean()
        print(f"  as {name}: {mean['ours']:.4f}")
        for peer in ("EASE", "ALS"):
            best = mean.filter(like=peer).idxmax()
            print(f"    {best}: {mean[best]:.4f}, {mean['ours'] / mean[best]:.3f} times", flush=True)


def speed(frame):
    def ours():
        recommend_all(fit(frame, method="items"))

    def theirs():
        (rows, users), (columns, items) = pd.factorize(frame["user"]), pd.factorize(frame["item"])
        liked = sparse.csr_matrix((np.ones(len(frame), np.float32), (rows, columns)))
        listed = fitted_als(liked, **ALS_SETTINGS[0]).recommend(np.arange(len(users)), liked)[0]
        pd.DataFrame({"user": users.repeat(10), "item": items[listed.ravel()]})

    def seconds(work):
        began = time.process_time()
        work()
        return time.process_time() - began

    mine, peers = map(statistics.median, zip(*((seconds(ours), seconds(theirs)) for _run in range(5)), strict=True))
    print("From a frame to everyone's lists, processor time, median of five (target: at most 1 times; aim: 0.5)")
    print(f"  {mine:.2f} s with reasons, ALS {peers:.2f} s, {mine / peers:.2f} times")


def large():
    file = large_ratings(n_items=20_000)[["userId", "movieId"]].to_csv(index=False).encode()
    began = time.process_time()
    model = fit(read_ratings(file, "log.csv").frame)
    fitted = time.process_time()
    lists = everyones_lists(model, Compute())
    to_csv(lists)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{model.matrix.by_user.nnz:,} interactions, {model.matrix.by_user.shape} users and items")
    print(f"  read and fit {fitted - began:.0f} s, {len(lists):,} rows of CSV {time.process_time() - fitted:.0f} s")
    print(f"  peak memory {peak:.0f} MB, {peak / 1500:.2f} of the 1.5 GB allowed")


if __name__ == "__main__":
    with threadpool_limits(1):  # As in the app's workers.
        if sys.argv[1] == "large":
            large()
        else:
            path = Path(sys.argv[2]) if len(sys.argv) > 2 else SHARED / "ratings/ml-latest-small/ratings.csv"
            {"quality": quality, "speed": speed}[sys.argv[1]](read_ratings(path.read_bytes(), path.name).frame)
