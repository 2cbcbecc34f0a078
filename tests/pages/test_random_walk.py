"""A seeded walk over every page's controls, samples and tabs. WALK_STEPS sets its length."""

import os
import random

import pytest

from lib.ui.runtime import compute
from tests.pages.driver import checked, move, open_page, slide, sliders, tab_ids, upload
from tests.pages.files import as_file, awkward
from tests.pages.test_links import PATHS

STEPS = int(os.environ.get("WALK_STEPS", "12"))
TYPED = ["0", "1", "2", "10", "1e-9", "1e99", "100000", "0.001", "-3", "", "scale", "1, 2", "x"]
FILES = [
    awkward(),
    as_file(a=[1, 2]),
    as_file(a=[1, 1, 1, 2, 2, 2, 3, 3]),
    as_file(a=list("xyxyxyxy"), b=list("uuvvuuvw")),
    as_file(a=[1e-30, 2e-30, None, None, 3e-30, 1e30] * 2, b=[None] * 11 + [1], c=["p", "q"] * 6),
    as_file(time=["01:00", "02:30", "13:00", "23:59"] * 3, day=["2024-01-05", "2024-02-06"] * 6, n=[0, 1, 1] * 4),
]


def unfolded(app):
    """The folds of the sidebar are open in the next run. AppTest does not keep them so."""
    app.session_state["fold-more"] = app.session_state["fold-columns"] = True
    return app


@pytest.mark.parametrize("path", [path for path in PATHS if path != "home"])
def test_no_setting_raises(path, monkeypatch):
    monkeypatch.setattr(compute, "BUDGET_SECONDS", 3)
    monkeypatch.setattr(compute, "ITEM_BUDGET_SECONDS", 0.3)
    rng, app = random.Random(f"{path}{os.environ.get('WALK_SEED', '')}"), open_page(path)
    tabs = tab_ids(path)

    def extreme(options):
        return rng.choice([options[0], options[-1], rng.choice(options)])

    for _ in range(STEPS):
        move(unfolded(app), tab=rng.choice(tabs))
        if rng.random() < 0.15:
            upload(app, rng.choice(FILES))
        elif rng.random() < 0.1:
            move(app, point=rng.choice([1, 2, 99]), probe=["1,2", "1e9,-1e9"], confidence="true", moved="2:1:5")
        if sliders(app):
            (slider,) = rng.sample(list(sliders(app).values()), 1)
            slide(unfolded(app), slider["id"], extreme(slider["stops"]))
            if rng.random() < 0.3:
                slide(unfolded(app), slider["id"], rng.choice(TYPED))
        else:
            checked(unfolded(app).run())
        # Buttons are left alone: one of them fetches from the internet.
        widget = rng.choice([*app.selectbox, *app.selectbox[:1], *app.toggle, *app.text_input, *app.button_group[1:]])
        if widget.type == "toggle":
            widget.set_value(not widget.value)
        elif widget.type == "text_input":
            widget.set_value(rng.choice(TYPED))
        elif widget.type == "selectbox":
            widget.select_index(rng.randrange(len(widget.options)))
        else:
            widget.set_value(rng.choice(widget.options))
        print(dict(app.query_params), widget.label)
        checked(app.run())
    assert app.title
