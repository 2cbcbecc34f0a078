"""The report page: the pins side by side, the controls of each, and the download."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from lib.analysis import own_data
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.sources import DRAWING
from lib.errors import UserError
from lib.export.frames import Panel
from lib.export.homework import carried, questions
from lib.export.report import applying, comparison, document, provenance, typed_row
from lib.export.report.exhibit import Exhibit, origin_of
from lib.formats import listed
from lib.i18n import _, language
from lib.ui.runtime import session
from lib.ui.runtime.compute import Stopped
from lib.ui.shell import answering, downloads, layout, picker, widgets
from lib.ui.stage import mounts
from lib.ui.text import note, plain
from lib.work import actions as do
from lib.work import pins
from lib.work.pins import Pin
from lib.work.state import kind_of, without

MOST_TITLE, MOST_NOTE = 120, 10_000


def exhibit(pin: Pin) -> Exhibit:
    """The pin with its result. The fits are those that its page made, while the cache has them."""
    work, screen = session.work(), pin.screen
    title, words = (work.written.get(f"{part}/{pin.id}", "") for part in ("title", "note"))
    link = without(screen.params, pins.TYPED)
    made = Exhibit(screen.path, link, None, "", title, words, pins.answers(work, pin.id), pin.tabs, pin.live)
    reading, files = picker.opened(screen)
    if len(files) < len(screen.files):
        lost = _("This result is missing, because the server no longer has its data.")
        return replace(made, problem=lost)
    compute = replace(layout.current().compute, shared=not files and screen.data != DRAWING)
    try:
        if screen.path == applying.PATH:
            return replace(made, params={}, result=applying.result(files, pins.choices(screen), compute))
        data = own_data.read_somehow(kind_of(screen.path), reading, files) if files else None
        data = own_data.with_test_file(data, reading, files)
        result, row = result_of(screen.path, Form(link, compute, work.names), data), pins.typed_row(screen)
        return replace(made, result=result if row is None else typed_row.added_to(result, row))
    except UserError as problem:
        return replace(made, problem=str(problem))
    except Stopped:
        return replace(made, problem=_("This result is missing, because its computation was stopped."))


def explain_pins() -> None:
    if any(lesson.ask for lesson in questions.served().course.lessons.values()):
        st.markdown(_("No answer is saved yet. In each lesson, press “Answer” and then “Save with this screen”."))
    else:
        st.markdown(_("Nothing is pinned yet. Press “Pin” beside a page's title to keep its result here."))
        note(_("Here you can compare your pins, and save them as one file to hand in or to send."))
        widgets.link("svm", _(PAGES["svm"].title))
    answering.list_unanswered()


def compare(exhibits: Sequence[Exhibit]) -> None:
    if tables := comparison.side_by_side(exhibits):
        mounts.still(Panel(tables), "pins")
    elif len(exhibits) > 1:
        note(_("Pins are compared in a table when they use the same data for the same task. These do not."))


def arrange(every: Sequence[Pin], exhibits: Sequence[Exhibit]) -> None:
    """A line for each pin, which unfolds to the user's words and choices."""
    st.subheader(_("Pins"), anchor=False)
    for at, (pin, shown) in enumerate(zip(every, exhibits, strict=True)):
        with st.container(horizontal=True, key=f"pin-line-{pin.id}", gap="xsmall"):
            with st.expander(plain(f"{at + 1}. {shown.name}"), key=f"fold-{pin.id}", icon=":material/edit:"):
                _annotate(pin, shown)
            widgets.arranging(pin.id, pin.screen, partial(do.MovePin, pin.id), do.RemovePin(pin.id), at, len(every))
        if shown.result:
            data = provenance.name(origin_of(shown.result))
            note(" · ".join(filter(None, [data, comparison.in_a_line(comparison.scores(shown.result).values())])))
        else:
            st.warning(plain(shown.problem))


def _annotate(pin: Pin, shown: Exhibit) -> None:
    def editing(name: str, value: object) -> dict[str, Any]:
        return widgets.bound(f"{name}-{pin.id}", value, lambda new: do.EditPin(pin.id, {name: new}), language.get())

    widgets.text_box(_("Name"), f"title/{pin.id}", MOST_TITLE, placeholder=replace(shown, title="").name)
    for answer in shown.answers:
        st.markdown(f"**{plain(answer.question)}**")
        st.text(answer.text)
    widgets.text_box(_("Note"), f"note/{pin.id}", MOST_NOTE, lines=4)
    if len(labels := shown.offered_tabs) > 1:
        chosen = shown.shown_tabs if pin.tabs is None else [id for id in pin.tabs if id in labels]
        look: dict[str, Any] = {"selection_mode": "multi", "default": chosen, "format_func": labels.__getitem__}
        st.pills(_("Tabs in the report"), list(labels), **look, **editing("tabs", chosen))
    if shown.slider:
        label = _("Live: the slider “{name}” works in the file", name=_(shown.slider.setting.label))
        why = _("Whoever opens the report can move the slider, even offline. This makes the file larger.")
        st.toggle(label, pin.live, help=why, **editing("live", pin.live))


def offer_file(exhibits: Sequence[Exhibit]) -> None:
    """The cover's texts, what the file will hold or lack, and the download. With an answer in it, it is homework."""
    cover, is_homework = document.Cover(**session.work().entries("cover")), any(one.answers for one in exhibits)
    title = questions.served().course.title if is_homework else _("Report")

    def file() -> bytes:
        if is_homework and not cover.author.strip():
            raise UserError("Type your name first, so that your lecturer knows whose answers these are.")
        titled = replace(cover, title=cover.title.strip() or title)
        return document.write(
            titled, exhibits, layout.server(), replace(layout.current().compute, shared=True)
        ).encode()

    st.subheader(_("Save as one file"), anchor=False)
    with st.container(horizontal=True):
        widgets.text_box(_("Title"), "cover/title", MOST_TITLE, placeholder=title)
        widgets.text_box(_("Your name"), "cover/author", MOST_TITLE)
    how = _("Write *emphasis* or **bold**, and begin each line of a list with a hyphen.")
    widgets.text_box(_("Your notes"), "cover/notes", MOST_NOTE, lines=4, placeholder=how)
    if missing := [f"{number}. {one.name}" for number, one in enumerate(exhibits, 1) if one.result is None]:
        text = _(
            "The report will have no scores or pictures for: {names}. Press “Open” beside each to bring it back.",
            names=listed(missing),
        )
        st.warning(plain(text))
    answering.list_unanswered()
    note(*provenance.disclosure(exhibits))
    # The top of the page may be out of sight, so progress and warnings stand by the button.
    here = layout.current()
    here.compute.waiting.place = status = st.container()
    layout.use(replace(here, places={**here.places, "status": status}))
    name = carried.file_name(cover.author) if is_homework else "report.html"
    downloads.button(_("Download report"), file, name, id="report")
