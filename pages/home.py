"""The gallery of pages, and the lessons."""

import streamlit as st

from lib import lessons
from lib.charts import gallery
from lib.i18n import _
from lib.ui import lesson_card, link, page, router

BLURBS = {
    "svm": _("Draw the widest road between classes."),
    "grid_search": _("Find the best settings without peeking."),
    "svr": _("Predict an amount with a tube around a curve."),
    "table": _("Upload a spreadsheet, and see how it is read."),
    "kmeans": _("Gather points around k centres."),
    "mean_shift": _("Climb to the peaks of the density."),
    "agglomerative": _("Merge the closest, and cut the tree."),
    "dbscan": _("Find dense shapes, and leave out noise."),
    "compare": _("See four algorithms on the same data."),
    "quantization": _("Paint a photo with a few colours."),
    "recommender": _("Let like-minded people suggest films."),
}
TITLES = {path: title for section in router.SECTIONS.values() for path, title in section.items()}
ACROSS = 4

page.start("Fitscope", sidebar=False)
page.say(
    _("Classical machine learning that answers at once. Move a slider, bring your own data, take the script away.")
)
with st.container(horizontal=True):
    first = lessons.load()[0]
    link.to(first.path, _("Start the lessons"), first.params)
    link.to("svm", _("Event prediction"), {"data": "entrance", "class_weight": "balanced"})
    link.to("svr", _("Traffic prediction"), {"data": "stadium", "C": 10, "epsilon": 0.2})

cards = [column for _row in range(0, len(BLURBS), ACROSS) for column in st.columns(ACROSS, border=True)]
for card, (path, blurb) in zip(cards, BLURBS.items(), strict=False):
    with card:
        link.to(path, _(TITLES[path]), {})
        if path == "quantization":
            st.image(gallery.quantized_photo(), width=2 * gallery.HEIGHT, output_format="PNG")
        else:
            page.draw(gallery.pictures()[path])
        page.note(blurb)
with cards[-1]:
    page.note(_("Uploads are kept only for your visit, and no other visitor can see them."))
    page.note(_("Photo: danielbuechele on Flickr, CC BY 2.0, as bundled with scikit-learn."))

st.subheader(_("Lessons"), anchor=False)
half = (len(lessons.load()) + 1) // 2
for column, part in zip(st.columns(2), (lessons.load()[:half], lessons.load()[half:]), strict=True):
    with column:
        for lesson in part:
            with st.container(gap=None):
                link.to(lesson.path, lesson_card.heading(lesson), lesson.params)
                page.note(_(lesson.question))
