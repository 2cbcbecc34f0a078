"""The table page's panel of steps: filters, new columns, new names and a second file."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from lib.analysis import blocks, filters, own_data
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.analysis.settings import changed, declared
from lib.analysis.shaping import LABELS, OFF, STEPS, described, in_force
from lib.analysis.sources import DRAWING, UPLOAD, Sampling, Source
from lib.data.model import Table
from lib.data.shaping import beside, joining
from lib.data.shaping.evaluating import USAGE
from lib.data.shaping.parsing import MOST_CHARACTERS, reworded, spelled_name
from lib.data.tables import read_table
from lib.errors import UserError
from lib.i18n import _
from lib.ui.runtime import session
from lib.ui.shell import page, picker, widgets
from lib.ui.shell.screen import Shown
from lib.ui.stage import mounts
from lib.ui.text import note, plain
from lib.work import carrying
from lib.work.actions import Set
from lib.work.state import last, only

# `tab` has this value in a link that opens the panel.
OPEN = "steps"
# The rest of an address is left for the pages' other settings.
MOST_LINK_CHARACTERS = 3000
PREVIEW_ROWS, PREVIEW_COLUMNS = 4, 5
# Shows what a step does, given the source with that step and without it.
Tell = Callable[[Source, Source], None]


def offer_link(data: str) -> None:
    """Link from another table page to this panel, with the same data."""
    named = only(session.work().params, *carrying.naming_the_data("table"), *declared(Sampling))
    widgets.link("table", _("Filter rows or add columns"), {**named, "data": data, "tab": OPEN}, icon="filter_alt")


def show(screen: Shown) -> None:
    source, params = screen.result.model, session.work().params
    if source.id == DRAWING:
        return
    is_open = last(params, "tab") == OPEN or bool(only(params, *STEPS))
    label, look = _("Filter rows or add columns"), {"icon": ":material/filter_alt:", "on_change": "rerun"}
    fold = st.expander(label, is_open, key="fold-steps", **look)  # type: ignore[arg-type]
    if not fold.open:
        return
    with fold, page.section():
        _list_steps(source)
        forms = {"where": _keep_rows, "derive": _new_column, "rename": _rename}
        forms |= {"join": _join} if source.id == UPLOAD else {}
        chosen = st.segmented_control(
            _("Kind of step"),
            list(forms),
            default="where",
            format_func=lambda step: _(LABELS[step]),
            required=True,
            key="step-kind",
            label_visibility="collapsed",
        )
        forms[chosen or "where"](screen)


def _list_steps(source: Source) -> None:
    """List the steps, each with a switch and a button that removes it."""
    shown = {id: name for name, id in source.words.items()}
    for step in STEPS:
        texts = session.work().params.get(step, [])
        for at, text in enumerate(texts):
            bare, is_on, name = text.removeprefix(OFF), not text.startswith(OFF), f"step-{step}-{at}"
            switched = Set({step: [*texts[:at], OFF + bare if is_on else bare, *texts[at + 1 :]]})
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                label = f"**{_(LABELS[step])}** {plain(reworded(bare, shown)[:MOST_CHARACTERS])}"
                st.toggle(
                    label, is_on, width="stretch", **widgets.bound(name, is_on, partial(_always, switched), texts)
                )
                without = Set({step: [*texts[:at], *texts[at + 1 :]] or None})
                widgets.button(_("Remove"), without, key=f"remove-{name}", icon=":material/close:", type="tertiary")


def _always(action: Set, _value: object) -> Set:
    return action


def _key(step: str, part: str) -> str:
    """A widget's key. It changes when a step is added, which empties the form."""
    work = session.work()
    return f"draft/{work.screen.data}/{step}/{len(work.params.get(step, []))}/{part}"


def _column(source: Source, step: str) -> str | None:
    return st.selectbox(
        _("Column"), list(source.table.kinds), None, key=_key(step, "column"), placeholder=_("None chosen")
    )


def _formula_box(step: str, label: str, example: str) -> str:
    why = _(
        "A formula can use column names, the signs + - * / ^ < ==, the words “and”, “or”, “not” and “in”, “a if "
        "condition else b”, and these functions: {names}.",
        names="; ".join(USAGE.values()),
    )
    return st.text_input(label, key=_key(step, "text"), placeholder=example, help=plain(why), live=True).strip()


def _keep_rows(screen: Shown) -> None:
    source, picked = screen.result.model, ""
    first, second, third = st.columns(3)
    with first:
        name = _column(source, "where")
    if name:
        [old] = source.shaping.old_names([name])
        among = (source.whole, old) if source.whole and old in source.whole.kinds else (source.table, name)
        comparisons, values = screen.compute(filters.choices, *among)
        labels = {formula: _(label) for formula, label in comparisons.items()}
        comparison = second.selectbox(_("Comparison"), list(labels), 0, labels.__getitem__, _key("where", f"is/{name}"))
        value: str | None = ""
        if comparison not in filters.GAPS:
            key = _key("where", f"value/{name}")
            value = third.selectbox(
                _("Value"), list(values), None, values.__getitem__, key, placeholder=_("None chosen")
            )
        picked = "" if value is None else filters.condition(name, comparison, value)
    typed = _formula_box("where", _("Or type a condition"), picked or 'age >= 18 and region in ["north", "east"]')
    _try(screen, "where", typed or picked, _("Keep these rows"), _tell_rows)


