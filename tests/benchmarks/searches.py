"""The grid search and comparison pages beside the plain scikit-learn calls.

python -m tests.benchmarks.searches
"""

import time
from itertools import product
from statistics import median

from sklearn import cluster
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from lib.data import samples
from lib.ml.supervised import search
from tests.benchmarks.visitor import Visitor
from tests.browser.app import serve
from tests.ml.made import problem_of, sample_points

# Quick runs are noisy, so there are more of them.
RUNS = {"grid_search": 5, "compare": 25}
SIZES = (300, 2000)


def plain_search(seed, size):
    problem = problem_of(samples.load("moons", size, seed=seed), seed=seed)
    grid = [{f"svc__{name}": [value] for name, value in s.params().items()} for s in search.Grid().candidates()]
    began = time.perf_counter()
    found = GridSearchCV(make_pipeline(problem.transformer, SVC()), grid, cv=5, scoring="f1_macro")
    found.fit(problem.inputs.iloc[problem.train], problem.y[problem.train])
    found.score(problem.inputs.iloc[problem.test], problem.y[problem.test])
    return time.perf_counter() - began


def plain_comparison(seed, size):
    points, truth = sample_points("moons", size=size, seed=seed)
    began = time.perf_counter()
    shift = cluster.MeanShift(bandwidth=cluster.estimate_bandwidth(points.X, quantile=0.2), bin_seeding=True)
    for model in (cluster.KMeans(2, n_init=10), shift, cluster.AgglomerativeClustering(2), cluster.DBSCAN(0.18)):
        labels = model.fit_predict(points.X)
        adjusted_rand_score(truth, labels)
        if labels.max() > 0:
            silhouette_score(points.X, labels)
    return time.perf_counter() - began


def main():
    with serve() as server:
        for (path, plain), size in product([("grid_search", plain_search), ("compare", plain_comparison)], SIZES):
            with Visitor(server, path) as visitor:
                visitor.run()
                plain(0, size)
                seeds = range(1, RUNS[path] + 1)
                pairs = [(visitor.run(seed=seed, n_samples=size), plain(seed, size)) for seed in seeds]
            runs, theirs = [run for run, seconds in pairs], median(seconds for run, seconds in pairs)
            ours, progress = median(run.seconds for run in runs), median(run.first["progress"] for run in runs)
            print(
                f"/{path}, {size} points: progress after {1000 * progress:.0f} ms, the page {1000 * ours:.0f} ms, "
                f"{ours / theirs:.2f} times the plain calls' {1000 * theirs:.0f} ms (target 1.2)"
            )


if __name__ == "__main__":
    main()
