"""Large tables in the browser: the time to a first picture and to the full result, and the memory.

python -m tests.benchmarks.large [50k] [dense] [500k] [categories] [traffic]
"""

import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from lib.data.tables import read_table
from lib.ml.preparation import Recipe
from lib.ml.supervised import fits, problem, svr
from tests.benchmarks.memory import peak, watched
from tests.browser.app import PROJECTOR, REST_MS, chromium, serve, settle, visit
from tests.ml.made import categories
from tests.shared import SHARED

CLUSTERING = ["kmeans", "mean_shift", "agglomerative", "dbscan", "compare"]
# The script has moved on to the upload, and its points or its segments are there.
DRAWN = """() => location.search.includes('data=upload')
    && /sample of|uses at most/.test(document.querySelector('[data-testid="stMain"]').innerText)
    && [...document.querySelectorAll('.stage :is([data-figure] canvas, table)')]
        .some(shown => !shown.closest('[data-stale="true"], [aria-busy="true"]'))"""


def written(folder, name, X):
    path = Path(folder) / f"{name}.csv"
    pd.DataFrame(X.round(4)).add_prefix("f").to_csv(path, index=False)
    return path


def timed(browser, server, link, file):
    """Seconds from choosing the file to the first picture, and to the end of all work."""
    page = browser.new_page(viewport=PROJECTOR, locale="en-US")
    visit(page, server, link)
    began = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(file)
    page.wait_for_function(DRAWN, timeout=180_000, polling=50)
    first = time.perf_counter() - began
    settle(page)
    whole = time.perf_counter() - began - REST_MS / 1000
    if alerts := page.get_by_test_id("stAlert").all_inner_texts():
        print(link, "has no full result:", *alerts)
        whole = float("nan")
    page.close()
    return first, whole


def series(browser, links, file, baseline=None):
    """On one server, so that memory left over from one page counts against the next."""
    wholes = {}
    with serve() as server:
        for link in links:
            with watched(server) as readings:
                first, wholes[link] = timed(browser, server, f"/{link}", file)
            share = f", {first / baseline:.2f} of the baseline (target 0.25)" if baseline else ""
            print(
                f"{file.name} /{link}: first picture {first:.1f} s{share}; all {wholes[link]:.1f} s; {peak(readings)}"
            )
    return wholes


def traffic(browser, file):
    """Five pairs, each on a fresh server. Reading the memory takes time from the cores, so it is not watched."""
    table = read_table(file.read_bytes(), file.name)
    task = problem.prepare(table, "x5", ["x1", "x2", "x3", "x4"], Recipe(), problem.Split(), False)
    for _ in range(5):
        began = time.perf_counter()
        fits.of_amounts(task, svr.Settings(C=10, epsilon=0.2))
        baseline = time.perf_counter() - began
        with serve() as server:
            first = timed(browser, server, "/svr?C=10&epsilon=0.2", file)[0]
        print(f"{file.name}: preview {first:.1f} s, {first / baseline:.2f} of the fit's {baseline:.1f} s (target 0.25)")


def main(parts):
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        X, labels = make_blobs(500_000, 8, centers=5, random_state=0)
        small = {}
        if "50k" in parts:
            began = time.perf_counter()
            silhouette_score(X[:50_000], labels[:50_000])
            print(f"silhouette_score on 50,000 rows: {(baseline := time.perf_counter() - began):.1f} s")
            small = series(browser, CLUSTERING, written(folder, "50k", X[:50_000]), baseline)
        if "dense" in parts:
            dense = make_blobs(50_000, centers=[(0, 0), (20, 0), (0, 20)], random_state=0)[0]
            series(browser, ["dbscan?scale=none&eps=4"], written(folder, "dense", dense))
        if "500k" in parts:
            large = series(browser, CLUSTERING, written(folder, "500k", X))
            if small:
                print(
                    f"/kmeans takes {large['kmeans'] / small['kmeans']:.1f} times as long on 500,000 rows (target 15)"
                )
        if "categories" in parts:
            file = Path(folder) / "categories.csv"
            pd.DataFrame(categories(110_000)).to_csv(file, index=False)
            series(browser, CLUSTERING, file)
        if "traffic" in parts and (file := SHARED / "course" / "traffic.txt").exists():
            traffic(browser, file)


if __name__ == "__main__":
    main(sys.argv[1:] or ["50k", "dense", "500k", "categories", "traffic"])
