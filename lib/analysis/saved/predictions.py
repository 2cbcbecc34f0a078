"""What a model says of rows that it may not have seen. The pages, the command and the library all ask here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from lib.analysis.columns import filled_note
from lib.data.answers import with_columns
from lib.data.model import Table
from lib.formats import as_text, joined, listed, percent, readable, significant
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.matrices import Features
from lib.ml.saved import new_rows, rules
from lib.ml.saved.features import kinds
from lib.ml.saved.new_rows import NewRows
from lib.ml.saved.rules import Amounts, Answers, Classes, Progress, Rule, Segments
from lib.ml.supervised.calibration import Calibration

EQUAL_CLASSES = N_("With balancing, the probabilities assume that all classes are equally common.")
ASSIGNED_BY = {
    "centres": N_("A new row joins the segment whose centre is nearest."),
    "core points": N_("A new row joins the nearest core point within eps, and is noise if there is none."),
    "rows": N_("This method has no rule for new rows, so each joins the segment of the nearest fitted row."),
}


@dataclass(frozen=True, eq=False)
class Predictions:
    """A model's answers for some rows. It holds no translated text, so it can be cached for any language."""

    rule: Rule
    sampled: bool  # whether the model was fitted on a sample of its table
    rows: NewRows
    answers: Answers

    def columns(self, title: str = "") -> dict[str, ArrayLike]:
        """By name, the answer first. `title` replaces the name of a prediction."""
        rule, given = self.rule, self.answers.given
        added: dict[str, ArrayLike]
        if isinstance(rule, Segments):
            added = {_("cluster"): pd.Series(given + 1, dtype="Int64").where(given >= 0)}
            if any(rule.names):
                added[_("cluster name")] = _named(rule.names, given)
            if rule.radius is not None:
                added[_("noise")] = given < 0
        else:
            title = title or _("predicted {name}", name=rule.target)
            added = {title: given} if isinstance(rule, Amounts) else self._classes(rule, title)
        if self.answers.ends is not None:
            added |= {_("low"): self.answers.ends[:, 0], _("high"): self.answers.ends[:, 1]}
        added |= self.marks()
        if self.sampled:
            added[_("model")] = _named([_("fit on a sample")], np.zeros(len(given), dtype=int))
        return added

    def _classes(self, rule: Classes, title: str) -> dict[str, ArrayLike]:
        added, shares = {title: _named(rule.names, self.answers.given)}, self.answers.shares
        if shares is None:
            return added
        added |= {f"P({name})": shares[:, label].round(4) for label, name in enumerate(rule.names)}
        if rule.assumes_equal_classes:  # A CSV file has no other place for it.
            added[_("about the probabilities")] = _named([_(EQUAL_CLASSES)], np.zeros(len(shares), dtype=int))
        return added

    def rounded(self, at: int) -> list[str]:
        """One row's amount and then the ends of any range, with no more digits than they deserve."""
        amount = float(self.answers.given[at])
        if self.answers.ends is None:
            return [readable(amount)]
        low, high = self.answers.ends[at].tolist()
        return [significant(value, within=high - low) for value in (amount, low, high)]

    def marks(self) -> dict[str, pd.Series]:
        """The columns that mark rows unlike the training rows."""
        marks = {_("outside the training range in"): self.rows.beyond, _("unseen value in"): self.rows.unseen.notna()}
        return {mark: _flagged(flags) for mark, flags in marks.items() if len(flags.columns)}

    def added_to(self, table: Table, title: str = "") -> pd.DataFrame:
        """Every line of the table, with its answer or the reason why it has none."""
        return with_columns(table, self.columns(title), self.rows.skipped)

    @property
    def remark(self) -> str:
        """A sentence on how the answers come about."""
        rule = self.rule
        if isinstance(rule, Segments):
            return _(ASSIGNED_BY[rule.by])
        if isinstance(rule, Amounts) and rule.ranges:
            return _(
                "For about {level} of such rows, the true value lies between “low” and “high”.",
                level=percent(rule.ranges.level),
            )
        if isinstance(rule, Amounts):
            return _("There are no ranges: the training rows were too few, or an earlier release saved the model.")
        if rule.calibration is None:
            return _("There are no probabilities, since the training rows could not be cross-validated.")
        called = {"name": rule.names[rule.positive], "threshold": as_text(rule.threshold)}
        return joined(
            rule.threshold is not None
            and _("The model predicts “{name}” when its probability is at least {threshold}.", **called),
            rule.threshold is None and on_balancing(rule.calibration, rule.names, rule.positive),
            rule.assumes_equal_classes and _(EQUAL_CLASSES),
        )

    @property
    def notes(self) -> list[str]:
        """The remark, and what else a download should say."""
        sampled = _("The model was fitted on a sample of its table.") if self.sampled else ""
        return [note for note in (self.remark, sampled, filled_note(self.rows.filled)) if note]

    @property
    def warnings(self) -> list[str]:
        """Sentences on the rows that are unlike the training rows."""
        kind = kinds(self.rows.features)
        unseen = [
            _(
                "“{name}” has values that no training row had: {values}. Trust those predictions less. "
                "Rows affected: {count:,}.",
                name=name,
                values=listed([preparation.shown(value, kind[name]) for value in values.dropna().unique()]),
                count=values.count(),
            )
            for name, values in self.rows.unseen.items()
        ]
        return unseen + _beyond_warnings(self.rows)


