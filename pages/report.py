"""The report: the pinned results side by side, and the file that is made of them."""

import streamlit as st

from lib.ui import report
from lib.ui.runtime import session
from lib.ui.shell import page, work_file
from lib.work import pins

page.start("report")
every = pins.every(session.work())
if not every:
    report.explain_pins()
    work_file.offer_opening()
    st.stop()

exhibits = [report.exhibit(pin) for pin in every]
left, right = st.columns([7, 3], gap="large")
with left:
    report.compare(exhibits)
    report.arrange(every, exhibits)
with right:
    report.offer_file(exhibits)
