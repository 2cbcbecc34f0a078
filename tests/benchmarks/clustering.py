"""The verdict, the suggestion, Ward's tree and DBSCAN against their targets.

python -m tests.benchmarks.clustering [verdict] [suggestion] [waiting] [ward] [dbscan]
"""

import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from statistics import mean, median

import numpy as np
import pandas as pd
import psutil
from sklearn.cluster import HDBSCAN, AgglomerativeClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from lib import read_table, run
from lib.charts import clusters
from lib.export import frames
from lib.ml.clustering import agglomerative, dbscan, kmeans, mean_shift, silhouette, verdict
from lib.ml.clustering.verdict import Verdict
from lib.ml.preparation import Recipe
from tests import shapes
from tests.benchmarks.baselines import chunked_dbscan
from tests.ml.made import points_of, same_partition
from tests.shared import SHARED

LABELLED = ["iris.data", "seeds_dataset.txt", "spiral.txt", "Aggregation.txt", "breast-cancer-wisconsin.data"]


def as_frame(X):
    return pd.DataFrame(X).add_prefix("f")


def labelled_sets():
    """Features and true labels: the second set of shapes, and the real tables where they are at hand."""
    sets = {name: (as_frame(X), truth) for name, (X, truth) in shapes.second_set().items()}
    for name in LABELLED:
        if (file := SHARED / "tables" / name).exists():
            frame = read_table(file.read_bytes(), name).frame
            first = 1 if name.startswith("breast") else 0  # Its first column is an id.
            sets[name] = frame.iloc[:, first:-1], pd.factorize(frame.iloc[:, -1])[0]
    return sets


def verdicts():
    right = []
    for name, (frame, truth) in labelled_sets().items():
        k = len(set(truth) - {-1})
        for link in (f"/kmeans?n_clusters={k}", f"/agglomerative?n_clusters={k}", "/mean_shift", "/dbscan"):
            result = run(link, frame)
            if adjusted_rand_score(truth, result.model.clustering.labels) >= 0.85:
                right.append((name, link, result.verdict))
        right.append((name, "true labels", verdict.judge(result.model.inputs.points, truth).verdict))
    denied = [(name, link) for name, link, said in right if said == Verdict.NO_EVIDENCE]
    print(f"Of {len(right)} right partitions, {len(denied)} are “no evidence” (target 5%): {denied}")
    for kind, columns in product(("uniform", "Gaussian"), (2, 10)):
        tables = {seed: as_frame(shapes.structureless(kind, columns, seed)) for seed in range(200, 220)}
        said = [run(f"/kmeans?n_clusters={2 + seed % 5}", frame).verdict for seed, frame in tables.items()]
        print(f"{kind}, {columns} columns: {said.count(Verdict.NO_EVIDENCE)} of 20 are “no evidence” (target 19)")


def suggestions():
    ours, theirs = {}, {}
    for name, (frame, truth) in labelled_sets().items():
        link = run("/compare?truth=", frame).link
        found = run(link, frame).model
        ours[name] = adjusted_rand_score(truth, found.clustering.labels)
        theirs[name] = adjusted_rand_score(truth, HDBSCAN(copy=True).fit_predict(found.inputs.points.X))
        print(f"{name}: {ours[name]:.2f} by {link.partition('?')[0]}, HDBSCAN {theirs[name]:.2f}")
    for part, names in (("shapes", [name for name in ours if name not in LABELLED]), ("all", list(ours))):
        means = [mean(scores[name] for name in names) for scores in (ours, theirs)]
        print("{}: mean adjusted Rand index {:.3f}, HDBSCAN {:.3f} (target: 0.1 more)".format(part, *means))


def timed(function, *args):
    began = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - began, result


def four_panels(X):
    """The comparison without a suggestion."""
    points = points_of(X, Recipe())
    fits = [kmeans.fit(points, 4), mean_shift.fit(points, 0.2), agglomerative.fit(points, 4, "ward")]
    fits.append(dbscan.fit(points, dbscan.suggest_eps(points, 5), 5))
    return frames.panel([clusters.scatter(points, found) for found in fits])


def waiting():
    makers = {
        "moons": lambda seed: make_moons(2000, noise=0.08, random_state=seed)[0],
        "20 blobs": lambda seed: make_blobs(2000, centers=20, center_box=(-40, 40), random_state=seed)[0],
        "5 blobs, 10 columns": lambda seed: make_blobs(2000, 10, centers=5, cluster_std=3, random_state=seed)[0],
    }
    for name, make in makers.items():
        pairs = [
            (timed(lambda X: frames.frame(run("/compare", as_frame(X)), "picture"), X)[0], timed(four_panels, X)[0])
            for X in map(make, range(4))
        ]
        ours, plain = (median(column) for column in zip(*pairs[1:], strict=True))
        print(f"/compare, {name}: {ours:.2f} s, {ours / plain:.1f} times the four panels' {plain:.2f} s (target 3)")


def ward_by(who):
    """Runs in a process of its own. Seconds, the megabytes by which the process grew, and the labels."""
    points = points_of(make_blobs(20_000, 8, centers=5, cluster_std=4, random_state=0)[0])
    process, done = psutil.Process(), threading.Event()
    readings = [process.memory_info().rss]

    def watch():
        while not done.wait(0.02):
            readings.append(process.memory_info().rss)

    threading.Thread(target=watch).start()
    if who == "ours":
        seconds, labels = timed(lambda: agglomerative.fit(points, 7, "ward").labels)
    else:
        seconds, labels = timed(AgglomerativeClustering(7).fit_predict, points.X)
    done.set()
    return seconds, (max(readings) - readings[0]) / 1e6, labels


def ward():
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        ours, theirs = pool.map(ward_by, ["ours", "theirs"])
    print(
        f"Ward, 20,000 rows: {ours[0]:.1f} s against {theirs[0]:.1f} (target: half), "
        f"{ours[1]:.0f} MB against {theirs[1]:.0f} (target: a fifth); same labels: {same_partition(ours[2], theirs[2])}"
    )


def large_dbscan():
    """Both times include the silhouette, for which the page waits too."""
    points = points_of(make_blobs(500_000, 8, centers=5, random_state=1)[0].round(4), Recipe())
    eps = dbscan.suggest_eps(points.sample(dbscan.SUGGEST_ROWS), 5)
    ours, found = timed(dbscan.fit, points, eps, 5)
    plain, (labels, _core) = timed(chunked_dbscan.in_chunks, points.X, eps, 5)
    plain += timed(silhouette.measure, points, labels)[0]
    same = same_partition(found.labels, labels) and np.array_equal(found.labels < 0, labels < 0)
    print(f"DBSCAN, 500,000 rows: {ours:.1f} s, {ours / plain:.2f} of {plain:.1f} s (target 0.5); same labels: {same}")


PARTS = {"verdict": verdicts, "suggestion": suggestions, "waiting": waiting, "ward": ward, "dbscan": large_dbscan}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
