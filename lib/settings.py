"""A setting is declared once. Its widget, its URL parameter and its validation follow from that.

Labels and help are English templates, marked with `N_` and translated when drawn.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

DECADE = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)


def as_text(value: object) -> str:
    """A value as links and boxes spell it. Parsing it gives the same value back."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return str(value)


def rounded(value: float, digits: int = 2) -> float:
    """The value to so many significant digits."""
    return float(f"{value:.{digits}g}")


@dataclass(frozen=True)
class Setting:
    """On its own, a setting whose choices come from the data, such as a column."""

    id: str
    label: str
    help: str


@dataclass(frozen=True)
class Number(Setting):
    """Any number from `low` to `high`. The slider moves by `step`, or logarithmically without one.

    A `default` that is a word, such as gamma's "scale", stands for a value worked out from the data.
    """

    default: float | str
    low: float
    high: float
    step: float | None = None
    whole: bool = False

    def parse(self, text: str) -> Any:
        if text.strip() == self.default:
            return self.default
        value = float(text)
        if not self.low <= value <= self.high or (self.whole and not value.is_integer()):
            raise ValueError(text)
        return int(value) if self.whole else value

    def stops(self, around: float | None = None) -> list[float]:
        """The slider's positions: over the whole range, or finely from a sixth to six times `around`."""
        if around is not None:
            values = [rounded(value) for value in np.geomspace(around / 6, around * 6, 61)]
        elif self.step is not None:
            count = round((self.high - self.low) / self.step) + 1
            values = [round(self.low + index * self.step, 10) for index in range(count)]
        else:
            powers = range(math.floor(math.log10(self.low or 0.001)), math.ceil(math.log10(self.high)) + 1)
            values = [self.low, *(rounded(lead * 10.0**power) for power in powers for lead in DECADE)]
        return sorted({round(v) if self.whole else float(v) for v in values if self.low <= v <= self.high})


@dataclass(frozen=True)
class Choice(Setting):
    """One of `options`, which maps ids to labels."""

    default: str
    options: Mapping[str, str]

    def parse(self, text: str) -> str:
        if text.lower() not in self.options:
            raise ValueError(text)
        return text.lower()


@dataclass(frozen=True)
class Flag(Setting):
    default: bool

    def parse(self, text: str) -> bool:
        if text.lower() not in ("true", "false"):
            raise ValueError(text)
        return text.lower() == "true"


@dataclass(frozen=True)
class Numbers(Setting):
    """A short list of numbers, each from `low` to `high`, written with commas or spaces between them."""

    default: tuple[float, ...]
    low: float
    high: float
    whole: bool = False
    most: int = 12

    def parse(self, text: str) -> tuple[float, ...]:
        one = Number(self.id, self.label, self.help, self.low, self.low, self.high, whole=self.whole)
        values = {float(one.parse(part)) for part in text.replace(",", " ").replace("，", " ").split()}
        if len(values) > self.most:
            raise ValueError(text)
        return tuple(sorted(int(value) if self.whole else value for value in values))
