"""Reading ratings and logs: long tables, matrices, baskets, JSON and MovieLens's zips, perhaps with titles."""

from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from lib.data import limits
from lib.data.columns import digest, unique_names
from lib.data.files import opened_zip, unpacked
from lib.data.ratings import from_json, from_table
from lib.data.ratings.roles import look_counted, named
from lib.data.ratings.rows import Doubt, ids
from lib.data.ratings.rows import Format as Format
from lib.data.tables import Options
from lib.errors import UserError
from lib.i18n import N_, Message

# The ratings file and the titles file of each MovieLens edition.
MOVIELENS_FILES = {"ratings.csv": "movies.csv", "ratings.dat": "movies.dat", "u.data": "u.item"}


@dataclass(frozen=True, eq=False)
class Ratings:
    """Ratings, once read. In a log, an interaction's rating is its count, or 1 where there is none."""

    name: str  # of the file or sample
    frame: pd.DataFrame  # columns user, item (both text) and rating, with no gaps and no pair twice
    digest: str  # stands for the contents in cache keys
    reading: Format = field(default_factory=Format)  # how the file was read
    columns: tuple[str, ...] = ()  # all that a long table had
    notes: tuple[Message, ...] = ()  # what was doubtful, and what was done about it
    times: np.ndarray | None = None  # numbers in the order of time, one for each row of the frame, if it is dated
    count_columns: tuple[str, ...] = ()  # those that would be counts if they were chosen as the rating
    unsure: bool = False  # whether the columns were guessed among several, so that the user should check them
    questions: tuple[Doubt, ...] = ()  # other guesses that the user should check

    @property
    def is_log(self) -> bool:
        """Whether these are purchases or plays, which say what people chose and not what they thought of it."""
        return look_counted(self.frame["rating"]) if self.reading.counts is None else self.reading.counts


def read_ratings(data: bytes, name: str, reading: Format | None = None) -> Ratings:
    """The ratings or interactions in a file. Raises UserError if there are none."""
    limits.check_bytes(len(data))
    reading = reading or Format()
    (inner, inner_name), titles = _unzip(data, name)
    reader = from_json if from_json.is_json(inner, inner_name) else from_table
    rows, encoding = reader.read(inner, reading)
    counts = rows.counts if reading.counts is None else reading.counts
    counts = look_counted(rows.frame["rating"]) if counts is None else counts
    complete, notes = _complete_rows(rows.frame)
    frame, merged = _one_count_each(complete) if counts else _one_rating_each(complete)
    notes += merged
    ratings = Ratings(
        name=name,
        frame=frame[["user", "item", "rating"]],
        digest=digest(data, reading),
        reading=Format(rows.layout, rows.roles or None, encoding, counts, rows.time),
        columns=rows.columns,
        notes=(*rows.notes, *notes, *_spelling_notes(frame)),
        times=frame["time"].to_numpy() if rows.time else None,
        count_columns=rows.count_columns,
        unsure=rows.unsure,
        questions=rows.questions,
    )
    if rows.titles is not None:
        ratings = _apply_titles(ratings, rows.titles)
    return with_titles(ratings, *titles) if titles else ratings


def with_titles(ratings: Ratings, data: bytes, name: str) -> Ratings:
    """The ratings with each item's id replaced by its title, from a table of ids and titles."""
    table = from_table.untidied(data, Options())
    columns = list(table.frame)
    keys = [key for key in named("item", columns) if key not in named("title", columns)]
    key = (keys or columns)[0]
    words = [*named("title", columns), *table.frame.select_dtypes("str")]
    title = next((column for column in words if column != key), None)
    if title is None:
        raise UserError("A file of titles needs a column of item ids and a column of titles.")
    titles = ids(table.written[title]).set_axis(ids(table.written[key]))
    # In a file of only text, the header may really be the first title. Taking it as one too does no harm.
    if table.header:
        titles = pd.concat([titles, pd.Series({key: title}, dtype="str")])
    return _apply_titles(replace(ratings, digest=digest(ratings.digest, data)), titles)


