"""Time `read_table` on 500,000 rows against `pandas.read_csv` given the right options.

Run with `python -m tests.benchmarks.reading`. It fails if a file takes more than 3.5 times as long.
"""

import io
import statistics
import sys
import time

import numpy as np
import pandas as pd

from lib.data.tables import read_table

ROWS = 500_000
REPEATS = 7
TARGET = 3.5


def files():
    """Each file's name, its bytes, and the options that pandas needs for it."""
    rng = np.random.default_rng(0)
    numeric = pd.DataFrame(rng.normal(50, 20, (ROWS, 8)).round(4), columns=list("abcdefgh"))
    mixed = pd.DataFrame(
        {
            "customer_id": np.arange(ROWS) + 10_000_000,
            "name": [f"Person, {number:x}" for number in rng.permutation(ROWS)],
            "joined": np.datetime64("2020-01-01") + rng.integers(0, 1500, ROWS).astype("timedelta64[D]"),
            "time": rng.choice([f"{hour:02}:{minute:02}" for hour in range(24) for minute in range(60)], ROWS),
            "city": rng.choice(["Köln", "Paris", "San Francisco", "北京"], ROWS),
            "age": rng.integers(18, 90, ROWS),
            "income": np.where(rng.random(ROWS) < 0.05, np.nan, rng.lognormal(10, 1, ROWS).round(2)),
            "bought": rng.choice(["yes", "no"], ROWS),
        }
    )
    european = {"sep": ";", "decimal": ","}
    yield "numeric", numeric.to_csv(index=False).encode(), {}
    yield "mixed", mixed.to_csv(index=False).encode(), {}
    yield "semicolons, decimal commas", numeric.to_csv(index=False, **european).encode(), european


def timed(function, *arguments, **options):
    """Processor time, over all threads: unlike the clock, it does not count other programs."""
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def main():
    print(f"{'file':28} {'MB':>5} {'pandas':>8} {'Fitscope':>9} {'ratio':>6}")
    ratios = []
    for name, data, options in files():
        theirs, ours = [], []
        # By turns, so that a busy moment slows both.
        for _turn in range(REPEATS):
            seconds, expected = timed(pd.read_csv, io.BytesIO(data), **options)
            theirs.append(seconds)
            seconds, table = timed(read_table, data, "benchmark.csv")
            ours.append(seconds)
        pd.testing.assert_frame_equal(table.frame, expected)
        baseline, own = statistics.median(theirs), statistics.median(ours)
        ratios.append(own / baseline)
        print(f"{name:28} {len(data) / 2**20:5.1f} {baseline:7.3f}s {own:8.3f}s {ratios[-1]:6.2f}")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