def _new_column(screen: Shown) -> None:
    typed = _formula_box("derive", _("Name = formula"), "ratio = a / b")
    _try(screen, "derive", typed, _("Add the column"), _show_first_results)


def _rename(screen: Shown) -> None:
    first, second = st.columns(2)
    with first:
        old = _column(screen.result.model, "rename")
    new = second.text_input(_("New name"), key=_key("rename", "text"), live=True).strip()
    text = f"{spelled_name(new)} = {spelled_name(old)}" if old and new else ""
    _try(screen, "rename", text, _("Rename the column"), lambda tried, source: None)


def _join(screen: Shown) -> None:
    why = _("A table with more columns for the same rows, such as their labels.")
    if not (file := picker.companion(own_data.JOINED, _("Second file"), why)):
        return
    own, second = screen.query.data, picker.reader(file)(file.read, read_table)
    shared = next((name for name in own.kinds if name in second.kinds), None)
    left, right = st.columns(2)
    names, by_order = list(own.kinds), _("The order of the rows")
    start = names.index(shared) if shared else None
    key = left.selectbox(_("Match rows by"), names, start, key=_key("join", file.digest), placeholder=by_order)
    text = joining.BY_ORDER
    if key:
        others = list(second.kinds)
        same = others.index(key) if key in others else 0
        text = joining.spelled(key, right.selectbox(_("In the second file"), others, same, key=_key("join", f"/{key}")))
    if text not in in_force(session.work().params.get("join", [])):
        _try(screen, "join", text, _("Join the files"), _tell_rows, own if own.second else beside(own, second))


def _try(screen: Shown, step: str, text: str, label: str, tell: Tell, data: Table | None = None) -> None:
    """Show what a step would do, or its mistake, and the button that adds it."""
    source, params = screen.result.model, session.work().params
    others = [] if step == "join" else params.get(step, [])
    changes = {step: list(dict.fromkeys([*others, reworded(text, source.ids)]))}
    link, works = changed(params, changes), False
    if len(urlencode(only(link, *STEPS), doseq=True)) > MOST_LINK_CHARACTERS:
        st.warning(plain(_("No more steps fit in the page's link. Download the table as it is, and upload that.")))
    elif text:
        tried = PAGES["table"].analysis.read(Form(link, screen.compute), data or screen.query.data)[0]
        before = source.shaped.problems if source.shaped else {}
        after = tried.shaped.problems if tried.shaped else {}
        if mistakes := [key for key in after if key not in before]:
            _show_mistake(mistakes[0][1], after[mistakes[0]])
        elif works := tried.shaping != source.shaping:
            tell(tried, source)
    _add_button(step, label, Set(changes) if works else None)


def _add_button(step: str, label: str, action: Set | None) -> None:
    """The button that adds the previewed step. It does nothing if the text has changed since the preview."""
    visit, box = session.current().visit, _key(step, "text")
    on, typed = visit.on, st.session_state.get(box)

    def add() -> None:
        if action and st.session_state.get(box) == typed:
            visit.act(action, on)

    st.button(label, f"add-{step}", on_click=visit.touched.append, args=(add,), type="primary", disabled=not action)


def _show_mistake(text: str, problem: UserError) -> None:
    if isinstance(place := problem.message.values.get("place"), int):
        st.markdown(f"{plain(text[: place - 1])}:red-background[▸{plain(text[place - 1 :])}]")
    st.warning(plain(problem))


def _tell_rows(tried: Source, source: Source) -> None:
    if tried.shaped and tried.whole:
        note(*described(tried.shaped, len(tried.whole.frame)))


def _show_first_results(tried: Source, source: Source) -> None:
    """The new column, beside those that it is made from."""
    formula = next(one for one in tried.shaping.derive if one not in source.shaping.derive)
    table = tried.given if formula.on_log and tried.given else tried.table
    new = {} if formula.on_log else tried.shaping.new_names
    names = [new.get(name, name) for name in (*formula.reads[:PREVIEW_COLUMNS], formula.name)]
    rows = table.frame[names].head(PREVIEW_ROWS).astype(object).fillna("–").to_numpy().tolist()
    mounts.show([blocks.table(names, rows)], "first-results")
    gaps = int(table.frame[names[-1]].isna().sum())
    note(gaps and _("The new column is empty in {count:,} {count:row|rows}.", count=gaps))
