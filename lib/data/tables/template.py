"""How a model's table was read and shaped, in names and numbers alone, so that it can be done again to another file."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import pandas as pd

from lib.data.cells import dates
from lib.data.columns import digest, with_kinds
from lib.data.edits import renamed
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.shaping import Formula, Shaping
from lib.data.shaping.repeating import repeated, summarised
from lib.data.summaries import Summary
from lib.data.tables import new_rows
from lib.data.tables.reading import NO_CHOICES, ColumnReading, FileReading, Options, Reading, matching
from lib.errors import UserError

# For columns that a table calls something else: the model's name, and the table's.
Matched = Mapping[str, str]
# A table that lacks more columns than this is probably another table, so nobody is asked to match them.
MOST_MATCHED = 12


@dataclass(frozen=True)
class Template:
    columns: dict[str, ColumnReading]  # those that the model uses, with its target and a summary's identifier
    file: FileReading | None  # None unless the table came from a file
    summary: Summary | None  # how the table was made from a log, if it was
    log: dict[str, ColumnReading]  # the columns of that log that the summary needs
    period: Period | None = None  # the days that the log covered
    derive: tuple[Formula, ...] = ()  # these three are the settled steps that bear on the model; see `Shaping`
    where: tuple[Formula, ...] = ()
    rename: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table, used: Collection[str], given: Table | None, shaping: Shaping) -> Self:
        """`given` is the table as it was uploaded, before any summary."""
        summary, new, later = shaping.summary, shaping.new_names, shaping.part(on_log=False)
        needed = later.behind([*shaping.old_names(used), *later.filtered_by])
        file, log = FileReading.of(given), {}
        if summary and given:
            summary = summary.within([name for name in given.kinds if summary.feeds(name, needed)])
            first = shaping.part(on_log=True)
            log = {name: ColumnReading.of(given, name) for name in first.behind([*summary.columns, *first.filtered_by])}
            needed.append(summary.by)
        columns = {name: ColumnReading.of(table, new.get(name, name)) for name in [*used, *needed]}
        steps = shaping.within([*columns, *log])
        return cls(columns, file, summary, log, table.period, steps.derive, steps.where, steps.rename)

    @property
    def shaping(self) -> Shaping:
        return Shaping(derive=self.derive, where=self.where, rename=self.rename)

    def _behind(self, features: Iterable[str]) -> list[str]:
        """The columns from which these are made, after any summary."""
        return self.shaping.part(on_log=False).given(self.shaping.old_names(features))

    def read(self, data: bytes, name: str, matched: Matched, chosen: Options = NO_CHOICES, **limits: int) -> Table:
        """A file, read as the training file was. It may be a log, or a summary already."""
        return self._read(lambda reading: new_rows.file_as(data, name, reading, chosen, **limits), matched)

    def reread(self, table: Table | pd.DataFrame, matched: Matched, **limits: int) -> Table:
        """Rows that were read without this template. A table's file is read again, to answer as its path does."""
        if isinstance(table, pd.DataFrame):
            return self._read(partial(new_rows.frame_as, table), matched)
        if origin := new_rows.unchanged_origin(table, **limits):
            return self.read(origin.data, table.name, matched, origin.options, **limits)
        return self._read(partial(new_rows.table_as, table), matched)

    def _read(self, reader: Callable[[Reading], Table], matched: Matched) -> Table:
        def reading(columns: Mapping[str, ColumnReading]) -> Reading:
            return Reading({matched.get(name, name): one for name, one in columns.items()}, self.file)

        if not self.summary:
            return reader(reading(self.columns))
        log = reader(reading(self.log))
        # A summary may have been downloaded in another language, or with the ids of its columns.
        others = {other: name for other, name in self.summary.other_names.items() if other not in matched.values()}
        names = {other: name for other, name in others.items() if other in log.kinds and name not in log.kinds}
        if self._is_log(renamed(log, names)):
            return log
        readings = {other: self.columns[name] for other, name in names.items() if name in self.columns}
        return renamed(reader(reading(self.columns | readings)), names)

    def missing(self, table: Table, features: Collection[str]) -> list[str]:
        """The columns that these features need and that the table does not have by name."""
        if self.summary and self._is_log(table):
            by, behind = self.summary.by, self._behind(features)
            fed = [name for name in self.summary.columns if name == by or self.summary.feeds(name, behind)]
            first = self.shaping.part(on_log=True)
            needed = first.given([*fed, *first.filtered_by])
        else:
            # A table that was shaped already has the new columns themselves.
            present = matching(features, table.kinds)
            needed = self._behind(name for name in features if name not in present)
        found = matching(needed, table.kinds)
        return [name for name in needed if name not in found]

    def spare(self, table: Table) -> list[str]:
        """The table's columns that the model does not know by name."""
        known = set(matching([*self.columns, *self.log], table.kinds).values())
        return [name for name in table.kinds if name not in known]

    def rows(self, table: Table, features: Collection[str], matched: Matched) -> Table:
        """The table, summarised if it is a log, and with the new columns and names that the model needs."""
        for name, own in matched.items():
            if name not in self.columns and name not in self.log:
                raise UserError("The model has no column “{column}”.", column=name)
            if own not in table.kinds:
                raise UserError("The table has no column “{column}”.", column=own)
        if missing := [name for name in self.missing(table, features) if name not in matched]:
            raise lacking(missing)
        marked = None
        if self.summary and self._is_log(table):
            table, marked = self._summarised(table, self.summary, matched)
        if not (self.derive or self.where or self.rename):
            return table
        needed = self._behind(self.columns)
        readings = {name: self.columns[name] for name in needed}
        known, found = _known(table, readings, matched), found_in(table, needed, matched)
        return repeated(table, known, found, self.shaping.part(on_log=False), marked)

    def _summarised(self, table: Table, summary: Summary, matched: Matched) -> tuple[Table, pd.Series | None]:
        rows, marked = summarised(_known(table, self.log, matched), summary, self.shaping)
        # The model may use no date, but its counts and sums still depend on the log's length.
        days = (dates.parse(table.frame[name]) for name, kind in table.kinds.items() if kind is Kind.DATE)
        return replace(rows, period=rows.period or Period.of(days)), marked

    def grows_with_time(self, features: Iterable[str]) -> bool:
        """Whether any of these features is a count, a sum or the like, which is larger in a longer log."""
        if not self.summary:
            return False
        steady = {name for name, made in self.summary.made.items() if made.how in ("mean", "commonest")}
        return not {*self.log, *steady}.issuperset(self._behind(features))

    @property
    def leeway(self) -> dict[str, int]:
        """By how much the columns of “days since …” grow once the log includes the days that gave its targets."""
        if not self.summary:
            return {}
        new, made = self.shaping.new_names, self.summary.made
        return {new.get(name, name): self.summary.horizon for name in made if made[name].how in ("first", "last")}

    def is_as_long(self, period: Period) -> bool:
        """Whether a log is about as long as the training log, with or without the days that gave its targets."""
        days = (0, self.summary.horizon) if self.summary else (0,)
        then = self.period or period
        return any(Period(then.first, then.last + more).is_as_long_as(period) for more in days)

    def _is_log(self, table: Table) -> bool:
        """A summary has most of the columns that summarising makes. A log may have a "count" of its own."""
        if not self.summary:
            return False
        made = [name for name in self._behind(self.columns) if name not in self.log]
        repeats = not any(table.frame[by].is_unique for by in matching([self.summary.by], table.kinds).values())
        if not made:
            return repeats
        read = [name for name in self.log if name not in self.columns]
        return 2 * len(matching(made, table.kinds)) <= len(made) or (repeats and bool(matching(read, table.kinds)))


def _known(table: Table, readings: Mapping[str, ColumnReading], matched: Matched) -> Table:
    """The table cut down to the columns in `readings`, with the model's names and kinds for them."""
    found = found_in(table, readings, matched)
    table = with_kinds(table, {own: readings[name].kind for name, own in found.items()})
    frame, written = (part[list(found.values())].set_axis(list(found), axis=1) for part in (table.frame, table.written))
    return Table(table.name, frame, written, {name: readings[name].kind for name in found}, digest(table.digest, found))


def found_in(table: Table, names: Iterable[str], matched: Matched) -> dict[str, str]:
    """For each of the model's columns that the table has, what the table calls it."""
    names = list(names)
    found = matching(names, table.kinds) | {name: own for name, own in matched.items() if own in table.kinds}
    return {name: found[name] for name in names if name in found}


def lacking(names: list[str]) -> UserError:
    if len(names) > MOST_MATCHED:
        return UserError(
            "The new rows lack {count} columns that the model needs, such as {names}. Is this the right file?",
            count=len(names),
            names=", ".join(names[:5]),
        )
    return UserError(
        "The new rows lack columns that the model needs: {names}. Add them, or match them to other columns.",
        names=", ".join(names),
    )
