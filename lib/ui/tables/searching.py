"""The sidebar's way to the automatic search."""

from lib.analysis.supervised.good_settings import search_cure
from lib.ui.shell import controls, layout, widgets
from lib.ui.shell.screen import Shown


def offer(screen: Shown) -> None:
    if screen.settings is None:  # A bare canvas has no model.
        return
    if controls.named_by_lesson() is not None:  # Such a lesson shows no other controls.
        return
    cure = search_cure(screen.result.model.inputs)
    with layout.current().places["main"]:
        widgets.link(cure.path, cure.label, cure.changes)
