"""Three ways in, the gallery of pages, and the lessons."""

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.i18n import _
from lib.ui import home
from lib.ui.shell import page, work_file
from lib.ui.text import note

ACROSS = 4

page.start("home")
work_file.show_earlier()
course, built_in = lessons.lecturers(), lessons.load()
if course.title:
    home.present(course)
    work_file.offer_opening()
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(_("Classical machine learning that answers as you move a slider."), width="stretch")
        work_file.offer_opening()
    home.ways_in(built_in[0])

st.subheader(_("Every method, on a sample"), anchor=False)
methods = [entry for entry in PAGES.values() if entry.section]
places = [column for _row in range(0, len(methods) + 1, ACROSS) for column in st.columns(ACROSS)]
for place, entry in zip(places, methods, strict=False):
    with place:
        home.card(entry)
with places[-1]:
    note(_("Photo: danielbuechele on Flickr, CC BY 2.0, as bundled with scikit-learn."))

if built_in:
    st.subheader(_("Fitscope's own lessons") if course.title else _("Lessons"), anchor=False)
    home.list_lessons(built_in)
