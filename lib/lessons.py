"""The teaching texts: the lessons, and the explanation of each page."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs

FILE = Path(__file__).parent.parent / "data" / "lessons.toml"


@dataclass(frozen=True)
class Lesson:
    """The four texts are English, and are translated when shown."""

    id: str
    number: int
    link: str
    title: str
    question: str
    attempt: str
    notice: str

    @property
    def path(self) -> str:
        return self.link.partition("?")[0]

    @property
    def params(self) -> dict[str, list[str]]:
        return {**parse_qs(self.link.partition("?")[2]), "lesson": [self.id]}


@cache
def load() -> tuple[Lesson, ...]:
    entries = tomllib.loads(FILE.read_text(encoding="utf-8"))
    return tuple(Lesson(name, number, **entry) for number, (name, entry) in enumerate(entries.items(), 1))


@dataclass(frozen=True)
class Explanation:
    """What a page's Learn tab says. The texts are English Markdown, and are translated when shown."""

    explanation: str
    formulas: list[str]  # LaTeX
    use: str  # when the method suits
    avoid: str  # and when it does not
    words: Sequence[str] = ()  # those in the formulas that are translated too


@cache
def explanations() -> dict[str, Explanation]:
    """By the path of the page."""
    entries = tomllib.loads(FILE.with_name("learn.toml").read_text(encoding="utf-8"))
    return {path: Explanation(**entry) for path, entry in entries.items()}
