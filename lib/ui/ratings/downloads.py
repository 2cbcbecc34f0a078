"""Taking the lists away: the one on the screen, and everyone's."""

import streamlit as st

from lib.analysis.recommender import takeaway
from lib.i18n import _
from lib.ml.recommender import everyone
from lib.ui.shell import downloads
from lib.ui.shell.screen import Shown
from lib.ui.text import note


def offer(screen: Shown) -> None:
    advice = screen.result.model.advice
    with st.expander(_("Download the lists"), icon=":material/download:"):
        this, all_users = st.columns(2)
        # The top of the tab is out of sight from here, so progress and Cancel go under the buttons.
        screen.compute.waiting.place = st.container()
        with this:
            note(_("The list on the screen, with reasons."))
            downloads.table_buttons(lambda: everyone.list_of(advice), "list")
        with all_users:
            note(_("Every user's top ten, with reasons."))
            downloads.table_buttons(lambda: takeaway.everyones_lists(advice.model, screen.compute), "all-lists")
