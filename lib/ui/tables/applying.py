"""A model on a file: the answers, what changed, and who moved. /apply and the fitting pages share this panel."""

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any

import streamlit as st

from lib.analysis.saved import changes, listing, moves
from lib.analysis.saved.changes import Applied
from lib.analysis.saved.model import Model
from lib.data.files import File
from lib.data.model import Table
from lib.data.tables.template import MOST_MATCHED, Matched
from lib.errors import UserError
from lib.export import frames, model_file
from lib.i18n import _
from lib.ml.saved.features import kinds
from lib.ml.saved.rules import Amounts
from lib.ui.frame import controls, downloads, layout, link, picker
from lib.ui.frame.text import note, plain
from lib.ui.runtime import session
from lib.ui.stage import mounts

# The roles of the visit's files.
MODEL, TABLE, EARLIER = "model", "rows to apply to", "earlier rows"


def choose_model() -> Model | None:
    """The model that was uploaded or last saved. A file that is refused leaves the one before it in place."""
    files, compute = session.current().visit.files, layout.current().compute
    why = _("The file that “Save model” gave you. Opening it runs no code.")
    picker.uploader("model", _("Model"), why, partial(setitem, files, "model/offered"))
    if offered := files.get("model/offered"):
        try:
            compute(_loaded, offered)
            files[MODEL] = offered
        except UserError as problem:
            layout.fail(_("“{name}” could not be read. {reason}", name=offered.name, reason=problem))
        del files["model/offered"]
    if MODEL not in files:
        return None
    note(_("Your file: {name}", name=files[MODEL].name))
    return compute(_loaded, files[MODEL])


def _loaded(file: File) -> Model:
    return model_file.load_model(file.data)


def choose_table() -> File | None:
    return _uploaded(TABLE, _("New rows"), _("A table with the same feature columns. It needs no target."))


def _uploaded(role: str, label: str, help: str) -> File | None:
    files = session.current().visit.files
    picker.uploader(role.replace(" ", "-"), label, help, partial(setitem, files, role))
    if role in files:
        note(_("Your file: {name}", name=files[role].name))
    return files.get(role)


def explain() -> None:
    st.write(
        _(
            "Upload a saved model in the sidebar, and then a table. Every row gets its prediction or its segment, "
            "and you see what has changed since the model was made."
        )
    )
    note(
        _("No model yet? “Save model” is on the Predict tab of the SVM pages, and on the Segments tab of a clustering.")
    )
    with st.container(horizontal=True):
        link.to("svm", _("Predict a class"), {"tab": "predict"})
        link.to("kmeans", _("Find segments"), {"tab": "segments"})


def show(model: Model, file: File, earlier: Table | None = None) -> None:
    """`earlier` is the table to compare with, until the user uploads another."""
    table, applied = _applied(model, file, "later")
    views = {"rows": _("Each row"), "changes": _("What changed")}
    if not isinstance(model.rule, Amounts):
        views["moves"] = _("Who moved")
    mounts.still(frames.panel(listing.headline(applied)), "applied")
    view = _remembered(
        "view", list(views), st.segmented_control, _("Show"), views.get, required=True, label_visibility="collapsed"
    )
    if view == "changes":
        mounts.still(frames.panel(changes.describe(model, applied)), "changes")
    elif view == "moves":
        _who_moved(model, applied, earlier)
    else:
        found = applied.found
        for warning in found.warnings:
            st.warning(plain(warning))
        downloads.table_buttons(lambda: found.added_to(applied.table), f"{_stem(table)}_predictions", found.notes)
        mounts.still(frames.panel(listing.first_rows(applied, table)), "predictions")


def _stem(table: Table) -> str:
    return table.name.rsplit(".", 1)[0]


def _remembered(
    name: str, options: list[str], widget: Callable[..., Any], label: str, shown: Callable[[str], Any], **keywords: Any
) -> str:
    """Draws a choice that the visit keeps, and returns it. The first option is the default."""
    kept = session.current().visit.topic("applying")
    value = kept[name] if kept.get(name) in options else options[0]
    keywords |= controls.bound(f"applying-{hash(name)}", value, partial(setitem, kept, name))
    widget(label, options, format_func=shown, **keywords)
    return value


def _applied(model: Model, file: File, role: str) -> tuple[Table, Applied]:
    table = picker.read(file, model.reading.read, {})
    if matched := _match_by_hand(model, table, role):
        table = picker.read(file, model.reading.read, matched)
    return table, layout.current().compute(changes.examine, model, table, matched)


def _match_by_hand(model: Model, table: Table, role: str) -> Matched:
    """A choice for each column that the model needs and the table does not have by name."""
    missing = model.reading.missing(table, kinds(model.features))
    spare = model.reading.spare(table)
    if not missing or len(missing) > min(len(spare), MOST_MATCHED):
        return {}
    matched: dict[str, str] = {}
    with st.container(horizontal=True):
        for name in missing:
            label = plain(_("Which column is “{name}”?", name=name))
            options = ["", *(own for own in spare if own not in matched.values())]
            if own := _remembered(f"{role}/{name}", options, st.selectbox, label, _or_none, width=240):
                matched[name] = own
    return matched


def _or_none(name: str) -> str:
    return name or _("None chosen")


def _who_moved(model: Model, later: Applied, table: Table | None) -> None:
    compute = layout.current().compute
    chart, side = st.columns([5, 2], gap="large")
    with side:
        file = _uploaded(EARLIER, _("Last period's file"), _("The same model answers it, and the rows are paired."))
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
    if not (options := compute(moves.identifiers, earlier.table, later.table)):
        raise UserError("The two files have no identifier in common, so their rows cannot be paired.")
    with side:
        by = _remembered("by", options, st.selectbox, _("Identifier"), str, help=_("Says who a row is, in both files."))
    found = compute(moves.between, earlier, later, by)
    with chart:
        mounts.still(frames.panel(moves.describe(model, found)), "moves")
    with side:
        downloads.table_buttons(lambda: moves.rows(model, found, by), f"{_stem(later.table)}_moves")
