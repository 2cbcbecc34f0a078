"""The unseen mount on every page. It brings the browser's messages, and hands it the work to store and its address.

A message is sent again with every request until it is acknowledged, so none is lost when a run is cut short.
"""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from lib.analysis.addresses import address
from lib.ui.runtime.visit import Visit
from lib.ui.stage import component
from lib.work import actions as do
from lib.work import stored
from lib.work.state import HOME, PRESENT, Screen

KEY = "messages"


def _report(visit: Visit) -> Mapping[str, Any]:
    report = component.report(KEY) or {}
    return report if report.get("visit") == visit.id else {}


def unheard(visit: Visit) -> list[dict[str, Any]]:
    return [message for message in _report(visit).get("messages", []) if message["number"] > visit.heard]


def hear(visit: Visit) -> None:
    """Act once on all that the user has done since the last run."""
    report = _report(visit)
    visit.token = report.get("token") or visit.token
    visit.can_store = report.get("canStore", True)
    if report.get("hello") and not visit.greeted:
        _greet(visit, **report["hello"])
    for message in unheard(visit):
        if message["kind"] in ("open", "go", "turn"):  # Widgets were changed on the screen that this leaves.
            _take_widgets(visit)
        _take(visit, message)
        visit.heard = message["number"]
    _take_widgets(visit)
    visit.hold()


def _take_widgets(visit: Visit) -> None:
    while visit.touched:
        visit.touched[0]()  # It may be cut short before it acts. The next run then takes it up.
        visit.touched.popleft()


def _greet(visit: Visit, tab: Any, written: Mapping[str, Any], screen: Any, heard: int) -> None:
    """Take up the stored work. After a restart of the server, the messages since `heard` then follow."""
    visit.act(
        do.Resume(stored.from_parts(tab, written), Screen(**screen) if stored.is_valid(screen, "screen") else None)
    )
    visit.greeted, visit.needs_greeting, visit.heard = True, False, heard


def _take(visit: Visit, message: Mapping[str, Any]) -> None:
    on = tuple(message["on"]) if message.get("on") else None
    match message:
        case {"kind": "open", "screen": screen} if stored.is_valid(screen, "screen"):
            visit.act(do.Open(Screen(**screen)))
        case {"kind": "go", "screen": screen} if stored.is_valid(screen, "screen"):
            visit.act(do.Go(screen["path"], screen["params"]))
        case {"kind": "turn", "by": 1 | -1 as by}:
            visit.act(do.Turn(by))
        case {"kind": "leave"}:
            visit.act(do.Set({PRESENT: None}))
        case {"kind": "set", "changes": changes}:
            visit.act(do.Set(changes), on)
        case {"kind": "type", "id": id, "text": text}:
            visit.act(do.Type(id, text), on)
        case {"kind": "gesture", "gesture": gesture} if "gestures" in gesture:
            visit.act(do.Gesture(gesture), on)
        case {"kind": "write", "key": key, "value": value}:
            visit.act(do.Write(stored.valid_entries({key: value}), message.get("elsewhere", False)))
        case {"kind": "saved", "id": id, "bytes": count}:
            for press in visit.presses.values():
                press.received(id, count)
        case {"kind": "resize", "narrow": narrow}:
            visit.narrow = narrow


def mount(visit: Visit, routed: str) -> None:
    """`routed` is the page that Streamlit takes to be in view."""
    work = visit.work
    data = {
        **{name: getattr(visit, name) for name in ("id", "greeted", "needs_greeting", "heard", "narrow", "on")},
        "token": visit.token if visit.files else "",
        "address": address("" if work.path == HOME else work.path, work.params),
        "screen": vars(work.screen),
        "presenting": work.is_presenting,
        "astray": routed != work.path,
        "tab": stored.tab_part(work),
        "written": work.written,
    }
    with st.container(key="unseen"):
        component.mount("messages", data, KEY)
