"""Quality, speed and memory of the recommender, beside its baselines.

python -m tests.benchmarks.recommender [path to MovieLens's ratings.csv]
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import surprise
from threadpoolctl import threadpool_limits

from lib.data.ratings import read_ratings
from lib.ml import recommender
from lib.ml.recommender import evaluation
from tests.shared import ROOT, SHARED

SEEDS = (0, 1, 2)
LARGE_JOB = """
import resource, sys, time
from pathlib import Path
from lib.data.ratings import read_ratings
from lib.ml.recommender import fit, recommend

began = time.perf_counter()
frame = read_ratings(Path(sys.argv[1]).read_bytes(), "ratings.csv").frame
took = time.perf_counter() - began
print(f"  read {len(frame):,} ratings by {frame['user'].nunique():,} users: {took:.1f} s")
for method in ("tuned", "textbook"):
    began = time.perf_counter()
    model = fit(frame, method=method)
    fitted = time.perf_counter()
    top = recommend(model, frame["user"][0])
    print(f"  {method}: fit {fitted - began:.1f} s, {len(top)} items in {time.perf_counter() - fitted:.3f} s")
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(f"  peak memory {peak:.0f} MB, {peak / 1000:.2f} of the 1 GB allowed")
"""


def fitted(algorithm, train):
    reader = surprise.Reader(rating_scale=(train["rating"].min(), train["rating"].max()))
    return algorithm(verbose=False).fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())


def quality(frame):
    print("A random fifth held out (targets: precision at least 1.45 times, RMSE below 1 times)")
    for seed in SEEDS:
        train, test = evaluation.split(frame, seed)
        trial = evaluation.trial(frame, seed)
        ours, popular = evaluation.judge(trial, "tuned", "pearson"), evaluation.judge_popular(trial)
        guesses = fitted(surprise.KNNBaseline, train).test(test.itertuples(index=False))
        theirs = surprise.accuracy.rmse(guesses, verbose=False)
        print(
            f"  seed {seed}: precision@10 {ours.precision:.3f}, most liked {popular.precision:.3f}, "
            f"{ours.precision / popular.precision:.2f} times; "
            f"RMSE {ours.rmse:.3f}, KNNBaseline {theirs:.3f}, {ours.rmse / theirs:.3f} times"
        )


def seconds(work, *args):
    began = time.perf_counter()
    work(*args)
    return time.perf_counter() - began


def speed(frame):
    model, basic = recommender.fit(frame), fitted(surprise.KNNBasic, frame)
    items = list(frame["item"].unique())
    users = frame["user"].drop_duplicates().sample(21, random_state=0)
    ours = [seconds(recommender.recommend, model, user) for user in users]
    theirs = [seconds(lambda user: [basic.predict(user, item) for item in items], user) for user in users]
    ours, theirs = statistics.median(ours), statistics.median(theirs)
    print("One user's list, median of 21 users (target: at least 10 times)")
    print(f"  {ours * 1000:.1f} ms, KNNBasic {theirs * 1000:.0f} ms, {theirs / ours:.1f} times faster")


def large_ratings(n_ratings=1_000_000, n_users=50_000, n_items=10_000):
    """Shaped like MovieLens: a few items get most of the ratings."""
    rng = np.random.default_rng(0)
    fame, n = 1 / np.arange(10, n_items + 10), int(n_ratings * 1.2)
    pairs = {"userId": rng.integers(n_users, size=n), "movieId": rng.choice(n_items, n, p=fame / fame.sum())}
    frame = pd.DataFrame(pairs).drop_duplicates()[:n_ratings]
    return frame.assign(rating=rng.integers(1, 11, n_ratings) / 2, timestamp=rng.integers(9e8, 1.5e9, n_ratings))


def memory():
    print("A large file, in a process of its own", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ratings.csv"
        large_ratings().to_csv(path, index=False)
        subprocess.run([sys.executable, "-c", LARGE_JOB, path], cwd=ROOT, check=True)


if __name__ == "__main__":
    # First, because a child's peak memory starts at that of the process that it was forked from.
    memory()
    file = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED / "ratings/ml-latest-small/ratings.csv"
    ratings = read_ratings(file.read_bytes(), file.name).frame
    with threadpool_limits(1):  # Surprise has one thread too.
        speed(ratings)
        quality(ratings)
