"""The report's page: a cover, the results side by side, and a section for each. Every text is escaped on its way in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path

from lib.analysis.addresses import address
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.markup import element
from lib.analysis.result import Result
from lib.analysis.settings import changed
from lib.errors import UserError
from lib.export import notices, scripts
from lib.export.report import comparison, live, paper, provenance
from lib.export.report.exhibit import Exhibit, origin_of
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
    body = [element("h1", title), _typed(cover.author, "author"), _typed(cover.notes)]
    if len(exhibits) > 1:
        body.append(f'<div class="stage">{comparison.side_by_side(exhibits)}</div>')
    body += [_section(number, exhibit, server) for number, exhibit in enumerate(exhibits, 1)]
    body.append(element("footer", _("Made with Fitscope.")))
    if plays:
        body += [_licences(), live.player(compute or Compute())]
    return (
        f'<!doctype html>\n<html lang="{language.get()}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}{SCRIPT_POLICY if plays else ""}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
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


def _section(number: int, exhibit: Exhibit, server: str) -> str:
    parts = [element("h2", f"{number}. {exhibit.name}"), _typed(exhibit.note)]
    for question, answer in exhibit.answers.items():
        parts.append(f'<div class="answer">{_typed(question, "question")}{_typed(answer)}</div>')
    if exhibit.result is None:
        parts += [element("p", exhibit.problem), f'<dl class="facts">{_link(exhibit, server)}</dl>']
    else:
        parts += [_shown(exhibit, exhibit.result), _method(exhibit, exhibit.result, server)]
    return f"<article>{''.join(parts)}</article>\n"


def _shown(exhibit: Exhibit, result: Result) -> str:
    """The scores, the findings and the tabs. A live pin plays its first tab, and the others stay as pinned."""
    if not (exhibit.plays and exhibit.slider):
        tabs = "".join(_tab(result, id) for id in exhibit.shown_tabs)
        return f'<div class="stage">{paper.head(result)}</div>{tabs}'
    played, *others = exhibit.shown_tabs or [""]
    pinned = f" ({_(exhibit.slider.setting.label)} = {as_text(exhibit.slider.value)})"
    tabs = "".join(_tab(result, id, pinned) for id in others)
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


def _method(exhibit: Exhibit, result: Result, server: str) -> str:
    """All that it takes to get this result again."""
    facts = [
        _fact(_("Data"), escape(provenance.describe(origin_of(result)))),
        _fact(_("Settings"), escape(comparison.in_a_line([*comparison.settings(result).values()]))),
        _link(exhibit, server),
    ]
    html = f'{element("h3", _("How this was made"))}<dl class="facts">{"".join(facts)}</dl>'
    if len(result.tabs) == 1 or exhibit.path not in PAGES:  # Such a page has no Code tab, and no script.
        return html
    about = element("small", _("It prints the pinned scores. Its data comes with “Download script” on the Code tab."))
    script = element("pre", scripts.script(result).text)
    return f'{html}<details class="script">{element("summary", _("Script"))}{about}{script}</details>'
