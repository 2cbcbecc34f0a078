"""Translation. English stays in the code, and each visitor's thread has its own language."""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any, TypeVar

from babel.messages.pofile import read_po

T = TypeVar("T")

LOCALES = Path(__file__).parent.parent / "data" / "locales"
LANGUAGES = {"en": "English", "zh": "简体中文"}

language: ContextVar[str] = ContextVar("language", default="en")


@cache
def _translations(code: str) -> Mapping[str, str]:
    """English template to translation. Reading the .po itself leaves no build step to forget."""
    if code == "en":
        return {}
    with (LOCALES / f"{code}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


class _WithPlurals(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        singular, bar, plural = format_spec.partition("|")
        if bar:
            return singular if value in (1, "1") else plural
        if isinstance(value, float) and format_spec.startswith((".", ",")):
            return format(value, f"z{format_spec}")  # so that nothing is -0.000 or -0%
        return format(value, format_spec)


def _(template: str, /, **values: object) -> str:
    """The template in the visitor's language, with its {placeholders} filled.

    Two forms with a bar between them agree with a number: "{count:,} {count:point is|points are} left out."
    """
    text = _translations(language.get()).get(template, template)
    return _WithPlurals().vformat(text, (), values) if values else text


def N_(template: str) -> str:
    """Mark a text that is declared at import and translated later, with `_`."""
    return template


class Message:
    """A sentence from pure or cached code. It is translated when shown, by `str(message)`."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return _(self.template, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.template!r}, **{self.values!r})"


def in_language(code: str, function: Callable[..., T], /, *args: Any) -> T:
    """`function(*args)` with its texts in this language, whichever thread or process runs it."""
    before = language.set(code)
    try:
        return function(*args)
    finally:
        language.reset(before)
