"""On a page that fits a model: saving it, and trying it on a file of new rows."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.definition import address
from lib.analysis.saved import fitted
from lib.analysis.saved.model import Model
from lib.data.files import File
from lib.export import model_file
from lib.i18n import _
from lib.ui.frame import downloads, layout, link, page, picker
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note
from lib.ui.runtime import session
from lib.ui.tables import applying


def offer(screen: Screen, saving: DeltaGenerator, uploading: DeltaGenerator, answers: DeltaGenerator) -> None:
    """Draws each of the three parts in its place."""
    table = fitted.of(screen.result).inputs.source.table
    with uploading:
        st.subheader(_("A file of new rows"), anchor=False)
        file = _uploaded(table.name)
    with saving, page.section():
        _offer_saving(screen)
    if file:
        with answers, page.section():
            applying.show(_model(screen), file, earlier=table)


def _model(screen: Screen) -> Model:
    settings = {name: values for name, values in screen.question.params.items() if name != "tab"}
    result = replace(screen.result, link=screen.result.link or address(screen.question.path, settings))
    return fitted.kept(result, screen.compute)


def _offer_saving(screen: Screen) -> None:
    found = fitted.of(screen.result)
    name = f"{found.inputs.source.stem}_model.json"

    def save() -> bytes:
        """The file also stays with the visit, for the page that applies it."""
        data = layout.current().compute(model_file.to_bytes, _model(screen))
        session.current().visit.files[applying.MODEL] = File.of(name, data)
        return data

    st.subheader(_("Keep the model"), anchor=False)
    with st.container(horizontal=True):
        downloads.button(_("Save model"), save, name)
        if st.button(_("Open in “Apply a model”"), icon=":material/arrow_forward:"):
            save()
            st.switch_page("pages/apply.py", query_params=link.only("lang"))
    note(fitted.disclosure(found))


def _uploaded(table: str) -> File | None:
    """The file of new rows. It belongs to the table of this name, however that is read."""
    visit = session.current().visit

    def take(file: File) -> None:
        visit.files["new rows"], visit.topic("files")["predicted for"] = file, table

    picker.uploader("new-rows", _("New rows"), _("A table with the same feature columns. It needs no target."), take)
    if "new rows" not in visit.files or visit.topic("files").get("predicted for") != table:
        return None
    note(_("Your file: {name}", name=visit.files["new rows"].name))
    return visit.files["new rows"]
