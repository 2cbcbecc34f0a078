"""A model that no longer needs its training table."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import pandas as pd

from lib.analysis.saved import predictions
from lib.analysis.saved.predictions import Predictions
from lib.data.columns import from_frame
from lib.data.model import Table
from lib.data.tables.template import Matched, Template
from lib.errors import UserError
from lib.ml.saved.drift import Distribution
from lib.ml.saved.features import Features, kinds
from lib.ml.saved.rules import Progress, Rule

# The command and the library are not held to the limits of an upload.
LIMITS = {"max_bytes": 500 * 2**20, "max_rows": 2_000_000}


@dataclass(frozen=True)
class Training:
    """What is remembered of the table that the model was made from."""

    rows: int  # how many took part
    sampled: bool  # whether the model was fitted on a sample of the table
    tested: bool  # whether the scores are from rows that were held back
    scores: dict[str, float]  # by id
    columns: dict[str, Distribution]  # of each feature
    answers: Distribution  # of the segments, or of the predictions for the scored rows; labels are numbers from 0


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    link: str  # gives this model on its training table
    reading: Template
    features: Features
    rule: Rule
    training: Training

    def apply(self, table: Table | pd.DataFrame | str | PathLike[str], match: Matched | None = None) -> pd.DataFrame:
        """Every row of the table, with `predicted` or `cluster`. A log is summarised first, as in training.

        A path is read just as the training file was. `match` gives the table's name for a column of the model's.
        """
        rows = self.rows(self.read(table, match or {}), match or {})
        return self.predict(rows, match or {}).added_to(rows, title="predicted")

    def read(self, table: Table | pd.DataFrame | str | PathLike[str], matched: Matched) -> Table:
        if isinstance(table, str | PathLike):
            with Path(table).open("rb") as file:
                data = file.read(min(Path(table).stat().st_size or LIMITS["max_bytes"], LIMITS["max_bytes"]) + 1)
            return self.reading.read(data, Path(table).name, matched, **LIMITS)
        if isinstance(table, pd.DataFrame):
            table = from_frame(table, "table")
        if not isinstance(table, Table) or table.frame.empty:
            raise UserError("A model is applied to a table with rows in it: a file's path, a table or a DataFrame.")
        return self.reading.reread(table, matched)

    def rows(self, table: Table, matched: Matched) -> Table:
        """The rows to answer: the table itself, or its summary."""
        return self.reading.rows(table, kinds(self.features), matched)

    def predict(self, rows: Table, matched: Matched, progress: Progress | None = None) -> Predictions:
        return predictions.of_table(self.features, self.rule, self.training.sampled, rows, matched, progress)

    def __repr__(self) -> str:
        return f"Model({self.link!r})"
