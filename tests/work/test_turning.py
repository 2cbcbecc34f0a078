"""Presenting: what keeps it up, and where PageDown and PageUp lead."""

from lib.data import courses
from lib.work import actions as do
from lib.work import pins
from tests.courses import STORED
from tests.work.doing import after, at, go, put

DOWN, UP = do.Turn(1), do.Turn(-1)


def test_turning_goes_through_a_course_and_stops_at_its_ends(monkeypatch):
    monkeypatch.setenv(courses.VARIABLE, str(STORED))
    work, seen = at("home?present=true&lang=zh"), []
    for turn in (DOWN, UP, DOWN, DOWN, DOWN, UP):
        work = after(work, turn)
        seen += work.params["lesson"]
    assert seen == ["pears", "pears", "colours", "tasters", "tasters", "colours"]
    assert (work.path, work.is_presenting, work.params["lang"]) == ("quantization", True, ["zh"])


def test_turning_goes_through_the_steps_of_a_learn_tab_and_leaves_other_screens_alone():
    work = at("svr?idea=1&present=true", UP, DOWN)
    assert (work.params["idea"], work.params["epsilon"], work.is_presenting) == (["2"], ["0.8"], True)
    assert at("svm?C=3", DOWN) == at("svm?C=3")


def test_presenting_follows_links_and_is_in_no_pin_no_remembered_link_and_no_undo():
    work = at("svm?C=3", put(present="true"), do.PinScreen(), go("kmeans"))
    assert work.is_presenting
    assert "present" not in pins.every(work)[0].screen.params
    stopped = after(work, put(present=None), go("svm"))
    assert (stopped.params, stopped.undo) == ({"C": ["3"]}, ())
    assert not after(work, put(n_clusters=5), put(n_clusters=None), put(present=None), do.Undo()).is_presenting
