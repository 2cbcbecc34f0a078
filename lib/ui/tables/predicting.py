"""The "Predict" tab: one typed row, and a file of new rows."""

import datetime
from typing import Any

import pandas as pd
import streamlit as st

from lib.analysis import columns
from lib.analysis.saved import fitted
from lib.analysis.supervised import predictions, svr
from lib.analysis.supervised.picture import Classifier
from lib.analysis.supervised.predictions import Regressor
from lib.data import weekdays
from lib.data.cells.days import EPOCH, as_date
from lib.data.model import Kind, Table
from lib.export import frames
from lib.formats import formatted
from lib.i18n import _
from lib.ml.supervised.problem import Problem, most_telling, typical_inputs
from lib.ui.frame import controls, layout, page
from lib.ui.frame.screen import Screen
from lib.ui.frame.text import note, plain
from lib.ui.runtime import session
from lib.ui.stage import mounts
from lib.ui.tables import keeping

WIDE_FIELDS = 12
EARLIEST, LATEST = datetime.date(1000, 1, 1), datetime.date(2999, 12, 31)


def show(screen: Screen) -> None:
    model = fitted.of(screen.result)
    assert isinstance(model, Classifier | Regressor)
    answers = st.container()
    one, many = st.columns([3, 2], gap="large")
    picture = many.container()
    with one, page.section():
        st.subheader(_("One row"), anchor=False)
        typed = _predict_typed(model)
        if isinstance(model, Regressor):
            with picture:
                marked = svr.typed_row(model, getattr(screen.settings, "along", ""), typed, screen.compute)
                mounts.still(frames.panel(marked), "typed-row")
    keeping.offer(screen, saving=many, uploading=many, answers=answers)
    note(
        _("Predictions come from the model above, which learnt from the training rows only."),
        model.inputs.problem.sampled,
    )


def _predict_typed(model: Classifier | Regressor) -> pd.DataFrame:
    """Draws the form and its answer, and returns the row."""
    compute, problem, answer = layout.current().compute, model.inputs.problem, st.container()
    typed = _form(model.inputs.source.table, problem)
    found = predictions.of_inputs(model, typed, compute)
    (title, values), *others = pd.DataFrame(found.columns()).items()
    with answer:
        st.metric(plain(title), plain(formatted(values.tolist()[0])))
        note(*(f"{name} = {shares[0]:.3f}" for name, shares in others if shares.dtype.kind == "f"), found.remark)
    for warning in found.warnings:
        st.warning(plain(warning))
    return typed


def _form(source: Table, problem: Problem) -> pd.DataFrame:
    """A field for each feature, filled with what was typed, or else with the typical training row."""
    compute = layout.current().compute
    row = compute(typical_inputs, problem).iloc[0].to_dict()
    typed = session.current().visit.topic("typed").setdefault(source.name, {})
    names = compute(most_telling, problem, WIDE_FIELDS) if len(row) > columns.MOST_LISTED else list(row)
    with st.container(horizontal=True):
        for name in names:
            row[name] = _field(problem, name, problem.kinds[name], None if pd.isna(row[name]) else row[name], typed)
    if len(names) < len(row):
        note(_("These are the {count} most telling features. The others keep their typical values.", count=len(names)))
    return pd.DataFrame([row])


def _field(problem: Problem, name: str, kind: Kind, usual: Any, typed: dict[str, Any]) -> Any:
    """Draws one feature's field, and returns its value. `typed` keeps what was entered, dates and times as numbers."""
    key = f"{kind}/{name}"

    def keywords(value: object) -> dict[str, Any]:
        def keep(new: Any) -> None:
            if kind == Kind.TIME:
                new = (3600 * new.hour + 60 * new.minute) / 3600
            elif kind == Kind.DATE:
                new = new and (new - EPOCH.item()).days
            typed[key] = new

        return {"label": plain(name), "width": 170, **controls.bound(f"field-{hash(key)}", value, keep)}

    if kind == Kind.CATEGORY:
        options = weekdays.in_order(sorted(problem.inputs[name].iloc[problem.train].dropna().unique()))
        return st.selectbox(options=options, **keywords(typed[key] if typed.get(key) in options else usual))
    if kind == Kind.TIME:
        hour, minute = divmod(round(60 * typed.get(key, usual or 0)) % 1440, 60)
        st.time_input(step=300, **keywords(datetime.time(hour, minute)))
        return (3600 * hour + 60 * minute) / 3600
    if kind == Kind.DATE:
        day = typed.get(key, usual)
        date = None if day is None else datetime.date.fromisoformat(as_date(day))
        st.date_input(value=None, min_value=EARLIEST, max_value=LATEST, format="YYYY-MM-DD", **keywords(date))
        return day
    shown = usual and float(f"{usual:.{4 if abs(usual) < 1000 else 12}g}")
    value = typed.get(key, shown)
    return st.number_input(value=None, format="%g", step=1.0, **keywords(None if value is None else float(value)))
