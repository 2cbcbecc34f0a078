"""A link as text. However much it holds, it stays short enough for a proxy.

A link that would be too long gets a code of six characters in place of each column's name. If that is not enough,
its longest values are left out, and only a fingerprint stands for them. The tab that wrote it still knows them.
"""

import base64
import hashlib
import zlib
from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from lib.data import drawing_links

# The parameters of a link. Most have one value.
Params = dict[str, list[str]]

# Proxies refuse addresses from about 4,000 characters. The rest is room for the server's own name.
MOST_CHARACTERS = 3800
MARK, CODE_LENGTH = "~", 6
# The parameters whose values are names of columns. Those of `kind` follow a kind and a colon.
NAMING = ("features", "without", "total", "keep", "kind", "target", "group", "per", "truth", "along", "x", "y")


def address(path: str, params: Params) -> str:
    return f"/{path}?{_query(shortened(params))}".removesuffix("?")


def shortened(params: Params) -> Params:
    short, lengths = dict(params), {name: _length(name, values) for name, values in params.items()}
    for shorten in (_coded, _left_out):
        for name in sorted(short, key=lambda name: -lengths[name]):
            if sum(lengths.values()) - len("&") > MOST_CHARACTERS:
                short[name] = shorten(name, short[name])
                lengths[name] = _length(name, short[name])
    return short


def has_whole_drawing(params: Params) -> bool:
    """False if the link's drawing is too large for its address."""
    return shortened(params).get(drawing_links.PARAMETER) == params.get(drawing_links.PARAMETER)


def lengthened(params: Params, known: Params) -> Params:
    """The link with the values of `known` wherever it has a short form of those."""

    def stands_for(name: str) -> bool:
        coded = _coded(name, known[name])
        return params[name] in (coded, _left_out(name, coded))

    return params | {name: known[name] for name in params if name in known and stands_for(name)}


def decoded(texts: Sequence[str], names: Iterable[str]) -> list[str]:
    """The texts, with each run of codes replaced by the `names` that it stands for. An unknown code stays a code."""
    if not any(text.startswith(MARK) for text in texts):
        return list(texts)
    by_code = {_code(name): name for name in names}
    found = []
    for text in texts:
        if text.startswith(MARK) and text not in by_code.values():
            codes = [text[at : at + CODE_LENGTH] for at in range(1, len(text), CODE_LENGTH)]
            found += [by_code.get(code, MARK + code) for code in codes] or [text]
        else:
            found.append(text)
    return found


def _query(params: Params) -> str:
    return urlencode(params, doseq=True)


def _length(parameter: str, values: list[str]) -> int:
    """The characters that a parameter takes in a link, with the "&" after it."""
    return len(_query({parameter: values}) + "&") if values else 0


def _code(name: str) -> str:
    digest = hashlib.sha256(name.encode(errors="replace")).digest()
    return base64.urlsafe_b64encode(digest).decode()[:CODE_LENGTH]


def _coded(parameter: str, values: list[str]) -> list[str]:
    if parameter not in NAMING:
        return values
    runs: dict[str, str] = {}
    as_they_are = []
    for value in values:
        kind, colon, name = value.partition(":") if parameter == "kind" else ("", "", value)
        if not name or name.startswith(MARK):
            as_they_are.append(value)
        else:
            runs[kind + colon] = runs.get(kind + colon, MARK) + _code(name)
    return [*as_they_are, *(start + run for start, run in runs.items())]


def _left_out(parameter: str, values: list[str]) -> list[str]:
    if parameter == drawing_links.PARAMETER and values:
        return [drawing_links.fingerprint(values[-1])]
    return [f"…{zlib.crc32(_query({parameter: values}).encode()):08x}"]
