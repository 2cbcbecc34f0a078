"""Worker processes, where a fit can be ended at any moment.

Pebble runs the pool: it kills the worker of a cancelled call and replaces any that dies. Workers are forked
from a process that has already imported scikit-learn, so a replacement is warm at once.
"""

import atexit
import gc
import importlib.util
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import forkserver
from pathlib import Path
from typing import Any, NamedTuple

from pebble import ProcessPool

from lib.ui.runtime import memory

# What jobs import, and what unpickling their arguments does. Each worker would otherwise pay for it in its first job.
PRELOADED = [
    "pandas",
    "pebble",
    "PIL.Image",
    "babel.messages.pofile",
    "chardet",
    "clevercsv",
    "scipy.cluster",
    "altair",
]
PRELOADED += [f"sklearn.{name}" for name in ("calibration", "cluster", "compose", "ensemble", "impute", "svm")]
# scikit-learn imports these when it first meets a DataFrame. One that no longer exists is skipped.
PRELOADED += [f"narwhals._pandas_like.{name}" for name in ("namespace", "group_by")]
OUR_JOBS = importlib.util.resolve_name("..stage.batches", __package__)
# Numba takes 60 MB and 0.2 s to import, which the workers share in this way.
OUR_SOLVER = importlib.util.resolve_name("...ml.supervised.solver.pairs", __package__)
PREPARING = importlib.util.resolve_name(".preparing", __package__)
# A call that took longer than this has used enough memory to be worth handing back.
TIDY_AFTER_SECONDS = 0.3
# A pool that has not begun a call after this long is given up. And how often that is checked.
START_SECONDS, GUARD_SECONDS = 60, 0.25
# What Pebble raises when it can get no process.
CANNOT_START = (OSError, RuntimeError)


def _preloaded() -> list[str]:
    """The fork server looks in the working folder first, where our package may have a namesake."""
    package = sys.modules[OUR_JOBS.partition(".")[0]]
    namesake = Path(package.__name__)
    if namesake.exists() and not namesake.samefile(package.__path__[0]):
        return PRELOADED
    return [*PRELOADED, OUR_JOBS, OUR_SOLVER, PREPARING]


def _forget_lost_fork_server() -> None:
    """The fork server's socket is a temporary file. If that is gone, have Python start another in a new folder."""
    server: Any = forkserver._forkserver
    with server._lock:
        if server._forkserver_pid is not None and not Path(server._forkserver_address).exists():
            os.close(server._forkserver_alive_fd)  # It ends with its last worker.
            server._forkserver_pid = None
            Path(tempfile.gettempdir()).mkdir(mode=0o700, exist_ok=True)
            multiprocessing.current_process()._config["tempdir"] = None  # type: ignore[attr-defined]


def _exit_with_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker(niceness: int) -> None:
    # Pebble's own handler is Python, which cannot run during a fit. It would wait 3 s before it kills.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(niceness)
    # A full collection would stall a quick fit, and copy every page that the workers share.
    gc.freeze()
    importlib.import_module(OUR_JOBS)
    importlib.import_module(PREPARING)


class Timed(NamedTuple):
    result: Any
    seconds: float = 0.0  # of processor time, which does not depend on how busy the server is


def timed(call: Callable[[], Any]) -> Timed:
    began = time.process_time()
    return Timed(call(), time.process_time() - began)


def _pickled_result(box: list[Callable[[], Any]]) -> bytes:
    """Run the call in `box`. The result is pickled here, so that the cache knows its size.

    Pebble holds a task's arguments until the next task comes. Emptying the box lets a visitor's data go at once.
    """
    began = time.monotonic()
    result = pickle.dumps(box.pop()(), protocol=pickle.HIGHEST_PROTOCOL)
    if time.monotonic() - began > TIDY_AFTER_SECONDS:
        memory.release()
    return result


class Pool:
    """`size` workers, started on first use and again if they broke. A higher `niceness` yields the cores to others."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self.size = size
        self._niceness = niceness
        self._lock = threading.RLock()
        self._pebble: ProcessPool | None = None
        self._handed_over: dict[Future[bytes], float] = {}  # when Pebble got each unfinished call
        atexit.register(self._end_for_good)

    def running(self) -> ProcessPool:
        with self._lock:
            if self._pebble is None or not self._pebble.active:
                self._end()
                self._pebble = self._started()
                threading.Thread(target=self._guard, args=[self._pebble], daemon=True).start()
            return self._pebble

    def start(self, call: Callable[[], Any], timeout: float | None = None) -> Future[bytes]:
        """The call's pickled result. Cancelling the future kills its worker.

        If the pool breaks, the future is cancelled or fails with `BrokenProcessPool`.
        """
        with self._lock:
            try:
                future: Future[bytes] = self.running().schedule(_pickled_result, args=[[call]], timeout=timeout)
            except CANNOT_START as error:
                future = Future()
                future.set_exception(BrokenProcessPool(repr(error.__cause__ or error)))
            self._handed_over[future] = time.monotonic()
            future.add_done_callback(self._handed_over.pop)
            return future

    def renew(self) -> None:
        """Replace every worker, and with it whatever its memory still holds."""
        with self._lock, suppress(*CANNOT_START):  # The next call tries again.
            self._end()
            self.running()

    def _started(self) -> ProcessPool:
        context: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
        context.set_forkserver_preload(_preloaded())
        _forget_lost_fork_server()
        pebble = ProcessPool(self.size, initializer=_start_worker, initargs=[self._niceness], context=context)
        try:
            pebble.schedule(int)
        except CANNOT_START:
            pebble.stop()
            pebble.join()
            raise
        return pebble

    def _guard(self, pebble: ProcessPool) -> None:
        """End this pool once it breaks or takes no more calls. Pebble would leave some of them waiting for ever."""
        while pebble.active and not self._is_stuck():
            time.sleep(GUARD_SECONDS)
        with self._lock:
            if self._pebble is pebble:
                self._end()

    def _is_stuck(self) -> bool:
        """The queue hands over a call only when a worker is free, so a sound pool begins it at once."""
        too_early = time.monotonic() - START_SECONDS
        return any(since < too_early and not call.running() for call, since in self._handed_over.copy().items())

    def _end(self) -> None:
        for call in self._handed_over.copy():
            call.cancel()
        if self._pebble is not None:
            self._pebble.stop()
            self._pebble.join()
            self._pebble = None

    def _end_for_good(self) -> None:
        """Runs before Pebble's own hook, which can race with replacing a worker and then wait for it forever."""
        self._lock.acquire()  # Never released, so that no thread starts another pool.
        self._end()
