"""The "Learn" and "Code" tabs."""

import streamlit as st

from lib import lessons
from lib.analysis.result import Result
from lib.export import scripts
from lib.export.scripts.bundle import as_zip
from lib.i18n import _
from lib.ui.frame import downloads, layout
from lib.ui.frame.text import note


def explain(path: str) -> None:
    """The texts are our own, and may hold Markdown."""
    texts = lessons.explanations()[path]
    st.subheader(_("How it works"), anchor=False)
    st.markdown(_(texts.explanation))
    for formula in texts.formulas:
        for word in texts.words:
            formula = formula.replace(f"{{{word}}}", f"{{{_(word)}}}")
        st.latex(formula, width="content")
    left, right = st.columns(2)
    left.markdown(f"**{_('When to use it')}**\n\n{_(texts.use)}")
    right.markdown(f"**{_('When not to')}**\n\n{_(texts.avoid)}")


def offer_script(result: Result, path: str) -> None:
    script = scripts.script(result)
    note(_("This script prints the scores above. The download holds it with its data, and needs nothing of Fitscope."))
    downloads.button(_("Download script"), lambda: layout.current().compute(as_zip, script), f"{path}_script.zip")
    st.code(script.text, language="python")
