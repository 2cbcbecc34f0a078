"""Text in Streamlit's own elements, which read Markdown. Anything that may hold a user's words goes through here."""

import re

import streamlit as st

from lib.formats import joined


def plain(text: object) -> str:
    """Text that Markdown shows as typed."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Addresses and :icon: codes are recognised after unescaping. An invisible joiner breaks them.
    return re.sub(r"(\\:(?=\S)|\\@|(?i:www)(?=\\\.))", "\\1\u2060", escaped)


def note(*sentences: object) -> None:
    """Small print."""
    if text := joined(*sentences):
        st.caption(plain(text))
