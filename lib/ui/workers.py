"""Worker processes, where a fit can be ended at any moment.

Pebble runs the pool: it kills the worker of a cancelled call and replaces any that dies. Workers are forked
from a process that has already imported scikit-learn, so a replacement is warm at once.
"""

import atexit
import gc
import importlib
import multiprocessing
import os
import pickle
import pkgutil
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

import sklearn
from pebble import ProcessPool
from threadpoolctl import threadpool_limits

import lib.ml

WORKERS = max(2, int(os.environ.get("FITSCOPE_WORKERS", "3")))
# A call that runs longer than this is slow. Slow calls never take the last worker, so sliders stay live.
QUICK_SECONDS = 1.0
# What jobs import, and what unpickling their arguments does. Each worker would otherwise pay for it in its first job.
PRELOADED = ["pandas", "pebble", "PIL.Image", "babel.messages.pofile", "chardet", "clevercsv", "scipy.cluster"]
PRELOADED += [f"sklearn.{name}" for name in ("calibration", "cluster", "compose", "impute", "svm")]

_slow_places = threading.BoundedSemaphore(WORKERS - 1)
_pool_lock = threading.Lock()
_pool: ProcessPool | None = None


def _exit_with_server() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _start_worker() -> None:
    # A full collection would stall a quick fit, and copy every page that the workers share.
    gc.freeze()
    # Pebble's own handler is Python, which cannot run during a fit. It would wait 3 s before it kills.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    for module in pkgutil.iter_modules(lib.ml.__path__, "lib.ml."):
        importlib.import_module(module.name)
    # Visitors share the cores by process; threads inside a fit would only compete.
    threadpool_limits(1)
    # Settings are checked as they are read. Checking them again is a third of a small fit.
    sklearn.set_config(skip_parameter_validation=True)


def _pickled_result(call: Callable[[], Any]) -> bytes:
    """Bytes, so that the cache knows the result's size."""
    return pickle.dumps(call(), protocol=pickle.HIGHEST_PROTOCOL)


def _end_pool() -> None:
    if _pool is not None:
        _pool.stop()
        _pool.join()


@atexit.register
def _end_for_good() -> None:
    """Runs before Pebble's own hook, which can race with replacing a worker. Python would wait for that one forever."""
    _pool_lock.acquire()  # Never released, so that no thread starts another pool.
    _end_pool()


def pool() -> ProcessPool:
    """The running pool, started on first use and again if it broke."""
    global _pool
    with _pool_lock:
        if _pool is None or not _pool.active:
            _end_pool()
            context: Any = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
            context.set_forkserver_preload(PRELOADED)
            _pool = ProcessPool(WORKERS, initializer=_start_worker, context=context)
            _pool.schedule(int)
        return _pool


class Job:
    """One call on its way through the pool."""

    def __init__(self, call: Callable[[], Any]) -> None:
        self._call = call
        self._lock = threading.Lock()
        self._slow = False
        self._submit()
        self.queued = False
        self.cancelled = False

    def _submit(self) -> None:
        self._started: float | None = None
        self.future: Future[bytes] = pool().schedule(_pickled_result, args=[self._call])

    @property
    def seconds(self) -> float:
        """Time in a worker so far. Waiting for one does not count."""
        return 0.0 if self._started is None else time.monotonic() - self._started

    def wait(self, timeout: float) -> bool:
        """Whether the call ended within `timeout` seconds."""
        if self.queued:
            time.sleep(timeout)
        else:
            wait([self.future], timeout)
        with self._lock:
            if self.cancelled or (self.future.done() and not self.queued):
                return True
            if self._started is None and self.future.running():
                self._started = time.monotonic()
            if not self._slow and (self.queued or self.seconds > QUICK_SECONDS):
                self._take_slow_place()
        return False

    def _take_slow_place(self) -> None:
        """Go on as a slow call, or give the worker back and start again when a place is free."""
        if _slow_places.acquire(blocking=False):
            if self.queued:
                self._submit()
            self._slow, self.queued = True, False
            self.future.add_done_callback(lambda future: _slow_places.release())
        elif not self.queued and self.future.cancel():
            self.queued, self._started = True, None

    def cancel(self) -> None:
        with self._lock:
            self.cancelled = True
            self.future.cancel()
