"""On a page that fits a model: saving it, and trying it on a file of new rows."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.addresses import address
from lib.analysis.saved import fitted
from lib.analysis.saved.model import Model
from lib.data.files import File
from lib.export import model_file
from lib.export.report.applying import MODEL
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, page
from lib.ui.shell.screen import Shown
from lib.ui.tables import applying
from lib.ui.text import note
from lib.work.actions import Go
from lib.work.state import NEW_ROWS


def offer(screen: Shown, saving: DeltaGenerator, uploading: DeltaGenerator, answers: DeltaGenerator) -> None:
    """Draws each of the three parts in its place."""
    table = fitted.of(screen.result).inputs.source.table
    with uploading:
        st.subheader(_("A file of new rows"), anchor=False)
        file = applying.choose_table(NEW_ROWS)
        note(file and _("Its results are at the top of this tab."))
    with saving, page.section():
        _offer_saving(screen)
    if file:
        with answers, page.section():
            applying.show(_model(screen), file, earlier=table)


def _model(screen: Shown) -> Model:
    settings = {name: values for name, values in screen.query.params.items() if name != "tab"}
    result = replace(screen.result, link=screen.result.link or address(screen.query.path, settings))
    return fitted.kept(result, screen.compute)


def _offer_saving(screen: Shown) -> None:
    found = fitted.of(screen.result)
    name = f"{found.inputs.source.stem}_{screen.query.path}_model.json"

    visit = session.current().visit

    def save() -> bytes:
        """The file also stays in the work, for the page that applies it."""
        data = layout.current().compute(model_file.to_bytes, _model(screen))
        visit.use(MODEL, File.of(name, data))
        return data

    def save_and_apply(press: downloads.Press) -> None:
        save()
        visit.act(Go("apply"))
        st.rerun()

    st.subheader(_("Keep the model"), anchor=False)
    with st.container(horizontal=True):
        downloads.button(_("Save model"), save, name)
        downloads.pressed(_("Open in “Apply a model”"), "apply", save_and_apply, icon=":material/arrow_forward:")
    note(fitted.disclosure(found))
