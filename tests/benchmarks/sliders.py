"""Slider release to finished picture on each page, beside two baselines.

python -m tests.benchmarks.sliders [page ...]
"""

import os
import sys
import tempfile

import numpy as np

from tests.benchmarks.stopwatch import redraw_ms
from tests.browser.app import PROJECTOR, chromium, serve, visit
from tests.shared import ROOT

BASELINES = ROOT / "tests" / "benchmarks" / "baselines"
# Each page's main slider, the stretch of it to use, and how many times quicker than the port it must be.
PAGES = {
    "svm": ("C", 0.2, 0.75, 6),
    "svr": ("C", 0.15, 0.6, 5),
    "kmeans": ("Clusters (k)", 0.03, 0.38, 6),
    "mean_shift": ("Quantile", 0.06, 0.4, 2.5),
    "agglomerative": ("Clusters (k)", 0.03, 0.38, 5),
    "dbscan": ("Radius (eps)", 0.2, 0.8, 5),
    "quantization": ("Number of colours", 0.05, 0.75, 5),
    "recommender": ("Neighbours", 0.3, 0.95, 5),
}


def measure(browser, server, path, label, low, high):
    page = browser.new_page(viewport=PROJECTOR, locale="en-US")
    visit(page, server, path)
    times = redraw_ms(page, label, np.random.default_rng(0).permutation(np.linspace(low, high, 11)))
    page.close()
    return times


def main():
    os.environ["PYTHONPATH"] = str(ROOT)
    with chromium() as browser, tempfile.TemporaryDirectory() as without_config:
        with serve(BASELINES / "course.py", cwd=without_config) as server:
            port = measure(browser, server, "/", "C", 0.05, 0.95)[0]
        with serve(BASELINES / "bare.py") as server:
            bare = measure(browser, server, "/", "C", 0.05, 0.95)[0]
        print(f"the course's port {port:.0f} ms; one slider and a line of text {bare:.0f} ms")
        with serve() as server:
            for path in sys.argv[1:] or PAGES:
                label, low, high, target = PAGES[path]
                picture, whole = measure(browser, server, f"/{path}", label, low, high)
                print(
                    f"/{path:14} picture {picture:4.0f} ms, {port / picture:4.1f} times quicker (target {target}); "
                    f"with all below it {whole:4.0f} ms, {port / whole:4.1f} times"
                )


if __name__ == "__main__":
    main()
