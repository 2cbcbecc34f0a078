"""The rules for which settings carry over to another page, target or file."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache

from lib.analysis.addresses import lengthened
from lib.analysis.catalogue import PAGES
from lib.analysis.logs import AHEAD
from lib.analysis.own_data import JOINED
from lib.analysis.settings import Params, changed, declared
from lib.analysis.shaping import STEPS
from lib.analysis.sources import DRAWING, UPLOAD, Sampling
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.good_settings import CURRENT
from lib.analysis.supervised.inputs import ANY_TASK
from lib.data import courses
from lib.data.samples import SAMPLES
from lib.work.state import COMPANIONS, VIEWING, Screen, Work, file_name, kind_of, last, merged, only, without

# These mean nothing for another target.
DECISION = tuple(declared(DecisionSettings))
# What is predicted from what, and at which costs. Pages with the same task share these.
SHARED = ("target", "features", "without", "split", "group", *DECISION)
PREDICTING = ("classification", "regression", ANY_TASK.id)
# These point at rows by their numbers.
BY_ROW = ("omit", "moved", "point", "row")
# What makes a generated sample's rows.
MAKING = ("n_samples", "noise", "seed")
# In the name of an export: 1231, 20261231 or 2026-12-31.
DATE = re.compile(r"\d[\d_.-]{2,}\d")


@cache
def scoped(kind: str, *scopes: str) -> tuple[str, ...]:
    """Among all pages on this kind of data, the parameters that have one of these scopes."""
    settings = [one for path in PAGES if kind_of(path) == kind for one in PAGES[path].analysis.parameters.values()]
    return tuple({one.id: None for one in settings if one.scope in scopes})


def naming_the_data(kind: str) -> tuple[str, ...]:
    return ("data", "file", *scoped(kind, "reading"))


def of_the_data(kind: str) -> tuple[str, ...]:
    """The parameters that mean nothing for other data."""
    return ("file", *scoped(kind, "reading", "names", "units"))


def _of_the_contents(kind: str) -> tuple[str, ...]:
    """The parameters that mean nothing for a newer file, even if it has the same columns."""
    return (*scoped(kind, "units"), *BY_ROW)


def _is_generated(path: str, params: Params) -> bool:
    sample = SAMPLES.get(Screen(path, params).data)
    return bool(sample and sample.seeded)


def _reorders_summary(name: str, params: Params) -> bool:
    """A summary's rows come in the order of the log's lines that are kept. Its identifier may be joined or derived."""
    if not (by := last(params, "per")):
        return False
    if name == "derive":
        return "where" in params or any(by in text for text in params.get("derive", []))
    return name in ("join", "where", "kind", "keep", "missing", "dates")


def _outdated_by(name: str, path: str, params: Params) -> tuple[str, ...]:
    """The other parameters that lose their meaning when this one changes. `params` has its new value."""
    kind = kind_of(path)
    if name == "data":
        return (*of_the_data(kind), "idea")
    if kind != "table":
        return ()
    if name == "target":
        return DECISION
    if name == "sheet":
        return (*scoped(kind, "reading", "names", "units"), *BY_ROW)
    if name == "per":
        return (*scoped(kind, "names", "units"), *AHEAD, *BY_ROW)
    if name in ("separator", "skip", "header"):
        return ("kind", *BY_ROW)
    if name == "encoding":  # Only names beyond ASCII read differently.
        naming = only(params, *scoped(kind, "names"), "kind", "keep", "per")
        return tuple(id for id, values in naming.items() if not "".join(values).isascii())
    if name in AHEAD or (name in MAKING and _is_generated(path, params)) or _reorders_summary(name, params):
        return BY_ROW
    return ("moved", "point") if name in STEPS and name != "rename" else ()  # `moved` counts what is in view.


def _outdated(names: Iterable[str], path: str, params: Params) -> set[str]:
    """All that changing these parameters outdates. On a page for either task, the task goes with its target."""
    outdated = {other for name in names for other in _outdated_by(name, path, params)}
    loses_target = "target" in outdated and "target" in params
    return outdated | {"task"} if loses_target and PAGES[path].analysis.family is ANY_TASK else outdated


def with_changes(work: Work, changes: Mapping[str, object]) -> Work:
    """The work with these changes to its link, and without what they outdate."""
    wished = changed(work.params, changes)
    differing = [name for name in changes if last(wished, name) != last(work.params, name)]
    differing += [name for name in STEPS if wished.get(name) != work.params.get(name)]
    params = without(wished, *(_outdated(differing, work.path, wished) - set(changes)))
    if "data" in differing:
        work = replace(work, opened={})
        params |= _as_last_read(work, kind_of(work.path)) if params.get("data") == [UPLOAD] else {}
    return replace(work, params=params)


def _as_last_read(work: Work, kind: str) -> Params:
    """The parameters that name the upload, and say how it was read."""
    return {"file": [file_name(work.files.get(kind, ""))], **work.choices.get(f"reading/{work.files.get(kind)}", {})}


def with_reading_noted(work: Work) -> Work:
    """An upload is read the same way when it is chosen again."""
    kind, screen = kind_of(work.path), work.screen
    if kind not in screen.files:
        return work
    reading = only(work.params, *scoped(kind, "reading")) or None
    return replace(work, choices=merged(work.choices, {f"reading/{screen.data}": reading}))


def with_upload(work: Work, kind: str, digest: str) -> Work:
    """The work on a new upload. A file named like the one before it, but for a date, keeps the choice of columns."""
    name, params, outdated = file_name(digest), work.params, set[str]()
    before = last(params, "file", name)
    is_next = kind in work.screen.files and DATE.sub("", before) == DATE.sub("", name)
    if params.get("data") != [UPLOAD] or not (before == name or is_next):
        # The link that opened the tab may give values for a file that is about to be uploaded.
        meant_for_it = {id for id in scoped(kind, "units") if params.get(id) == work.opened.get(id)}
        outdated = _outdated(["data"], work.path, params) - meant_for_it
    if work.screen.files.get(kind, digest) != digest:  # The visitor's ratings are kept for each file by itself.
        outdated |= {*_of_the_contents(kind), "rated"}
    params = changed(without(params, *outdated), {"data": UPLOAD, "file": name, "idea": None})
    return replace(with_file_in_use(work, kind, digest), params=params, opened={})


def with_file_in_use(work: Work, kind: str, digest: str) -> Work:
    """What belonged to the upload before goes: its companions, and every page's values in its units."""
    if (before := work.files.get(kind)) in (None, digest):
        return replace(work, files={**work.files, kind: digest})
    links = {
        path: without(link, *_of_the_contents(kind)) if last(link, "file") == file_name(before or "") else link
        for path, link in work.links.items()
    }
    files = merged(work.files, {**dict.fromkeys(COMPANIONS.get(kind, ())), kind: digest})
    return replace(work, links=links, files=files)


