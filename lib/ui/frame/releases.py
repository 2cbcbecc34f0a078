"""Letting go of a slider whose frame is already on the stage. Often only the link must change, and no page need run."""

from collections.abc import Mapping

from lib.analysis.form import Form
from lib.analysis.settings import Number
from lib.ui.frame import arrival, downloads, layout, link
from lib.ui.report import pins
from lib.ui.runtime import session
from lib.ui.stage.ahead import Question


def sliders_alone(form: Form, settings: object) -> list[str]:
    """The sliders that change nothing but the stage. There are none while a message or the lesson maker shows."""
    here = layout.current()
    if here.said or session.current().stopped or "more" in here.places:
        return []
    own = [form.entries[id].setting for id in vars(settings) if id in form.entries]
    return [
        setting.id
        for setting in own
        if isinstance(setting, Number) and setting.slider and setting.place
        if setting.id not in form.consulted and not any(other in form.params for other in setting.resets)
    ]


def write_link(shown: Question, changes: Mapping[str, object]) -> bool:
    """Returns False, with nothing written, if the page must run after all."""
    before = link.everything()
    if before != shown.params or pins.has_any(shown.path, [before, link.with_changes(changes)]):
        return False
    link.write(changes)
    arrival.remember(shown.path)
    downloads.drop_outdated(shown.path)
    return True