def _apply_titles(ratings: Ratings, titles: pd.Series) -> Ratings:
    """Replace ids by titles. An item without a title keeps its id, and a shared title is followed by the id."""
    codes, items = pd.factorize(ratings.frame["item"], sort=True)
    titles = titles.dropna()
    found = titles[~titles.index.duplicated()].reindex(items)
    if found.isna().all():
        raise UserError(
            "None of the titles matches an item. Use the same ids as in the ratings, such as “{item}”.",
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
    damaged = UserError(
        "The file cannot be unpacked. It may be cut short or protected by a password. Download or save it again."
    )
    with opened_zip(data, damaged) as archive:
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
            return unpacked(archive, members[file]), file

        titles = MOVIELENS_FILES.get(found[0], "")
        return read(found[0]), read(titles) if titles in members else None


def _complete_rows(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Message]]:
    """The rows without gaps, and a note on the others."""
    complete = frame[frame["user"].notna() & frame["item"].notna() & np.isfinite(frame["rating"])]
    if complete.empty:
        raise UserError("The file holds no ratings. Each rating needs a user, an item and a number.")
    notes = []
    if gaps := len(frame) - len(complete):
        notes.append(Message("Entries with no user, item or number are left out: {count:,}.", count=gaps))
    return complete, notes


def _one_rating_each(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Message]]:
    """Keep only a user's latest rating of each item: by its date, or else by its place in the file."""
    text = N_("Where a user rated an item again, the last rating in the file counts. Earlier ones left out: {count:,}.")
    if "time" in frame:
        text = N_("Where a user rated an item again, the latest rating counts. Earlier ones left out: {count:,}.")
        frame = frame.sort_values("time", kind="stable", na_position="first")
    kept = frame.drop_duplicates(["user", "item"], keep="last").sort_index(ignore_index=True)
    notes = [Message(text, count=len(frame) - len(kept))] if len(kept) < len(frame) else []
    return kept, notes + _scale_notes(kept["rating"])


def _one_count_each(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Message]]:
    """Add up a user's counts of each item, so that a return cancels a purchase. The earliest time is kept."""
    bare = (frame["rating"] == 1).all()
    how = {"rating": "first" if bare else "sum", **({"time": "min"} if "time" in frame else {})}
    pairs = frame.groupby(["user", "item"], sort=False, as_index=False).agg(how)
    kept, notes = pairs[pairs["rating"] > 0].reset_index(drop=True), []
    if kept.empty:
        raise UserError("No count in the file is above 0, so there is nothing to learn from. Check the count column.")
    if repeats := len(frame) - len(pairs):
        text = N_("Rows that repeat a user and an item are added up: {count:,}.")
        if bare:
            text = N_("Rows that repeat a user and an item count once: {count:,}.")
        notes.append(Message(text, count=repeats))
    if nothing := len(pairs) - len(kept):
        text = N_("Counts that add up to 0 or less, as after a return, are left out: {count:,}.")
        notes.append(Message(text, count=nothing))
    return kept, notes


def _spelling_notes(frame: pd.DataFrame) -> list[Message]:
    """Point out names such as Ann and ANN. They are not merged, because ids may differ in case alone."""
    notes = []
    for column in ("user", "item"):
        names = frame[column].drop_duplicates()
        keys = names.str.normalize("NFKC").str.lower().str.replace("’", "'").str.rstrip(".。")
        again = keys[keys.duplicated()]
        if len(again):
            first, second = names[keys == again.iloc[0]][:2]
            text = N_("“{first}” and “{second}” count as two names. If they are one, spell them alike in the file.")
            notes.append(Message(text, first=first, second=second))
    return notes


def _scale_notes(ratings: pd.Series) -> list[Message]:
    """Warn of values such as 0, -1 or 99, which count as ratings here but may mean “not rated”."""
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
