"""Our SVM solver beside scikit-learn, and beside scikit-learn-intelex if that is installed.

python -m tests.benchmarks.solver [rbf] [rbf60] [sweep] [pages] [large] [grid] [scripts]

Times are by the clock, and every side may use all the cores. The baselines keep scikit-learn's default tolerance,
which is coarser than ours. One that passes its allowance is stopped, so its ratio is a lower bound, marked ">".
`scripts` takes some minutes, and runs only if it is named.
"""

import io
import multiprocessing
import resource
import runpy
import sys
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from pebble import ProcessPool
from sklearn import clone
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale

from lib import run
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.data.columns import from_frame
from lib.export import frames
from lib.export.scripts import script
from lib.ml.supervised import folds, grid, search, svm, svr
from lib.ui.stage.batches import Remembering
from tests.benchmarks import searches
from tests.benchmarks.searches import TELCO, timed
from tests.export.test_scripts import on_screen, unzip
from tests.shared import SHARED

HOUSES = SHARED / "tables" / "california_housing.csv"
SWEEP_ROWS, SWEEP_C, SWEEP_SECONDS = 5000, (0.01, 1, 30, 1000), 3
GRID_SECONDS = 150


def generated(rows, columns=20, seed=None):
    """Related columns, and an amount that depends on eight of them, with noise. Without a seed it is new each time."""
    rng = np.random.default_rng(seed)
    X = scale(rng.normal(size=(rows, columns)) @ (np.eye(columns) + rng.normal(0, 0.2, (columns, columns))))
    signal = np.tanh(X[:, :8] @ rng.normal(0, 0.6, (min(columns, 8), 6))).sum(axis=1) + X[:, 0] * X[:, 1] / 2
    return X, scale(scale(signal) + rng.normal(0, 0.4, rows))


def houses(rows):
    table = pd.read_csv(HOUSES).dropna().sample(rows, random_state=0)
    prices = table.pop("median_house_value")
    return scale(pd.get_dummies(table).astype(float)), scale(prices.astype(float))


def tables(rows):
    yield "generated", generated(rows)
    if HOUSES.exists() and rows <= 20_000:
        yield "houses", houses(rows)


def frame_of(X, y):
    return pd.DataFrame(X).add_prefix("f").assign(outcome=y)


def classes_of(amounts):
    return (amounts > np.median(amounts)).astype(int)


def seconds_of(call):
    return timed(call)[0]


def apart(call, allowance=None):
    """The call's result from a process of its own, or None if it takes longer than allowed."""
    with ProcessPool(1, context=multiprocessing.get_context("fork")) as pool:
        try:
            return pool.schedule(call, timeout=allowance).result()
        except TimeoutError:
            return None


def our_seconds(estimator, X, y):
    return seconds_of(lambda: svm.trained(clone(estimator), X, y))


def one_fit(sizes):
    our_seconds(svr.Settings().machine(3000), *generated(3000))  # Warms up.
    for rows, target in sizes:
        for name, (X, amounts) in tables(rows):
            y = classes_of(amounts)
            ours = our_seconds(svm.Settings().machine(rows), X, y)
            theirs = seconds_of(partial(svm.Settings().machine(0).fit, X, y))
            line = f"RBF, {name}, {rows:,}: {ours:.2f} s, {theirs / ours:.1f} times scikit-learn (target {target})"
            if find_spec("sklearnex"):
                from sklearnex.svm import SVC

                SVC().fit(X[:500], y[:500])
                line += f", {seconds_of(partial(SVC().fit, X, y)) / ours:.1f} times intelex (target 2.5)"
            print(line, flush=True)


def sweep():
    ratios = []
    for (name, (X, amounts)), kind, kernel in product(
        tables(SWEEP_ROWS), (svm.Settings, svr.Settings), ("linear", "poly", "rbf")
    ):
        y, cells = classes_of(amounts) if kind is svm.Settings else amounts, []
        for C in SWEEP_C:
            ours = our_seconds(kind(kernel, C).machine(SWEEP_ROWS), X, y)
            allowance = max(SWEEP_SECONDS, 3 * ours)
            theirs = apart(partial(seconds_of, partial(kind(kernel, C).machine(0).fit, X, y)), allowance)
            ratios.append((theirs or allowance) / ours)
            cells.append(f"C {C:g}: {ours:.2f} s, {'' if theirs else '>'}{ratios[-1]:.1f}")
        print(f"{name}, {'classes' if kind is svm.Settings else 'amounts'}, {kernel}:", "; ".join(cells), flush=True)
    print(f"Least {min(ratios):.1f} (target 1); geometric mean at least {geometric_mean(ratios):.1f} (target 3)")


def whole_result(path, table):
    """The scores with their cross-validation, and the tab that opens."""
    result = result_of(path, Form({"target": ["outcome"]}, Remembering()), table)
    frames.frame(result, result.opens)
    return result


