import random

import pytest
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from lib.ui.pacing import HOLD_SECONDS, PAINT_SECONDS, TEXT_SECONDS, Pacer


def element(kind, place, content=""):
    message = ForwardMsg(hash=f"{kind} {content}", metadata={"delta_path": [0, place]})
    holder = message.delta.add_block if kind == "tab_container" else message.delta.new_element
    getattr(holder, kind).SetInParent()
    return message


def run(*elements, page="svm", ending=ForwardMsg.FINISHED_SUCCESSFULLY):
    opening = [ForwardMsg(new_session={}), ForwardMsg(navigation={"page_script_hash": page})]
    return [*opening, *elements, ForwardMsg(script_finished=ending)]


def screen(score, below=""):
    kinds = [("slider", score), ("metric", score), ("markdown", "same"), ("tab_container", ""), ("html", below)]
    return [element(kind, place, content) for place, (kind, content) in enumerate(kinds)]


@pytest.fixture
def pacer():
    made, first = Pacer(), run(*screen(1))
    assert made.passed(first, 0) == first
    return made


def test_changed_results_above_the_tabs_go_first_and_the_whole_run_follows(pacer):
    second = run(*screen(2, below="new"))
    assert pacer.passed(second, 10) == [element("metric", 1, 2)]
    assert pacer.passed([], 10 + PAINT_SECONDS / 2) == []
    assert pacer.passed([], 10 + PAINT_SECONDS) == second


def test_a_picture_goes_ahead_of_its_scores():
    def pictured(value):
        return run(element("metric", 0, value), element("vega_lite_chart", 1, value))

    pacer = Pacer()
    pacer.passed(pictured(1), 0)
    assert pacer.passed(second := pictured(2), 10) == [element("vega_lite_chart", 1, 2)]
    assert pacer.wake == 10 + TEXT_SECONDS
    assert pacer.passed([], pacer.wake) == [element("metric", 0, 2)]
    assert pacer.wake == 10 + PAINT_SECONDS
    assert pacer.passed([], pacer.wake) == second


@pytest.mark.parametrize("second", [run(*screen(1)), run(*screen(2), page="kmeans"), run(element("metric", 9, 2))])
def test_with_nothing_to_replace_the_run_goes_at_once(pacer, second):
    assert pacer.passed(second, 10) == second


def test_slow_runs_and_progress_are_not_kept_waiting(pacer):
    begun = run(*screen(2))[:4]
    assert pacer.passed(begun, 10) == []
    assert pacer.passed([], 10 + HOLD_SECONDS) == begun
    searching = run(element("progress", 0))[:-1]
    assert pacer.passed(searching, 20) == searching


def test_after_a_run_that_was_cut_short_the_screen_is_unknown(pacer):
    pacer.passed(run(ending=ForwardMsg.FINISHED_EARLY_FOR_RERUN), 10)
    assert pacer.passed(third := run(*screen(3)), 20) == third


@pytest.mark.parametrize("seed", range(20))
def test_every_message_arrives_in_order_however_runs_are_cut(seed):
    rng, pacer, now, given, sent = random.Random(seed), Pacer(), 0.0, [], []
    for _ in range(20):
        for message in run(*screen(rng.randrange(3)))[: rng.choice([3, 6, None, None])]:
            now += rng.choice([0, 0, 0.01, 0.2])
            given.append(message)
            sent += pacer.passed([message], now)
    sent += pacer.passed([], now + HOLD_SECONDS)
    remaining = iter(map(id, sent))
    assert all(id(message) in remaining for message in given)
