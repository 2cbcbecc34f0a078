"""The server goes on after its temporary files are cleaned away, or its workers fail to start."""

import os
import pickle
import shutil
import subprocess
import sys
from functools import partial

import psutil
import pytest
from pebble import ProcessExpired

from lib.ui.runtime import jobs, workers
from lib.ui.runtime.jobs import Queue
from lib.ui.stage import component
from tests.shared import ROOT
from tests.ui import work

CLEANING = """
import pickle, shutil, tempfile
from lib.ui.runtime import workers
from lib.ui.runtime.jobs import Queue
workers._preloaded, workers._start_worker = list, int
queue = Queue(workers.Pool(1))
for _ in range(2):
    print(pickle.loads(queue.add(int, "one").outcome.result(60)))
    shutil.rmtree(tempfile.gettempdir())
    queue.renew_if_idle()
"""


def test_workers_start_after_the_temporary_folder_is_cleaned(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, "-c", CLEANING], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (ended.returncode, ended.stdout.split()) == (0, ["0", "0"]), ended.stderr


def test_vega_is_written_again_after_the_temporary_folder_is_cleaned():
    shutil.rmtree(component.bundle_vega())
    assert "vegaEmbed" in (component.bundle_vega() / "vega.js").read_text(encoding="utf-8")


@pytest.fixture
def queue():
    made = Queue(workers.Pool(1))
    yield made
    made.pool._end()


def no_memory(*anything):
    raise OSError("Cannot allocate memory")


@pytest.mark.parametrize("fault", ["dies", "leaves", "hangs", "no process"])
def test_when_workers_cannot_start_calls_fail_and_later_ones_work(fault, queue, monkeypatch):
    with monkeypatch.context() as patch:
        if fault == "no process":
            patch.setattr("pebble.pool.process.launch_process", no_memory)
        else:
            patch.setattr(workers, "_start_worker", {"dies": work.die, "leaves": work.leave, "hangs": work.hang}[fault])
        if fault in ("leaves", "hangs"):
            patch.setattr(workers, "START_SECONDS", 0.1)
        # The first is more than a pipe holds, so Pebble is still sending it.
        added = [queue.add(partial(work.pid, bytes(size)), "one") for size in (5_000_000, 0)]
        assert all(isinstance(job.outcome.exception(40), ProcessExpired) for job in added)
    assert pickle.loads(queue.add(int, "one").outcome.result(40)) == 0


def test_a_call_outlives_one_failed_start(queue, monkeypatch):
    start = workers._start_worker
    monkeypatch.setattr(workers, "_start_worker", work.die)
    with queue._lock:
        job = queue.add(int, "one")
        monkeypatch.setattr(workers, "_start_worker", start)
    assert pickle.loads(job.outcome.result(40)) == 0


def test_workers_are_replaced_once_they_have_rested_and_never_while_one_works(queue, monkeypatch):
    def worker():
        return pickle.loads(queue.add(work.pid, "one").outcome.result(120))

    monkeypatch.setattr(jobs, "REST_SECONDS", 0.3)
    assert pickle.loads(queue.add(partial(work.nap, 1), "one").outcome.result(120)) == 1
    psutil.Process(used := worker()).wait(120)
    assert worker() != used
    queue._resting.cancel()
