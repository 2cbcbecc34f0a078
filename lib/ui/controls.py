"""Widgets drawn from settings. Each reads its value from the link and writes changes back to it.

A control is drawn where it is called: in `with controls.main():`, `with controls.more():` or a tab.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

import streamlit as st

from lib.i18n import N_, _, language
from lib.settings import Choice, Flag, Number, Numbers, Setting, as_text
from lib.ui import link, run

SEED = Number(
    "seed",
    N_("Seed"),
    N_("Fixes everything that is random: the same seed gives the same screen."),
    default=0,
    low=0,
    high=2**31 - 1,
    whole=True,
)


@contextmanager
def main() -> Iterator[None]:
    """The sidebar's few main controls. They are drawn after the picture, and so below anything else put here."""
    state = run.current.get()
    state.postponing = True
    try:
        with run.slot("main"):
            yield
    finally:
        state.postponing = False


def more() -> AbstractContextManager[None]:
    """The sidebar's "More" fold."""
    return fold("more")


@contextmanager
def fold(name: str) -> Iterator[None]:
    state = run.current.get()
    was_hidden, state.hidden = state.hidden, name not in state.open_folds
    try:
        with run.slot(name):
            yield
    finally:
        state.hidden = was_hidden


def visible() -> bool:
    """False inside a closed fold."""
    return not run.current.get().hidden


def draw(widget: Callable[[], object]) -> None:
    """Now, later or never, as the place requires."""
    if visible() and run.current.get().postponing:
        run.later(widget)
    elif visible():
        widget()


def bound(name: str, value: object, changes: Callable[[Any], Mapping[str, object]]) -> dict[str, Any]:
    """Widget keywords that show `value`, and write `changes(new value)` to the link."""
    # The browser knows options by their labels, so another language needs another widget. Another page gets one
    # in any case, which would stay blank if the key still held the value from the last page.
    key = f"{name}-{run.current.get().path}-{language.get()}"
    # Assigning an unchanged value would pull a slider out of the user's hand.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: link.write(changes(st.session_state[key]))}


def _widget(setting: Setting, value: object, overrides: Setting | None = None) -> dict[str, Any]:
    keywords = bound(setting.id, value, lambda new: {setting.id: new, **({overrides.id: None} if overrides else {})})
    return {"label": _(setting.label), "help": _(setting.help), **keywords}


def number(setting: Number, *, suggested: float | None = None, overrides: Setting | None = None) -> float:
    """A slider with a box for exact values.

    With `suggested`, that is the default and the slider's middle. Moving the slider resets `overrides`.
    """
    default = setting.default if suggested is None else suggested
    value = link.read(setting.id, setting.parse, default)
    value = default if isinstance(value, str) else value
    draw(lambda: _slider(setting, value, list(setting.stops(suggested)), overrides=overrides))
    return float(value)


def integer(setting: Number) -> int:
    return int(number(setting))


def number_or_word(setting: Number, *, worth: float) -> float | str:
    """A number, or the setting's default word, which stands on the slider at the value that it is `worth`."""
    value = link.read(setting.id, setting.parse, setting.default)
    draw(lambda: _slider(setting, value, [*setting.stops(), setting.default], worth))
    return value


def _slider(
    setting: Number,
    value: float | str,
    stops: list[float | str],
    worth: float = 0,
    overrides: Setting | None = None,
) -> None:
    options = [as_text(v) for v in sorted({*stops, value}, key=lambda v: worth if isinstance(v, str) else v)]
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        st.select_slider(options=options, **_widget(setting, as_text(value), overrides))
        st.text_input(
            _("{name}, exact value", name=_(setting.label)),
            label_visibility="collapsed",
            width=66,
            **_typed(setting, as_text(value)),
        )


