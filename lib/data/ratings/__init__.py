"""Reading ratings: long tables, matrices, JSON and MovieLens's zips, with an optional file of titles."""

import io
import zipfile
import zlib
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from lib.data import limits
from lib.data.columns import digest, unique_names
from lib.data.ratings import from_json
from lib.data.ratings import layouts as layouts
from lib.data.ratings.layouts import Rows
from lib.data.tables import Options, read_table
from lib.errors import UserError
from lib.i18n import N_, Message

# The ratings file and the titles file of each MovieLens edition.
MOVIELENS_FILES = {"ratings.csv": "movies.csv", "ratings.dat": "movies.dat", "u.data": "u.item"}


@dataclass(frozen=True)
class Reading:
    """How to read a file. What is None is detected."""

    layout: str | None = None  # a row holds one rating ("long"), or all of a user's ("users") or item's ("items")
    roles: tuple[str, ...] | None = None  # a long table's user, item and rating columns
    encoding: str | None = None  # a Python codec name


@dataclass(frozen=True, eq=False)
class Ratings:
    """Ratings, once read."""

    name: str  # of the file or sample
    frame: pd.DataFrame  # columns user, item (both text) and rating, with no gaps and no pair twice
    digest: str  # stands for the contents in cache keys
    reading: Reading = Reading()  # how the file was read
    columns: tuple[str, ...] = ()  # all that a long table had
    repeats: int = 0  # how many ratings gave way to a later one of the same pair
    notes: tuple[Message, ...] = ()  # what was doubtful, and what was done about it


def read_ratings(data: bytes, name: str, reading: Reading | None = None) -> Ratings:
    """The ratings in a file. Of repeated ratings the last counts. Raises UserError if there are none."""
    limits.check_bytes(len(data))
    reading = reading or Reading()
    (inner, inner_name), titles = _unzip(data, name)
    if from_json.is_json(inner, inner_name):
        encoding: str | None
        rows, encoding = from_json.read(inner, reading.encoding, reading.layout, reading.roles)
    else:
        rows, encoding = _table_rows(inner, inner_name, reading)
    frame, repeats, notes = _usable_rows(rows.frame)
    ratings = Ratings(
        name=name,
        frame=frame,
        digest=digest(data, reading),
        reading=Reading(rows.layout, rows.roles or None, encoding),
        columns=rows.columns,
        repeats=repeats,
        notes=(*rows.notes, *notes, *_scale_notes(frame["rating"]), *_spelling_notes(frame)),
    )
    if rows.titles is not None:
        ratings = _apply_titles(ratings, rows.titles)
    return with_titles(ratings, *titles) if titles else ratings


def with_titles(ratings: Ratings, data: bytes, name: str) -> Ratings:
    """The ratings with each item's id replaced by its title, from a table of ids and titles."""
    table = read_table(data, name, max_rows=layouts.MAX_RATINGS)
    columns = list(table.frame)
    keys = [key for key in layouts.named("item", columns) if key not in layouts.named("title", columns)]
    key = (keys or columns)[0]
    words = [*layouts.named("title", columns), *table.frame.select_dtypes("str")]
    title = next((column for column in words if column != key), None)
    if title is None:
        raise UserError("A file of titles needs a column of item ids and a column of titles.")
    titles = layouts.ids(table.written[title]).set_axis(layouts.ids(table.written[key]))
    # Among words alone, a first row of data cannot be told from a header. As a row, a header does no harm.
    if table.header:
        titles = pd.concat([titles, pd.Series({key: title}, dtype="str")])
    return _apply_titles(replace(ratings, digest=digest(ratings.digest, data)), titles)


def _apply_titles(ratings: Ratings, titles: pd.Series) -> Ratings:
    """An item without a title keeps its id, and items that share a title stay apart."""
    codes, items = pd.factorize(ratings.frame["item"], sort=True)
    titles = titles.dropna()
    found = titles[~titles.index.duplicated()].reindex(items)
    if found.isna().all():
        raise UserError(
            "None of the titles belongs to an item of the ratings, whose ids look like “{item}”.",
            item=items[0],
        )
    names = found.fillna(items.to_series())
    names = names.where(~names.duplicated(keep=False), names + " #" + items)
    notes = ratings.notes
    if untitled := int(found.isna().sum()):
        notes += (Message("Items without a title keep their id: {count:,}.", count=untitled),)
    frame = ratings.frame.assign(item=pd.array(unique_names(names), dtype="str").take(codes))
    return replace(ratings, frame=frame, notes=notes)


