"""What a visitor's work consists of. Results are no part of it: they are derived."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lib.analysis.catalogue import PAGES
from lib.analysis.own_data import JOINED, TEST_ROWS, TITLES
from lib.analysis.settings import Params
from lib.analysis.sources import UPLOAD

HOME = "home"
NEW_ROWS = "new rows"
# By kind of data, the roles of the files that belong to its upload.
COMPANIONS = {"table": (TEST_ROWS, NEW_ROWS, JOINED), "ratings": (TITLES,)}
PRESENT = "present"
# These parameters belong to the visitor, and not to a page.
VIEWING = ("lang", PRESENT)
# These parameters change nothing in a result.
UNSEEN = ("lesson", "idea", "tool", "pen", *VIEWING)


def kind_of(path: str) -> str:
    """The kind of data that a page takes: "table", "image" or "ratings". It is "" for a page without an analysis."""
    return PAGES[path].analysis.family.data if path in PAGES else ""


def last(params: Params, name: str, default: str = "") -> str:
    return (params.get(name) or [default])[-1]


def only(params: Params, *names: str) -> Params:
    return {name: values for name, values in params.items() if name in names}


def without(params: Params, *names: str) -> Params:
    return {name: values for name, values in params.items() if name not in names}


def under(topic: str, entries: Mapping[str, Any]) -> dict[str, Any]:
    start = f"{topic}/"
    return {key.removeprefix(start): value for key, value in entries.items() if key.startswith(start)}


def file_name(digest: str) -> str:
    """A file's digest is the hash of its contents, a slash, and its name."""
    return digest.partition("/")[2]


@dataclass(frozen=True)
class Screen:
    """A page with its link and its files. The browser's history and the pins are made of these."""

    path: str = HOME
    params: Params = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)  # by role, the digest of each file that it is made from

    @property
    def data(self) -> str:
        """Stands for the data: an upload's digest, or else the id in the link."""
        sample = PAGES[self.path].analysis.sample if self.path in PAGES else ""
        return self.files.get(kind_of(self.path)) or last(self.params, "data", sample).lower()


@dataclass(frozen=True)
class Work:
    """All that a visitor has chosen and written. Every field but `written` belongs to one tab."""

    path: str = HOME  # the page in view
    params: Params = field(default_factory=dict)  # its link
    links: Mapping[str, Params] = field(default_factory=dict)  # each page's latest link; the latest page comes last
    files: Mapping[str, str] = field(default_factory=dict)  # by role, the digest of each file in use
    choices: Mapping[str, Any] = field(default_factory=dict)  # those that are in no link, such as a typed row
    # Pins, notes, names, answers, ratings and the drawing. All tabs share these entries. See data/work.schema.json.
    written: Mapping[str, Any] = field(default_factory=dict)
    opened: Params = field(default_factory=dict)  # the link that opened the tab, until data is chosen
    undo: tuple[Mapping[str, Any], ...] = ()  # for each action that removed something, the fields as they were
    refusal: str = ""  # why the last action was not carried out

    @property
    def screen(self) -> Screen:
        kind = kind_of(self.path)
        name = file_name(self.files.get(kind, ""))
        on_upload = last(self.params, "data").lower() == UPLOAD and last(self.params, "file", name) == name
        roles = (kind, *COMPANIONS.get(kind, ())) if on_upload else ()
        return Screen(self.path, self.params, {role: self.files[role] for role in roles if role in self.files})

    @property
    def is_presenting(self) -> bool:
        return last(self.params, PRESENT).lower() == "true"

    def entries(self, topic: str) -> dict[str, Any]:
        """What is written under the keys `topic/…`, by the rest of the key."""
        return under(topic, self.written)

    def chosen(self, topic: str) -> dict[str, Any]:
        """The choices under the keys `topic/…`, by the rest of the key."""
        return under(topic, self.choices)

    @property
    def names(self) -> dict[str, dict[str, str]]:
        """The names of clusters, as a `Form` takes them."""
        names: dict[str, dict[str, str]] = {}
        for key, name in sorted(self.entries("name").items()):
            table, _slash, rows = key.partition("/")
            names.setdefault(table, {})[rows] = name
        return names

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing in it that a link would not bring back."""
        return not self.files and not any(self.written.values())


def merged(entries: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The entries with these changes. None removes one."""
    return {key: value for key, value in {**entries, **changes}.items() if value is not None}
