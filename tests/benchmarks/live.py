"""Sliders on real and large tables, and the memory at rest.

python -m tests.benchmarks.live [telco] [kmeans] [agglomerative] [memory]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

from lib.analysis.catalogue import PAGES
from lib.ui.runtime.jobs import REST_SECONDS
from tests.benchmarks import memory, stopwatch
from tests.benchmarks.searches import TELCO
from tests.benchmarks.sliders import SLIDERS
from tests.browser import hands
from tests.browser.app import PROJECTOR, chromium, downloaded, serve, settle, visit

ROWS = 50_000
PICTURES, TELCO_SECONDS, NEIGHBOUR_SECONDS, MEGABYTES = 20, 5, 2, 650
PINNED = ("svm", "kmeans", "quantization")


def new_table(folder):
    """New in each run, so that nothing can have been tuned to it: five clouds of unequal size and spread."""
    rng, file = np.random.default_rng(), Path(folder, "rows.csv")
    X = make_blobs(rng.multinomial(ROWS, rng.dirichlet([8] * 5)), 8, cluster_std=rng.uniform(1, 3, 5))[0]
    pd.DataFrame(X).add_prefix("measure ").to_csv(file, index=False, float_format="%.3f")
    return file


def first_result(page, server, path, file):
    """Upload the file, and return when its result, not a preview, is on the stage."""
    visit(page, server, f"/{path}")
    page.locator("input[type=file]").set_input_files(str(file))
    page.locator("[data-assumed]").first.wait_for()
    return time.perf_counter()


def processor_seconds(server):
    return server.total(lambda process: sum(process.cpu_times()[:4]))


def sweep(page, places):
    """Move over the stops without waiting: how many had their picture, and the pictures a second."""
    page.evaluate(stopwatch.WATCH)
    for place in places:
        page.mouse.move(*place)
    shown = dict(map(tuple, stopwatch.pictures(page)))
    seconds = (max(shown.values()) - min(shown.values())) / 1000 if len(shown) > 1 else np.inf
    return f"{len(shown)} of {len(places)} moves had their picture, {max(len(shown) - 1, 0) / seconds:.0f} a second"


def every_stop(page, server, began, spent):
    page.wait_for_function("document.body.dataset.prefetching == 'idle'")
    seconds, work = time.perf_counter() - began, processor_seconds(server) - spent
    return f"all frames after {seconds:.1f} s and {work:.1f} s of processor time"


def telco(page, server):
    began, spent = first_result(page, server, "svm", TELCO), processor_seconds(server)
    time.sleep(TELCO_SECONDS)
    places = hands.grab(page, SLIDERS["svm"])
    there_and_back = [*places, *places[-2::-1]]
    print(f"C on Telco, {TELCO_SECONDS} s after its first result: {sweep(page, there_and_back)} (target {PICTURES})")
    print(f"    {every_stop(page, server, began, spent)}: {sweep(page, there_and_back[1:])}")


def clusters(page, server, path):
    with tempfile.TemporaryDirectory() as folder:
        began, spent = first_result(page, server, path, new_table(folder)), processor_seconds(server)
    page.locator(".stage.body:not(:empty)").last.wait_for()
    page.locator('[data-test-script-state="notRunning"]').wait_for()
    places, here = hands.grab(page, SLIDERS[path]), int(hands.slider(page, SLIDERS[path]).input_value())
    for neighbour in (here + 1, here - 1):
        page.mouse.move(*places[neighbour])
        hands.until_playing(page)
    seconds = time.perf_counter() - began
    print(f"/{path} on {ROWS:,} rows: both neighbouring stops after {seconds:.1f} s (target {NEIGHBOUR_SECONDS})")
    done = every_stop(page, server, began, spent)
    print(f"    {done}: {sweep(page, [*places, *places[-2::-1]])} (target {PICTURES})")


def at_rest(page, server):
    with memory.watched(server, every=1) as readings:
        for path in ("", *PAGES):
            visit(page, server, f"/{path}")
            if path in PINNED:
                page.get_by_role("button", name="Pin").first.click()
                settle(page)
        visit(page, server, "/report")
        downloaded(page, "Download report")
    time.sleep(REST_SECONDS + 3)
    print(f"At rest after every sample page and a report: {memory.megabytes(server)[0]:.0f} MB (target {MEGABYTES})")
    print(f"    on the way, {memory.peak(readings)}")


PARTS = {
    "memory": at_rest,
    "telco": telco,
    "kmeans": lambda page, server: clusters(page, server, "kmeans"),
    "agglomerative": lambda page, server: clusters(page, server, "agglomerative"),
}


def main(words):
    with chromium() as browser, serve() as server:
        for part in [part for part in PARTS if part in words] or PARTS:  # Memory comes first, on a fresh server.
            with browser.new_page(viewport=PROJECTOR, locale="en-US") as page:
                page.set_default_timeout(120_000)
                PARTS[part](page, server)


if __name__ == "__main__":
    main(sys.argv[1:])