def _typed(setting: Number | Numbers, text: str) -> dict[str, Any]:
    """Keywords of a text box. A mistyped value is refused aloud, and the setting stays as it was."""

    def changes(typed: str) -> Mapping[str, object]:
        if isinstance(setting, Number) and not typed.strip():
            return {setting.id: None}
        try:
            setting.parse(typed)
        except ValueError:
            st.session_state["mistyped"] = setting.id
            return {}
        return {setting.id: typed.strip()}

    if st.session_state.get("mistyped") == setting.id:
        del st.session_state["mistyped"]
        span = {"name": _(setting.label), "low": as_text(setting.low), "high": as_text(setting.high)}
        if isinstance(setting, Numbers):
            notice = _("{name} takes up to {most} numbers from {low} to {high}.", most=setting.most, **span)
        elif setting.whole:
            notice = _("{name} takes a whole number from {low} to {high}.", **span)
        else:
            notice = _("{name} takes a number from {low} to {high}, with a point for decimals.", **span)
        run.slot("status").warning(run.plain(notice))
    return bound(f"{setting.id}-typed", text, changes)


def _text_box(setting: Number | Numbers, text: str, placeholder: str | None = None) -> None:
    st.text_input(_(setting.label), help=_(setting.help), placeholder=placeholder, **_typed(setting, text))


def box(setting: Number, *, default: float | None = None) -> float:
    """A number that is only typed."""
    value = link.read(setting.id, setting.parse, setting.default if default is None else default)
    draw(lambda: _text_box(setting, as_text(value)))
    return float(value)


def optional(setting: Number, placeholder: str) -> float | None:
    """A typed number whose default is to have none."""
    value = link.read(setting.id, setting.parse, "")
    draw(lambda: _text_box(setting, as_text(value), placeholder))
    return None if isinstance(value, str) else value


def seed() -> int:
    """The page's seed, under "More". A second call in the same run draws nothing."""
    if run.current.get().unique("seed") != "seed-1":
        return int(link.read(SEED.id, SEED.parse, 0))
    with more():
        return int(box(SEED))


def numbers(setting: Numbers) -> tuple[float, ...]:
    values = link.read(setting.id, setting.parse, setting.default)
    draw(lambda: _text_box(setting, ", ".join(as_text(value) for value in values)))
    return values


def choice(setting: Choice, *, default: str | None = None, in_a_row: bool | None = None) -> str:
    """Buttons in a row, by default for up to three options, else a list."""
    value = link.read(setting.id, setting.parse, default or setting.default)
    labels = {option: _(label) for option, label in setting.options.items()}
    buttons = len(labels) <= 3 if in_a_row is None else in_a_row
    widget: Any = partial(st.segmented_control, required=True) if buttons else st.selectbox
    draw(lambda: widget(options=list(labels), format_func=labels.__getitem__, **_widget(setting, value)))
    return value


def flag(setting: Flag) -> bool:
    value = link.read(setting.id, setting.parse, setting.default)
    draw(lambda: st.toggle(**_widget(setting, value)))
    return value


def pick(setting: Setting, options: Sequence[str], default: str, labels: Mapping[str, str] | None = None) -> str:
    """One of the data's own names. `labels` rewords some of them."""
    value = link.read(setting.id, lambda text: options[options.index(text)], default)
    names = labels or {}
    draw(lambda: st.selectbox(options=options, format_func=lambda n: names.get(n, n), **_widget(setting, value)))
    return value


def picks(
    setting: Setting, options: Sequence[str], default: Sequence[str], labels: Mapping[str, str], known: Sequence[str]
) -> tuple[str, ...]:
    """Several of the data's own names, in the order of `options`. An empty parameter means none.

    A `known` name that is not on offer just now, such as the target, is passed over without a notice.
    """
    given = st.query_params.get_all(setting.id)
    if unknown := [name for name in given if name and name not in known]:
        link.reject(setting.id, unknown[0])
        given = []
    wanted = set(given if given == [""] or set(given) & set(options) else default)
    values = [name for name in options if name in wanted]
    if visible():
        keywords = bound(setting.id, values, lambda new: {setting.id: new or [""]})
        st.multiselect(
            _(setting.label),
            options,
            format_func=labels.__getitem__,
            select_all=False,
            help=_(setting.help),
            placeholder=_("None chosen"),
            **keywords,
        )
    return tuple(values)


def cure(offer: run.Cure, key: str) -> None:
    """A button that applies settings."""
    st.button(run.plain(offer.label), key=f"cure-{key}", on_click=link.write, args=(offer.changes,))
