"""The "Predict" tab: one typed row, and a file of new rows."""

import datetime
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from lib.data.answers import with_columns
from lib.data.files import File
from lib.data.model import Kind, Table
from lib.data.tables import ReadTable
from lib.data.tables.new_rows import read_like
from lib.errors import UserError
from lib.i18n import _
from lib.ml.clustering import profiles
from lib.ml.supervised import confidence, new_rows, svm, svr
from lib.ml.supervised.new_rows import NewRows
from lib.ml.supervised.problem import Problem, typical_inputs
from lib.ui import columns, controls, downloads, page, picker
from lib.ui.run import plain
from lib.ui.runtime import session
from lib.ui.runtime.compute import compute

PREVIEW_ROWS, MOST_FIELDS = 8, 100
# New columns by name, the prediction first, and a note on them.
Predictor = Callable[[np.ndarray], tuple[dict[str, np.ndarray], str]]


def classifier(problem: Problem, fit: svm.Fit, settings: svm.Settings) -> Predictor:
    def predict(X: np.ndarray) -> tuple[dict[str, np.ndarray], str]:
        names, title = np.array(problem.classes, dtype=object), _("predicted {name}", name=problem.target)
        try:
            temperature = compute(confidence.calibrate, problem, settings)
        except UserError as reason:
            return {title: names[compute(fit.model.predict, X)]}, str(reason)
        classes, shares = compute(confidence.judge, fit.model, temperature, X)
        added = {
            title: names[classes],
            **{f"P({name})": shares[:, c].round(4) for c, name in enumerate(names)},
        }
        note = str(confidence.assumption(settings) or "")
        if note:  # A CSV file has no other place for it.
            added[_("about the probabilities")] = np.full(len(X), note, dtype=object)
        return added, note

    return predict


def regressor(problem: Problem, fit: svr.Fit) -> Predictor:
    return lambda X: ({_("predicted {name}", name=problem.target): compute(fit.model.predict, X)}, "")


def show(source: Table, problem: Problem, predict: Predictor) -> None:
    """What was typed and uploaded stays for as long as the `source` does."""
    one, many = st.columns([3, 2], gap="large")
    with one, page.section():
        st.subheader(_("One row"), anchor=False)
        answer = st.container()
        rows = compute(new_rows.from_inputs, problem, _form(source, problem))
        added, note = predict(rows.X)
        (title, values), *others = added.items()
        with answer:
            page.scores(page.Score(title, values.tolist()[0]), key="prediction")
            page.note(*(f"{name} = {values[0]:.3f}" for name, values in others if values.dtype.kind == "f"), note)
        _warn_of_unseen(problem, rows)
    with many, page.section():
        st.subheader(_("A file of new rows"), anchor=False)
        if table := _uploaded(source):
            _predict_table(problem, predict, table)
    page.note(_("Predictions come from the model above, which learnt from the training rows only."), problem.sampled)


def _uploaded(source: Table) -> ReadTable | None:
    """The file of new rows. It belongs to the table of this name, however that is read."""
    visit = session.current().visit

    def take(file: File) -> None:
        visit.files["new rows"], visit.topic("files")["predicted for"] = file, source.name

    picker.uploader("new-rows", _("New rows"), _("A table with the same feature columns. It needs no target."), take)
    if "new rows" not in visit.files or visit.topic("files").get("predicted for") != source.name:
        return None
    page.note(_("Your file: {name}", name=visit.files["new rows"].name))
    return compute(visit.files["new rows"].read, read_like, source)


def _form(source: Table, problem: Problem) -> pd.DataFrame:
    """A field for each feature, filled with what was typed, or else with the typical training row."""
    row = compute(typical_inputs, problem).iloc[0].to_dict()
    typed = session.current().visit.topic("typed").setdefault(source.name, {})
    with st.container(horizontal=True):
        for name, kind in list(problem.kinds.items())[:MOST_FIELDS]:
            row[name] = _field(problem, name, kind, None if pd.isna(row[name]) else row[name], typed)
    if len(problem.kinds) > MOST_FIELDS:
        page.note(_("Features after the first {count} keep their typical values.", count=MOST_FIELDS))
    return pd.DataFrame([row])


def _field(problem: Problem, name: str, kind: Kind, usual: Any, typed: dict[str, Any]) -> Any:
    """Draws one feature's field, and returns its value. `typed` keeps what was entered, with times in hours."""
    key = f"{kind}/{name}"

    def keywords(value: object) -> dict[str, Any]:
        def keep(new: Any) -> dict[str, object]:
            typed[key] = (3600 * new.hour + 60 * new.minute) / 3600 if kind == Kind.TIME else new
            return {}

        return {"label": plain(name), "width": 170, **controls.bound(f"field-{hash(key)}", value, keep)}

    if kind == Kind.CATEGORY:
        options = new_rows.known_values(problem, name)
        return st.selectbox(options=options, **keywords(typed[key] if typed.get(key) in options else usual))
    if kind == Kind.TIME:
        hour, minute = divmod(round(60 * typed.get(key, usual or 0)) % 1440, 60)
        st.time_input(step=300, **keywords(datetime.time(hour, minute)))
        return (3600 * hour + 60 * minute) / 3600
    shown = usual and float(f"{usual:.{4 if abs(usual) < 1000 else 12}g}")
    value = typed.get(key, shown)
    return st.number_input(value=None, format="%g", step=1.0, **keywords(None if value is None else float(value)))


def _warn_of_unseen(problem: Problem, rows: NewRows) -> None:
    for name, values in rows.unseen.items():
        strange = [profiles.shown(value, problem.kinds[name]) for value in values.dropna().unique()]
        text = _(
            "“{name}” has values that no training row had: {values}. Trust those predictions less. "
            "Rows affected: {count:,}.",
            name=name,
            values=columns.listed(strange),
            count=values.count(),
        )
        st.warning(plain(text))
    for name, count in rows.far.items():
        text = _(
            "“{name}” lies far outside the range of the training rows. Trust those predictions less. "
            "Rows affected: {count:,}.",
            name=name,
            count=count,
        )
        st.warning(plain(text))


def _predict_table(problem: Problem, predict: Predictor, table: ReadTable) -> None:
    rows = compute(new_rows.from_table, problem, table)
    added, note = predict(rows.X)
    _warn_of_unseen(problem, rows)
    if len(rows.unseen.columns):
        flags = rows.unseen.notna().to_numpy()
        added[_("unseen value in")] = np.array(
            [", ".join(rows.unseen.columns[row]) if row.any() else None for row in flags]
        )
    if problem.sampled:
        added[_("model")] = np.full(len(rows.X), _("fit on a sample"), dtype=object)
    first = pd.DataFrame(added).iloc[:PREVIEW_ROWS, :3].fillna("")
    page.table(
        ((int(rows.positions[index]) + 1, *cells) for index, *cells in first.itertuples()), [_("Row"), *first.columns]
    )
    notes = [note, str(problem.sampled or ""), columns.filled_note(rows.filled)]
    page.note(
        _(
            "Rows predicted: {count:,}. The download has all of them, with their own columns.",
            count=len(rows.X),
        ),
        columns.unanswered_note(len(rows.skipped) + len(table.unused)),
        *notes,
        *table.notes,
    )
    stem = table.name.rsplit(".", 1)[0]
    downloads.table_buttons(
        lambda: with_columns(table, added, rows.skipped), f"{stem}_predictions", [n for n in notes if n]
    )
