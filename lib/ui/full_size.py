"""A large picture is quantized at full size only once its settings have rested.

Starting at every move of the slider would send the whole picture to a worker each time, for a result that
the next move throws away.
"""

import itertools
from functools import partial

import streamlit as st

from lib.ml.quantization.rendering import Rendering
from lib.ui.runtime import cache
from lib.ui.runtime.compute import compute

# Longer than the pause between two tries of the slider.
REST_SECONDS = 2


def known(call: partial[Rendering]) -> Rendering | None:
    """The call's result, if `work_out` has it."""
    key, rendering = st.session_state.get("full-size", (None, None))
    return rendering if key == cache.key_of(call) else None


def work_out(call: partial[Rendering]) -> None:
    """At the end of a page: wait for the rest, compute, and draw the page again."""
    key = cache.key_of(call)
    if st.session_state.get("full-size-due") == key:
        st.session_state["full-size"] = key, compute(call)
        st.rerun()
    st.session_state["full-size-wanted"] = key
    ticks = itertools.count()

    @st.fragment(run_every=REST_SECONDS)
    def timer() -> None:
        if next(ticks):  # The first call is part of this run.
            st.session_state["full-size-due"] = st.session_state["full-size-wanted"]
            st.rerun()

    timer()
