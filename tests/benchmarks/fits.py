"""The processor time of /svm on Telco beside the plain scikit-learn calls, and the defaults on the hardest tables.

python -m tests.benchmarks.fits [telco] [limits]
"""

import sys
import time
from functools import partial

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from lib import run
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.data.columns import from_frame
from lib.export import frames
from lib.ui.runtime.compute import BUDGET_SECONDS
from lib.ui.stage.batches import Remembering
from tests.benchmarks.searches import TELCO, cross_validated, telco, timed
from tests.ml.made import categories


def view(table, seed):
    """The scores with their cross-validation, and the tab that opens."""
    result = result_of("svm", Form({"seed": [str(seed)]}, Remembering()), table)
    frames.frame(result, result.opens)
    return result


def plain_calls(problem):
    rows, pipeline = problem.inputs, make_pipeline(problem.transformer, SVC())
    pipeline.fit(rows.iloc[problem.train], problem.y[problem.train])
    return pipeline.predict(rows.iloc[problem.test]), cross_validated(problem).mean()


def on_telco():
    table = telco()
    run("/svm?data=breast_cancer&tab=report")
    for seed in (11, 12, 13):
        ours, result = timed(partial(view, table, seed), time.process_time)
        problem = result.model.inputs.problem
        theirs, (predicted, mean) = timed(partial(plain_calls, problem), time.process_time)
        differing = np.count_nonzero(result.model.fit.model.predict(problem.X[problem.test]) != predicted)
        print(
            f"/svm: {ours:.2f} s, {ours / theirs:.2f} of the plain calls' {theirs:.2f} s (target 0.5); "
            f"{differing} predictions differ; cross-validated {result.scores['cv_accuracy']:.5f} and {mean:.5f}"
        )


class Timing(Remembering):
    """Notes the longest call, since the app's time budget is for each."""

    longest = 0.0

    def __call__(self, function, /, *args, **kwargs):
        seconds, result = timed(partial(super().__call__, function, *args, **kwargs), time.process_time)
        self.longest = max(self.longest, seconds)
        return result


def at_the_limits():
    """The targets are noise, which makes nearly every row a support vector."""
    rng = np.random.default_rng(0)
    tables = {
        "110,000 rows of 10 categories": lambda: pd.DataFrame(categories(110_000)),
        "30,000 rows of 10 numbers": lambda: pd.DataFrame(rng.normal(size=(30_000, 10))).add_prefix("f"),
        "9,000 rows of 990 numbers": lambda: pd.DataFrame(rng.normal(size=(9000, 990))).add_prefix("f"),
    }
    for name, make in tables.items():
        frame = make()
        table = from_frame(frame.assign(label=rng.choice(["a", "b"], len(frame))), name)
        compute = Timing()
        seconds, result = timed(partial(result_of, "svm", Form({}, compute), table), time.process_time)
        print(
            f"{name}: trained on {len(result.model.inputs.problem.train):,} rows in {seconds:.0f} s; the longest call "
            f"takes {compute.longest / BUDGET_SECONDS:.2f} of its budget (target below 1)",
            flush=True,
        )


if __name__ == "__main__":
    parts = sys.argv[1:] or ["telco", "limits"]
    with threadpool_limits(1):  # As in a worker. Idle threads would count as processor time.
        if "telco" in parts and TELCO.exists():
            on_telco()
        if "limits" in parts:
            at_the_limits()
