"""Users' names, made safe for Vega and for SVG."""

import re
from collections.abc import Callable
from itertools import chain, repeat
from typing import Any

# XML forbids these. A control character becomes its symbol, such as ␁, so that two names stay two.
_SYMBOLS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"} | {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}
_LINE_BREAKS = re.compile("[\r\n\x85\u2028\u2029]+")
_INVISIBLE = "\u200b"


def drawable(text: str) -> str:
    """The text as XML can hold it. vl-convert aborts the process on any other."""
    return text.translate(_SYMBOLS)


def inert_title(title: str) -> str:
    """Vega-Lite pastes titles into expressions, which a line break, a backslash or a name like "constructor" can break.

    An invisible character after each backslash, and at the end, disarms the last two.
    """
    line = _LINE_BREAKS.sub(" ", drawable(title))
    return line and line.replace("\\", "\\" + _INVISIBLE) + _INVISIBLE


def with_texts(part: Any, change: Callable[[str, str], str], key: str = "") -> Any:
    """A copy of some JSON in which each text is `change(its key, the text)`."""
    if isinstance(part, dict):
        return {name: with_texts(value, change, name) for name, value in part.items()}
    if isinstance(part, list | tuple):
        return [with_texts(item, change, key) for item in part]
    return change(key, part) if isinstance(part, str) else part


def stand_ins(text: str) -> dict[int, int]:
    """For each emoji or rare Chinese character in the text, a private-use character that is not in it.

    JavaScript counts those as two. Vega may shorten a label between the halves, and vl-convert then fails.
    """
    codes = set(map(ord, set(text)))
    free = chain((code for code in range(0xE000, 0xF900) if code not in codes), repeat(0xFFFD))
    return dict(zip(sorted(code for code in codes if code > 0xFFFF), free, strict=False))
