"""Twenty visitors on loopback, each moving a slider every 5 s, while another runs stuck fits.

python -m tests.benchmarks.classroom [seconds]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.benchmarks.memory import watched
from tests.benchmarks.visitor import Visitor
from tests.browser.app import serve

VISITORS, PAUSE = 20, 5
SLIDERS = {
    "svm": lambda rng: {"C": round(10 ** rng.uniform(-1, 2), 4)},
    "kmeans": lambda rng: {"n_clusters": rng.integers(2, 13)},
    "dbscan": lambda rng: {"eps": round(rng.uniform(0.3, 1.5), 4)},
    "svr": lambda rng: {"C": round(10 ** rng.uniform(-1, 1), 4)},
}
STUCK = {"kernel": "poly", "degree": 6, "gamma": 10, "noise": 2}


def waited(run):
    """Seconds until a new picture came. The rest of the page is held back on purpose, which would flatter the ratio."""
    return run.first.get("vega_lite_chart", run.seconds)


def attend(server, number, moves, pause):
    rng, path = np.random.default_rng(number), list(SLIDERS)[number % len(SLIDERS)]
    with Visitor(server, path) as visitor:
        time.sleep(rng.uniform(0, pause))
        visitor.run()
        runs = []
        for _ in range(moves):
            time.sleep(pause * rng.uniform(0.8, 1.2))
            runs.append(visitor.run(**SLIDERS[path](rng)))
    return runs


def hog(server, until):
    with Visitor(server, "svm") as visitor:
        for turn in range(100):
            if time.monotonic() < until:
                visitor.run(**STUCK, C=1000 + turn)


def main(seconds):
    with serve() as server:
        alone = np.median([waited(run) for number in range(len(SLIDERS)) for run in attend(server, number, 8, 0.2)])
        with ThreadPoolExecutor(VISITORS + 1) as threads, watched(server, every=2) as readings:
            stuck = threads.submit(hog, server, time.monotonic() + seconds)
            attending = [threads.submit(attend, server, number, seconds // PAUSE, PAUSE) for number in range(VISITORS)]
            runs = [run for future in attending for run in future.result()]
            memory = [part[:, 0].max() for part in np.array_split(np.array(readings), 6)]
            stuck.result()
    failed = sum("exception" in run.first or "vega_lite_chart" not in run.first for run in runs)
    middle, slow = np.percentile([waited(run) for run in runs], [50, 95])
    print(f"{len(runs)} moves, {failed} errors; a lone visitor's median {1000 * alone:.0f} ms")
    print(f"median {1000 * middle:.0f} ms; 95th percentile {1000 * slow:.0f} ms, {slow / alone:.1f} times (target 5)")
    print("memory in each sixth of the run, MB:", *(f"{value:.0f}" for value in memory))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 120)
