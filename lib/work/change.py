"""The one way in which work changes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lib import lessons
from lib.analysis import gestures
from lib.analysis.addresses import lengthened
from lib.analysis.catalogue import MENU, PAGES
from lib.analysis.own_data import JOINED
from lib.analysis.settings import Number, Numbers, Params
from lib.analysis.sources import DRAWING
from lib.data.courses import FaultyCourse
from lib.data.drawing_links import PARAMETER as DRAWN
from lib.errors import UserError
from lib.formats import as_text
from lib.work import actions as do
from lib.work import carrying, draft, drawing, pins, turning, undoing
from lib.work.state import COMPANIONS, HOME, PRESENT, VIEWING, Screen, Work, kind_of, last, merged, only, without

# These actions are about the screen in view. On another page they would mean something else.
ON_A_SCREEN = (do.Set, do.Type, do.Gesture, do.Rate, do.PinScreen, do.SaveAnswers, do.KeepScreen)


def begin(path: str, params: Params) -> Work:
    """The work of a new tab, which was opened at this link."""
    return _settled(Work(path, params, opened={} if "lesson" in params else params))


def change(work: Work, action: do.Action, on: tuple[str, str] | None = None) -> Work:
    """The work after an action. `on` is the page and the data that the user saw, which may have changed since."""
    if on and isinstance(action, ON_A_SCREEN) and not _still_applies(work, action, *on):
        return work
    try:
        after = _settled(_applied(replace(work, refusal=""), action))
    except UserError as problem:
        return replace(work, refusal=str(problem))
    return undoing.noted(work, action, after)


def _still_applies(work: Work, action: do.Action, path: str, data: str) -> bool:
    """Whether an action on an earlier screen still makes sense. C holds for any data, but a column does not."""
    if path != work.path or data == work.screen.data:
        return path == work.path
    names = action.changes if isinstance(action, do.Set) else [action.id] if isinstance(action, do.Type) else []
    is_about_data = isinstance(action, do.Gesture | do.Rate) or set(names) & set(carrying.of_the_data(kind_of(path)))
    return not is_about_data


def _applied(work: Work, action: do.Action) -> Work:
    match action:
        case do.Open(screen):
            return _opened(work, screen)
        case do.Go(path, params):
            presenting = only(work.params | params, PRESENT)
            return _opened(work, Screen(path, carrying.arrival(work, path, params) | presenting))
        case do.Turn(by):
            return _opened(work, turned) if (turned := turning.turned(work, by)) else work
        case do.Set(changes):
            return _set(work, changes)
        case do.Dismiss(bad):
            return replace(work, params={name: own for name, own in work.params.items() if own != bad.get(name)})
        case do.Type(id, text):
            return _set(work, _typed(work.path, id, text))
        case do.Gesture(gesture):
            drawn = drawing.after(work.params, gesture)
            return _set(work, gestures.changes(work.params, gesture) if drawn is None else drawing.changes(drawn))
        case do.Rate(item, rating):
            others = [text for text in work.params.get("rated", []) if text.partition(":")[2] != item]
            return _set(work, {"rated": others if rating is None else [*others, f"{as_text(rating)}:{item}"]})
        case do.UseFile(role, digest, changes):
            return _set(_with_file(work, role, digest), changes)
        case do.Choose(key, value):
            return replace(work, choices={**work.choices, key: value})
        case do.Resume(stored, screen):
            return _opened(_resumed(replace(work, links={}), stored), screen) if screen else _resumed(work, stored)
        case do.Replace(other):
            return replace(other, params=without(other.params, PRESENT) | only(work.params, *VIEWING), undo=work.undo)
        case do.Undo():
            return undoing.undone(work)
    return _written(work, _entries(work, action))


def _entries(work: Work, action: do.Action) -> Mapping[str, Any]:
    match action:
        case do.Write(entries):
            return entries
        case do.PinScreen():
            return pins.pinning(work)
        case do.EditPin(id, changes):
            return pins.editing(work, id, changes)
        case do.MovePin(id, by):
            return pins.moving(work, id, by)
        case do.RemovePin(id):
            return pins.removing(work, id)
        case do.SaveAnswers(lesson, questions):
            return pins.answering(work, lesson, questions)
        case do.KeepScreen(topic):
            return draft.keeping(work, topic)
        case do.Erase(topic):
            return draft.erasing(work, topic)
    raise TypeError(action)


def _opened(work: Work, screen: Screen) -> Work:
    """A link that names no language keeps the one in use."""
    work, screen = pins.reopened(work, screen)
    if (kind := kind_of(screen.path)) in screen.files:
        work = carrying.with_file_in_use(work, kind, screen.files[kind])
        work = replace(work, files=merged(work.files, {**dict.fromkeys(COMPANIONS.get(kind, ())), **screen.files}))
    params = lengthened(screen.params, work.links.get(screen.path, {}))
    params = params if "lang" in params else params | only(work.params, "lang")
    return replace(work, path=screen.path if screen.path in MENU else HOME, params=params, opened={})


def _with_file(work: Work, role: str, digest: str | None) -> Work:
    if digest and role == kind_of(work.path):
        return carrying.with_upload(work, role, digest)
    if role == JOINED:
        return carrying.with_second_file(work, digest)
    return replace(work, files=merged(work.files, {role: digest}))


def _typed(path: str, id: str, text: str) -> dict[str, object]:
    setting = PAGES[path].analysis.parameters.get(id) if path in PAGES else None
    if not isinstance(setting, Number):
        return {}
    if not text.strip() and not isinstance(setting, Numbers):
        return {id: None}
    try:
        setting.parse(text)
    except ValueError:
        raise setting.refusal() from None
    return setting.changes(text.strip())


def _resumed(work: Work, stored: Work) -> Work:
    """What was done in this tab before the browser could answer stays on top."""
    links = {path: link for path, link in stored.links.items() if path in PAGES and path not in work.links}
    fields: dict[str, Any] = {
        name: {**getattr(stored, name), **getattr(work, name)} for name in ("files", "choices", "written")
    }
    return replace(work, links=links | dict(work.links), undo=(*stored.undo, *work.undo), **fields)


def _own_entry(work: Work) -> tuple[str, str]:
    """The link's parameter and the written key that both hold the visitor's drawing or ratings, if those show."""
    if last(work.params, "data") == DRAWING:
        return DRAWN, "drawing"
    if work.path == "recommender" and last(work.params, "visitor").lower() == "true":
        return "rated", f"rated/{work.screen.data}"
    return "", ""


def _set(work: Work, changes: Mapping[str, object]) -> Work:
    work = carrying.with_changes(work, changes)
    name, key = _own_entry(work)
    if changes.get(name) is not None:
        work = replace(work, written=merged(work.written, {key: work.params[name] or None}))
    return replace(work, params={name: values for name, values in work.params.items() if values})


def _written(work: Work, entries: Mapping[str, Any]) -> Work:
    """Change what is written. If the screen shows the visitor's drawing or ratings, it follows them."""
    name, key = _own_entry(work)
    follows = key in entries and work.params.get(name) == work.written.get(key)
    params = without(work.params, name) if follows else work.params
    return replace(work, params=params, written=merged(work.written, entries))


def _settled(work: Work) -> Work:
    """A link without a drawing or ratings of its own gets the visitor's. Then the page's link is remembered."""
    with suppress(FaultyCourse):  # The page names the fault.
        if lesson := lessons.find(work.params):  # Its link may hold more than an address can, such as a large drawing.
            work = replace(work, params=lengthened(work.params, lesson.params))
    name, key = _own_entry(work)
    if key in work.written:
        own = {name: work.written[key]}
        work = replace(work, params=lengthened(work.params, own) if name in work.params else work.params | own)
    if work.path not in PAGES or "idea" in work.params:  # A Learn step only borrows the page.
        return work
    others = {path: link for path, link in work.links.items() if path != work.path}
    return carrying.with_reading_noted(replace(work, links={**others, work.path: without(work.params, *VIEWING)}))