def with_second_file(work: Work, digest: str | None) -> Work:
    """Another file to join outdates what another key would, on every page."""

    def kept(path: str, link: Params) -> Params:
        is_joined = work.files.get(JOINED) not in (None, digest) and "join" in link
        return without(link, *_outdated(["join"], path, link)) if is_joined else link

    links = {path: kept(path, link) for path, link in work.links.items()}
    return replace(work, params=kept(work.path, work.params), links=links, files=merged(work.files, {JOINED: digest}))


def arrival(work: Work, path: str, given: Params) -> Params:
    """The link that following one of the app's own links leads to."""
    given, kind = lengthened(without(given, *VIEWING), work.params), kind_of(path)
    lesson = only(work.params, "lesson") if given else {}
    if path not in PAGES:
        return given
    if not without(given, *naming_the_data(kind), *declared(Sampling), "tab"):
        return _remembered(work, path, given) | given | lesson
    if last(given, "search") == "auto" and "lesson" not in given:  # A slider may have moved since the link was drawn.
        given = without(given, *CURRENT) | only(work.params, *CURRENT)
    return lesson | given


def _remembered(work: Work, path: str, given: Params) -> Params:
    """The page's latest settings, on the data that the link names or else on the data in use."""
    kind, link = kind_of(path), without(work.links.get(path, {}), "lesson" if given else "")
    relatives = [
        _with_data_named(other_path, other) for other_path, other in work.links.items() if kind_of(other_path) == kind
    ]
    follows = relatives and _is_followed(relatives[-1], _with_data_named(path, link))
    if source := given if "data" in given else relatives[-1] if follows else {}:
        link = _on_the_data_of(source, path, _with_data_named(path, link))
    return _with_shared_columns(work, path, link) if "data" in link else link


def _on_the_data_of(source: Params, path: str, link: Params) -> Params:
    """The link on the data of `source`, and without what that change outdates."""
    # Omitted rows follow the data, and are the same rows only if the sample is made alike.
    making = MAKING if "omit" in source and _is_generated(path, source) else ()
    taken = (*naming_the_data(kind_of(path)), *making)
    differing = [name for name in taken if source.get(name) != link.get(name)]
    if not _same_data(source, link):
        link, differing = without(link, "lesson"), [*differing, "data"]
    wished = without(link, *taken) | only(source, *taken)
    return without(wished, *(_outdated(differing, path, wished) - set(taken)))


def _with_data_named(path: str, link: Params) -> Params:
    return {"data": [PAGES[path].analysis.sample]} | link


def _is_followed(latest: Params, link: Params) -> bool:
    """Whether a page takes up the data last in use. Each keeps its own sample, unless the user has shaped one."""
    if last(latest, "data") in (UPLOAD, DRAWING, *courses.served().data) or only(latest, *STEPS):
        return True
    return bool(only(link, *STEPS)) and _same_data(latest, link)


def _with_shared_columns(work: Work, path: str, link: Params) -> Params:
    """The link with the target and the features that were last chosen for its task on its data."""
    tasks = [(_task(other_path, other), other) for other_path, other in work.links.items() if _same_data(other, link)]
    predicting = [task for task, _other in tasks if task in PREDICTING]
    if (setting := PAGES[path].analysis.parameters.get("task")) and predicting and predicting[-1] != _task(path, link):
        if predicting[-1] != ANY_TASK.id:
            link = changed(link, setting.changes(predicting[-1]))
        elif PAGES[path].analysis.family is ANY_TASK:
            link = changed(link, setting.changes(None))
    colleagues = [other for task, other in tasks if _share_columns(task, other, _task(path, link))]
    return without(link, *SHARED) | only(colleagues[-1], *SHARED) if colleagues else link


def _share_columns(task: str, params: Params, next_task: str) -> bool:
    """Whether a link for `task` passes its target and features on to a page for `next_task`.

    A page for either task may have chosen a class or an amount. If it has costs, that was a class.
    """
    if task == ANY_TASK.id and next_task in PREDICTING and next_task != task:
        return "target" in params and (next_task == "classification" or not only(params, *DECISION))
    return task == next_task


def _task(path: str, params: Params) -> str:
    """The id of the family whose columns a link works on. Some pages serve either of two."""
    return last(params, "task", PAGES[path].analysis.family.id)


def _same_data(first: Params, second: Params) -> bool:
    return all(last(first, name) == last(second, name) for name in ("data", "file", "sheet", "per"))
