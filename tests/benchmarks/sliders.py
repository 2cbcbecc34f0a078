"""How soon the picture follows a held slider or a dragged point on each page, beside the Cookbook's port.

python -m tests.benchmarks.sliders [samples|uploads] [page ...]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

from tests.benchmarks import stopwatch
from tests.browser.app import PROJECTOR, chromium, serve, upload, visit
from tests.browser.charts import marks
from tests.shared import ROOT

PORT = ROOT / "tests" / "benchmarks" / "baselines" / "cookbook.py"
SLIDERS = {
    "svm": "C",
    "svr": "C",
    "linear": "Regularisation",
    "neighbours": "Neighbours (k)",
    "trees": "Depth",
    "kmeans": "Clusters (k)",
    "mean_shift": "Quantile",
    "agglomerative": "Clusters (k)",
    "dbscan": "Radius (eps)",
    "compare": "Clusters (k)",
    "quantization": "Number of colours",
    "recommender": "Neighbours",
}
# How many times quicker than the port.
HELD_TARGETS, RELEASE_TARGET = {"samples": 25, "uploads": 15}, 3
DRAG_TARGET = 8
ROWS = 1500


def new_file(folder, path):
    """Data that is new in each run, so that nothing can have been tuned to it."""
    rng, file = np.random.default_rng(), Path(folder, "rows.csv")
    xy, blob = make_blobs(ROWS, centers=5, cluster_std=1.5)
    columns = {"width": xy[:, 0], "target" if path == "svr" else "height": xy[:, 1]}
    if path in ("svm", "linear", "neighbours", "trees"):
        columns["class"] = np.where(blob % 2, "kept", "lost")
    if path == "recommender":
        users, items = np.divmod(rng.choice(100 * 60, ROWS, replace=False), 60)
        columns = {"user": users, "item": items, "rating": rng.integers(1, 6, ROWS)}
    pd.DataFrame(columns).to_csv(file, index=False, float_format="%.3f")
    return file


def measure(page, server, path, file, port, target):
    began = time.perf_counter()
    visit(page, server, f"/{path}")
    if file:
        began = time.perf_counter()
        upload(page, file)
    ready = time.perf_counter() - began
    wait, rate = stopwatch.held(page, SLIDERS[path])
    release = stopwatch.released_ms(page, SLIDERS[path])
    print(
        f"/{path:14} every stop ready after {ready:4.1f} s; held {wait:4.1f} ms, {port / wait:3.0f} times "
        f"(target {target}), {rate:2.0f} a second; released {release:3.0f} ms, {port / release:3.1f} times "
        f"(target {RELEASE_TARGET})"
    )
    if path in ("svm", "kmeans"):
        dot = next(mark for mark in marks(page) if mark["row"] is not None)
        print(f"{'':15} a dragged point refits {stopwatch.refits_a_second(page, dot):.1f} a second ({DRAG_TARGET})")


def main(words):
    os.environ["PYTHONPATH"] = str(ROOT)
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        with serve(PORT, cwd=folder) as server, browser.new_page(viewport=PROJECTOR) as page:
            page.goto(server.url)
            page.get_by_text("Accuracy").wait_for()
            port = stopwatch.port_ms(page)
        print(f"the Cookbook's port {port:.0f} ms")
        with serve() as server:
            for kind in [word for word in words if word in HELD_TARGETS] or HELD_TARGETS:
                for path in [word for word in words if word in SLIDERS] or SLIDERS:
                    if (kind, path) == ("uploads", "quantization"):
                        continue  # Photos are timed by quantization_page.
                    with browser.new_page(viewport=PROJECTOR, locale="en-US") as page:
                        file = new_file(folder, path) if kind == "uploads" else None
                        measure(page, server, path, file, port, HELD_TARGETS[kind])


if __name__ == "__main__":
    main(sys.argv[1:])
