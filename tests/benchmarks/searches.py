"""The grid search page beside the plain scikit-learn calls.

python -m tests.benchmarks.searches [samples] [auto]
"""

import sys
import time
from contextlib import contextmanager
from statistics import median

from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from lib import read_table
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.data import samples
from lib.ml.supervised import folds, svm
from lib.ml.supervised.grid import Grid
from tests.benchmarks.visitor import Visitor
from tests.browser.app import serve
from tests.ml.made import problem_of
from tests.shared import SHARED

TELCO = SHARED / "tables" / "Telco-Customer-Churn.csv"
CANDIDATES = Grid().candidates(svm.Settings())
SEEDS = range(1, 6)
SIZES = (300, 2000)


def telco():
    return read_table(TELCO.read_bytes(), TELCO.name)


def problem_at(table, seed):
    return PAGES["svm"].analysis.read(Form({"seed": [str(seed)]}), table)[0].problem


def timed(call, clock=time.perf_counter):
    began = clock()
    result = call()
    return clock() - began, result


def grid_search_cv(problem, candidates, jobs=None):
    """Searches on the page's folds, then fits and tests the winner. Returns each candidate's mean."""
    grid = [{f"svc__{name}": [value] for name, value in one.params().items()} for one in candidates]
    pipeline, rows, y = make_pipeline(problem.transformer, SVC()), problem.inputs, problem.y
    search = GridSearchCV(pipeline, grid, cv=folds.of(problem, 5), scoring="f1_macro", refit=False, n_jobs=jobs)
    pipeline.set_params(**search.fit(rows, y).best_params_).fit(rows.iloc[problem.train], y[problem.train])
    pipeline.score(rows.iloc[problem.test], y[problem.test])
    return dict(zip(candidates, search.cv_results_["mean_test_score"], strict=True))


def cross_validated(problem):
    """The default SVM, on the page's folds."""
    return cross_val_score(
        make_pipeline(problem.transformer, SVC()), problem.inputs, problem.y, cv=folds.of(problem, 5)
    )


def plain_search(seed, size):
    problem = problem_of(samples.load("moons", size, seed=seed), seed=seed)
    return timed(lambda: grid_search_cv(problem, CANDIDATES))[0]


def on_samples():
    with serve() as server, Visitor(server, "grid_search") as visitor:
        visitor.run()
        plain_search(0, 300)
        for size in SIZES:
            pairs = [(visitor.run(seed=seed, n_samples=size).seconds, plain_search(seed, size)) for seed in SEEDS]
            ours, theirs = map(median, zip(*pairs, strict=True))
            print(f"{size} points: {ours:.2f} s, {ours / theirs:.2f} of the plain calls' {theirs:.2f} s (target 1.2)")


@contextmanager
def visiting_with_telco():
    """Gives the call that runs a link on the upload. With a new seed, nothing of the search is in the cache."""
    with serve(options=["--server.enableXsrfProtection=false"]) as server, Visitor(server, "grid_search") as visitor:
        visitor.upload(TELCO, search="auto")()
        yield lambda **params: visitor.run(data="upload", file=TELCO.name, **params)


def automatic():
    table = telco()
    with visiting_with_telco() as page:
        for seed in (11, 12, 13):
            problem = problem_at(table, seed)
            ours, theirs = page(search="auto", seed=seed).seconds, timed(lambda p=problem: cross_validated(p))[0]
            print(f"Automatic: {ours:.2f} s, {ours / theirs:.2f} of cross_val_score's {theirs:.2f} s (target 1)")


def main(parts):
    if "samples" in parts:
        on_samples()
    if not TELCO.exists():
        print(f"{TELCO} is absent.")
        return
    if "auto" in parts:
        automatic()


if __name__ == "__main__":
    main(sys.argv[1:] or ["samples", "auto"])
