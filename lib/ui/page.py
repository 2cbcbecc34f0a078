"""The frame of a page, and the few ways in which it shows things. Text given to these stays text."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib.charts.base import Figure
from lib.errors import UserError
from lib.export.scripts.bundle import Script, as_zip
from lib.i18n import LANGUAGES, _, language
from lib.ui import controls, downloads, lesson_card, link, pacing, run
from lib.ui.run import plain
from lib.ui.runtime import compute

STYLE = Path(__file__).with_name("style.css").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Score:
    """A float is shown to three decimals and an int with separators. `note` stands beneath it."""

    label: str
    value: float | str
    help: str | None = None
    note: str | None = None


def style() -> None:
    st.html(f"<style>:root {{ --upload: '{_('Upload')}'; }} {STYLE}</style>")


def start(title: str, *, sidebar: bool = True, columns: bool = False) -> None:
    """Every page calls this first. With `columns`, the sidebar gets a fold for choosing them."""
    if run.current.get(None) is None:
        # On a fresh server, Streamlit runs a deep link's file from pages/ without the main script.
        from lib.ui import router

        router.main()
        st.stop()
    state = run.current.get()
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.title(title, anchor=False)
        run.later(_language_switch)
    state.slots["status"] = state.slots["waiting"] = st.container()
    with state.slots["status"]:
        lesson_card.show(state.path)
    link.read("lang", lambda text: list(LANGUAGES).index(text.lower()), 0)
    if sidebar:
        state.slots["data"] = st.sidebar.container()
        if columns:
            _fold("columns", _("Columns"))
        state.slots["main"] = st.sidebar.container()
        _fold("more", _("More"))


def _language_switch() -> None:
    def changes(code: str) -> Mapping[str, object]:
        st.session_state["lang-chosen"] = True
        return {"lang": code}

    st.segmented_control(
        _("Language"),
        list(LANGUAGES),
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        size="small",
        **controls.bound("lang", language.get(), changes),
    )


def _fold(name: str, label: str) -> None:
    state = run.current.get()
    state.slots[name] = fold = st.sidebar.expander(label, key=f"fold-{name}", on_change="rerun")
    if fold.open:
        state.open_folds.add(name)


@contextmanager
def section(*, fallback: bool = False) -> Iterator[None]:
    """A part of the page that may end early with a message, without taking the rest with it."""
    try:
        yield
    except (UserError, compute.Stopped) as problem:
        if isinstance(problem, UserError):
            st.warning(plain(problem))
        if fallback and (draw_instead := run.current.get().fallback):
            draw_instead()


def formatted(value: object) -> str:
    if isinstance(value, float):
        return "–" if value != value else f"{value:,.3f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def scores(*items: Score, key: str = "scores") -> DeltaGenerator:
    """A row of metrics. Returns the row, for a score that comes later."""
    row = st.container(horizontal=True, key=key)
    for item in items:
        score(item, row)
    return row


def score(item: Score, row: DeltaGenerator) -> None:
    note = plain(item.note) if item.note else None
    row.metric(plain(item.label), formatted(item.value), help=item.help, delta_description=note)


def _joined(sentences: Iterable[object]) -> str:
    return " ".join(plain(sentence) for sentence in sentences if sentence).replace("。 ", "。")


def say(*sentences: object) -> None:
    """What the result means."""
    st.markdown(_joined(sentences))


def note(*sentences: object) -> None:
    """Small print: what a picture is, or what was done to the data."""
    if text := _joined(sentences):
        st.caption(text)


def advice(sentence: object, cure: run.Cure | None = None) -> None:
    """Something to act on, with the button that does it where a setting is the cure."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/lightbulb:] {plain(sentence)}", width="content")
        if cure:
            controls.cure(cure, run.current.get().unique("advice"))


def draw(figure: Figure, *, key: str = "", on_click: Callable[[float, float], None] | None = None) -> None:
    """Show a chart. `on_click` needs a `key`, and gets the position in the units of the axes."""
    if figure.legend:
        keys = (f'<span><b style="color:{k.colour}">{k.glyph}</b> {html.escape(k.label)}</span>' for k in figure.legend)
        st.html(f'<div class="fitscope-legend">{"".join(keys)}</div>')
    spec = {**figure.spec, "datasets": dict(figure.data)}
    if on_click is None:
        st.vega_lite_chart(spec=spec, width="stretch", key=key or None)
        return

    def clicked() -> None:
        for hit in st.session_state[key]["selection"].get("click") or []:
            if hit.get("x") is not None and hit.get("y") is not None:
                on_click(hit["x"], hit["y"])

    st.vega_lite_chart(spec=spec, width="stretch", key=key, on_select=clicked)


def table(rows: Iterable[Sequence[object]], header: Sequence[object]) -> None:
    """A small table. It redraws far quicker than `st.dataframe`, which suits long ones."""

    def line(cells: Sequence[object], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(formatted(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line(row, "td") for row in rows)
    st.html(f'<div class="fitscope-table"><table>{line(header, "th")}{body}</table></div>')


def tabs(**labels: str) -> tuple[str, DeltaGenerator]:
    """Tabs by id and label. Returns the open one's id, which the link keeps, and its container."""
    ids = list(labels)
    chosen = link.read("tab", lambda text: ids[ids.index(text)], ids[0])
    by_label = {label: name for name, label in labels.items()}
    keywords = controls.bound("tab", labels[chosen], lambda label: {"tab": by_label[label]})
    place = st.tabs(list(by_label), **keywords)[ids.index(chosen)]
    pacing.let_pictures_go()
    run.catch_up()
    # From here on, progress shows where the user is looking.
    run.current.get().slots["waiting"] = place.container()
    return chosen, place


def code(script: Script) -> None:
    """The "Code" tab."""
    note(_("This script prints the scores above. The download holds it with its data, and needs nothing of Fitscope."))
    downloads.button(_("Download script"), lambda: as_zip(script), f"{run.current.get().path}_script.zip")
    st.code(script.text, language="python")


def how_it_works(explanation: str, formulas: Sequence[str], use: str, avoid: str) -> None:
    """The "Learn" tab. The texts are our own, and may hold Markdown."""
    st.subheader(_("How it works"), anchor=False)
    st.markdown(explanation)
    for formula in formulas:
        st.latex(formula, width="content")
    left, right = st.columns(2)
    left.markdown(f"**{_('When to use it')}**\n\n{use}")
    right.markdown(f"**{_('When not to')}**\n\n{avoid}")
