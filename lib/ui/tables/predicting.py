"""The "Predict" tab: one typed row, and a file of new rows."""

import pandas as pd
import streamlit as st

from lib.analysis import columns
from lib.analysis.saved import fitted
from lib.analysis.supervised import amounts, predictions
from lib.analysis.supervised.models import Classifier, Regressor
from lib.i18n import _
from lib.ml.saved import features
from lib.ml.supervised.problem import most_telling, typical_inputs
from lib.ui.runtime import session
from lib.ui.shell import layout, page
from lib.ui.shell.screen import Shown
from lib.ui.stage import mounts
from lib.ui.tables import saving, typed_row
from lib.ui.text import note
from lib.work import pins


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
                marked = amounts.typed_row(model, getattr(screen.settings, "along", ""), typed, screen.compute)
                mounts.show(marked, "typed-row")
    saving.offer(screen, saving=many, uploading=many, answers=answers)
    note(
        _("Predictions come from the model above, which learnt from the training rows only."),
        model.inputs.problem.sampled,
    )


def _predict_typed(model: Classifier | Regressor) -> pd.DataFrame:
    """Draws the form and its answer, and returns the row."""
    compute, problem, answer = layout.current().compute, model.inputs.problem, st.container()
    usual = compute(typical_inputs, problem).iloc[0].to_dict()
    names = compute(most_telling, problem, typed_row.WIDE_FIELDS) if len(usual) > columns.MOST_LISTED else list(usual)
    topic = f"{pins.TYPED}/{session.work().screen.data}"
    shaping = model.inputs.source.shaping
    typed = pd.DataFrame([typed_row.form(compute(features.of_problem, problem), usual, names, topic, shaping)])
    if len(names) < len(usual):
        note(
            _(
                "These are the {count} features that are most related to the target. The others keep their typical "
                "values.",
                count=len(names),
            )
        )
    typed_row.show_answer(predictions.of_inputs(model, typed, compute), answer)
    return typed