def plain_calls(model):
    """The fit, its predictions and, for classes, the same cross-validation."""
    problem = model.inputs.problem
    estimator = model.settings.machine(0)
    pipeline, rows = make_pipeline(problem.transformer, estimator), problem.inputs
    y = problem.y if problem.classes else scale(problem.y)
    pipeline.fit(rows.iloc[problem.train], y[problem.train]).predict(rows.iloc[problem.test])
    if problem.classes:
        validated = problem.training.at_most(search.ROWS).rows
        cross_val_predict(pipeline, rows.iloc[validated], y[validated], cv=len(folds.of(problem, 5, validated)))


def pages():
    for path in ("svm", "svr"):
        run(f"/{path}?tab=report")
        for name, (X, amounts) in tables(20_000):
            table = from_frame(frame_of(X, classes_of(amounts) if path == "svm" else amounts), name)
            ours, result = timed(partial(whole_result, path, table))
            theirs = seconds_of(partial(plain_calls, result.model))
            print(f"/{path}, {name}: {ours:.2f} s, {theirs / ours:.1f} times the plain calls (target 4)", flush=True)


def large_page(path):
    X, amounts = generated(133_334)
    table = from_frame(frame_of(X, classes_of(amounts) if path == "svm" else amounts), "large")
    seconds, result = timed(partial(whole_result, path, table))
    return len(result.model.inputs.problem.train), seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def large():
    for path in ("svm", "svr"):
        if found := apart(partial(large_page, path), 60):
            print("/{}: {:,} training rows in {:.0f} s (target 25) and {:.2f} GB (target 1)".format(path, *found))
        else:
            print(f"/{path}: the page takes over 60 s (target 25)")


def default_grid(seed=22):
    """GridSearchCV is spared the linear kernel with C = 1000, and then allowed a while for one fold of that."""
    with searches.visiting_with_telco() as page:
        shown = page(seed=seed)
    ours = shown.seconds
    found, slowest = run(f"/grid_search?seed={seed}", searches.telco()).model, svm.Settings("linear", 1000)
    problem, others = found.winner.inputs.problem, [one for one in searches.CANDIDATES if one != slowest]
    theirs, means = timed(partial(searches.grid_search_cv, problem, others, jobs=2))
    rows = folds.of(problem, 5)[0][0]
    fit = partial(slowest.machine(0).fit, problem.X[rows], problem.y[rows])
    theirs += 5 / 2 * (apart(partial(seconds_of, fit), GRID_SECONDS / 5) or GRID_SECONDS / 5)
    print(f"Grid on Telco: {ours:.1f} s, at least {theirs / ours:.1f} times GridSearchCV on two cores (target 10)")
    print(f"Its first picture comes after {shown.first['picture'] / ours:.3f} of its time (target 0.05)")
    print(f"The same winner: {found.best == grid.best(means)}; {max(means.values()) - found.score:.4f} below its best")


def random_link(seed):
    """A table just large enough for our solver, and settings that libsvm gets through in seconds."""
    rng = np.random.default_rng(seed)
    X, amounts = generated(rng.integers(2700, 4500), rng.integers(2, 21), seed)
    kernel = rng.choice(["rbf", "rbf", "linear", "poly"])
    settings = f"target=outcome&kernel={kernel}&C={10 ** rng.uniform(-2, 2 if kernel == 'rbf' else 0):.2g}"
    if seed % 3 == 0:
        return f"/svr?{settings}", frame_of(X, amounts * 10 ** rng.uniform(0, 4))
    y = np.digitize(amounts, rng.uniform(-1, 1) + np.arange(rng.choice([1, 1, 2])) / 2)
    return f"/svm?{settings}&class_weight={rng.choice(['none', 'balanced'])}", frame_of(X, y)


def scripts(count=100):
    equal = 0
    for seed in range(count):
        link, table = random_link(seed)
        result = run(link, table)
        with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(unzip(script(result), Path(folder))))
        missing = [line for line in on_screen(result) if line not in output.getvalue().splitlines()]
        equal += not missing
        if missing:
            print(f"{seed}, {link}: the screen has {missing}, and the script {output.getvalue()!r}", flush=True)
    print(f"The script prints the screen's scores on {equal} of {count} tables (target 99 of 100)")


PARTS = {
    "sweep": sweep,
    "large": large,
    "pages": pages,
    "grid": default_grid,
    # Last, since a process that has used intelex cannot be forked.
    "rbf": partial(one_fit, [(5000, 4), (20_000, 5)]),
    "rbf60": partial(one_fit, [(60_000, 5)]),
    "scripts": scripts,
}

if __name__ == "__main__":
    for name in [name for name in PARTS if name in sys.argv[1:]] or list(PARTS)[:-1]:
        began = time.perf_counter()
        if name != "grid" or TELCO.exists():
            PARTS[name]()
        print(f"({name} took {time.perf_counter() - began:.0f} s)", flush=True)
