"""Noting what an action removes or replaces, and bringing that back."""

from dataclasses import replace
from typing import Any

from lib.analysis.shaping import STEPS
from lib.work import actions as do
from lib.work.state import PRESENT, VIEWING, Work, merged, only, without

MOST_STEPS = 100


def noted(before: Work, action: do.Action, after: Work) -> Work:
    """`after`, with one more step to undo if the action took anything away."""
    if isinstance(action, do.Undo | do.Resume) or (isinstance(action, do.Write) and action.elsewhere):
        return after
    keys = [key for key in {**before.written, **after.written} if before.written.get(key) != after.written.get(key)]
    drops_words = any(_is_lost(key, before.written.get(key), after.written.get(key)) for key in keys)
    drops_files = before.files.items() - after.files.items()
    is_setting = isinstance(action, do.Set | do.UseFile | do.Replace)
    drops_settings = is_setting and set(before.params) - set(after.params) - {"idea", "file", PRESENT}
    # A point that is left out is gone from the picture, and so are the rows that a filter drops.
    reshapes = isinstance(action, do.Set | do.Gesture) and only(before.params, *STEPS) != only(after.params, *STEPS)
    goes_on_typing = isinstance(action, do.Write) and after.undo and list(after.undo[-1].get("written", ())) == keys
    if goes_on_typing or not (drops_words or drops_files or drops_settings or reshapes):
        return after
    step: dict[str, Any] = {"written": {key: before.written.get(key) for key in keys}}
    if drops_files or isinstance(action, do.Replace):
        step |= {"files": before.files, "links": before.links, "choices": before.choices}
    if before.screen != after.screen:
        step |= {"path": before.path, "params": before.params}
    return replace(after, undo=(*after.undo, step)[-MOST_STEPS:])


def _is_lost(key: str, old: Any, new: Any) -> bool:
    """Typing on loses nothing. Each stroke of a drawing is a step, even the first."""
    return key == "drawing" or bool(old and not (isinstance(new, str) and old in new))


def undone(work: Work) -> Work:
    """Whatever was written under other keys since the step stays."""
    if not work.undo:
        return work
    step = dict(work.undo[-1])
    step["written"] = merged(work.written, step.get("written", {}))
    step["params"] = without(step.get("params", work.params), PRESENT) | only(work.params, *VIEWING)
    return replace(work, undo=work.undo[:-1], **step)
