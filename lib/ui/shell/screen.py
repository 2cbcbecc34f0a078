"""From a page's data to its screen: the controls, the result on the stage, and the open tab."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from lib import lessons
from lib.analysis.blocks import Block
from lib.analysis.canvas import bare_canvas
from lib.analysis.catalogue import PAGES
from lib.analysis.form import Form
from lib.analysis.result import Result
from lib.analysis.settings import Choice, Number
from lib.data.drawing import Drawing
from lib.errors import UserError
from lib.export import frames
from lib.i18n import _
from lib.ui.runtime import session, waiting
from lib.ui.runtime.compute import InWorkers, NotReady
from lib.ui.runtime.workers import Timed
from lib.ui.shell import controls, layout, page, teaching, widgets
from lib.ui.stage import mounts, prefetching
from lib.ui.stage.ahead import Groundwork, Query
from lib.work import actions as do
from lib.work import pins
from lib.work.state import without

# The slow part of a result on large data starts only when the settings have rested this long.
REST_SECONDS = 1.0


@dataclass(frozen=True)
class Shown:
    """A page's result as it is on the stage, with all that it was made from."""

    query: Query
    form: Form
    settings: Any
    result: Result  # may still lack its slow part
    compute: InWorkers
    slow_part: Mapping[str, Timed] | None  # the calls that it took, once it is there


# Draws widgets of a page's own beside its result.
Addition = Callable[[Shown], None]


def live(data: Any) -> Shown:
    """Draw the controls and the scores of this page's analysis, on the user's `data` or else on the link's sample.

    While a slow fit runs, this shows a preview or the results so far, and then starts the page again.
    """
    here, work = layout.current(), session.work()
    query = Query(work.path, work.params, data, work.names)
    compute = replace(here.compute, shared=data is None, slow=query.is_large)
    form = Form(query.params, compute, query.names)
    form.show = lambda entries: controls.draw_in_place(entries, query)
    try:
        settings, result = _analysed(form, data, compute)
    except UserError as problem:
        if not isinstance(data, Drawing):
            raise
        settings, result = None, bare_canvas(data, problem, PAGES[work.path].analysis.family.id)
    finally:
        controls.give_notices(form)
    earlier, slow_part = set(compute.used), None
    with suppress(NotReady), compute.within(0 if query.is_large else waiting.PATIENCE_SECONDS):
        result = result.whole()
        slow_part = {key: call for key, call in compute.used.items() if key not in earlier}
    with here.places["head"]:
        mounts.screen("head", frames.Panel(frames.head(result)))
    if result.assumptions:
        with here.places["strip"]:
            mounts.still(frames.strip(result.assumptions), "strip")
    if settings is not None:
        offer_pin()
    return Shown(query, form, settings, result, compute, slow_part)


def offer_pin() -> None:
    work, why = session.work(), _("Keep this result, to compare it with others and to put it in a report.")
    with layout.current().places["pin"]:
        if f"pin/{pins.id_of(pins.in_view(work))}" in work.written:
            widgets.link("report", _("Pinned"), icon="check")
        else:
            widgets.button(_("Pin"), do.PinScreen(), key="pin", icon=":material/push_pin:", help=why, type="tertiary")


def _analysed(form: Form, data: Any, compute: InWorkers) -> tuple[Any, Result]:
    analysis = PAGES[session.work().path].analysis
    inputs, settings = analysis.read(form, data)
    compute.waiting.cause = analysis.when_slow(inputs, settings) if analysis.when_slow else None
    sample = analysis.preview(inputs)
    patience = waiting.PATIENCE_SECONDS / (4 if compute.slow else 1)
    compute.waiting.draw = _show_sketch if sample is None else None
    try:
        with compute.within(math.inf if sample is None else patience):
            result = analysis.analyse(inputs, settings, compute)
        if compute.waiting.sketched is None:
            compute.waiting.draw = None
            return settings, result
    except NotReady:
        _show_preview(analysis.analyse(sample, settings, compute))
        analysis.analyse(inputs, settings, compute)
    return st.rerun()


