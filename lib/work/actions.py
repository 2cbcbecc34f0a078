"""Everything that a user can do to their work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, dataclass_transform

from lib.analysis.settings import Params
from lib.work.state import Screen, Work


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Action:
    """Each kind of action is a frozen data class. `change` applies one."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Open(Action):
    """Go to exactly this screen, as Back, Forward and a pin do."""

    screen: Screen


class Go(Action):
    """Follow a link of the app. One without settings, such as the menu's, brings back those that its page had."""

    path: str
    params: Params = field(default_factory=dict)


class Set(Action):
    """Change parameters of the link. A list repeats its parameter, and None goes back to the default."""

    changes: Mapping[str, object]


class Dismiss(Action):
    """Drop the link's bad values. They stay, with their notice, until the user does something else."""

    bad: Params


class Type(Action):
    """Type a setting's number, or let go of its slider."""

    id: str
    text: str


class Gesture(Action):
    """Click, drag or stroke on a chart. See analysis/gestures.py."""

    gesture: Mapping[str, Any]


class Rate(Action):
    """Give an item of the recommender this rating, or none."""

    item: str
    rating: float | None


class UseFile(Action):
    """Put a file in a role, or none, and make these changes to the link."""

    role: str
    digest: str | None
    changes: Mapping[str, object] = field(default_factory=dict)


class Choose(Action):
    key: str
    value: Any


class Write(Action):
    """Change entries of what is written. None removes one."""

    entries: Mapping[str, Any]
    elsewhere: bool = False  # it was done in another tab


class PinScreen(Action):
    """Pin the screen in view."""


class EditPin(Action):
    id: str
    changes: Mapping[str, Any]


class MovePin(Action):
    id: str
    by: int  # places later in the report


class RemovePin(Action):
    id: str


class SaveAnswers(Action):
    """Put the answers that were typed for a lesson into the report, with this screen."""

    lesson: str
    questions: tuple[str, ...]


class KeepScreen(Action):
    """Make a lesson of the screen in view, or give that screen to the lesson with this topic. See draft.py."""

    topic: str = ""


class Erase(Action):
    """Remove all that is written under the keys `topic/…`."""

    topic: str


class Turn(Action):
    """Go to a later or an earlier lesson, or step of the Learn tab."""

    by: int


class Resume(Action):
    """Take up the work that the browser has stored."""

    stored: Work
    screen: Screen | None = None  # the one that the tab showed before a reload or a restart of the server


class Replace(Action):
    """Open a work file or, with an empty work, start afresh."""

    work: Work


class Undo(Action):
    """Bring back what was last removed or replaced."""
