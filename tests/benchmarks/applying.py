"""`fitscope apply` on 500,000 rows with Telco's model, against pandas and the scikit-learn pipeline.

python -m tests.benchmarks.applying [--whole]

Both are measured in processor time. The command's includes starting Python, testing for drift and writing the file;
the baseline's is only `read_csv` and `predict`. Unless --whole is given, `predict` is timed on a twenty-fifth of the
rows and multiplied, since libsvm takes them one at a time.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn import clone
from sklearn.pipeline import make_pipeline

from lib import read_table, run, save_model
from lib.export.spreadsheets import csv_parts
from lib.ml import preparation
from tests.shared import ROOT, SHARED

ROWS, LEAST_RATIO, MOST_MB = 500_000, 4, 1000


def write_customers(telco, path):
    """Telco's rows, drawn again with ids and charges of their own."""
    rng = np.random.default_rng(0)
    frame = telco.iloc[rng.integers(len(telco), size=ROWS)].reset_index(drop=True)
    frame["customerID"] = [f"{row:07}-NEW" for row in range(ROWS)]
    for name in ("MonthlyCharges", "TotalCharges"):
        frame[name] = (frame[name] * rng.uniform(0.98, 1.02, ROWS)).round(2)
    with path.open("wb") as file:
        file.writelines(csv_parts(frame))


def command(*arguments):
    """Its processor seconds and its peak memory in MB."""
    process = subprocess.Popen([sys.executable, "-m", "lib.launch", "apply", *arguments], cwd=ROOT)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(timed):
    table = read_table((SHARED / "tables" / "Telco-Customer-Churn.csv").read_bytes(), "telco.csv")
    result = run("/svm", table)
    problem = result.model.inputs.problem
    pipeline = make_pipeline(clone(problem.transformer), result.model.settings.estimator(problem))
    pipeline.fit(problem.inputs.iloc[problem.train], problem.y[problem.train])
    with TemporaryDirectory() as folder:
        model, rows, out = (Path(folder) / name for name in ("model.json", "rows.csv", "out.csv"))
        model.write_bytes(save_model(result))
        write_customers(table.frame, rows)
        seconds, megabytes = command(model, rows, "-o", out)
        began = time.process_time()
        frame = pd.read_csv(rows)
        read = time.process_time()
        expected = pipeline.predict(preparation.inputs(frame[:timed], problem.kinds))
        baseline = read - began + (time.process_time() - read) * ROWS / timed
        given = pd.read_csv(out, usecols=["predicted"])["predicted"]
    # Our solver and libsvm may part only on rows that all but lie on the boundary.
    differing = frame[:timed][given[:timed] != np.array(problem.classes)[expected]]
    assert len(given) == ROWS
    assert (
        differing.empty or np.abs(pipeline.decision_function(preparation.inputs(differing, problem.kinds))).max() < 1e-3
    )
    print(f"{len(differing)} predictions differ from scikit-learn's")
    print(f"{seconds:.1f} s against {baseline:.1f} s: {baseline / seconds:.1f} times as fast, in {megabytes:.0f} MB")
    return baseline / seconds >= LEAST_RATIO and megabytes < MOST_MB


if __name__ == "__main__":
    sys.exit(not main(ROWS if "--whole" in sys.argv else ROWS // 25))
