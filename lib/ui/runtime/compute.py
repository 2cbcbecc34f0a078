"""The one way to compute: cached, in a worker, with progress, a Cancel button and a time budget."""

import math
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, ParamSpec, TypeVar

from pebble import ProcessExpired

from lib.analysis.computing import Compute, Meanwhile
from lib.errors import UserError
from lib.i18n import _
from lib.ui.runtime import cache, jobs, session
from lib.ui.runtime.jobs import Job
from lib.ui.runtime.waiting import Waiting
from lib.ui.runtime.workers import Timed, timed

P = ParamSpec("P")
T = TypeVar("T")

BUDGET_SECONDS = 60
# In a batch, one stuck call is given up so that the others still get their turn.
ITEM_BUDGET_SECONDS = 15
POLL_SECONDS = 0.1


class Stopped(Exception):
    """The work was cancelled, killed or ran out of time, and the page has already said so."""


class NotReady(Exception):
    """The work takes longer than the caller wanted to wait. It goes on, and asking again picks it up."""


@dataclass
class InWorkers(Compute):
    waiting: Waiting
    shared: bool = False  # the data is a sample, so all visitors share the results
    slow: bool = False  # the data is large, so its work queues behind quick work
    used: dict[str, Timed] = field(default_factory=dict, init=False)  # by key, the calls that were answered
    _deadline: float = math.inf

    def __call__(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Raises `Stopped` if the user or the time budget ends the call."""
        call = partial(function, *args, **kwargs)
        key = cache.key_of(call)
        found = self._results({key: call}, key, BUDGET_SECONDS)
        if key not in found:
            self._explain_stop(key)
        if isinstance(found[key], UserError):
            raise found[key].with_traceback(None)
        return found[key]

    def each(self, calls: Sequence[Callable[[], T]], meanwhile: Meanwhile[T] | None = None) -> list[T | UserError]:
        """The calls run side by side, under one progress bar. One that runs out of time counts as refused."""
        keys = [cache.key_of(call) for call in calls]
        batch, who = cache.key_of(partial(tuple, keys)), session.current()

        def show(found: Mapping[str, Any], at_once: bool = self.slow) -> None:
            if meanwhile:
                self.waiting.sketch((batch, len(found)), lambda: meanwhile([found.get(key) for key in keys]), at_once)

        if batch in who.stopped:
            show(self._known(keys), at_once=True)
            self._explain_stop(batch)
        found = self._results(dict(zip(keys, calls, strict=True)), batch, ITEM_BUDGET_SECONDS, show)
        if late := [key for key in keys if key not in found]:
            text = _(
                "{late} of {count} {count:fit|fits} {late:was|were} given up after {seconds} s each.",
                late=len(late),
                count=len(keys),
                seconds=ITEM_BUDGET_SECONDS * who.extra_time.get(batch, 1),
            )
            self.waiting.offer_ways_out(text, batch, late, more_time=True)
        return [found.get(key, UserError("Not finished")) for key in keys]

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """In this block, raise `NotReady` rather than wait any longer. With 0, no work is started either."""
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = math.inf

    @property
    def owner(self) -> str:
        """Whose part of the cache the results go in."""
        return cache.EVERYONE if self.shared else session.current().id

    def _known(self, keys: Iterable[str]) -> dict[str, Any]:
        who, owner = session.current(), self.owner
        return {key: self._use(key, known[0]) for key in keys if (known := who.held(key) or cache.get(owner, key))}

    def _use(self, key: str, answer: Timed) -> Any:
        self.used[key] = session.current().hold(key, answer)
        return answer.result

    def _results(
        self,
        calls: Mapping[str, Callable[[], Any]],
        name: str,
        budget: float,
        show: Callable[[Mapping[str, Any]], None] = lambda found: None,
    ) -> dict[str, Any]:
        """By key, the result or the refusal of each call that was not stopped. `name` is the key of them all."""
        who, found = session.current(), self._known(calls)
        budget *= who.extra_time.get(name, 1)
        with self.waiting.progress(name, len(calls), budget) as show_progress:
            while left := [key for key in calls if key not in found and key not in who.stopped]:
                if (patience := self._deadline - time.monotonic()) <= 0:
                    raise NotReady
                running = {key: who.job(key, partial(timed, calls[key]), self.slow) for key in left}
                jobs.queue.watch()
                if patience == math.inf:
                    show_progress(running[left[0]], len(calls) - len(left))
                wait([job.outcome for job in running.values()], min(patience, POLL_SECONDS), FIRST_COMPLETED)
                session.current()  # Ends this run if a newer one is due.
                for key, job in running.items():
                    if job.outcome.done() and not job.outcome.cancelled():
                        found |= self._collect(key, job)
                    elif job.seconds > budget:
                        who.stopped[key] = "time"
                        who.end_job(key)
                show(found)
        if self._deadline < math.inf and len(found) < len(calls):
            raise NotReady  # What was stopped is explained when it is asked for in earnest.
        return found

    def _collect(self, key: str, job: Job) -> dict[str, Any]:
        who = session.current()
        who.end_job(key)
        try:
            data = job.outcome.result()
        except UserError as refusal:
            return {key: self._use(key, Timed(refusal))}
        except MemoryError:
            lack = UserError("The server does not have the memory for this. Try fewer rows or columns.")
            return {key: self._use(key, Timed(lack))}
        except ProcessExpired:
            who.stopped[key] = "killed"
            return {}
        answer = pickle.loads(data)
        cache.put(self.owner, key, answer, len(data))
        return {key: self._use(key, answer)}

    def _explain_stop(self, key: str) -> NoReturn:
        who = session.current()
        if who.stopped[key] == "killed":
            text = _("The server's system stopped this computation before it finished.")
            self.waiting.offer_ways_out(text, key, [key], blameless=True)
        elif who.stopped[key] == "time":
            text = _("Stopped after {seconds} s without a result.", seconds=BUDGET_SECONDS * who.extra_time.get(key, 1))
            self.waiting.offer_ways_out(text, key, [key], more_time=True)
        else:
            self.waiting.offer_ways_out(_("Cancelled."), key, [key])
        raise Stopped
