"""Parquet files."""

from collections import Counter

import pyarrow as pa
from pyarrow.parquet import ColumnChunkMetaData, ParquetFile

from lib.data import limits
from lib.data.model import Kind
from lib.data.tables.declarations import Declarations
from lib.data.tables.typed.contents import Contents, as_texts, check_size
from lib.i18n import Message


def read(data: bytes, max_rows: int) -> Contents:
    file = ParquetFile(pa.BufferReader(data))
    about, schema = file.metadata, file.schema_arrow
    others = [field.name for field in schema if not _is_flat(field.type)]
    names = [name for name in dict.fromkeys(schema.names) if name not in others]
    check_size(about.num_rows, len(schema) - len(others), max_rows)
    groups = map(about.row_group, range(about.num_row_groups))
    wanted = set(names)
    chunks = [chunk for group in groups for chunk in map(group.column, range(group.num_columns))]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema in wanted]
    limits.check_typed(0, sum(chunk.total_uncompressed_size for chunk in chunks))
    _check_shared_prefixes(file, chunks)
    # Repeated texts stay stored once until their size is known. Old timestamps (INT96) overflow in nanoseconds.
    repeated = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page} - _prefixed(chunks)
    table = ParquetFile(pa.BufferReader(data), read_dictionary=repeated, coerce_int96_timestamp_unit="us").read(names)
    # A name such as a.b also asks for that part of a nested column.
    table = table.select([at for at, field in enumerate(table.schema) if _is_flat(field.type)])
    declared = {field.name: _kind(field) for field in schema}
    kinds = {at: kind for at, name in enumerate(table.column_names) if (kind := declared[name])}
    notes = []
    if others:
        notes.append(Message("Columns of lists or binary data are left out: {columns}.", columns=", ".join(others)))
    return Contents(table.column_names, *as_texts(table.columns), Declarations(kinds), tuple(notes))


def _is_flat(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType))


def _kind(field: pa.Field) -> Kind | None:
    if field.name.startswith("__index_level_"):
        return Kind.IDENTIFIER  # These are the row labels of a DataFrame.
    if pa.types.is_timestamp(field.type) or pa.types.is_date(field.type):
        return Kind.DATE
    return Kind.CATEGORY if pa.types.is_dictionary(field.type) else None


def _prefixed(chunks: list[ColumnChunkMetaData]) -> set[str]:
    """The columns in which a text stores only what it does not share with the one before."""
    return {chunk.path_in_schema for chunk in chunks if "DELTA_BYTE_ARRAY" in chunk.encodings}


def _check_shared_prefixes(file: ParquetFile, chunks: list[ColumnChunkMetaData]) -> None:
    """Such texts can only be measured by reading them. None is longer than all that its column stores."""
    stored: Counter[str] = Counter()
    for chunk in chunks:
        stored[chunk.path_in_schema] += chunk.total_uncompressed_size
    size = 0
    for name in _prefixed(chunks):
        rows = max(1, limits.MAX_TYPED_BYTES // max(stored[name], 1))
        for batch in file.iter_batches(rows, columns=[name], use_threads=False):
            size += batch.nbytes
            limits.check_typed(0, size)
