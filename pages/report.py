"""The report: the pinned results side by side, and the file that is made of them."""

import streamlit as st

from lib.ui.frame import page
from lib.ui.report import listing, pins

page.start("report")
every = pins.every()
if not every:
    listing.explain_pins()
    listing.offer_undo()
    st.stop()

exhibits = [listing.exhibit(pin) for pin in every]
left, right = st.columns([7, 3], gap="large")
with left:
    listing.compare(exhibits)
    listing.arrange(every, exhibits)
    listing.offer_undo()
with right:
    listing.offer_file(exhibits)
