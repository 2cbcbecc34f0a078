"""A process that has used the workers must be able to end."""

import subprocess
import sys
from pathlib import Path

import pytest

from lib.ui.runtime.jobs import WORKERS, queue

# The pauses make sure of what is otherwise rare: Pebble looks for dead workers just after it has killed them at exit.
PROGRAM = """
import atexit, multiprocessing.util, time
atexit.register(time.sleep, 2)
from pebble.pool.process import PoolManager
from lib.ui.runtime.jobs import queue
pool = queue.pool.running()
pool.schedule(int).result()
for _ in range({jobs}):
    pool.schedule(time.sleep, [600])
for _ in range({jobs}):
    pool.schedule(len, [bytes(5_000_000)])
PoolManager.update_tasks = lambda self: time.sleep(1)
time.sleep(0.3)
"""


@pytest.mark.parametrize("jobs", [0, WORKERS], ids=["idle", "busy"])
def test_the_process_ends_though_workers_are_being_replaced(jobs):
    command = [sys.executable, "-c", PROGRAM.format(jobs=jobs)]
    ended = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_pool_that_broke_leaves_no_workers_behind():
    broken = queue.pool.running()
    before = list(broken._pool_manager.worker_manager.workers.values())
    broken._pool_manager.handle_broken_pool(RuntimeError("broken"))
    assert queue.pool.running().schedule(int).result() == 0
    assert before
    assert not any(worker.is_alive() for worker in before)
