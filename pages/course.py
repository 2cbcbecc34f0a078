"""Write a course: the lessons that were made from screens, and the zip that is made of them."""

import streamlit as st

from lib.ui import course_editor
from lib.ui.runtime import session
from lib.ui.shell import page
from lib.work import draft

page.start("course")
drafts = draft.every(session.work())
left, right = st.columns([7, 3], gap="large")
with left:
    course_editor.about_the_course()
    if drafts:
        course_editor.arrange(drafts)
    else:
        course_editor.explain()
with right:
    course_editor.offer_opening()
    if drafts:
        course_editor.offer_zip()
