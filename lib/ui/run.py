"""The state of one run of one page: where things go on the screen, and what is under way."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import partial

from streamlit.delta_generator import DeltaGenerator


@dataclass(frozen=True)
class Cure:
    """A button that applies settings."""

    label: str
    changes: Mapping[str, object]


@dataclass
class Run:
    path: str
    # Places that keep their position from run to run, so that charts below them update in place.
    slots: dict[str, DeltaGenerator] = field(default_factory=dict)
    # Closed folds are not drawn: their controls only read the link.
    open_folds: set[str] = field(default_factory=set)
    hidden: bool = False
    # Controls that wait until the first screen has been drawn, since their values come from the link in any case.
    postponing: bool = False
    postponed: list[Callable[[], object]] = field(default_factory=list)
    slow_cause: str = ""
    slow_cure: Cure | None = None
    # Drawn under the message when the page ends early with a problem.
    fallback: Callable[[], None] | None = None
    # Full computations whose preview is on screen, by cache key.
    pending: dict[str, Callable[[], object]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def unique(self, name: str) -> str:
        """A widget key that this run has not used: name-1, then name-2."""
        self.counts[name] += 1
        return f"{name}-{self.counts[name]}"


current: ContextVar[Run] = ContextVar("run")


def slot(name: str) -> DeltaGenerator:
    """One of the places that `page.start` lays out: status, waiting, data, columns, main or more."""
    return current.get().slots[name]


def later(draw: Callable[[], object]) -> None:
    """Draw this in the current container at the next `catch_up`."""
    current.get().postponed.append(partial(copy_context().run, draw))


def catch_up() -> None:
    postponed = current.get().postponed
    while postponed:
        postponed.pop(0)()


def plain(text: object) -> str:
    """Text that Markdown shows as typed. Anything that may hold a user's words goes through here."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Addresses and :icon: codes are recognised after unescaping. An invisible joiner breaks them.
    return re.sub(r"(\\:(?=\S)|\\@|(?i:www)(?=\\\.))", "\\1\u2060", escaped)
