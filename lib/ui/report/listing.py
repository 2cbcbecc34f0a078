"""The report page: the pins side by side, the controls of each, and the download."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urljoin

import streamlit as st

from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.analysis.settings import changed
from lib.data.drawing import Drawing
from lib.errors import UserError
from lib.export.frames import Panel
from lib.export.report import comparison, document, provenance
from lib.export.report.exhibit import Exhibit
from lib.i18n import _, language
from lib.ui.frame import controls, downloads, layout, link
from lib.ui.frame.text import note, plain
from lib.ui.report import pins, shelf
from lib.ui.report.pins import Pin
from lib.ui.runtime import session
from lib.ui.runtime.compute import Stopped
from lib.ui.stage import mounts
from lib.ui.tables import sketchpad

MOST_TITLE, MOST_NOTE = 120, 10_000


def exhibit(pin: Pin) -> Exhibit:
    """The pin with its result. The fits are those that its page made, while the cache has them."""
    made = Exhibit(pin.path, pin.params, None, "", pin.title, pin.note, pin.answers, pin.tabs, pin.live)
    if not shelf.has(pin.data):
        lost = _("The server no longer has this pin's data. Open the pin and give the same data again.")
        return replace(made, problem=lost)
    compute = replace(layout.current().compute, shared=not pin.data)
    try:
        form = Form(pin.params, compute, session.current().visit.topic("names"))
        return replace(made, result=result_of(pin.path, form, shelf.data_of(pin.data)))
    except UserError as problem:
        return replace(made, problem=str(problem))
    except Stopped:
        return replace(made, problem=_("This result was not computed to its end."))


def explain_pins() -> None:
    st.markdown(_("Nothing is pinned yet. Press “Pin” beside a page's title to keep its result here."))
    note(_("Pins are compared side by side, and saved as one file to hand in or to send."))
    link.to("svm", _(PAGES["svm"].title))


def compare(exhibits: Sequence[Exhibit]) -> None:
    mounts.still(Panel(comparison.side_by_side(exhibits)), "pins")


def _kept(key: str, keep: Callable[[Any], None]) -> dict[str, Any]:
    """Widget keywords that hand each new value to `keep`."""
    return controls.reporting(f"{key}-{language.get()}", keep)


def arrange(every: Sequence[Pin], exhibits: Sequence[Exhibit]) -> None:
    """A line for each pin, which unfolds to the user's words and choices."""
    st.subheader(_("Pins"), anchor=False)
    for number, (pin, shown) in enumerate(zip(every, exhibits, strict=True), 1):
        with st.container(horizontal=True, key=f"pin-line-{pin.id}", gap="xsmall"):
            with st.expander(plain(f"{number}. {shown.name}"), key=f"fold-{pin.id}", icon=":material/edit:"):
                _annotate(pin, shown)
            if st.button(_("Open"), key=f"open-{pin.id}", help=_("Go back to this screen, on its data.")):
                _reopen(pin)
            st.button("↑", f"up-{pin.id}", _("Move up"), partial(pins.move, pin.id, -1), disabled=number == 1)
            st.button("↓", f"down-{pin.id}", _("Move down"), partial(pins.move, pin.id, 1), disabled=pin is every[-1])
            st.button(_("Remove"), f"remove-{pin.id}", on_click=partial(pins.remove, pin.id), type="tertiary")
        if shown.problem:
            st.warning(plain(shown.problem))


def offer_undo() -> None:
    if pins.last_removed():
        st.button(_("Bring back the removed pin"), icon=":material/undo:", type="tertiary", on_click=pins.bring_back)


def _annotate(pin: Pin, shown: Exhibit) -> None:
    def editing(name: str) -> dict[str, Any]:
        return _kept(f"{name}-{pin.id}", lambda value: pins.edit(pin.id, **{name: value}))

    st.text_input(_("Name"), pin.title, MOST_TITLE, placeholder=_(PAGES[pin.path].title), **editing("title"))
    for question, answer in pin.answers.items():
        st.markdown(f"**{plain(question)}**")
        st.text(answer)
    st.text_area(_("Note"), pin.note, max_chars=MOST_NOTE, **editing("note"))
    if len(labels := shown.offered_tabs) > 1:
        st.pills(
            _("Tabs in the report"),
            list(labels),
            selection_mode="multi",
            default=shown.shown_tabs,
            format_func=labels.__getitem__,
            **editing("tabs"),
        )
    if shown.slider:
        label = _("Live: the slider “{name}” works in the file", name=_(shown.slider.setting.label))
        st.toggle(label, pin.live, help=_("Anyone can move it, with no server. The file grows."), **editing("live"))


def _reopen(pin: Pin) -> None:
    if pin.data and shelf.has(pin.data) and isinstance(data := shelf.put_in_use(pin.data), Drawing):
        sketchpad.edit(lambda old: data)
    st.switch_page(f"pages/{pin.path}.py", query_params=changed(link.only("lang"), pin.params))


def offer_file(exhibits: Sequence[Exhibit]) -> None:
    """The cover's texts, what the file will hold, and the download."""
    cover = session.current().visit.topic("cover")

    def editing(name: str) -> dict[str, Any]:
        return {"value": cover.get(name, ""), **_kept(f"cover-{name}", partial(cover.__setitem__, name))}

    def file() -> bytes:
        # The address of this page, without its last part.
        server = urljoin(st.context.url or "", ".").rstrip("/.")
        everyone = replace(layout.current().compute, shared=True)
        return document.write(document.Cover(**cover), exhibits, server, everyone).encode()

    st.subheader(_("Save as one file"), anchor=False)
    with st.container(horizontal=True):
        st.text_input(_("Title"), max_chars=MOST_TITLE, placeholder=_("Report"), **editing("title"))
        st.text_input(_("Author"), max_chars=MOST_TITLE, **editing("author"))
    st.text_area(_("Your notes"), max_chars=MOST_NOTE, **editing("notes"))
    note(*provenance.disclosure(exhibits))
    layout.current().compute.waiting.place = st.container()  # The top of the page may be out of sight.
    downloads.button(_("Download report"), file, "report.html")
