"""What a detecting rule gives."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from lib.i18n import Message

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Guess(Generic[T]):
    """A rule's finding. A rule that does not apply gives None instead."""

    value: T
    reason: Message  # the evidence, in a sentence for the user
    sure: bool = True  # if not, the user is asked or told
