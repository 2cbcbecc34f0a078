"""Weka's ARFF files, dense or sparse."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lib.data import limits
from lib.data.model import Kind
from lib.data.tables.declarations import Declarations
from lib.data.tables.typed.contents import CELLS_AT_ONCE, Contents, as_text, as_texts, check_size
from lib.errors import UserError

# Its name, its type, and the rest of the line, where a date has its format.
_ATTRIBUTE = re.compile(r"""(?im)^\s*@attribute\s+("[^"\n]*"|'(?:\\.|[^'\n])*'|[^\s{]+)\s*(\{.*\}|\w+)(.*)$""")
# A value: in quotes, or else bare.
_VALUE = re.compile(r"""("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+')|[^\s,{}"']++(?: ++[^\s,{}"']++)*+""")
# The fields of Java's date formats, as Python writes them. Time zones are ignored, as in every other file.
_DATE_FIELDS = {
    **{"yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j", "EEEE": "%A", "E": "%a"},
    **{"H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "z": "", "Z": "", "X": ""},
}


def read(data: bytes, max_rows: int) -> Contents:
    head, *rest = re.split(r"(?im)^\s*@data\b", re.sub(r"\r\n?", "\n", data.decode()), maxsplit=1)
    attributes = _ATTRIBUTE.findall(head)
    lines = re.findall(r"(?m)^[^\S\n]*+[^%\n].*", "".join(rest)) if attributes else []
    check_size(len(lines), len(attributes), max_rows)
    names, columns = _parse(attributes, lines)
    kinds = {}
    for at, (_name, kind, form) in enumerate(attributes):
        form = re.sub(r"""^(["'])(.*)\1.*""", r"\2", form.strip()).replace("\\'", "'")
        if kind.startswith("{"):
            kinds[at] = Kind.CATEGORY
        # A format without a year, such as HH:mm, holds no date.
        elif kind.lower() == "date" and (not form or "y" in form):
            kinds[at] = Kind.DATE
            columns[at] = _year_first(columns[at], form) if form else columns[at]
    target = next((at for at, name in enumerate(names) if name.lower() == "class"), None)
    return Contents(names, *as_texts(columns), Declarations(kinds, target=target))


def _quoted(text: str) -> str:
    """With quotes around labels of several words. The format asks for them, but not every program writes them."""
    return _VALUE.sub(lambda found: f"'{found[0]}'" if not found[1] and " " in found[0] else found[0], text)


def _parse(attributes: list[tuple[str, str, str]], lines: list[str]) -> tuple[list[str], list[pa.ChunkedArray]]:
    """The names and the columns."""
    # This is liac-arff, which has no wheel of its own. SciPy's reader knows neither text nor sparse rows.
    from sklearn.externals import _arff

    # The library knows no dates, ranges or tabs in a declaration, and cuts the decimals off an "integer".
    plain = {"date": "string", "integer": "real"}
    head = [f"@attribute {name} {plain.get(kind.lower(), _quoted(kind))}" for name, kind, _form in attributes]
    if any(_quoted(kind) != kind for _name, kind, _form in attributes):
        lines = [line if line.lstrip().startswith("{") else _quoted(line) for line in lines]
    unread = iter(["@relation table", *head, "@data", *lines])
    try:
        found = _arff.load(unread, return_type=_arff.DENSE_GEN)
    except (_arff.ArffException, ValueError, IndexError):
        raise UserError(
            "The ARFF file's attributes cannot be read. Each must be numeric, nominal, a string or a date, "
            "and have a name of its own."
        ) from None
    names, kinds = zip(*found["attributes"], strict=True)
    # A sparse row stands for the first label of each nominal attribute that it does not name.
    implied = sum(len((kind[0] or "").encode()) if isinstance(kind, list) and kind else 1 for kind in kinds)
    limits.check_typed(len(lines) * len(kinds), len(lines) * implied)
    try:
        return list(names), _columns(found["data"], kinds)
    except (_arff.ArffException, ValueError, IndexError):
        line = lines[-1 - len(list(unread))]
        raise UserError(
            "Row “{row}” of the ARFF file does not fit its attributes. Correct or remove it.", row=line[:60]
        ) from None


def _columns(rows: Iterator[list[Any]], kinds: tuple[Any, ...]) -> list[pa.ChunkedArray]:
    types = [pa.float64() if kind in ("NUMERIC", "REAL") else pa.string() for kind in kinds]
    chunks: list[list[pa.Array]] = [[] for _kind in kinds]
    while some := list(islice(rows, CELLS_AT_ONCE // len(kinds))):
        for at, values in enumerate(zip(*some, strict=True)):
            chunks[at].append(pa.array(values, types[at]))
    return [pa.chunked_array(parts, kind) for parts, kind in zip(chunks, types, strict=True)]


def _year_first(cells: pa.ChunkedArray, form: str) -> pa.ChunkedArray:
    """Dates in a Java format, such as dd/MM/yyyy, as 2024-05-01. Cells that do not fit it stay as they are."""

    def field(found: re.Match[str]) -> str:
        return found[1] if found[1] is not None else _DATE_FIELDS.get(found[0], _DATE_FIELDS.get(found[2], found[0]))

    python_form = re.sub(r"'([^']*)'|([a-zA-Z])\2*", field, form).strip()
    try:
        moments = pd.to_datetime(cells.to_pandas(), format=python_form, exact=False, errors="coerce")
    except (ValueError, re.error):
        return cells
    return pc.if_else(moments.isna().to_numpy(), cells, as_text(pa.array(moments)))
