"""A lecturer's or a user's text as HTML, with emphasis, lists and formulas.

HTML in the text stays text. So do links and images, so that nothing is fetched and no word hides an address.
"""

import re
from collections.abc import Mapping
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

# The attributes of MathML that a formula keeps. Others could link, fetch, or cover the page.
ATTRIBUTES = {"accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "mathvariant"}
ATTRIBUTES |= {"movablelimits", "stretchy"}


def _formula(latex: str, options: Mapping[str, Any]) -> str:
    """LaTeX as MathML, which browsers draw by themselves. A formula with a mistake is shown as typed."""
    try:
        formula = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The library's errors share no narrower class.
        return f"<code>{escape(latex)}</code>"
    for part in formula.iter():
        part.text = part.text and unescape(part.text)
        part.attrib = {name: value for name, value in part.attrib.items() if name in ATTRIBUTES}
    return tostring(formula, encoding="unicode", short_empty_elements=False)


_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "list", "backticks", "escape", "newline"])
# “From $5 to $10” holds no formula.
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, renderer=_formula)


def as_markdown(text: str) -> str:
    """Markdown that shows as this text is typed, on one line."""
    escaped = re.sub(r"[\\*_`$]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)]( |$))", r"\1\\\2", escaped)


def as_html(text: str, is_markdown: bool = True) -> str:
    """Paragraphs and lists that are safe in any page. A text that is not Markdown is one paragraph, as typed."""
    if is_markdown:
        return _MARKDOWN.render(text)
    return f"<p>{escape(text)}</p>" if text else ""
