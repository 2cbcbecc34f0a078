"""The "Learn" and "Code" tabs."""

import streamlit as st

from lib import lessons
from lib.analysis.result import Result
from lib.analysis.settings import Number
from lib.export import scripts
from lib.export.scripts.bundle import as_zip
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import controls, downloads, layout, widgets
from lib.ui.text import note
from lib.work import actions as do
from lib.work import turning


def explain(path: str) -> None:
    """The texts are our own, and may hold Markdown."""
    texts = lessons.explanations()[path]
    st.subheader(_("How it works"), anchor=False)
    for number, step in enumerate(texts.steps, 1):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            widgets.button(_("Show me"), _opening(number), key=f"step-{number}")
            st.markdown(f"**{number}.** {_(step.text)}", width="stretch")
    for formula in texts.formulas:
        for word in texts.words:
            formula = formula.replace(f"{{{word}}}", f"{{{_(word)}}}")
        st.latex(formula, width="content")
    st.caption(_(texts.symbols))
    left, right = st.columns(2)
    left.markdown(f"**{_('When to use it')}**\n\n{_(texts.use)}")
    right.markdown(f"**{_('When not to')}**\n\n{_(texts.avoid)}")


def show_step(path: str) -> bool:
    """The card of the step that the link names, above the picture that shows it. Returns whether there is one."""
    steps = lessons.explanations()[path].steps if path in lessons.explanations() else []
    number = controls.read(Number(id="idea", low=1, high=len(steps), whole=True))
    if number is None:
        return False
    with st.container(border=True, horizontal=True, vertical_alignment="center", key="lesson"):
        st.markdown(f"**{number}/{len(steps)}** · {_(steps[number - 1].text)}", width="stretch")
        if number > 1:
            widgets.button(_("Previous"), _opening(number - 1), key="previous-step", type="tertiary")
        if number < len(steps):
            widgets.button(_("Next idea"), _opening(number + 1), key="next-step")
        widgets.button(_("Back to Learn"), do.Go(path, {"tab": ["learn"]}), type="tertiary", key="close-step")
    return True


def _opening(number: int) -> do.Open:
    return do.Open(turning.step(session.work(), number))


def offer_script(result: Result, path: str) -> None:
    script = scripts.script(result)
    note(_("This script prints the scores above. The download holds it with its data, and needs nothing of Fitscope."))
    downloads.button(_("Download script"), lambda: layout.current().compute(as_zip, script), f"{path}_script.zip")
    st.code(script.text, language="python")
