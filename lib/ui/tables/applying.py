"""A model on a file: the answers, what changed, and who moved. /apply and the fitting pages share this panel."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from lib.analysis import columns
from lib.analysis.saved import changes, listing, moves, typed
from lib.analysis.saved.changes import Applied
from lib.analysis.saved.model import Model
from lib.data.files import File
from lib.data.model import Table
from lib.export.report.applying import EARLIER, MODEL, TABLE, VIEWS, applied_to, loaded
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import downloads, layout, picker, widgets
from lib.ui.stage import mounts
from lib.ui.tables import typed_row
from lib.ui.text import note, plain
from lib.work import pins
from lib.work.actions import Choose, UseFile


def choose_model() -> Model | None:
    """The model that was uploaded or last saved. A file that is refused leaves the one before it in place."""
    visit, compute = session.current().visit, layout.current().compute

    def readable(attempt: UseFile) -> UseFile:
        compute(loaded, visit.files[attempt.digest or ""])
        return attempt

    picker.offer(MODEL, _("Model"), _("The file that “Save model” gave you. Opening it runs no code."))
    picker.finish(MODEL, readable)
    return compute(loaded, file) if (file := picker.in_role(MODEL)) else None


def choose_table(role: str = TABLE) -> File | None:
    return picker.companion(role, _("New rows"), _("A table with the same feature columns. It needs no target."))


def explain() -> None:
    st.write(
        _(
            "Upload a saved model in the sidebar, and then a table. Every row gets its prediction or its segment, "
            "and you see what has changed since the model was made."
        )
    )
    note(_("No model yet? “Save model” is on the Predict tab of a model, and on the Segments tab of a clustering."))
    with st.container(horizontal=True):
        widgets.link("svm", _("Predict a class"), {"tab": "predict"})
        widgets.link("kmeans", _("Find segments"), {"tab": "segments"})


def show(model: Model, file: File, earlier: Table | None = None) -> None:
    """`earlier` is the table to compare with, until the user uploads another. Only a fitting page has one."""
    table, applied = _applied(model, file, "later")
    offered = {"moves": changes.has_moves(model), "one": earlier is None}
    views = {id: _(label) for id, label in VIEWS.items() if offered.get(id, True)}
    mounts.show(listing.headline(applied), "applied")
    view = _chosen("view", widgets.in_a_row, _("Show"), views, label_visibility="collapsed")
    if view == "changes":
        mounts.show(changes.describe(model, applied), "changes")
    elif view == "moves":
        _who_moved(model, applied, earlier)
    elif view == "one":
        one_row(model)
    else:
        found = applied.found
        for warning in found.warnings:
            st.warning(plain(warning))
        downloads.table_buttons(lambda: found.added_to(applied.table), f"{_stem(table)}_predictions", found.notes)
        mounts.show(listing.first_rows(applied, table), "predictions")


def one_row(model: Model) -> None:
    answer, names = st.container(), [feature.name for feature in model.features]
    shown = names[: typed_row.WIDE_FIELDS] if len(names) > columns.MOST_LISTED else names
    row = typed_row.form(model.features, typed.usual_row(model), shown, f"{pins.APPLYING}/typed", model.reading.shaping)
    if len(shown) < len(names):
        note(_("These are the first {count} features. The others keep their typical values.", count=len(shown)))
    typed_row.show_answer(typed.predicted(model, row), answer)


def _stem(table: Table) -> str:
    return table.name.rsplit(".", 1)[0]


def _chosen(name: str, widget: Callable[..., None], label: str, labels: Mapping[str, str], **more: Any) -> str:
    """Draws a choice that is in no link, and returns it. The first option is the default."""
    key = f"{pins.APPLYING}/{name}"
    value = session.work().choices.get(key)
    value = value if isinstance(value, str) and value in labels else next(iter(labels))
    widget(label, labels, value, partial(Choose, key), name=key, **more)
    return value


def _applied(model: Model, file: File, role: str) -> tuple[Table, Applied]:
    def ask(name: str, spare: Sequence[str]) -> str:
        label = plain(_("Which column is “{name}”?", name=name))
        options = {"": _("None chosen"), **{own: own for own in spare}}
        return _chosen(f"{role}/{name}", widgets.select, label, options, width=240)

    with st.container(horizontal=True):
        return applied_to(model, file, ask, picker.reader(file))


def _who_moved(model: Model, later: Applied, table: Table | None) -> None:
    compute = layout.current().compute
    chart, side = st.columns([5, 2], gap="large")
    with side:
        file = picker.companion(
            EARLIER,
            _("Last period's file"),
            _("The model is applied to this file too, and each row is matched with the same one in the new file."),
        )
    if file:
        with chart:
            earlier = _applied(model, file, "earlier")[1]
    elif table:
        with side:
            note(_("Until you upload one, this compares with “{name}”.", name=table.name))
        earlier = compute(changes.examine, model, table, {})
    else:
        chart.info(_("Upload last period's file too, to see who moved, who is new and who is gone."))
        return
    options = compute(moves.identifiers, earlier.table, later.table)
    with side:
        why = _("The column that identifies a row in both files, such as a customer number.")
        by = _chosen("by", widgets.select, _("Identifier"), {name: name for name in options}, help=why)
    found = compute(moves.between, earlier, later, by)
    with chart:
        mounts.show(moves.describe(model, found), "moves")
    with side:
        downloads.table_buttons(lambda: moves.rows(model, found), f"{_stem(later.table)}_moves")