def _show_preview(result: Result) -> None:
    preview = frames.frame(result, "picture")
    layout.current().places["status"].info(_("Preview from a sample of the rows. The scores are not final."))
    _show_without_tabs(preview)


def _show_sketch(blocks: Sequence[Block]) -> None:
    _show_without_tabs(frames.Frame("", frames.panel(blocks)))


def _show_without_tabs(frame: frames.Frame) -> None:
    places = layout.current().places
    with places["head"]:
        mounts.screen("head", frames.Panel(frame.head))
    with places["tabs"]:
        mounts.screen("body", frame.body)


def views(screen: Shown, beside: Addition | None = None, **panels: Addition) -> None:
    """Draw the tabs, and the open one on the stage. `panels` add widgets to a tab, by its id.

    The picture's panel must show nothing that a slider changes, since letting go of one may not run the page.
    `beside` stands next to the picture. Last, this waits for the result's slow part, if it has one.
    """
    tab, place = _tabs(screen.result)
    screen.compute.waiting.place = place.container()
    with place, page.section():
        of_tab = [entry for entry in screen.form.entries.values() if entry.setting.place == tab]
        if entries := [entry for entry in of_tab if not controls.is_left_out(entry.setting)]:
            aside = layout.current().places.get("of the tab") if tab in ("picture", "steps") else None
            with (aside or st).container(horizontal=True, key="tab-controls"):
                for entry in entries:
                    controls.draw(entry, screen.query)
        if tab == "learn":
            teaching.explain(screen.query.path)
        left, right = st.columns([2, 3], gap="large") if beside and tab == "picture" else (None, st.container())
        with right:
            mounts.screen("body", screen.query.body(screen.result, tab))
        if beside and left:
            with left:
                beside(screen)
        with st.container(key="panel"):
            if tab == "code":
                teaching.offer_script(screen.result, screen.query.path)
            elif tab in panels:
                panels[tab](screen)
    if screen.settings is not None:
        has_widgets = bool(beside) if tab == "picture" else tab in (*panels, "code")
        alone = [] if has_widgets or screen.result.rest else _sliders_alone(screen)
        ground = Groundwork.of(screen.compute.used, screen.slow_part, screen.compute.shared)
        _finish(screen, prefetching.mount(screen.query, screen.form.entries, screen.compute, ground, alone))


def _sliders_alone(screen: Shown) -> list[str]:
    """The sliders that change nothing but the stage. There are none while a message shows, or “More” is open."""
    here, form, work = layout.current(), screen.form, session.work()
    if here.said or session.current().stopped or "more" in here.places:
        return []
    own = [form.entries[id].setting for id in vars(screen.settings) if id in form.entries]
    now = pins.as_pinned(work.screen).params
    pinned = [pin.screen.params for pin in pins.every(work) if pin.screen.path == work.path]
    return [
        setting.id
        for setting in own
        if isinstance(setting, Number) and setting.slider and setting.place
        if setting.id not in form.consulted and not any(other in form.params for other in setting.resets)
        if not any(without(params, setting.id) == without(now, setting.id) for params in pinned)
    ]


def _tabs(result: Result) -> tuple[str, DeltaGenerator]:
    """The id of the open tab, which the link keeps, and its container."""
    labels, place = {id: tab.label for id, tab in result.tabs.items()}, layout.current().places["tabs"]
    explained = session.work().path in lessons.explanations()
    if len(labels) == 1 and not explained:
        return "picture", place
    chosen = "picture"  # A bare canvas has no other tab.
    if len(labels) > 1:
        labels |= {"learn": _("Learn"), "code": _("Code")} if explained else {"code": _("Code")}
        chosen = controls.read(Choice(id="tab", default=result.opens, options=labels))
    with place:
        return chosen, widgets.tabs(labels, chosen, lambda id: do.Set({"tab": id}))


def _finish(screen: Shown, prefetcher: prefetching.Prefetcher) -> None:
    if screen.result.rest is None:
        return
    for _step in range(10 if screen.query.is_large else 0):
        prefetcher.get_ahead()
        time.sleep(REST_SECONDS / 10)
        session.current()  # Ends this run if a newer one is due.
    screen.result.whole()
    st.rerun()
