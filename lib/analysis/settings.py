"""A setting is declared once, as a field of a frozen class. Its widget, link parameter and checks follow from that.

Labels and help are English templates, marked with `N_` and translated when drawn.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import cache
from typing import Any

import numpy as np

from lib.analysis.addresses import Params as Params
from lib.analysis.addresses import decoded
from lib.errors import UserError
from lib.formats import as_text, rounded
from lib.i18n import _

DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
MOST_PLACES = 30
EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Setting:
    """On its own, a text that is taken as it is."""

    label: str = ""
    help: str = ""
    default: Any = None
    id: str = ""  # the name of its field, and of its link parameter
    place: str = "main"  # where its control stands: "main", "more", "columns", a tab's id, or "" for nowhere
    scope: str = ""  # what it means nothing without: one file's "reading", one data set's "names", or its "units"
    resets: tuple[str, ...] = ()  # the settings that changing this one clears
    cookbook: Any = None  # the value that the Cookbook uses (docs/cookbook.md), where that differs or could
    # Given a `form.Context`, the attributes that depend on the data or on other settings. None: it does not apply.
    adapt: Callable[[Any], Mapping[str, Any] | None] | None = None

    def changes(self, value: object) -> dict[str, object]:
        """The changes to a link that give this setting a value."""
        return {**dict.fromkeys(self.resets), self.id: value}

    def parse(self, text: str) -> Any:
        """The value of a text. Raises ValueError if there is none."""
        return text

    def parse_all(self, texts: Sequence[str]) -> Any:
        """The value of a parameter, which a link may repeat."""
        return self.parse(texts[-1])


@dataclass(frozen=True, kw_only=True)
class Number(Setting):
    """Any number from `low` to `high`. A default that is a word, such as "scale", is worked out from the data."""

    low: float
    high: float
    whole: bool = False
    step: float | None = None  # the slider moves by this much, or else logarithmically
    around: float | None = None  # the slider spans a sixth to six times this value
    only: Sequence[float] = ()  # the slider has just these stops
    worth: float = 0  # where the default word stands on the slider
    slider: bool = True  # False for a number that is only typed
    blank: str = ""  # what an empty box says
    refits: bool = True  # False if it only reads what is already fitted, so that its slider plays on data of any size

    def parse(self, text: str) -> Any:
        if text.strip() == self.default:
            return self.default
        value = float(text)
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            raise ValueError(text)
        return int(value) if self.whole else value

    def refusal(self) -> UserError:
        """What to say of a typed text that is no value."""
        span = {"name": _(self.label), "low": as_text(self.low), "high": as_text(self.high)}
        if isinstance(self, Numbers):
            return UserError("{name} takes up to {most} numbers from {low} to {high}.", most=self.most, **span)
        if self.whole:
            return UserError("{name} takes a whole number from {low} to {high}.", **span)
        return UserError("{name} takes a number from {low} to {high}, with a point for decimals.", **span)

    def stops(self, *also: float | str) -> list[str]:
        """The slider's positions in order, as a link spells them. They include the default and `also`."""
        inside = (value for value in self._spread() if self.low <= value <= self.high)
        values = {self.default, *also, *(round(value) if self.whole else float(value) for value in inside)}
        return [as_text(value) for value in sorted(values, key=lambda v: self.worth if isinstance(v, str) else v)]

    def _spread(self) -> Sequence[float]:
        if self.only:
            return self.only
        if self.around is not None:
            return [rounded(value) for value in np.geomspace(self.around / 6, self.around * 6, 61)]
        if self.step is not None:
            count = round((self.high - self.low) / self.step) + 1
            return [round(self.low + index * self.step, 10) for index in range(count)]
        return [self.low, *decades(self.low or 0.001, self.high)]


