"""A model that no longer needs its training table."""

import warnings
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from lib.analysis.saved import predictions
from lib.analysis.saved.predictions import Predictions
from lib.data import files
from lib.data.model import Table
from lib.data.periods import Period
from lib.data.shaping.repeating import OUTSIDE
from lib.data.tables import Options
from lib.data.tables.template import Matched, Template
from lib.errors import UserError
from lib.i18n import Message
from lib.ml.matrices import Features
from lib.ml.saved import new_rows
from lib.ml.saved.drift import Distribution
from lib.ml.saved.features import kinds
from lib.ml.saved.rules import Progress, Rule

# The command and the library are not held to the limits of an upload.
LIMITS = {"max_bytes": 500 * 2**20, "max_rows": 2_000_000}

Rows: TypeAlias = Table | pd.DataFrame | bytes | str | PathLike[str]


@dataclass(frozen=True)
class Training:
    """What is remembered of the table that the model was made from."""

    rows: int  # how many took part
    sampled: bool  # whether the model was fitted on a sample of the table
    tested: bool  # whether the scores are from rows that were held back
    scores: dict[str, float]  # by id
    columns: dict[str, Distribution]  # of each feature
    answers: Distribution  # of the segments, or of the predictions for the scored rows; labels are numbers from 0
    learnt: int | None = None  # how many of the rows it was fitted on; a file of version 1 does not say
    settings: dict[str, str] = field(default_factory=dict)  # the learner's, as a link spells them; likewise


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    link: str  # gives this model on its training table
    reading: Template
    features: Features
    rule: Rule
    training: Training

    def apply(self, table: Rows, match: Matched | None = None, encoding: str | None = None) -> pd.DataFrame:
        """Every row of the table, with `predicted` or `cluster`. A log is summarised first, as in training.

        In any form, the table is read just as the training file was. `match` gives the table's name for a column of
        the model's. `encoding` is that of a text file, if it should not be detected.
        """
        rows = self.rows(self.read(table, match or {}, encoding), match or {})
        if caveat := self.caveat(rows):
            warnings.warn(str(caveat), stacklevel=2)
        return self.predict(rows, match or {}).added_to(rows, title="predicted")

    def read(self, table: Rows, matched: Matched, encoding: str | None = None) -> Table:
        if isinstance(table, bytes):
            return self.reading.read(table, "table", matched, Options(encoding=encoding), **LIMITS)
        if isinstance(table, str | PathLike):
            data = files.contents(table, LIMITS["max_bytes"])
            return self.reading.read(data, Path(table).name, matched, Options(encoding=encoding), **LIMITS)
        frame = table.frame if isinstance(table, Table) else table
        if not isinstance(frame, pd.DataFrame) or frame.empty:
            raise UserError("A model is applied to a table with rows in it: a file's path, a table or a DataFrame.")
        if encoding:
            raise UserError("An encoding applies to a file's path or bytes. This table has been read already.")
        return self.reading.reread(table, matched, **LIMITS)

    def rows(self, table: Table, matched: Matched) -> Table:
        """The rows to answer: the table itself, or its summary."""
        return self.reading.rows(table, kinds(self.features), matched)

    def period(self, rows: Table) -> Period | None:
        """The days that the rows summarise, if the answers depend on how many those are."""
        return rows.period if self.reading.grows_with_time(kinds(self.features)) else None

    def caveat(self, rows: Table) -> Message | None:
        """A warning if the model was not made for these rows."""
        period, outside = self._on_period(rows), self._on_filter(rows)
        return Message("{first} {second}", first=period, second=outside) if period and outside else period or outside

    def _on_filter(self, rows: Table) -> Message | None:
        if not self.reading.where or OUTSIDE not in rows.kinds or not (count := int(rows.frame[OUTSIDE].count())):
            return None
        return Message(
            "The model was trained only on rows with {filters}. New rows that fail this filter are marked: {count:,}.",
            filters="; ".join(formula.text for formula in self.reading.where),
            count=count,
        )

    def _on_period(self, rows: Table) -> Message | None:
        """A warning if the rows come from a much shorter or longer log than the training rows did."""
        then, now = self.reading.period, self.period(rows)
        if not then or not now or self.reading.is_as_long(now):
            return None
        return Message(
            "The model was made from a log of {then}, and this one covers {now}. Counts and sums grow with time, "
            "so these answers mislead. Use a log that is as long, or make the model from one like this.",
            then=then,
            now=now,
        )

    def predict(self, rows: Table, matched: Matched, progress: Progress | None = None) -> Predictions:
        new = new_rows.from_table(self.features, rows, matched).allowing(self.reading.leeway)
        return predictions.of_rows(self.rule, self.training.sampled, new, progress)

    def __repr__(self) -> str:
        return f"Model({self.link!r})"
