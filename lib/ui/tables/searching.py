"""The sidebar's way to the automatic search."""

from lib.analysis.supervised.yardsticks import search_cure
from lib.ui.frame import controls, layout, link
from lib.ui.frame.screen import Screen


def offer(screen: Screen) -> None:
    if screen.settings is None:  # A bare canvas has no model.
        return
    if controls.named_by_lesson(layout.current().path) is not None:  # Such a lesson shows no other controls.
        return
    cure = search_cure(screen.result.model.inputs)
    screen.form.consulted.add("epsilon")  # The link carries it, so the page must run when it changes.
    with layout.current().places["main"]:
        link.to(cure.path, cure.label, cure.changes)
