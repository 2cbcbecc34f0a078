"""The gallery of pages, and the lessons."""

import streamlit as st

from lib import lessons
from lib.analysis.catalogue import PAGES
from lib.i18n import _
from lib.ui import home
from lib.ui.frame import lesson_card, link, page
from lib.ui.frame.text import note

ACROSS = 4

page.start("home")
st.markdown(
    _("Classical machine learning that answers at once. Move a slider, bring your own data, take the script away.")
)
with st.container(horizontal=True):
    first = lessons.load()[0]
    link.to(first.path, _("Start the lessons"), first.params)
    link.to("svm", _("Event prediction"), {"data": "entrance", "class_weight": "balanced"})
    link.to("svr", _("Traffic prediction"), {"data": "stadium", "C": 10, "epsilon": 0.2})

places = [column for _row in range(0, len(PAGES) + 1, ACROSS) for column in st.columns(ACROSS)]
for place, entry in zip(places, PAGES.values(), strict=False):
    with place:
        home.card(entry)
with places[-1]:
    note(_("Uploads are kept only for your visit, and no other visitor can see them."))
    note(_("Photo: danielbuechele on Flickr, CC BY 2.0, as bundled with scikit-learn."))

st.subheader(_("Lessons"), anchor=False)
half = (len(lessons.load()) + 1) // 2
for column, part in zip(st.columns(2), (lessons.load()[:half], lessons.load()[half:]), strict=True):
    with column:
        for lesson in part:
            with st.container(gap=None):
                link.to(lesson.path, lesson_card.heading(lesson), lesson.params)
                note(_(lesson.question))
