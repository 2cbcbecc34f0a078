import random
from html.parser import HTMLParser

import pytest

from lib.export.rich_text import ATTRIBUTES, as_html, as_markdown


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*a* **b** `c`", "<p><em>a</em> <strong>b</strong> <code>c</code></p>"),
        ("- a\n- b", "<ul><li>a</li><li>b</li></ul>"),
        ("a\nb", "<p>a<br>b</p>"),
        ("From $5 to $10", "<p>From $5 to $10</p>"),
        ("From 5$ to 10$", "<p>From 5$ to 10$</p>"),
        ("<b>a</b> &amp;", "<p>&lt;b&gt;a&lt;/b&gt; &amp;amp;</p>"),
        ("![a](a.png) [b](b.html)", "<p>![a](a.png) [b](b.html)</p>"),
        ("$x^$", '<p><span class="math inline"><code>x^</code></span></p>'),
        ("", ""),
    ],
)
def test_markdown(text, html):
    assert as_html(text).replace("\n", "") == html


def test_a_formula_is_mathml():
    assert "<msub><mi>α</mi><mi>i</mi></msub><mo>&lt;</mo><mi>C</mi>" in as_html(r"$\alpha_i < C$")
    assert '<math display="block">' in as_html("$$x$$")


def test_other_text_stays_as_typed():
    assert as_html("*a* $x$ <b>", is_markdown=False) == "<p>*a* $x$ &lt;b&gt;</p>"


def test_any_text_can_be_written_as_markdown():
    chance = random.Random(0)
    for _round in range(1000):
        text = " ".join("".join(chance.choices("*_`$\\-+.)1a <", k=6)).split())
        assert as_html(as_markdown(text)).strip() == (f"<p>{text.replace('<', '&lt;')}</p>" if text else "")


class Checker(HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag in {"p", "br", "em", "strong", "code", "ul", "ol", "li", "span", "div", "none"} or tag[0] == "m"
        assert {name for name, _value in attributes} <= {*ATTRIBUTES, "class", "start"}


def test_no_text_brings_tags_or_attributes_of_its_own():
    pieces = ["$", "$$", "\n", "*", "`", "{", "}", "x", "- ", r"\text{<img src=a>}", r"\href{a.html}{x}", "<script>"]
    pieces += [r"\style{color:red}{x}", r'\color{" onclick="a}', r"\text{&lt;img&gt;}", "![a](a.png)", r"\class{a}{x}"]
    chance = random.Random(0)
    for _round in range(500):
        text = "".join(chance.choices(pieces, k=5))
        Checker().feed(as_html(text) + as_html(f"${text}$"))
