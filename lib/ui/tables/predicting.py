"""The "Predict" tab: one typed row, and a file of new rows."""

import datetime
from functools import partial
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
from lib.data.model import Kind
from lib.export import frames
from lib.formats import formatted
from lib.i18n import _
from lib.ml.supervised.problem import Problem, most_telling, typical_inputs
from lib.ui.runtime import session
from lib.ui.shell import layout, page, widgets
from lib.ui.shell.screen import Shown
from lib.ui.stage import mounts
from lib.ui.tables import saving
from lib.ui.text import note, plain
from lib.work.actions import Choose

WIDE_FIELDS = 12
EARLIEST, LATEST = datetime.date(1000, 1, 1), datetime.date(2999, 12, 31)


def show(screen: Shown) -> None:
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
    saving.offer(screen, saving=many, uploading=many, answers=answers)
    note(
        _("Predictions come from the model above, which learnt from the training rows only."),
        model.inputs.problem.sampled,
    )


def _predict_typed(model: Classifier | Regressor) -> pd.DataFrame:
    """Draws the form and its answer, and returns the row."""
    compute, problem, answer = layout.current().compute, model.inputs.problem, st.container()
    typed = _form(problem)
    found = predictions.of_inputs(model, typed, compute)
    (title, values), *others = pd.DataFrame(found.columns()).items()
    with answer:
        st.metric(plain(title), plain(formatted(values.tolist()[0])))
        note(*(f"{name} = {shares[0]:.3f}" for name, shares in others if shares.dtype.kind == "f"), found.remark)
    for warning in found.warnings:
        st.warning(plain(warning))
    return typed


def _form(problem: Problem) -> pd.DataFrame:
    """A field for each feature, filled with what was typed, or else with the typical training row."""
    compute = layout.current().compute
    row = compute(typical_inputs, problem).iloc[0].to_dict()
    names = compute(most_telling, problem, WIDE_FIELDS) if len(row) > columns.MOST_LISTED else list(row)
    with st.container(horizontal=True):
        for name in names:
            row[name] = _field(problem, name, None if pd.isna(row[name]) else row[name])
    if len(names) < len(row):
        note(_("These are the {count} most telling features. The others keep their typical values.", count=len(names)))
    return pd.DataFrame([row])


def _field(problem: Problem, name: str, usual: Any) -> Any:
    """Draws one feature's field, and returns its value. Dates and times are numbers, as the model takes them."""
    work, kind = session.work(), problem.kinds[name]
    key, look = f"typed/{work.screen.data}/{kind}/{name}", dict[str, Any](label=plain(name), width=170)
    if kind == Kind.CATEGORY:
        options = weekdays.in_order(sorted(problem.inputs[name].iloc[problem.train].dropna().unique()))
        value = work.choices[key] if work.choices.get(key) in options else usual
        widgets.select(
            labels={one: one for one in options}, value=value, respond=partial(Choose, key), name=key, **look
        )
    elif kind == Kind.TIME:
        hour, minute = divmod(round(60 * work.choices.get(key, usual or 0)) % 1440, 60)
        value, time = (3600 * hour + 60 * minute) / 3600, datetime.time(hour, minute)
        keywords = widgets.bound(key, time, lambda new: Choose(key, new.hour + new.minute / 60))
        st.time_input(value=time, step=300, **look, **keywords)
    elif kind == Kind.DATE:
        value = work.choices.get(key, usual)
        date = None if value is None else datetime.date.fromisoformat(as_date(value))
        keywords = widgets.bound(key, date, lambda new: Choose(key, new and (new - EPOCH.item()).days))
        st.date_input(value=date, min_value=EARLIEST, max_value=LATEST, format="YYYY-MM-DD", **look, **keywords)
    else:
        value = work.choices.get(key, usual and float(f"{usual:.{4 if abs(usual) < 1000 else 12}g}"))
        value = None if value is None else float(value)
        st.number_input(value=value, format="%g", step=1.0, **look, **widgets.bound(key, value, partial(Choose, key)))
    return value
