"""Files that declare their columns: ARFF, SPSS, Stata and Parquet. There is no layout to detect in them."""

import io
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
import pyreadstat

from lib.data import limits
from lib.data.cells.identifiers import FEW
from lib.data.cells.text import to_text, trimmed
from lib.data.model import Kind
from lib.data.tables.declarations import Declarations
from lib.errors import UserError
from lib.i18n import Message

FORMATS = ("ARFF", "SPSS", "Stata", "Parquet")

_ARFF_ATTRIBUTE = re.compile(r"""(?im)^\s*@attribute\s+("[^"\n]*"|'(?:\\.|[^'\n])*'|[^\s{]+)\s*(\{.*\}|\w+).*$""")
_DAMAGE = (pa.ArrowException, pyreadstat.ReadstatError, pyreadstat.PyreadstatError, OSError, UnicodeError)


@dataclass(frozen=True)
class Contents:
    """A file's columns as text, as the other readers give them."""

    names: list[str]
    columns: list[pa.StringArray]  # numbers have a decimal point
    numbers: frozenset[int]  # the positions of the columns that were stored as numbers
    declared: Declarations
    notes: tuple[Message, ...] = ()  # what was left out


def read(data: bytes, format: str, max_rows: int) -> Contents:
    """The contents of a file in one of the FORMATS. An ARFF file must be in UTF-8 by now."""
    readers: dict[str, Callable[[bytes, int], Contents]] = {
        "ARFF": _arff,
        "SPSS": partial(_statistical, pyreadstat.read_sav),
        "Stata": partial(_statistical, pyreadstat.read_dta),
        "Parquet": _parquet,
    }
    try:
        return readers[format](data, max_rows)
    except _DAMAGE:
        raise UserError(
            "The {format} file cannot be opened. It may be cut short or damaged. Save it again, or as CSV.",
            format=format,
        ) from None


def _check_size(rows: int, columns: int, max_rows: int) -> None:
    limits.check_rows(rows, max_rows)
    limits.check_cells(rows, columns)


def _arff(data: bytes, max_rows: int) -> Contents:
    # This is liac-arff, which has no wheel of its own. SciPy's reader knows neither text nor sparse rows.
    from sklearn.externals import _arff

    head, *rest = re.split(r"(?im)^\s*@data\b", re.sub(r"\r\n?", "\n", data.decode()), maxsplit=1)
    attributes = _ARFF_ATTRIBUTE.findall(head)
    rows = "".join(rest).splitlines() if attributes else []
    _check_size(sum(line.strip()[:1] not in ("", "%") for line in rows), len(attributes), max_rows)
    # The library knows no dates, ranges or tabs in a declaration, and cuts the decimals off an "integer".
    plain = {"date": "string", "integer": "real"}
    lines = [f"@attribute {name} {plain.get(kind.lower(), kind)}" for name, kind in attributes]
    try:
        found = _arff.loads("\n".join(["@relation table", *lines, "@data", *rows]))
    except (_arff.ArffException, ValueError) as error:
        line = getattr(error, "line", 0) - len(lines) - 2
        if line <= 0:
            raise UserError(
                "The ARFF file's attributes cannot be read. Each must be numeric, nominal, a string or a date, "
                "and have a name of its own."
            ) from None
        raise UserError(
            "Row “{row}” of the ARFF file does not fit its attributes. Correct or remove it.", row=rows[line - 1][:60]
        ) from None
    names = [name for name, _kind in found["attributes"]]
    kinds = {at: Kind.CATEGORY for at, (_name, kind) in enumerate(attributes) if kind.startswith("{")}
    kinds |= {at: Kind.DATE for at, (_name, kind) in enumerate(attributes) if kind.lower() == "date"}
    # Weka predicts the last attribute.
    target = next((at for at, name in enumerate(names) if name.lower() == "class"), len(names) - 1)
    columns = [pa.array(column) for column in zip(*found["data"], strict=True)]
    return _contents(names, columns, Declarations(kinds, target=target))


def _statistical(reader: Callable[..., Any], data: bytes, max_rows: int) -> Contents:
    """SPSS or Stata. The library leaves out the codes that the file declares as missing."""
    about = reader(io.BytesIO(data), metadataonly=True)[1]
    _check_size(about.number_rows or 0, about.number_columns, max_rows)
    frame, about = reader(io.BytesIO(data), row_limit=max_rows + 1)
    _check_size(len(frame), len(frame.columns), max_rows)
    kinds, columns = {}, []
    for at, (name, values) in enumerate(frame.items()):
        labels = about.variable_value_labels.get(name, {})
        if _are_categories(values, labels, about.variable_measure.get(name)):
            kinds[at] = Kind.CATEGORY
            values = values.map({value: labels.get(value, to_text(value)) for value in values.dropna().unique()})
        columns.append(pa.array(values, from_pandas=True))
    descriptions = {at: label for at, label in enumerate(about.column_labels) if label}
    return _contents(list(frame), columns, Declarations(kinds, descriptions))


def _are_categories(values: pd.Series, labels: Mapping[Any, str], measure: str | None) -> bool:
    """A scale with labels at its ends alone is still a number."""
    distinct = values.dropna().unique()
    if labels and all(value in labels or value == "" for value in distinct):
        return True
    return measure == "nominal" and values.dtype.kind in "iuf" and len(distinct) <= FEW and not (distinct % 1).any()


def _parquet(data: bytes, max_rows: int) -> Contents:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    _check_size(about.num_rows, about.num_columns, max_rows)
    limits.check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    table = file.read()
    flat = [at for at, column in enumerate(table.columns) if _is_flat(column.type)]
    notes = []
    if others := [name for at, name in enumerate(table.column_names) if at not in flat]:
        notes.append(Message("Columns of lists or binary data are left out: {columns}.", columns=", ".join(others)))
    table = table.select(flat)
    kinds = {at: Kind.CATEGORY for at, column in enumerate(table.columns) if pa.types.is_dictionary(column.type)}
    # These are the row labels of a DataFrame.
    kinds |= {at: Kind.IDENTIFIER for at, name in enumerate(table.column_names) if name.startswith("__index_level_")}
    columns = [column.combine_chunks() for column in table.columns]
    return _contents(table.column_names, columns, Declarations(kinds), tuple(notes))


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _contents(
    names: list[str], columns: list[pa.Array], declared: Declarations, notes: tuple[Message, ...] = ()
) -> Contents:
    tests = (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal)
    numbers = frozenset(at for at, column in enumerate(columns) if any(test(column.type) for test in tests))
    return Contents(names, list(map(_as_text, columns)), numbers, declared, notes)


def _as_text(column: pa.Array | pa.ChunkedArray) -> pa.StringArray:
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_duration(column.type):
        seconds = column.to_pandas().dt.total_seconds()
        column = pa.array(seconds, from_pandas=True)
    elif pa.types.is_floating(column.type):
        # Arrow would write a long id with an exponent.
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 1e18))
        column = column.cast(pa.int64(), safe=False) if pc.all(whole).as_py() else column
    cells = column.cast(pa.string()).fill_null("")
    if pa.types.is_temporal(column.type):
        cells = pc.replace_substring_regex(cells, r"( 00:00:00(\.0+)?|\.0+)$", "")
    return trimmed(cells)
