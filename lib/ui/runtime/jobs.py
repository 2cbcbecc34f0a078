"""The queue in front of the workers: quick work goes first, and visitors take turns."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from pebble import ProcessExpired

from lib.ui.runtime import memory
from lib.ui.runtime.workers import Pool

WORKERS = max(2, int(os.environ.get("FITSCOPE_WORKERS", "3")))
# A call that runs longer than this is slow. Slow calls never take the last worker, so sliders stay live.
QUICK_SECONDS = 1.0
# Workers that have had nothing to do for this long are replaced. A used one keeps 50 to 130 MB for good:
# the shared pages that it has written to, and the engine that draws a report's charts.
REST_SECONDS = 20


@dataclass(eq=False)
class Job:
    """One call on its way through a queue."""

    call: Callable[[], Any]
    visitor: str
    slow: bool  # expected to be slow, or found to be
    timeout: float | None = None  # for a job that nobody watches: the seconds after which it fails
    outcome: Future[bytes] = field(default_factory=Future)  # the pickled result
    attempt: Future[bytes] | None = None  # the pool's future, while a worker has the call
    started: float | None = None  # when a worker was first seen to have begun it
    retried: bool = False  # a pool has broken under it once

    @property
    def seconds(self) -> float:
        """Time in a worker so far. Waiting for one does not count."""
        return 0.0 if self.started is None else time.monotonic() - self.started


class Queue:
    """Hands jobs to a pool only when a worker is free, so that the order stays ours to choose."""

    def __init__(self, pool: Pool, one_may_fill: bool = False) -> None:
        """With `one_may_fill`, one visitor's quick jobs may take every worker."""
        self.pool = pool
        self._one_may_fill = one_may_fill
        self._lock = threading.RLock()
        self._waiting: list[Job] = []
        self._running: list[Job] = []
        self._last_turn: dict[str, float] = {}
        self._last_end = 0.0  # when a job last ended
        self._resting: threading.Timer | None = None

    def add(self, call: Callable[[], Any], visitor: str, slow: bool = False, timeout: float | None = None) -> Job:
        job = Job(call, visitor, slow, timeout)
        with self._lock:
            self._waiting.append(job)
            self._fill()
            if self._resting is None:
                self._rest_later(REST_SECONDS)
        return job

    def cancel(self, job: Job) -> None:
        with self._lock:
            job.outcome.cancel()
            if job in self._waiting:
                self._waiting.remove(job)
            self._withdraw(job)
            self._fill()

    def forget(self, visitor: str) -> None:
        with self._lock:
            self._last_turn.pop(visitor, None)

    def renew_if_idle(self) -> None:
        with self._lock:
            if not self._running:
                self.pool.renew()

    def _rest_later(self, seconds: float) -> None:
        self._resting = threading.Timer(seconds, self._rest)
        self._resting.daemon = True
        self._resting.start()

    def _rest(self) -> None:
        """Give memory back, if nothing has been computed for a while. Otherwise look again when that may be so."""
        with self._lock:
            left = REST_SECONDS if self._running else self._last_end + REST_SECONDS - time.monotonic()
            if left > 0:
                self._rest_later(left)
                return
            self._resting = None
            self.pool.renew()
        memory.release()

    def watch(self) -> None:
        """Start the clocks of jobs that have begun. One that turns out slow must give up the last worker."""
        with self._lock:
            for job in list(self._running):
                if job.started is None and job.attempt and job.attempt.running():
                    job.started = time.monotonic()
                if job.slow or job.seconds <= QUICK_SECONDS:
                    continue
                if not self._has_room(other.slow for other in self._running):
                    self._withdraw(job)
                    self._waiting.append(job)
                job.slow = True
            self._fill()

    def _has_room(self, taking_a_worker: Iterable[bool]) -> bool:
        """Whether one more can join these and still leave a worker free."""
        return sum(taking_a_worker) < max(1, self.pool.size - 1)

    def _may_start(self, job: Job) -> bool:
        if job.slow and not self._has_room(other.slow for other in self._running):
            return False
        return self._one_may_fill or self._has_room(other.visitor == job.visitor for other in self._running)

    def _fill(self) -> None:
        while len(self._running) < self.pool.size and (ready := list(filter(self._may_start, self._waiting))):
            job = min(ready, key=lambda job: (job.slow, self._last_turn.get(job.visitor, 0.0)))
            self._waiting.remove(job)
            self._running.append(job)
            self._last_turn[job.visitor] = time.monotonic()
            job.attempt = self.pool.start(job.call, job.timeout)
            job.attempt.add_done_callback(partial(self._hand_over, job))

    def _withdraw(self, job: Job) -> None:
        """Take a job from its worker, if it has one."""
        attempt, job.attempt, job.started = job.attempt, None, None
        if attempt is not None and job in self._running:
            self._running.remove(job)
            attempt.cancel()

    def _hand_over(self, job: Job, attempt: Future[bytes]) -> None:
        """Pebble calls this from its own threads. They must not wait for our lock, whose holder may be joining them."""
        threading.Thread(target=self._ended, args=[job, attempt], daemon=True).start()

    def _ended(self, job: Job, attempt: Future[bytes]) -> None:
        with self._lock:
            if job.attempt is not attempt:  # It was withdrawn.
                return
            self._running.remove(job)
            job.attempt = job.started = None
            self._last_end = time.monotonic()
            error = BrokenProcessPool("The pool was given up.") if attempt.cancelled() else attempt.exception()
            if isinstance(error, BrokenProcessPool):
                self._retry_once(job, error)
            elif error:
                job.outcome.set_exception(error)
            else:
                job.outcome.set_result(attempt.result())
            self._fill()

    def _retry_once(self, job: Job, error: BrokenProcessPool) -> None:
        """The fault is not the job's, and the next pool may be sound."""
        if job.retried:
            logging.getLogger(__name__).error("Fitscope's workers cannot start: %s", error)
            job.outcome.set_exception(ProcessExpired(str(error)))
        else:
            job.retried = True
            self._waiting.insert(0, job)


queue = Queue(Pool(WORKERS))
# For frames that nobody is waiting for yet. It gets only the processor time that is left over.
spare_queue = Queue(Pool(WORKERS - 1, niceness=19), one_may_fill=True)
QUEUES = (queue, spare_queue)
