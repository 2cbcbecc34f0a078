"""Lessons, Learn steps and shared drawings, as a page shows them."""

from urllib.parse import parse_qs

import pytest

from lib import lessons
from lib.data import drawing_links
from lib.data.drawing import Drawing
from lib.work import pins
from tests.courses import copy_of_stored
from tests.data.test_drawing_links import sprayed
from tests.pages.driver import (
    button,
    checked,
    follow_link,
    move,
    open_page,
    param,
    press,
    scores,
    sliders,
    tell,
    unescaped,
    words,
    work,
    write,
)

folder = pytest.fixture(copy_of_stored, name="folder")


def links(app):
    """The parameters of each link to a page, by its label."""
    return {unescaped(link.proto.label): parse_qs(link.proto.query_string) for link in app.get("page_link")}


def open_lesson(id):
    lesson = lessons.find({"lesson": [id]})
    return open_page(lesson.path, **lesson.params)


def test_a_lesson_shows_its_controls_alone_and_takes_an_answer(folder):
    app = open_lesson("pears")
    assert list(sliders(app)) == ["C"]
    assert not app.sidebar.expander and not app.toggle
    assert [one.label for one in [*app.sidebar.button_group, *app.sidebar.selectbox]] in (
        ["Scaling", "Data"],
        ["Data", "Scaling"],
    )
    write(app, "Which C would you choose, and why?", "*Ten*, for a <narrow> margin")
    assert "Saved in your report" not in words(app)
    assert "Saved in your report" in words(press(app, "Save with this screen"))
    [pin] = pins.every(work(move(app, C=1)))
    assert [(one.question, one.text) for one in pins.answers(work(app), pin.id)] == [
        ("Which C would you choose, and why?", "*Ten*, for a <narrow> margin")
    ]
    assert (pin.screen.params["C"], pin.screen.params["data"]) == (["10"], ["fruit"])
    assert press(app, "Close").sidebar.expander


def test_a_card_follows_a_link_to_another_page_and_leads_back():
    app = open_page("table", data="moons", lesson="density")
    assert "K-means cuts these moons in half." in words(app)
    assert links(app)["Back to the lesson"]["noise"] == ["0.05"]
    assert not app.warning
    assert param(follow_link(app, "Find clusters in it"), "lesson") == "density"


def test_the_last_lesson_has_an_ending(folder):
    app = open_lesson("tasters")
    assert "Hand in your report by Friday." in words(app)
    assert "Next lesson" not in links(app)


def test_a_step_shows_its_idea_and_gives_the_visitors_screen_back():
    app = open_page("svr", data="diabetes", C=3, tab="learn")
    checked(app.button(key="step-2").click().run())
    assert [param(app, name) for name in ("data", "epsilon", "C", "tab")] == ["sine", "0.8", None, None]
    assert "A wider tube leaves fewer" in words(app)
    assert param(press(app, "Next idea"), "C") == "0.01"
    press(app, "Back to Learn")
    assert {name: param(app, name) for name in app.query_params} == {"data": "diabetes", "C": "3", "tab": "learn"}


def test_a_drawing_reaches_a_second_visitor_who_can_undo_it():
    small = sprayed(5)
    app = open_page("table", data="drawing", drawn=drawing_links.spell(small))
    assert scores(app)["Number of rows"] == "40"
    press(app, "Clear")
    assert drawing_links.parse(param(app, "drawn")) == Drawing()
    assert drawing_links.parse(param(press(app, "Undo"), "drawn")) == small
    tell(app, "gesture", gesture={"x": 1, "y": 1, "gestures": {"columns": [0, 1]}})
    move(app, drawn=drawing_links.fingerprint(drawing_links.spell(sprayed(150))))
    assert "too many for a link, so they are missing" in words(app)
    assert scores(app)["Number of rows"] == "41"
    assert not button(app, "Undo").disabled
