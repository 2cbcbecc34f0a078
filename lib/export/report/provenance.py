"""In words: which data a result is on, how that was read and split, and what a report gives away of it."""

import re
from collections.abc import Sequence
from typing import Any

from lib.analysis import logs, shaping, sources
from lib.analysis.recommender import inputs as recommending
from lib.analysis.result import Origin
from lib.analysis.sources import DRAWING, Source
from lib.analysis.supervised import inputs as predicting
from lib.data import courses, image_samples, samples
from lib.data.images import Picture
from lib.data.paired import Paired
from lib.data.ratings import Ratings
from lib.data.tables import ReadTable
from lib.export.report.applying import Application
from lib.export.report.exhibit import Exhibit, origin_of
from lib.formats import joined, listed
from lib.i18n import N_, _

TABLE_SIZE = N_("{name}: {rows:,} {rows:row|rows} and {columns:,} {columns:column|columns}.")
RATINGS_SIZE = N_(
    "{name}: {ratings:,} {ratings:rating|ratings} by {users:,} {users:user|users} of {items:,} {items:item|items}."
)
MARKDOWN_LINK = r"\[(.*?)\]\((.*?)\)"


def _subject(origin: Origin) -> Source | Picture | Ratings | Application:
    """The data within a page's inputs."""
    inputs: Any = origin.inputs
    return inputs.ratings if isinstance(inputs, recommending.Inputs) else getattr(inputs, "source", inputs)


def _course_file(origin: Origin) -> courses.DataFile | None:
    return courses.served().named_by(origin.form.params)


def _is_sample(origin: Origin) -> bool:
    return origin.data is None and not _course_file(origin)


def name(origin: Origin) -> str:
    """The name of the file, or the label of the sample."""
    if lecturers := _course_file(origin):
        return lecturers.label
    match _subject(origin):
        case Source(id=id, table=table):
            if id == DRAWING:
                return _("Your drawing")
            return _(samples.SAMPLES[id].label) if id in samples.SAMPLES else table.name
        case own if origin.data is not None:
            return own.name
        case Picture(name=id):
            return _(image_samples.SAMPLES[id].label) if id in image_samples.SAMPLES else id
        case sample:
            return _(recommending.SAMPLES.get(sample.name, sample.name))


def digest(origin: Origin) -> str:
    """Tells apart the user's files or drawings of one name. A sample has none."""
    subject = _subject(origin)
    return "" if origin.data is None else (subject.table if isinstance(subject, Source) else subject).digest


def describe(origin: Origin) -> str:
    """The data's size, how it was read, and how its rows were split."""
    subject, called = _subject(origin), name(origin)
    told: list[object]
    match subject:
        case Source(table=table):
            size = {"rows": len(table.frame), "columns": len(table.kinds)}
            told = [_(TABLE_SIZE, name=called, **size)]
            told += [*_reading(origin.data or subject.given), *_shaping(subject)]
        case Application():
            told = [called]
        case Picture(pixels=pixels):
            height, width = pixels.shape[:2]
            told = [_("{name}: {width:,} × {height:,} pixels.", name=called, width=width, height=height)]
            sample = image_samples.SAMPLES.get(subject.name) if _is_sample(origin) else None
            told += [*subject.notes, sample and re.sub(MARKDOWN_LINK, r"\1 (\2)", _(sample.credit))]
        case Ratings(frame=frame):
            counts = {"ratings": len(frame), "users": frame["user"].nunique(), "items": frame["item"].nunique()}
            told = [_(RATINGS_SIZE, name=called, **counts)]
            told += subject.notes
    if isinstance(origin.inputs, predicting.Inputs):
        problem = origin.inputs.problem
        sizes = _(
            "Rows for training: {train:,}. For testing: {test:,}.", train=len(problem.train), test=len(problem.test)
        )
        told += [origin.inputs.headline, problem.tested and sizes]
    return joined(*told)


def _shaping(source: Source) -> list[str]:
    if not source.shaped or not source.whole:
        return []
    made = [*(formula.text for formula in source.shaping.derive), *source.shaping.rename]
    columns = [_("New columns and names: {formulas}.", formulas="; ".join(made))] if made else []
    return [
        *map(str, logs.described(source.shaping)),
        *columns,
        *shaping.described(source.shaped, len(source.whole.frame)),
    ]


def _reading(data: Any) -> list[object]:
    """What was detected or chosen when a file was read."""
    if isinstance(data, Paired):
        return [*_reading(data.own), _("Test file: {name}.", name=data.test.name)]
    if not isinstance(data, ReadTable):
        return []
    how = [
        data.sheet and _("sheet “{name}”", name=data.sheet),
        data.encoding and _(sources.ENCODINGS.get(data.encoding, data.encoding)),
        data.separator and _("separator “{mark}”", mark=data.separator.replace("\t", "⇥")),
        _("decimal mark “{mark}”", mark=data.decimal),
        _("a row of column names") if data.header else _("no column names"),
    ]
    return [
        _("Read with {options}.", options=listed([part for part in how if part])),
        data.dropped and _("Lines dropped: {reasons}.", reasons=listed([*map(str, data.dropped)])),
    ]


def disclosure(exhibits: Sequence[Exhibit]) -> list[str]:
    """What anyone who gets the file can see of data that is not a sample: a sentence for each data set."""
    told: dict[str, None] = {}
    for exhibit in exhibits:
        if exhibit.result is None or _is_sample(origin := origin_of(exhibit.result)):
            continue
        match _subject(origin):
            case Picture():
                text = _("The file holds the picture “{name}”, as large as the screen shows it.", name=name(origin))
            case Application():
                text = _("From “{name}” the file holds the rows and the counts that its tabs show.", name=name(origin))
            case Ratings():
                text = _(
                    "From “{name}” the file holds the users, items and ratings that its tabs show.", name=name(origin)
                )
            case Source():
                text = _(
                    "From “{name}” the file holds the names of columns and classes, every point that is drawn, "
                    "and every row that its tabs show.",
                    name=name(origin),
                )
        told[text] = None
        if exhibit.plays and not isinstance(_subject(origin), Picture):
            text = _(
                "A live pin on “{name}” also holds the exact values and the row names behind its charts, "
                "for every position of the slider.",
                name=name(origin),
            )
            told[text] = None
    return list(told) or [_("The file holds only sample data, your settings and your own words.")]