@cache
def decades(low: float, high: float) -> tuple[float, ...]:
    """Ten round numbers in each power of ten from `low` to `high`."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (rounded(lead * 10.0**power) for power in powers for lead in DECADE)
    return tuple(value for value in values if low <= value <= high)


@dataclass(frozen=True, kw_only=True)
class Numbers(Number):
    """A short list of numbers, each from `low` to `high`, written with commas or spaces between them."""

    slider: bool = False
    most: int = 12

    def parse(self, text: str) -> tuple[float, ...]:
        values = {Number.parse(self, part) for part in text.replace(",", " ").replace("，", " ").split()}
        if len(values) > self.most:
            raise ValueError(text)
        return tuple(sorted(values))


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    options: Mapping[str, str]  # the label of each id
    in_a_row: bool = True  # buttons side by side, or else a list

    def parse(self, text: str) -> str:
        if text.lower() not in self.options:
            raise ValueError(text)
        return text.lower()


@dataclass(frozen=True)
class Day(Setting):
    """A date such as 2024-05-01. Its value is in days since 1970."""

    def parse(self, text: str) -> int | None:
        return (date.fromisoformat(text.strip()) - EPOCH).days if text else self.default


@dataclass(frozen=True)
class Flag(Setting):
    default: bool | None = False

    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise ValueError(text)
        return text.lower() == "true"


@dataclass(frozen=True, kw_only=True)
class Name(Setting):
    """One of the data's own names, such as a column. A sample's are translated, so a link has ids for them."""

    default: Any = ""
    scope: str = "names"
    options: Mapping[str, str] = field(default_factory=dict)  # the name of each id
    blank: str = ""  # if given, the empty name is on offer too, under this label
    brings: Mapping[str, Mapping[str, object]] = field(default_factory=dict)  # by id, what else choosing it changes

    def changes(self, value: object) -> dict[str, object]:
        return {**super().changes(value), **self.brings.get(str(value), {})}

    def parse(self, text: str) -> str:
        text = decoded([text], self.options)[0]
        if text not in self.options and text in self.options.values():  # A renamed column, by its new name.
            return text
        if text not in self.options and not (self.blank and not text):
            raise ValueError(text)
        return self.options.get(text, "")


@dataclass(frozen=True, kw_only=True)
class Names(Name):
    """Several of the data's own names, in the order of `options`. An empty parameter means none."""

    default: Any = ()
    barred: Sequence[str] = ()  # ids that exist but are not on offer just now, such as the target's

    def parse_all(self, texts: Sequence[str]) -> tuple[str, ...]:
        texts = decoded(texts, [*self.options, *self.barred])
        ids = {name: id for id, name in self.options.items() if name not in self.options}
        texts = [ids.get(text, text) for text in texts]
        if unknown := set(texts) - {"", *self.options, *self.barred}:
            raise ValueError(min(unknown))
        chosen = tuple(name for id, name in self.options.items() if id in texts)
        return chosen if chosen or "" in texts else self.default


@dataclass(frozen=True)
class Texts(Setting):
    """Every value of a repeated parameter."""

    default: Any = ()
    place: str = ""

    def parse_all(self, texts: Sequence[str]) -> tuple[Any, ...]:
        return tuple(map(self.parse, texts))


@dataclass(frozen=True)
class Places(Texts):
    """Positions on a chart, each written as `x,y`."""

    scope: str = "units"

    def parse(self, text: str) -> tuple[float, float]:
        x, y = map(float, text.split(","))
        if not (abs(x) < 1e100 and abs(y) < 1e100):
            raise ValueError(text)
        return x, y

    def parse_all(self, texts: Sequence[str]) -> tuple[Any, ...]:
        return super().parse_all(texts[:MOST_PLACES])


def spelled_places(places: Sequence[Sequence[float]]) -> list[str] | None:
    """The value of a `Places` parameter. Past the limit, the oldest go."""
    return [",".join(f"{value:.12g}" for value in place) for place in places[-MOST_PLACES:]] or None


def setting(declaration: Setting, **changes: Any) -> Any:
    """The field of a settings class for this declaration."""
    declaration = replace(declaration, **changes)
    return field(default=declaration.default, metadata={"setting": declaration})


@cache
def declared(settings: type) -> dict[str, Setting]:
    """The declarations of a settings class, by id."""
    return {one.name: replace(one.metadata["setting"], id=one.name) for one in fields(settings)}


def changed(params: Params, changes: Mapping[str, object]) -> Params:
    """A link with these parameters set. A list repeats its parameter, and None goes back to the default."""
    values = {name: value for name, value in {**params, **changes}.items() if value is not None}
    return {name: list(map(as_text, value if isinstance(value, list) else [value])) for name, value in values.items()}
