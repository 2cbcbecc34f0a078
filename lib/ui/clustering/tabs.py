"""The tabs of a clustering page, and those whose contents are the same on all of them."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.charts import film
from lib.export.scripts import clustering
from lib.i18n import _
from lib.ml.clustering import steps
from lib.ml.clustering.result import Clustering
from lib.ui import page
from lib.ui.clustering.inputs import Inputs, sample_note
from lib.ui.runtime.compute import compute


def start(first: str) -> tuple[str, DeltaGenerator]:
    """`first` labels the page's own tab, whose id is "tune"."""
    return page.tabs(tune=first, segments=_("Segments"), steps=_("Steps"), learn=_("Learn"), code=_("Code"))


def show_steps(inputs: Inputs, make: Callable[..., steps.Film], *settings: Any) -> steps.Film:
    """Plays `make(points, *settings)`."""
    sample = inputs.points.sample(steps.ROWS)
    made = compute(make, sample, *settings)
    page.draw(film.figure(sample, made, narrow="Mobi" in st.context.headers.get("User-Agent", "")), key="film")
    page.note(sample_note(sample))
    return made


def show_code(inputs: Inputs, result: Clustering, own_scores: Mapping[str, tuple[str, str]]) -> None:
    page.code(clustering.script(inputs.source.table, inputs.points, result, own_scores))
