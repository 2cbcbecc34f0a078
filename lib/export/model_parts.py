"""Checking the parts of a model file against each other, and making values of them."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from lib.errors import UserError

T = TypeVar("T")


def damaged(place: str) -> UserError:
    return UserError("The model file is damaged or was edited (at {place}). Save the model again.", place=place)


def require(holds: object, place: str) -> None:
    """Refuse the file unless this holds. It checks what a schema cannot: that the parts fit each other."""
    if not holds:
        raise damaged(place)


def array(values: list[Any], shape: tuple[int, ...], place: str, types: str = "if") -> np.ndarray:
    """A list of numbers as an array of this shape. Checking it here is a hundred times quicker than by the schema."""
    try:
        numbers = np.array(values) if values else np.empty((0, *shape[1:]), dtype=int)
    except ValueError:
        raise damaged(place) from None
    require(numbers.shape == shape and numbers.dtype.kind in types, place)
    return numbers.astype(float) if "f" in types else numbers


def made(holder: Callable[..., T], part: dict[str, Any], **converted: Any) -> T:
    """A dataclass from its part of the file, with some fields converted."""
    return holder(**part | converted)
