"""The boxes for one row, and the answer above them."""

import datetime
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.analysis.saved import typed
from lib.analysis.saved.predictions import Predictions
from lib.analysis.saved.typed import Row
from lib.data import weekdays
from lib.data.cells.days import EPOCH, as_date
from lib.data.model import Kind
from lib.data.shaping.steps import Shaping
from lib.ml.matrices import Feature, Features
from lib.ui.runtime import session
from lib.ui.shell import widgets
from lib.ui.text import note, plain
from lib.work.actions import Choose

# A very wide table has boxes for so many features.
WIDE_FIELDS = 12
EARLIEST, LATEST = datetime.date(1000, 1, 1), datetime.date(2999, 12, 31)


def form(features: Features, usual: Row, names: Sequence[str], topic: str, shaping: Shaping) -> Row:
    """Draws a box for each of the named features, and returns the whole row. `topic` begins the keys of the choices."""
    row = typed.row(features, usual, session.work().chosen(topic))
    made = typed.by_formulas(features, row, shaping)
    with st.container(horizontal=True):
        for feature in features:
            if feature.name in names and feature.name not in made:
                _box(feature, row[feature.name], f"{topic}/{typed.key(feature)}")
    note(*(typed.in_words(feature, made[feature.name]) for feature in features if feature.name in made))
    return row | made


def show_answer(found: Predictions, above: DeltaGenerator) -> None:
    """The answer goes `above` the boxes, and any warnings below them."""
    title, answer, remark = typed.answer(found)
    with above:
        st.metric(plain(title), plain(answer))
        note(remark)
    for warning in found.warnings:
        st.warning(plain(warning))


def _box(feature: Feature, value: Any, key: str) -> None:
    """Dates and times are chosen as numbers, as the model takes them."""
    look = dict[str, Any](label=plain(feature.name), width=170)
    if feature.kind == Kind.CATEGORY:
        labels = {one: one for one in weekdays.in_order(sorted(feature.known))}
        widgets.select(labels=labels, value=value, respond=partial(Choose, key), name=key, **look)
    elif feature.kind == Kind.TIME:
        time = None if value is None else datetime.time(*divmod(round(60 * value) % 1440, 60))
        keywords = widgets.bound(key, time, lambda new: Choose(key, new and (3600 * new.hour + 60 * new.minute) / 3600))
        st.time_input(value=time, step=300, **look, **keywords)
    elif feature.kind == Kind.DATE:
        date = None if value is None else datetime.date.fromisoformat(as_date(value))
        keywords = widgets.bound(key, date, lambda new: Choose(key, new and (new - EPOCH.item()).days))
        st.date_input(value=date, min_value=EARLIEST, max_value=LATEST, format="YYYY-MM-DD", **look, **keywords)
    else:
        st.number_input(value=value, format="%g", step=1.0, **look, **widgets.bound(key, value, partial(Choose, key)))
