"""From a log of 500,000 purchases to segments of customers, against pandas and scikit-learn used directly.

Run with `python -m tests.benchmarks.purchases [FOLDER]`. It fails above 3 times the direct time, or 1 GB.
Given the folder of another checkout, it times that in the browser too, in turns, and fails above half of its time.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler

from lib import read_table, run
from lib.ml.clustering.kmeans import RESTARTS
from tests.benchmarks.memory import peak, watched
from tests.browser.app import PROJECTOR, chromium, serve
from tests.pages.files import purchases
from tests.shared import ROOT

PURCHASES, CUSTOMERS = 500_000, 40_000
TARGET, MOST_MEGABYTES = 3, 1000
TARGET_SHARE = 0.5
REPEATS = 3
OFFER = """() => [...document.querySelectorAll("button")].some(one => one.textContent.includes("Make one row per"))"""
SEGMENTS = """() => {
    const text = document.querySelector('[data-testid="stMain"]').innerText;
    return text.includes("summarised from") && /amount \\(sum\\)|total amount/.test(text) && !text.includes("Preview")
        && !!document.querySelector('[data-testid="stMain"] table');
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
    """Seconds from choosing the file to the offer and to the segments, and the server's processor time by then.

    The offer is pressed as soon as it shows.
    """
    page = browser.new_page(viewport=PROJECTOR, locale="en-US")
    page.goto(f"{server.url}/kmeans?tab=segments")
    page.wait_for_selector('[data-testid="stMain"] table', timeout=90_000)
    wait_for_rest(server)
    before, began = server.total(processor_time), time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(file)
    page.wait_for_function(OFFER, polling=20, timeout=90_000)
    offered = time.perf_counter() - began
    page.get_by_role("button", name="Make one row per").click(timeout=90_000)
    page.wait_for_function(SEGMENTS, polling=20, timeout=90_000)
    shown, used = time.perf_counter() - began, server.total(processor_time) - before
    page.close()
    return offered, shown, used


def wait_for_rest(server):
    """Until the workers have started and the sample's frames are made. This asks nothing of the page's version."""
    used = -1
    while (now := server.total(processor_time)) > used + 0.02:
        used = now
        time.sleep(1)


def processor_time(process):
    """With that of workers that have ended."""
    return sum(process.cpu_times()[:4])


def on_fresh_server(browser, folder, file):
    with serve(folder / "streamlit_app.py", cwd=folder) as server:
        return in_browser(browser, server, file)


def seconds(function, file):
    began = time.perf_counter()
    function(file)
    return time.perf_counter() - began


def main(*others):
    checkouts = [ROOT, *(Path(other).resolve() for other in others)]
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "purchases.csv"
        purchases(PURCHASES, CUSTOMERS, seed=2027).to_csv(file, index=False)
        direct = statistics.median(seconds(directly, file) for _ in range(REPEATS))
        library = statistics.median(seconds(as_library, file) for _ in range(REPEATS))
        print(f"directly {direct:.2f} s; library {library:.2f} s, {library / direct:.1f} times (target {TARGET})")
        turns = [[on_fresh_server(browser, one, file) for one in checkouts] for _ in range(REPEATS)]
        medians = np.median(turns, axis=0)
        for checkout, (offered, shown, used) in zip(checkouts, medians, strict=True):
            print(f"{checkout}: offer {offered:.2f} s; segments {shown:.2f} s; processor {used:.2f} s")
        shown, shares = medians[0, 1], medians[0, 1] / medians[1:, 1]
        print(f"browser: {shown / direct:.1f} times the direct time (target {TARGET})")
        for share in shares:
            print(f"browser: {share:.2f} of the other checkout's time (target {TARGET_SHARE})")
        # Reading the memory takes time from the cores, so it has a run of its own.
        with serve() as server, watched(server) as readings:
            in_browser(browser, server, file)
        print(f"{peak(readings)} (target {MOST_MEGABYTES})")
    slow = max(library, shown) > TARGET * direct or (shares > TARGET_SHARE).any()
    return int(slow or max(readings)[0] > MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
