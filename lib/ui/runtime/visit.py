"""One tab's work, with its files and with what the user has begun but not finished."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lib.analysis.settings import Params
from lib.data.files import File
from lib.ui.runtime import uploads
from lib.work import actions as do
from lib.work import stored
from lib.work.change import ON_A_SCREEN, change
from lib.work.state import Work

# The files of so many replaced uploads stay, for Undo and Back.
EARLIER_UPLOADS = 3


@dataclass(eq=False)
class Visit:
    work: Work
    narrow: bool  # the window is a phone's
    needs_greeting: bool  # its first screen shows the visitor's own things, so it waits for what the browser stores
    id: str = field(default_factory=secrets.token_hex)
    token: str = field(default_factory=secrets.token_urlsafe)  # see uploads.py
    greeted: bool = False
    can_store: bool = True
    heard: int = 0  # the number of the last message from the tab that was acted on
    touched: deque[Callable[[], None]] = field(default_factory=deque)  # acts on each widget that the user has changed
    widgets: dict[str, Any] = field(default_factory=dict)  # by name, what the browser shows in each
    presses: dict[str, Any] = field(default_factory=dict)  # by button, those whose slow work has not ended
    files: dict[str, File] = field(default_factory=dict)  # by digest
    # By role. A file, or another way to read it, becomes part of the work only once it has been read.
    attempts: dict[str, do.UseFile] = field(default_factory=dict)
    refused: dict[str, do.UseFile] = field(default_factory=dict)
    problem: str = ""  # why the last attempt failed
    bad: Params = field(default_factory=dict)  # the values that were given a notice on the screen in view

    @property
    def on(self) -> tuple[str, str]:
        """The page and the data in view."""
        return self.work.path, self.work.screen.data

    def act(self, action: do.Action, on: tuple[str, str] | None = None) -> None:
        """The only place where the work changes. It calls nothing of Streamlit, so no newer run can cut it short."""
        if self.bad and isinstance(action, (*ON_A_SCREEN, do.UseFile)):
            self.work = change(self.work, do.Dismiss(self.bad))
        self.work, self.problem, self.bad = change(self.work, action, on), "", {}
        self.hold()

    def attempt(self, action: do.UseFile, *files: File) -> None:
        self.attempts[action.role] = action
        self.hold(*files)

    def withdraw(self, role: str) -> None:
        self.attempts.pop(role, None)
        self.refused.pop(role, None)

    def use(self, role: str, file: File) -> None:
        """Put a file in a role without reading it first."""
        self.files[file.digest] = file
        self.act(do.UseFile(role, file.digest))

    def hold(self, *new: File) -> None:
        """Hold just the files that the work needs, or may need again."""
        digests = stored.needed(self.work).union(*stored.needed_by_undo(self.work)[-EARLIER_UPLOADS:])
        digests |= {tried.digest for tried in [*self.attempts.values(), *self.refused.values()] if tried.digest}
        self.files = uploads.find(self.token, digests, [*self.files.values(), *new])

    def file(self, role: str) -> File | None:
        return self.files.get(self.work.files.get(role, ""))

    def suspend(self) -> None:
        """The connection is gone. The work stays for as long as Streamlit lets the tab reconnect."""
        uploads.keep_while_away(self.token, list(self.files.values()))
        self.files, self.presses = {}, {}
