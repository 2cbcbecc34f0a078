"""The unseen mount on every page. It carries the visit across reloads, and brings the browser's messages.

A message is sent again with every run until it is acknowledged, so none is lost when a run is cut short.
The feeder's requests carry the messages too.
"""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from lib.ui.runtime import internals, session
from lib.ui.stage import component

KEY, FEEDER_KEY = "keeper", "feeder"


def _unheard() -> list[dict[str, Any]]:
    """The browser's messages that have not been acted on yet, oldest first. Each has a `kind`."""
    who = session.current()
    reports = [component.report(key) or {} for key in (KEY, FEEDER_KEY)]
    sent = {one["number"]: one for report in reports if report.get("session") == who.id for one in report["messages"]}
    return [sent[number] for number in sorted(sent) if number > who.last_message]


def hear(act: Callable[[dict[str, Any]], bool]) -> bool:
    """Act on each of those messages exactly once. Stops, and returns False, at one that `act` declines.

    A run that is being replaced goes on beside the new one for a moment, hence the lock.
    """
    who = session.current()
    with who.hearing:
        for message in _unheard():
            with internals.uninterrupted():
                if not act(message):
                    return False
                who.last_message = message["number"]
    return True


def greet(message: dict[str, Any]) -> None:
    """Take up the visit that the tab remembers. Its notes are at least as new as any that the server has."""
    who = session.current()
    if message["token"] not in ("", who.visit.token):
        who.resume(message["token"])
    if message["token"]:
        who.visit.notes = message["notes"]
    who.greeted = True


def mount(*, needs_visit: bool, redirect: tuple[str, dict[str, list[str]]] | None) -> None:
    """With `needs_visit` the tab is asked to greet even if it remembers nothing. `redirect` is a page and its link."""
    who = session.current()
    data = {
        "session": who.id,
        "token": who.visit.token,
        "notes": who.visit.notes,
        "greeted": who.greeted,
        "narrow": st.session_state["narrow"],
        "asked": needs_visit,
        "acknowledged": who.last_message,
        "redirect": redirect and {"path": redirect[0], "query": urlencode(redirect[1], doseq=True), "run": who.run},
    }
    with st.container(key="unseen"):
        component.mount("keeper", data, KEY)