def on_balancing(calibration: Calibration, names: Sequence[str], positive: int) -> str:
    """Why a row may be called a class that is not its likeliest."""
    if not calibration.balanced:
        return ""
    if len(names) > 2:
        return _(
            "Balancing favours rare classes, but does not change the probabilities. So the predicted class is not "
            "always the likeliest one."
        )
    return _(
        "Balancing does not change the probabilities. It makes the model predict “{name}” once its probability "
        "reaches {threshold:.3g}.",
        name=names[positive],
        threshold=calibration.boundary(positive),
    )


def of_rows(rule: Rule, sampled: bool, rows: NewRows, progress: Progress | None = None) -> Predictions:
    return Predictions(rule, sampled, rows, rules.answer(rule, rows, progress))


def of_table(features: Features, rule: Rule, sampled: bool, table: Table) -> Predictions:
    return of_rows(rule, sampled, new_rows.from_table(features, table))


def titles(rule: Classes | Segments) -> dict[int, str]:
    """What each answer is called, by its number."""
    if isinstance(rule, Classes):
        return dict(enumerate(rule.names))
    named = {label: f"{label + 1} {name}".strip() for label, name in enumerate(rule.names)}
    return named if rule.radius is None else named | {-1: _("Noise")}


def _named(names: list[str], numbers: np.ndarray) -> pd.Series:
    """Each number's name. It is missing for -1 and for an empty name."""
    return pd.Series(pd.array([name or None for name in names], dtype="str").take(numbers, allow_fill=True))


def _flagged(flags: pd.DataFrame) -> pd.Series:
    """For each row, the names of its flagged columns, if any."""
    cells, numbers = flags.to_numpy(), np.full(len(flags), -1)
    marked = cells.any(axis=1)
    patterns, numbers[marked] = np.unique(cells[marked], axis=0, return_inverse=True)
    return _named([listed(list(flags.columns[pattern])) for pattern in patterns], numbers)


def _beyond_warnings(rows: NewRows) -> list[str]:
    if rows.beyond.empty:
        return []
    ranges = [
        _(
            "“{name}” ({low} to {high})",
            name=feature.name,
            low=preparation.shown(feature.span[0], feature.kind),
            high=preparation.shown(feature.span[1], feature.kind),
        )
        for feature in rows.features
        if feature.name in rows.beyond
    ]
    text = _(
        "Outside the range of the training rows: {ranges}. The model has seen nothing there, so trust those "
        "answers less. Rows affected: {count:,}.",
        ranges=listed(ranges, most=3),
        count=int(rows.beyond.any(axis="columns").sum()),
    )
    return [text]
