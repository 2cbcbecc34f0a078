"""The report's page: the notes and findings, then the pictures, then an appendix. Every text is escaped here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from lib.analysis.addresses import address
from lib.analysis.catalogue import PAGES
from lib.analysis.clustering import profile
from lib.analysis.computing import Compute
from lib.analysis.markup import element
from lib.analysis.result import Result
from lib.analysis.settings import changed
from lib.errors import UserError
from lib.export import notices, rich_text, scripts
from lib.export.homework import carried
from lib.export.report import comparison, live, paper, provenance
from lib.export.report.exhibit import TYPED_TAB, Answer, Exhibit, origin_of
from lib.formats import as_text
from lib.i18n import _, language

# The browser is told to fetch nothing. Vega needs `eval` for its expressions.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data: blob:"
SCRIPT_POLICY = "; script-src 'unsafe-inline' 'unsafe-eval' data: blob:"


@dataclass(frozen=True)
class Cover:
    title: str = ""
    author: str = ""
    notes: str = ""  # the user's words on the whole


def write(cover: Cover, exhibits: Sequence[Exhibit], server: str = "", compute: Compute | None = None) -> str:
    """The whole file. Its links lead to `server`, if that is given."""
    title, plays = cover.title.strip() or _("Report"), any(exhibit.plays for exhibit in exhibits)
    numbered = {f"{number}. {exhibit.name}": exhibit for number, exhibit in enumerate(exhibits, 1)}
    # Several findings are read together, before their pictures. An answer keeps its picture beside it.
    later = {name: exhibit for name, exhibit in numbered.items() if len(exhibits) > 1 and not exhibit.answers}
    body = [
        element("h1", title),
        _typed(cover.author, "author"),
        _notes(cover.notes),
        *(_findings(name, exhibit, with_tabs=name not in later) for name, exhibit in numbered.items()),
        comparison.side_by_side(exhibits),
        *(_in_detail(name, exhibit) for name, exhibit in later.items()),
        _appendix(numbered, server),
        element("footer", _("Made with Fitscope.")),
    ]
    if plays:
        body += [_licences(), live.player(compute or Compute())]
    return (
        f'<!doctype html>\n<html lang="{language.get()}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}{SCRIPT_POLICY if plays else ""}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{carried.element(cover.author, exhibits)}"
        f"{element('title', title)}<style>{_style()}</style></head>\n<body>{''.join(body)}</body></html>\n"
    )


def _style() -> str:
    """The stage's style sheets, then the report's own."""
    sheets = [*sorted(live.BROWSER.glob("*.css")), Path(__file__).with_name("report.css")]
    return re.sub(r"@import .*", "", "".join(sheet.read_text(encoding="utf-8") for sheet in sheets))


def _licences() -> str:
    """The notices of the scripts that a live report holds."""
    summary = element("summary", _("Licences of the chart libraries"))
    return f'<details class="licences">{summary}{element("pre", notices.VEGA)}</details>'


def _typed(text: str, kind: str = "typed") -> str:
    """The user's words, with their line breaks."""
    return f'<p class="{kind}">{escape(text.strip())}</p>' if text.strip() else ""


def _notes(text: str) -> str:
    return f'<div class="notes">{rich_text.as_html(text)}</div>' if text.strip() else ""


def _answer(answer: Answer) -> str:
    question = rich_text.as_html(answer.question, bool(answer.lesson and answer.lesson.is_markdown))
    return f'<div class="answer"><div class="question">{question}</div>{_typed(answer.text)}</div>'


def _findings(name: str, exhibit: Exhibit, with_tabs: bool) -> str:
    """The user's words on a pin, its scores, and what they mean."""
    parts = [element("h2", name), *map(_answer, exhibit.answers), _notes(exhibit.note)]
    if exhibit.result is None:
        parts.append(element("p", exhibit.problem))
    else:
        parts.insert(1, element("small", _("Data: {name}", name=provenance.name(origin_of(exhibit.result)))))
        if not with_tabs and "segments" in exhibit.shown_tabs:  # The tab comes later, but its finding belongs here.
            headline = profile.headline(exhibit.result.model, origin_of(exhibit.result).form.compute)
            parts.append(headline and element("h3", headline))
        if not (with_tabs and exhibit.plays):  # A slider brings the scores with it.
            parts.append(f'<div class="stage">{paper.head(exhibit.result)}</div>')
    return f'<article><div class="findings">{"".join(parts)}</div>{_tabs(exhibit) if with_tabs else ""}</article>\n'


def _in_detail(name: str, exhibit: Exhibit) -> str:
    tabs = _tabs(exhibit)
    return f"<article>{element('h2', _('{name}, in detail', name=name))}{tabs}</article>\n" if tabs else ""


def _tabs(exhibit: Exhibit) -> str:
    """A live pin plays its first tab, and the others stay as pinned. So does a typed row."""
    result, shown = exhibit.result, exhibit.shown_tabs
    if result is None:
        return ""
    if not (exhibit.plays and exhibit.slider):
        return "".join(_tab(result, id) for id in shown)
    played = next((id for id in shown if id != TYPED_TAB), "")
    pinned = f" ({_(exhibit.slider.setting.label)} = {as_text(exhibit.slider.value)})"
    tabs = "".join(_tab(result, id, pinned) for id in shown if id != played)
    return live.stage(exhibit, played, live.PIN_BYTES - len(tabs.encode())) + tabs


def _tab(result: Result, id: str, remark: str = "") -> str:
    tab = result.tabs[id]
    try:
        html = paper.still(tab.blocks(), origin_of(result).form.compute)
    except UserError as problem:
        html = element("p", str(problem))
    return f'<div class="tab">{element("h3", tab.label + remark)}<div class="stage">{html}</div></div>' if html else ""


def _fact(label: str, html: str) -> str:
    return f"{element('dt', label)}<dd>{html}</dd>" if html else ""


def _link(exhibit: Exhibit, server: str) -> str:
    params = changed(exhibit.params, {"lang": None if language.get() == "en" else language.get()})
    params = params if exhibit.path in PAGES else {}
    link = escape(server + address(exhibit.path, params))
    return _fact(_("Link"), f'<a href="{link}">{link}</a>' if server else f"<code>{link}</code>")


def _appendix(numbered: Mapping[str, Exhibit], server: str) -> str:
    summary = element("summary", _("Appendix: data, settings and scripts"))
    methods = (f"<section>{element('h3', name)}{_method(one, server)}</section>" for name, one in numbered.items())
    return f'<details class="appendix">{summary}{"".join(methods)}</details>'


def _method(exhibit: Exhibit, server: str) -> str:
    """All that it takes to get this result again."""
    if (result := exhibit.result) is None:
        return f'<dl class="facts">{_link(exhibit, server)}</dl>'
    facts = [
        _fact(_("Data"), escape(provenance.describe(origin_of(result)))),
        _fact(_("Settings"), escape(comparison.in_a_line(comparison.settings(result).values()))),
        _link(exhibit, server),
    ]
    html = f'<dl class="facts">{"".join(facts)}</dl>'
    if len(result.tabs) == 1 or exhibit.path not in PAGES:  # Such a page has no Code tab, and no script.
        return html
    about = element("small", _("This Python script prints the same scores. Its data is not part of this report."))
    script = element("pre", scripts.script(result).text)
    return f'{html}<details class="script">{element("summary", _("Script"))}{about}{script}</details>'
