"""A screen as a value. The page shows it, a notebook reads it and a test checks it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from lib.analysis import markup
from lib.analysis.blocks import Block, Cure, Image, flattened
from lib.analysis.form import Form
from lib.charts.base import Figure
from lib.errors import UserError
from lib.formats import fixed_form, formatted, places_for
from lib.i18n import language


@dataclass(frozen=True)
class Score:
    """The screen and the exported script both take a score's label and format from here."""

    id: str
    label: str
    value: float
    help: str = ""
    note: str = ""  # stands beneath the value
    form: str = "z,.3f"
    instead: str = ""  # shown in place of the value, such as "not defined"
    code: str = ""  # the script's expression for it, if its family's template does not know this id
    places: int | None = None  # for an amount, where it is rounded before it is formatted; see `as_amount`

    @property
    def text(self) -> str:
        return self.instead or self.spell(self.value)

    def spell(self, value: float) -> str:
        """Any number with the digits that the score has."""
        return formatted(value if self.places is None else round(value, self.places), self.form)

    def as_amount(self) -> "Score":
        """With the digits of `formats.significant`, as a form that the script and the interval can share."""
        places = min(places_for(self.value), 9)  # Further on, a perfect fit would show only rounding errors.
        return replace(self, places=places, form=fixed_form(places))


@dataclass(frozen=True)
class Finding:
    """A sentence on what the result means or, as `advice`, on something to act on."""

    text: str
    advice: bool = False
    cure: Cure | None = None
    assumed: bool = False  # it says no more than the result's assumptions, so a page that shows those may skip it
    hint: bool = False  # it is about what only the app can do, so reports leave it out

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Assumption:
    """Something that was decided about an uploaded table, and the ways to decide otherwise."""

    id: str  # "row", "target", "split" or "left_out"
    label: str
    value: str  # as it is now, in a few words
    reason: str
    alternatives: Sequence[Cure]  # the likeliest first


def sentences(*texts: object) -> list[Finding]:
    """Findings from those of the texts that are not empty."""
    return [Finding(str(text)) for text in texts if text]


@dataclass(frozen=True)
class Tab:
    label: str
    blocks: Callable[[], Sequence[Block]] = tuple  # called only when the tab is open


@dataclass(frozen=True, eq=False)
class Origin:
    """What a result was made from."""

    path: str  # of its page
    form: Form  # the link as it was read, with every setting that applies
    data: Any  # the user's own, or None for a sample
    inputs: Any  # what the page's family prepared of the data
    language: str = field(default_factory=language.get)  # of its texts


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class Result:
    headline: Sequence[Score]  # the scores on the screen
    findings: Sequence[Finding]
    tabs: Mapping[str, Tab]  # by id; the first is the picture
    model: Any  # what was fitted, with all that it was fitted from
    assumptions: Sequence[Assumption] = ()  # only for an uploaded table
    opens: str = "picture"  # the tab that is open unless the link names another
    link: str = ""  # gives this model; for a search or a comparison, its winner
    more_scores: Mapping[str, float] = field(default_factory=dict)  # those that are not in the headline
    make_rows: Callable[[], pd.DataFrame] | None = None
    make_verdict: Callable[[], Any] | None = None
    rest: Callable[[], "Result"] | None = None  # gives the whole result, if this one lacks a slow part
    origin: Origin | None = None  # `links.result_of` fills this in

    @property
    def scores(self) -> dict[str, float]:
        return {**{score.id: score.value for score in self.headline}, **self.more_scores}

    @property
    def figures(self) -> list[Figure | Image]:
        """Those of the picture, the main one first."""
        blocks = flattened(next(iter(self.tabs.values())).blocks())
        return [block for block in blocks if isinstance(block, Figure | Image)]

    @property
    def rows(self) -> pd.DataFrame:
        """The page's download."""
        if self.make_rows is None:
            raise UserError("This page has no rows to download.")
        return self.make_rows()

    @property
    def verdict(self) -> Any:
        """For clusters, whether they are real: "separated", "groups", "no evidence" or "too few rows". Else None."""
        return self.make_verdict() if self.make_verdict else None

    def whole(self) -> "Result":
        return self.rest() if self.rest else self

    def __repr__(self) -> str:
        return "\n".join([*(f"{score.label}: {score.text}" for score in self.headline), *map(str, self.findings)])

    def _repr_html_(self) -> str:
        """What a notebook shows: the scores, the findings and the main chart."""
        scores = markup.table([score.label for score in self.headline], [[score.text for score in self.headline]])
        findings = "".join(markup.element("p", finding.text) for finding in self.findings)
        return scores + findings + "".join(map(markup.still, self.figures[:1]))