def _unzip(data: bytes, name: str) -> tuple[tuple[bytes, str], tuple[bytes, str] | None]:
    """The ratings file and the titles file within a zip. Any other file, a workbook too, is left as it is."""
    if not data.startswith(b"PK\x03\x04"):
        return (data, name), None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {PurePosixPath(m.filename).name: m for m in archive.infolist() if not m.is_dir()}
            members = {file: member for file, member in members.items() if not file.startswith(".")}
            if {"[Content_Types].xml", "mimetype"} & set(members):
                return (data, name), None
            found = [file for file in MOVIELENS_FILES if file in members] or list(members)
            if len(found) != 1:
                raise UserError(
                    "The zip holds no ratings.csv, ratings.dat or u.data. Unpack it and upload the ratings file."
                )

            def read(file: str) -> tuple[bytes, str]:
                limits.check_bytes(members[file].file_size)
                return archive.read(members[file]), file

            titles = MOVIELENS_FILES.get(found[0], "")
            return read(found[0]), read(titles) if titles in members else None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(
            "The file cannot be unpacked. It may be cut short or protected by a password. Download or save it again."
        ) from error


def _table_rows(data: bytes, name: str, reading: Reading) -> tuple[Rows, str | None]:
    options = Options(encoding=reading.encoding, header=True if reading.layout in ("users", "items") else None)
    table = read_table(data, name, options, max_rows=layouts.MAX_RATINGS)
    corner = str(table.written.iloc[0, 0])
    # A matrix whose items go by number has a header that looks like data, all but its corner.
    if not table.header and (layouts.named("user", [corner]) or layouts.named("item", [corner])):
        table = read_table(data, name, replace(options, header=True), max_rows=layouts.MAX_RATINGS)
    layout = reading.layout or layouts.find_layout(table, table.header)
    rows = layouts.long(table, reading.roles) if layout == "long" else layouts.wide(table, layout)
    # Ids are text here, so the table's doubts about their spelling or kind do not apply.
    unused = set(table.frame) - {rows.roles[2]} if rows.roles else {layouts.name_column(table)}
    notes = [note for note in table.notes if note.values.get("column") not in unused]
    if table.lines_dropped:
        notes.append(Message("Lines outside the table are left out: {count:,}.", count=table.lines_dropped))
    return replace(rows, notes=(*rows.notes, *notes)), table.encoding


def _usable_rows(frame: pd.DataFrame) -> tuple[pd.DataFrame, int, list[Message]]:
    """The usable rows, how many were repeats, and notes on what was left out."""
    complete = frame[frame["user"].notna() & frame["item"].notna() & np.isfinite(frame["rating"])]
    if complete.empty:
        raise UserError("The file holds no ratings. Each needs a user, an item and a number.")
    kept = complete.drop_duplicates(["user", "item"], keep="last", ignore_index=True)
    notes = []
    if gaps := len(frame) - len(complete):
        notes.append(Message("Entries with no user, item or numeric rating are left out: {count:,}.", count=gaps))
    if repeats := len(complete) - len(kept):
        text = N_(
            "Where a user rated an item again, the last rating in the file counts. Earlier ones left out: {count:,}."
        )
        notes.append(Message(text, count=repeats))
    return kept, repeats, notes


def _spelling_notes(frame: pd.DataFrame) -> list[Message]:
    """Point out names such as Ann and ANN. They are not merged, because ids may differ in case alone."""
    notes = []
    for column in ("user", "item"):
        names = frame[column].drop_duplicates()
        keys = names.str.normalize("NFKC").str.lower().str.rstrip(".。")
        again = keys[keys.duplicated()]
        if len(again):
            first, second = names[keys == again.iloc[0]][:2]
            text = N_("“{first}” and “{second}” count as two. If they are one, spell them alike in the file.")
            notes.append(Message(text, first=first, second=second))
    return notes


def _scale_notes(ratings: pd.Series) -> list[Message]:
    """Files mark “not rated” with 0, -1 or 99 too. They count as ratings, so they are pointed out."""
    notes = []
    if (ratings == 0).mean() > 0.25 and ratings.nunique() > 2:
        notes.append(Message("A 0 counts as a rating. If it means “not rated”, leave those cells empty."))
    levels = np.sort(ratings.unique())
    if len(levels) <= 3:
        return notes
    gaps = np.diff(levels)
    text = N_(
        "The rating {value:g} lies far from all others. If it is a slip or means “not rated”, "
        "correct it or leave the cell empty."
    )
    for level, gap in ((levels[0], gaps[0]), (levels[-1], gaps[-1])):
        if gap > max(gaps.sum() / 2, 4) or (level == -1 and levels[1] >= 1):
            notes.append(Message(text, value=float(level)))
    return notes
