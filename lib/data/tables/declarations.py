"""What a file itself says about its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lib.data.model import Kind


@dataclass(frozen=True)
class Declarations:
    """Columns go by their position in the file."""

    kinds: Mapping[int, Kind] = field(default_factory=dict)  # the others are detected
    descriptions: Mapping[int, str] = field(default_factory=dict)  # a variable's label, a survey's question, or a unit
    target: int | None = None  # the column to predict
    codes: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # the values that are labelled as refusals
