"""Ratings in JSON: {user: {item: rating}} or {user: [item]}, [[item]], or a table as programs write it."""

import json
import re
from typing import Any

import pandas as pd

from lib.data.cells.text import to_text
from lib.data.columns import from_frame
from lib.data.ratings import baskets, layouts, long_tables
from lib.data.ratings.roles import named
from lib.data.ratings.rows import Format, Rows, check_count, ids
from lib.data.tables.decoding import decode
from lib.errors import UserError


class _Pairs(list[tuple[str, Any]]):
    """A JSON object with its repeated keys, which a dict would drop uncounted."""


def is_json(data: bytes, name: str) -> bool:
    start = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")
    if re.match(rb"\s*(\[\s*)?\{\s*[\"'}]", start):
        return True
    return bool(start.strip()) and name.lower().endswith(".json")


def read(data: bytes, reading: Format) -> tuple[Rows, str]:
    """The rows, and the file's encoding."""
    text = decode(data, reading.encoding)
    return _parse(text.utf8, reading), text.encoding


def _parse(text: bytes, reading: Format) -> Rows:
    try:
        top = json.loads(text, object_pairs_hook=_Pairs)
    except json.JSONDecodeError as error:
        raise UserError(
            "The JSON is broken at line {line}, column {column}. Look there for a missing or extra comma, "
            "bracket or double quote.",
            line=error.lineno,
            column=error.colno,
        ) from error
    except (RecursionError, ValueError) as error:
        raise _wrong_shape() from error
    # Unwrap {"ratings": ...}.
    if isinstance(top, _Pairs) and len(top) == 1 and _holds_objects(top[0][1]):
        top = top[0][1]
    if isinstance(top, _Pairs) and top and all(_is_list_of_names(items) for user, items in top):
        return _listed_rows(top, reading)
    if type(top) is list and top and all(map(_is_list_of_names, top)):
        layout = reading.layout if reading.layout in baskets.LAYOUTS else None
        if rows := baskets.read(([to_text(item) for item in basket] for basket in top), layout):
            return rows
    if not _holds_objects(top):
        raise _wrong_shape()
    if not isinstance(top, _Pairs):
        return _long_rows(pd.DataFrame(map(dict, top)), reading)
    if _has_column_names(top):
        return _long_rows(pd.DataFrame({key: dict(column) for key, column in top}), reading)
    return _nested_rows(top, reading.layout)


def _has_column_names(top: _Pairs) -> bool:
    keys = [key for key, value in top]
    return len(keys) < 20 and bool(named("user", keys)) and bool(named("rating", keys) or named("item", keys))


def _is_list_of_names(node: object) -> bool:
    return type(node) is list and not any(isinstance(value, list) for value in node)


def _listed_rows(top: _Pairs, reading: Format) -> Rows:
    """Each user's list of items, or else a table as a list for each column."""
    if _has_column_names(top):
        return _long_rows(pd.DataFrame({key: pd.Series(column) for key, column in top}), reading)
    return _nested_rows(_Pairs((user, [(item, 1) for item in items]) for user, items in top), reading.layout)


def _holds_objects(node: object) -> bool:
    if not isinstance(node, list) or not node:
        return False
    values = [value for key, value in node] if isinstance(node, _Pairs) else node
    return all(isinstance(value, _Pairs) for value in values)


def _long_rows(frame: pd.DataFrame, reading: Format) -> Rows:
    return long_tables.read(from_frame(frame, ""), reading)


def _nested_rows(top: _Pairs, layout: str | None) -> Rows:
    check_count(sum(value is not None for outer, rated in top for inner, value in rated))
    entries = [(outer, inner, value) for outer, rated in top for inner, value in rated if value is not None]
    if any(isinstance(value, list) for outer, inner, value in entries):
        raise _wrong_shape()
    frame = pd.DataFrame(entries, columns=["outer", "inner", "value"], dtype=object)
    outer, inner = ids(frame["outer"]), ids(frame["inner"])
    if layout not in ("users", "items"):
        layout = layouts.orientation(outer.drop_duplicates(), inner.drop_duplicates())
    ratings = pd.to_numeric(frame["value"], errors="coerce").to_numpy(float)
    return Rows(layouts.oriented(outer, inner, ratings, layout), layout)


def _wrong_shape() -> UserError:
    return UserError(
        "This JSON does not hold ratings. It should map each user to items and ratings, as in {example}.",
        example='{"Ann": {"Alien": 4, "Up": 5}}',
    )
