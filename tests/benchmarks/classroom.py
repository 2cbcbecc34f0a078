"""A class on one server, on loopback and without browsers.

python -m tests.benchmarks.classroom lesson [id]   300 visitors on one lesson, each moving a slider every 5 s
python -m tests.benchmarks.classroom bystander     one visitor's sample, while thirty others fit Telco
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from lib import lessons
from lib.analysis.catalogue import PAGES
from tests.benchmarks.memory import watched
from tests.benchmarks.visitor import Visitor
from tests.browser.app import serve
from tests.shared import ROOT, shared

VISITORS, PAUSE, FITTERS = 300, 5, 30
RELEASE = "2f28a10"
MOVES = 12
STOPS = [stop for stop in PAGES["svm"].analysis.parameters["C"].stops() if float(stop) <= 1000]


def processor_seconds(server):
    return server.total(lambda process: sum(process.cpu_times()[:2]))


def attend(server, link, number, moves, pause):
    """Open the lesson, fetch its frames, move the slider, and open another tab. Returns the runs, by their kind."""
    rng = np.random.default_rng(number)
    time.sleep(rng.uniform(0, 3 * pause))
    with Visitor(server, "svm") as visitor:
        runs = {"opening": [visitor.run(**link)], "a move": []}
        played = sorted(set(STOPS) & set(visitor.fetch_frames()))
        for _ in range(moves):
            time.sleep(pause * rng.uniform(0.8, 1.2))
            stop = str(rng.choice(played))
            runs["a move"].append(visitor.release(stop))
        time.sleep(pause * rng.uniform(0.8, 1.2))
        runs["another tab"] = [visitor.tell("set", changes={"tab": "report"})]
        assert visitor.mounts["messages"][2]["screen"]["params"]["C"] == [stop]
    return runs


def released_cost(link):
    """The processor time of one move in the released version."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(f"git archive {RELEASE} | tar -x -C {folder}", shell=True, check=True, cwd=ROOT)
        with serve(Path(folder, "streamlit_app.py"), cwd=folder) as server, Visitor(server, "svm") as visitor:
            for warm_up in (1.1, 1.3, 1.7):
                visitor.run(**link | {"C": warm_up})
            before = processor_seconds(server)
            for stop in STOPS[::2]:
                visitor.run(**link | {"C": stop})
            return (processor_seconds(server) - before) / len(STOPS[::2])


def lesson(id="margin"):
    link = next(one.params for one in lessons.load() if one.id == id)
    released = released_cost(link)
    with serve() as server:
        attend(server, link, VISITORS, 20, 0.1)
        before = processor_seconds(server)
        with ThreadPoolExecutor(VISITORS) as threads, watched(server, every=5) as readings:
            attending = [threads.submit(attend, server, link, number, MOVES, PAUSE) for number in range(VISITORS)]
            visits = [future.result() for future in attending]
        cost = (processor_seconds(server) - before) / (VISITORS * MOVES)
    by_kind = {kind: [run for visit in visits for run in visit[kind]] for kind in visits[0]}
    by_kind["all"] = [run for runs in by_kind.values() for run in runs]
    failed = sum("exception" in run.first or "prefetching" not in run.first for run in by_kind["all"] if run.seconds)
    print(f"{VISITORS} visitors, {failed} errors, at most {max(readings)[0]:.0f} MB")
    print(f"a move, with its share of all else: {1000 * cost:.0f} ms of processor time")
    print(f"released version {1000 * released:.0f} ms: {cost / released:.2f} of that (target 0.33)")
    for kind, runs in by_kind.items():
        middle, slow = 1000 * np.percentile([run.seconds for run in runs], [50, 95])
        print(f"{kind:12} {len(runs):5} waits: median {middle:.0f} ms, 95th percentile {slow:.0f} ms (target 500)")


def bystander():
    telco = shared("tables/Telco-Customer-Churn.csv")

    def waits(visitor, first):
        """Each value is new, so that nothing comes from the cache."""
        for turn in range(20):
            time.sleep(0.3)
            yield visitor.run(C=first + turn / 100).seconds

    with ThreadPoolExecutor(FITTERS) as threads, ExitStack() as stack:
        server = stack.enter_context(serve(options=["--server.enableXsrfProtection=false"]))
        visitor, *fitters = (stack.enter_context(Visitor(server, "svm")) for _ in range(FITTERS + 1))
        visitor.run()
        alone = np.median(list(waits(visitor, 2.001)))
        starts = [fitter.upload(telco, C=1 + number) for number, fitter in enumerate(fitters)]
        fits = [threads.submit(start) for start in starts]
        beside = list(waits(visitor, 3.001))
        print(f"{sum(not fit.done() for fit in fits)} visitors were still fitting at the end")
    print(f"alone {1000 * alone:.0f} ms; beside {FITTERS} fits of Telco {1000 * np.median(beside):.0f} ms")
    print(f"{np.median(beside) / alone:.1f} times (target 5); the longest wait {1000 * max(beside):.0f} ms")


if __name__ == "__main__":
    {"lesson": lesson, "bystander": bystander}[sys.argv[1]](*sys.argv[2:])
