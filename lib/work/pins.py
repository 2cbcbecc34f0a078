"""Pinned screens, and the answers that go with them. A pin's result is computed again whenever it is needed."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from lib.analysis.catalogue import PAGES
from lib.errors import UserError
from lib.export.report import applying
from lib.export.report.exhibit import TYPED_TAB, Answer
from lib.work.state import NEW_ROWS, UNSEEN, Screen, Work, last, merged, only, without

MOST_PINS = 40
PINNABLE = (*PAGES, applying.PATH)
# The topic of the choices on “Apply a model”.
APPLYING = "applying"
# The topic of the row on a Predict tab, and the parameter under which a pin keeps it, as JSON.
TYPED = "typed"
Entries = dict[str, Any]  # changes to what is written


@dataclass(frozen=True)
class Pin:
    id: str
    screen: Screen
    place: int  # pins with lower numbers come first
    wanted: bool = False  # the user pinned or edited it, so it stays even without an answer
    live: bool = False  # its main slider works in the saved report
    tabs: Sequence[str] | None = None  # the ids of the tabs to report, or None for the usual ones


def every(work: Work) -> list[Pin]:
    """The pins in the report's order."""
    pins = [Pin(id, **{**pin, "screen": Screen(**pin["screen"])}) for id, pin in work.entries("pin").items()]
    return sorted((pin for pin in pins if pin.screen.path in PINNABLE), key=lambda pin: (pin.place, pin.id))


def in_view(work: Work) -> Screen:
    """The screen to pin. “Apply a model” has no link, so its parameters are its choices, as JSON."""
    if last(work.params, "tab").lower() == TYPED_TAB and work.path in PAGES:
        row = json.dumps(work.chosen(f"{TYPED}/{work.screen.data}"), sort_keys=True)
        return replace(work.screen, params=work.params | {TYPED: [row]})
    if work.path != applying.PATH:
        return work.screen
    files = {role: work.files[role] for role in applying.ROLES if role in work.files}
    return Screen(work.path, {key: [json.dumps(value)] for key, value in work.chosen(APPLYING).items()}, files)


def choices(screen: Screen) -> dict[str, Any]:
    """The choices that a pin keeps as JSON in its parameters. A damaged one is skipped."""
    found = {}
    for key in screen.params:
        with suppress(ValueError, RecursionError):
            found[key] = json.loads(last(screen.params, key))
    return found


def typed_row(screen: Screen) -> dict[str, Any] | None:
    """What was typed for a pin of a Predict tab. None for any other pin."""
    row = choices(replace(screen, params=only(screen.params, TYPED))).get(TYPED)
    return row if isinstance(row, dict) else None


def reopened(work: Work, screen: Screen) -> tuple[Work, Screen]:
    """Move what no link can hold, such as a typed row, from a pin's screen into the work. Returns both."""
    if (row := typed_row(screen)) is not None:
        link = without(screen.params, TYPED)
        return _with_choices(work, f"{TYPED}/{screen.data}", row), replace(screen, params=link)
    if screen.files and screen.path not in PAGES:
        files = merged(work.files, {**dict.fromkeys(applying.ROLES), **screen.files})
        return _with_choices(replace(work, files=files), APPLYING, choices(screen)), Screen(screen.path)
    return work, screen


def _with_choices(work: Work, topic: str, chosen: Mapping[str, Any]) -> Work:
    others = {key: value for key, value in work.choices.items() if not key.startswith(f"{topic}/")}
    return replace(work, choices=others | {f"{topic}/{key}": value for key, value in chosen.items()})


def as_pinned(screen: Screen) -> Screen:
    """The screen as a pin keeps it: with its data named, and without the parameters that change no result."""
    if screen.path not in PAGES:
        return screen
    params = {"data": [PAGES[screen.path].analysis.sample], **without(screen.params, *UNSEEN)}
    return replace(screen, params=params, files=merged(screen.files, {NEW_ROWS: None}))


def id_of(screen: Screen) -> str:
    """The same screen has the same id, so that pinning it twice, or in two tabs, makes one pin."""
    return hashlib.sha256(json.dumps(asdict(as_pinned(screen)), sort_keys=True).encode()).hexdigest()[:16]


def answers(work: Work, id: str) -> list[Answer]:
    """The answers that were saved with a pin, in the order of their questions."""
    found = []
    for key, answer in work.entries("answer").items():
        lesson, _slash, number = key.partition("/")
        if answer["pin"] == id and re.fullmatch("[0-9]{1,6}", number):
            found.append(Answer(lesson, int(number), answer["question"], answer["text"]))
    return sorted(found, key=lambda answer: (answer.lesson_id, answer.number))


def pinning(work: Work, wanted: bool = True) -> Entries:
    """The entry that pins the screen in view."""
    key, pins = f"pin/{id_of(in_view(work))}", every(work)
    if key not in work.written and len(pins) >= MOST_PINS:
        raise UserError("A report holds at most {count} pins. Remove one first.", count=MOST_PINS)
    new = {"screen": asdict(as_pinned(in_view(work))), "place": pins[-1].place + 1 if pins else 0}
    return {key: work.written.get(key, new) | ({"wanted": True} if wanted else {})}


def editing(work: Work, id: str, changes: Mapping[str, Any]) -> Entries:
    key = f"pin/{id}"
    return {key: {**work.written[key], **changes, "wanted": True}} if key in work.written else {}


def moving(work: Work, id: str, by: int) -> Entries:
    order = [pin.id for pin in every(work)]
    if id in order:
        at = order.index(id)
        order.insert(max(at + by, 0), order.pop(at))
    return {f"pin/{id}": {**work.written[f"pin/{id}"], "place": place} for place, id in enumerate(order)}


def removing(work: Work, id: str) -> Entries:
    answered = [f"answer/{key}" for key, answer in work.entries("answer").items() if answer["pin"] == id]
    return dict.fromkeys([f"pin/{id}", f"title/{id}", f"note/{id}", *answered])


def unsaved(work: Work, lesson: str, count: int) -> list[int]:
    """The numbers of the lesson's questions whose typed answer is not the one in the report."""
    typed, saved = work.entries(f"draft/{lesson}"), work.entries(f"answer/{lesson}")
    return [at for at in range(count) if typed.get(str(at), "").strip() != saved.get(str(at), {}).get("text", "")]


def answering(work: Work, lesson: str, questions: Sequence[str]) -> Entries:
    """The answers that have changed go with the screen in view. If none has, all of them move to it."""
    entries: Entries = {}
    for at in unsaved(work, lesson, len(questions)) or range(len(questions)):
        text = work.written.get(f"draft/{lesson}/{at}", "").strip()
        answer = {"question": questions[at], "text": text, "pin": id_of(in_view(work))}
        entries[f"answer/{lesson}/{at}"] = answer if text else None
    after = replace(work, written=merged(work.written, entries))
    for pin in every(after):
        has_words = answers(after, pin.id) or any(after.written.get(f"{part}/{pin.id}") for part in ("title", "note"))
        if not (pin.wanted or has_words):
            entries[f"pin/{pin.id}"] = None
    after = replace(work, written=merged(work.written, entries))
    return entries | (pinning(after, wanted=False) if any(entries.values()) else {})
