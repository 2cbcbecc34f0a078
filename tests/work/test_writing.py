"""Pins, answers, the drawing, and Undo."""

import random
from dataclasses import replace

import pytest

from lib.work import actions as do
from lib.work import drawing, pins, stored
from lib.work.change import change
from lib.work.state import Work
from tests.work.doing import NEWER_SHOP, OTHER, SHOP, after, at, go, put, upload


def typed(lesson, *texts):
    return do.Write({f"draft/{lesson}/{number}": text for number, text in enumerate(texts)})


def report(work):
    return [
        (pin.screen.params.get("C"), {one.question: one.text for one in pins.answers(work, pin.id)})
        for pin in pins.every(work)
    ]


def click(x, y):
    return do.Gesture({"x": x, "y": y, "gestures": {"columns": [0, 1]}})


def test_save_keeps_both_answers_and_a_changed_one_takes_the_new_screen():
    save = do.SaveAnswers("a", ("Why?", "How?"))
    work = at("svm?C=1", typed("a", "Because", "Slowly"), save)
    assert report(work) == [(["1"], {"Why?": "Because", "How?": "Slowly"})]
    work = after(work, put(C=2), typed("a", "Because", "Quickly"), save)
    assert report(work) == [(["1"], {"Why?": "Because"}), (["2"], {"How?": "Quickly"})]
    assert report(after(work, put(C=3), save)) == [(["3"], {"Why?": "Because", "How?": "Quickly"})]


def test_two_lessons_may_ask_the_same_question():
    work = at("svm?C=1", typed("a", "First"), do.SaveAnswers("a", ("Why?",)), put(C=2), typed("b", "Second"))
    assert report(after(work, do.SaveAnswers("b", ("Why?",)))) == [
        (["1"], {"Why?": "First"}),
        (["2"], {"Why?": "Second"}),
    ]


def test_pins_are_made_once_moved_and_limited():
    work = at("svm?C=1", do.PinScreen(), do.PinScreen(), put(C=2), do.PinScreen())
    assert [c for c, _answers in report(after(work, do.MovePin(pins.every(work)[1].id, -1)))] == [["2"], ["1"]]
    for c in range(3, pins.MOST_PINS + 2):
        work = after(work, put(C=c), do.PinScreen())
    assert (len(pins.every(work)), "at most 40 pins" in work.refusal) == (40, True)


def test_undo_brings_back_each_removed_pin_and_leaves_later_words():
    work = at("svm?C=1", do.PinScreen(), put(C=2), do.PinScreen())
    first, second = (pin.id for pin in pins.every(work))
    work = after(work, do.Write({f"note/{first}": "Kept"}))
    later = after(
        work, do.RemovePin(first), do.RemovePin(second), do.Write({"cover/title": "New"}), do.Undo(), do.Undo()
    )
    assert later.written == work.written | {"cover/title": "New"}


def test_typing_on_is_no_step_and_deleting_is_one():
    work = at("report", do.Write({"cover/notes": "A"}), do.Write({"cover/notes": "A long text"}))
    assert not work.undo
    erased = after(work, do.Write({"cover/notes": "A long"}), do.Write({"cover/notes": ""}))
    assert after(erased, do.Undo()).written == work.written


def test_the_drawing_follows_to_other_pages_and_tabs_and_a_link_does_not_replace_it():
    work = at("svm?data=drawing", click(1, 2), click(3, 4))
    assert drawing.in_link(after(work, put(data="iris"), go("kmeans"), put(data="drawing")).params).points == (
        (1, 2, "A"),
        (3, 4, "A"),
    )
    theirs = at("svm?data=drawing", click(9, 9))
    assert after(theirs, do.Resume(work)).params == theirs.params
    assert after(work, do.Open(theirs.screen)).written == work.written
    assert after(theirs, do.Write(work.written, elsewhere=True)).params == work.params


def random_action(rng, work):
    pin = rng.choice([one.id for one in pins.every(work)] or ["0"])
    on_a_model = [
        do.PinScreen(),
        do.SaveAnswers("a", ("Why?",)),
        click(rng.random(), 1),
        upload(rng.choice([SHOP, NEWER_SHOP, OTHER])),
    ]
    return rng.choice(
        [
            *(on_a_model if work.path in ("svm", "kmeans") else []),
            go(rng.choice(["svm", "kmeans"])),
            put(data=rng.choice(["iris", "drawing"])),
            put(**{rng.choice(["C", "target", "sheet", "cost_miss", "moved"]): rng.choice([None, "1", "2"])}),
            typed("a", rng.choice(["", "Yes", "No"])),
            do.RemovePin(pin),
            do.EditPin(pin, {"live": True}),
            do.Replace(Work()),
        ]
    )


@pytest.mark.parametrize("seed", range(5))
def test_whatever_an_action_takes_away_undo_brings_back_and_all_can_be_stored(seed):
    rng, work = random.Random(seed), at("svm")
    for _step in range(150):
        before, work = work, change(replace(work, undo=()), action := random_action(rng, work))
        gone = [key for key, old in before.written.items() if old and work.written.get(key) != old]
        if gone or before.files.items() - work.files.items():
            back = change(work, do.Undo())
            assert (back.screen, back.files, back.written) == (before.screen, before.files, before.written), action
        assert stored.is_valid(stored.tab_part(work), "tab") and stored.is_valid(work.written, "written")


def test_drawing_on_the_bare_canvas_of_another_tab_keeps_the_canvas():
    assert "tab" not in at("kmeans?data=drawing&tab=segments", click(1, 2), click(3, 4)).params
