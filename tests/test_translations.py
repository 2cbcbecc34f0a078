import ast
import re
from concurrent.futures import ThreadPoolExecutor
from string import Formatter

import pytest

from lib import i18n
from tests.catalogue import TRANSLATED, marked, texts, translations
from tests.pages.conftest import no_frames_ahead  # noqa: F401
from tests.pages.driver import charts, markup, move, open_page, sliders, tab_ids, words
from tests.pages.test_links import PATHS


def placeholders(template):
    """Without the choices of a plural, which another language may not need."""
    return {parts[1:] for parts in Formatter().parse(template) if parts[1] is not None and "|" not in parts[2]}


@pytest.mark.parametrize(("count", "said"), [(0, "0 points are"), (1, "1 point is"), (1200, "1,200 points are")])
def test_a_template_chooses_its_plural(count, said):
    assert i18n._("{count:,} {count:point is|points are} {x}", count=count, x="a|b") == f"{said} a|b"


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_text_is_translated_with_the_same_placeholders(code):
    known = translations(code)
    assert set(known) == set(texts()), "run python -m tests.catalogue"
    assert [text for text, translation in known.items() if not translation] == []
    assert [text for text, translation in known.items() if placeholders(text) != placeholders(translation)] == []


def test_no_marked_text_is_built_at_run_time():
    assert [
        (path, node.lineno) for node, path in marked() if isinstance(node, ast.JoinedStr | ast.BinOp | ast.IfExp)
    ] == []


def test_the_language_belongs_to_the_visitor():
    def said(code):
        i18n.language.set(code)
        return i18n._("Silhouette")

    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(said, "zh").result() == "轮廓系数"
        assert i18n._("Silhouette") == "Silhouette"


@pytest.mark.parametrize("path", PATHS)
def test_no_english_phrase_is_left_in_chinese(path):
    app = open_page(path, lang="zh")
    for tab in tab_ids(path):
        app.session_state["fold-more"] = app.session_state["fold-columns"] = True
        move(app, tab=tab)
        widgets = [*app.selectbox, *app.toggle, *app.text_input, *app.button_group, *app.metric]
        shown = [words(app), *(f"{widget.label}。{widget.help}" for widget in widgets), *(b.label for b in app.button)]
        shown += [f"{slider['label']}。{slider['help']}" for slider in sliders(app).values()]
        shown += re.findall(r'title="(.*?)"', markup(app))
        shown += [
            text
            for chart in charts(app)
            for text in re.findall(r"'title': '(.*?)'", str(chart["spec"])) + chart["captions"]
        ]
        assert re.findall(r"\b[A-Za-z]+ [a-z]{2,} [a-z]+\b", "。".join(shown)) == []
