"""The gallery of pages, and the lessons."""

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.i18n import _
from lib.ui import home
from lib.ui.shell import page, widgets, work_file
from lib.ui.text import note

ACROSS = 4

page.start("home")
work_file.show_earlier()
course, built_in = lessons.lecturers(), lessons.load()
if course.title:
    home.present(course)
    work_file.offer_opening()
    st.subheader(_("Explore"), anchor=False)
else:
    st.markdown(
        _("Classical machine learning that answers at once. Move a slider, bring your own data, take the script away.")
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.link(built_in[0].path, _("Start the lessons"), built_in[0].params)
        widgets.link("svm", _("Event prediction"), {"data": "entrance", "class_weight": "balanced"})
        widgets.link("svr", _("Traffic prediction"), {"data": "stadium", "C": 10, "epsilon": 0.2})
        work_file.offer_opening()

places = [column for _row in range(0, len(PAGES) + 1, ACROSS) for column in st.columns(ACROSS)]
for place, entry in zip(places, PAGES.values(), strict=False):
    with place:
        home.card(entry)
with places[-1]:
    note(_("Uploads are kept only for your visit, and no other visitor can see them."))
    note(_("Photo: danielbuechele on Flickr, CC BY 2.0, as bundled with scikit-learn."))

if built_in:
    st.subheader(_("Fitscope's own lessons") if course.title else _("Lessons"), anchor=False)
    home.list_lessons(built_in)
