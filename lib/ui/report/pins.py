"""The screens that a visitor has pinned.

A pin is a link with the user's words. It is kept in the visit's notes, and its result is computed again when it is
needed, in the language of the day. The user's own data is kept beside it, see `shelf.py`.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any
from uuid import uuid4

import streamlit as st

from lib.analysis.catalogue import PAGES
from lib.analysis.settings import Params
from lib.errors import UserError
from lib.i18n import _
from lib.ui.frame import layout, link
from lib.ui.report import shelf
from lib.ui.runtime import session
from lib.ui.stage.ahead import UNSEEN, Question

MOST_PINS = 40
WISH = "pin-wish"


@dataclass(frozen=True)
class Pin:
    path: str  # of its page
    params: Params  # its link
    data: str  # the key of the user's own data on the shelf, or "" for a sample
    id: str = field(default_factory=lambda: uuid4().hex)
    title: str = ""  # the user's own; without one it has its page's
    note: str = ""
    answers: dict[str, str] = field(default_factory=dict)  # by question: those that were given on this screen
    wanted: bool = False  # the user pinned or edited it, so it stays even without an answer
    live: bool = False  # its main slider works in the saved report
    tabs: list[str] | None = None  # the ids of the tabs to report, or None for the usual ones

    @property
    def screen(self) -> tuple[object, ...]:
        """Equal for two pins of the same screen."""
        return self.path, self.params, self.data


def every() -> list[Pin]:
    """The pins in the report's order."""
    return [Pin(**kept) for kept in session.current().visit.topic("pins").get("list", [])]


def _keep(pins: Sequence[Pin]) -> None:
    session.current().visit.topic("pins")["list"] = [asdict(pin) for pin in pins]
    removed = last_removed()
    shelf.keep_only({pin.data for pin in [*pins, *([removed] if removed else [])]})


def edit(id: str, **changes: Any) -> None:
    _keep([replace(pin, wanted=True, **changes) if pin.id == id else pin for pin in every()])


def move(id: str, by: int) -> None:
    """Move a pin so many places later."""
    pins = every()
    for at in [at for at, pin in enumerate(pins) if pin.id == id]:
        pins.insert(max(at + by, 0), pins.pop(at))
    _keep(pins)


def remove(id: str) -> None:
    """The last pin that was removed can be brought back."""
    for at, pin in enumerate(every()):
        if pin.id == id:
            st.session_state["removed-pin"] = (at, pin)
    _keep([pin for pin in every() if pin.id != id])


def last_removed() -> Pin | None:
    return st.session_state.get("removed-pin", (0, None))[1]


def bring_back() -> None:
    if last_removed():
        at, pin = st.session_state.pop("removed-pin")
        _keep([*every()[:at], pin, *every()[at:]])


def pin_screen(question: str = "", answer: str = "") -> None:
    """Pin the screen as soon as it has its result. Call this from a widget's callback, or above `screen.live`.

    With a `question`, the answer goes into the report with this screen, in place of an earlier answer to that
    question. An empty answer only takes the earlier one back.
    """
    st.session_state.setdefault(WISH, {})[question] = (answer, st.session_state["page"], _link())


def answer_to(question: str) -> str:
    """The answer that the report has for this question, or ""."""
    if question in st.session_state.get(WISH, {}):
        return st.session_state[WISH][question][0]
    return next((pin.answers[question] for pin in every() if question in pin.answers), "")


def _link() -> Params:
    return _as_pinned(st.session_state["page"], link.with_changes({}))


def _as_pinned(path: str, params: Params) -> Params:
    """A pin's link always names its data, since a bare one would reopen with the page's latest settings."""
    params = {name: values for name, values in params.items() if name not in UNSEEN}
    return {"data": [PAGES[path].analysis.sample], **params} if path in PAGES else params


def has_any(path: str, links: Sequence[Params]) -> bool:
    """Whether one of these links of a page is pinned."""
    wanted = [_as_pinned(path, params) for params in links]
    return any(pin.path == path and pin.params in wanted for pin in every())


def offer(asked: Question) -> None:
    """Draw the Pin button of a screen that has its result, and make the pins that were asked for."""
    here = Pin(asked.path, _link(), shelf.key_of(asked.data))
    if wishes := st.session_state.get(WISH):
        for question, (answer, path, params) in wishes.items():
            # A press of Pin is for the screen that was there. An answer is never dropped.
            if question or (path, params) == (here.path, here.params):
                _grant(here, asked.data, question, answer)
        del st.session_state[WISH]
        st.rerun()  # The tab gets its copy of the notes at the start of a run.
    if refusal := st.session_state.pop("pin-refusal", None):
        layout.warn(refusal)
    pins = every()
    if any(pin.data == here.data for pin in pins):
        _restock(here, asked.data)
    with layout.current().places["pin"]:
        if any(pin.screen == here.screen for pin in pins):
            st.page_link("pages/report.py", label=_("Pinned"), icon=":material/check:", help=_("Open the report."))
        else:
            why = _("Keep this result, to compare it with others and to put it in a report.")
            st.button(_("Pin"), key="pin", icon=":material/push_pin:", help=why, type="tertiary", on_click=pin_screen)


def _restock(here: Pin, data: Any) -> None:
    """Data that the server had lost, and that the user has given again, serves its pins again."""
    try:
        shelf.put(here.data, here.path, data)
    except UserError:
        return  # The report says that the data is missing.


def _grant(here: Pin, data: Any, question: str, answer: str) -> None:
    pins = [_without_answer(pin, question) for pin in every()]
    pins = [pin for pin in pins if pin.wanted or pin.answers]
    if question and not answer.strip():
        _keep(pins)
        return
    if not any(pin.screen == here.screen for pin in pins):
        pins.append(replace(here, id=uuid4().hex))
    try:
        if len(pins) > MOST_PINS:
            raise UserError("A report holds at most {count} pins. Remove one first.", count=MOST_PINS)
        shelf.put(here.data, here.path, data)
    except UserError as refusal:
        st.session_state["pin-refusal"] = refusal
        return
    _keep([_with_wish(pin, question, answer) if pin.screen == here.screen else pin for pin in pins])


def _without_answer(pin: Pin, question: str) -> Pin:
    return replace(pin, answers={asked: answer for asked, answer in pin.answers.items() if asked != question})


def _with_wish(pin: Pin, question: str, answer: str) -> Pin:
    return replace(pin, answers={**pin.answers, question: answer}) if question else replace(pin, wanted=True)
