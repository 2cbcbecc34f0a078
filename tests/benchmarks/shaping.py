"""Three formulas and a filter on 500,000 rows, against the same steps in pandas.

python -m tests.benchmarks.shaping
"""

import sys
import time
from statistics import median

import numpy as np
import pandas as pd

from lib import read_table
from lib.data.shaping import Formula, Shaping, shape

ROWS, MOST_RATIO = 500_000, 1.5
FORMULAS = ("size = rooms / households", "dear = price > median(price)", "wealth = log(income) * age")
STEPS = Shaping(derive=tuple(map(Formula, FORMULAS)), where=(Formula('region == "coast" and age < 40'),))


def homes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.integers(1, 900, ROWS) for name in ("rooms", "households", "people")})
    frame = frame.assign(age=rng.integers(1, 53, ROWS), region=rng.choice(["coast", "inland", "bay"], ROWS))
    frame = frame.assign(**{name: rng.lognormal(3, 1, ROWS).round(3) for name in ("income", "price", "east", "north")})
    return read_table(frame.to_csv(index=False).encode(), "homes.csv")


def in_pandas(frame):
    frame = frame.assign(
        size=frame["rooms"] / frame["households"],
        dear=frame["price"] > frame["price"].median(),
        wealth=np.log(frame["income"]) * frame["age"],
    )
    return frame[(frame["region"] == "coast") & (frame["age"] < 40)].reset_index(drop=True)


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main():
    table = homes()
    assert np.allclose(shape(table, STEPS).table.frame["wealth"], in_pandas(table.frame)["wealth"])
    pairs = [(seconds(lambda: shape(table, STEPS)), seconds(lambda: in_pandas(table.frame))) for _round in range(15)]
    ours, theirs = (median(times) for times in zip(*pairs, strict=True))
    print(f"Fitscope {ours * 1000:.0f} ms, pandas {theirs * 1000:.0f} ms: {ours / theirs:.2f} (at most {MOST_RATIO})")
    return ours / theirs > MOST_RATIO


if __name__ == "__main__":
    sys.exit(main())
