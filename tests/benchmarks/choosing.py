"""The test score of the winner on /models beside FLAML's, on the same rows. Its needs are in docs/method/choosing.md.

python -m tests.benchmarks.choosing [tuning]
"""

import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from lib import run
from tests.benchmarks import public_tables
from tests.benchmarks.baselines import automl

TARGETS = {"classification": ("auc", 0.005), "regression": ("r2", 0)}


def compare(collection, task):
    (score, target), rows = TARGETS[task], []
    for name, params, table in public_tables.tables(collection, task):
        start = time.process_time()
        result = run(f"/models?task={task}&{params}", table)
        result.tabs["picture"].blocks()
        seconds = time.process_time() - start
        rival, its_seconds = automl.score(name, result.model.inputs.problem)
        rows.append((result.scores[score], rival, seconds, its_seconds))
        print(f"{name}: {rows[-1][0]:.3f} against {rival:.3f} in {seconds:.1f} s,", result.model.settings, flush=True)
    own, rivals, seconds, their_seconds = np.transpose(rows)
    leads = own - rivals
    print(
        f"Mean {score} {own.mean():.4f} against {rivals.mean():.4f}: a lead of {leads.mean():+.4f} (target {target}), "
        f"standard error {leads.std(ddof=1) / np.sqrt(len(leads)):.4f}, ahead on {np.sum(leads > 0)} of {len(leads)}. "
        f"{seconds.mean():.1f} s a table, at most {seconds.max():.1f} (target 4), against {their_seconds.mean():.1f}."
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        run("/models").tabs["picture"].blocks()  # Imports are not timed.
        for task in TARGETS:
            compare(public_tables.TUNING if "tuning" in sys.argv else public_tables.JUDGED, task)
