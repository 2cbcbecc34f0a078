"""The lessons: each is a link to a page, a question, a thing to try, and what to notice."""

import tomllib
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
