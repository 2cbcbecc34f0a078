"""From a log of 500,000 purchases to segments of customers, against pandas and scikit-learn used directly.

Run with `python -m tests.benchmarks.purchases`. It fails above 3 times the direct time, or 1 GB.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

from lib import read_table, run
from lib.ml.clustering.kmeans import RESTARTS
from tests.benchmarks.memory import peak, watched
from tests.browser.app import PROJECTOR, chromium, serve, settle, visit
from tests.pages.files import purchases

PURCHASES, CUSTOMERS = 500_000, 40_000
TARGET, MOST_MEGABYTES = 3, 1000
REPEATS = 3
SEGMENTS = """() => {
    const text = document.querySelector('[data-testid="stMain"]').innerText;
    return text.includes("summarised from") && text.includes("amount (sum)") && !text.includes("Preview");
}"""


def directly(file):
    """The same summary, with as many starts of K-means, and each segment's means."""
    log = pd.read_csv(file, parse_dates=["date"])
    groups = log.groupby("customer_id")
    customers = groups["amount"].agg(["size", "sum", "mean"])
    customers["days"] = (log["date"].max() - groups["date"].max()).dt.days
    labels = KMeans(4, n_init=RESTARTS, random_state=0).fit_predict(StandardScaler().fit_transform(customers))
    counts = log.groupby(["customer_id", "category"]).size().unstack(fill_value=0)
    return customers.groupby(labels).mean(), pd.crosstab(labels, counts.idxmax(axis="columns"))


def as_library(file):
    return run("/kmeans?per=customer_id", read_table(file.read_bytes(), file.name)).tabs["segments"].blocks()


def in_browser(browser, server, file):
    """Seconds from choosing the file to the offer, and on to the segments, pressing the offer as soon as it shows."""
    page = browser.new_page(viewport=PROJECTOR, locale="en-US")
    visit(page, server, "/kmeans?tab=segments")
    began = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Make one row per").click(timeout=90_000)
    offered = time.perf_counter() - began
    page.wait_for_function(SEGMENTS, polling=50, timeout=90_000)
    shown = time.perf_counter() - began
    settle(page)
    page.close()
    return offered, shown


def seconds(function, file):
    began = time.perf_counter()
    function(file)
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "purchases.csv"
        purchases(PURCHASES, CUSTOMERS, seed=2027).to_csv(file, index=False)
        direct = statistics.median(seconds(directly, file) for _ in range(REPEATS))
        library = statistics.median(seconds(as_library, file) for _ in range(REPEATS))
        print(f"directly {direct:.2f} s; library {library:.2f} s, {library / direct:.1f} times (target {TARGET})")
        with serve() as server:
            offered, shown = in_browser(browser, server, file)
        print(f"browser: offer {offered:.2f} s; segments {shown:.2f} s, {shown / direct:.1f} times (target {TARGET})")
        # Reading the memory takes time from the cores, so it has a run of its own.
        with serve() as server, watched(server) as readings:
            in_browser(browser, server, file)
        print(f"{peak(readings)} (target {MOST_MEGABYTES})")
    return int(max(library, shown) > TARGET * direct or max(readings)[0] > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
