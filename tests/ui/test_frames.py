"""Which frames are computed ahead, and that each is the screen of its link."""

import io
import time
from concurrent.futures import Future
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from lib.analysis.form import Form
from lib.analysis.links import result_of
from lib.data.columns import from_frame
from lib.data.images import read_picture
from lib.export import frames
from lib.ml import scratch
from lib.ml.clustering import agglomerative
from lib.ui.runtime import cache, jobs, session
from lib.ui.runtime.workers import Timed
from lib.ui.stage import ahead, batches, prefetching
from lib.ui.stage.ahead import Groundwork, Query
from tests.ui import work


@pytest.fixture(autouse=True)
def visitor(monkeypatch):
    who = SimpleNamespace(id=uuid4().hex, connected=True)
    monkeypatch.setattr(session, "current", lambda: who)
    yield
    cache.forget(who.id)


def table(rows):
    X = np.random.default_rng(0).normal(size=(rows, 2))
    return from_frame(pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "class": np.where(X[:, 0] > 0, "x", "y")}), "table")


def serving(path, data, seconds=0.0, whole=False):
    """The prefetcher of a page that took so many seconds."""
    form = Form({}, batches.Remembering())
    frames.frame(result_of(path, form, data, whole), "picture")
    ground = Groundwork(form.compute._results, seconds, whole)
    return prefetching.Prefetcher(Query(path, {}, data, {}), form.entries, form.compute, ground)


def fetch(prefetcher, id, value):
    """As the browser does: ask until there is no more."""
    found, row = {}, prefetching.row_name(prefetcher.query, prefetcher.sliders[id].setting)
    request = {"id": id, "row": row, "value": value, "bytes": 0, "parts": [], "number": 1}
    while True:
        reply = prefetcher.reply({**request, "have": list(found)})
        found |= reply["frames"]
        if reply["done"]:
            return found


def screen(path, data, whole, **params):
    made = frames.frame(result_of(path, Form({id: [one] for id, one in params.items()}), data, whole), "picture")
    return {"head": made.head, "body": made.body.outline, "whole": whole}


@pytest.fixture
def one_stop(monkeypatch):
    monkeypatch.setattr(prefetching, "ROW_SECONDS", 0)


def test_a_frame_on_a_large_table_is_its_links_screen_and_says_what_it_lacks(one_stop):
    data = table(3100)
    found = fetch(serving("svm", data), "C", "2")
    assert found == {"2": screen("svm", data, False, C="2")}
    assert "not ready yet" in found["2"]["head"]


def test_a_large_photo_plays_from_its_preview_without_being_sent(one_stop):
    Image.radial_gradient("L").resize((900, 600)).convert("RGB").save(file := io.BytesIO(), "PNG")
    photo = read_picture(file.getvalue(), "photo.png")
    prefetcher = serving("quantization", photo)
    assert fetch(prefetcher, "n_colors", "3") == {"3": screen("quantization", photo, False, n_colors="3")}
    assert prefetcher.query.framing(prefetcher.compute, whole=False).args[2].pixels.nbytes == 0


def test_every_cut_comes_from_the_tree_that_the_screen_grew(monkeypatch):
    prefetcher = serving("agglomerative", data := table(200), whole=True)
    expected = screen("agglomerative", data, True, n_clusters="7")
    monkeypatch.setattr(agglomerative, "_by_scikit_learn", None)
    asked = prefetcher.query.with_changes({"n_clusters": 7})
    assert asked.framing(batches.Remembering(prefetcher.ground.results), whole=True)().head == expected["head"]


@pytest.fixture
def pretend(monkeypatch):
    """Stops of k cost what the test says, and are done at once. Gives the list of those that were started."""

    def with_costs(cost):
        started = []

        def start(query, ground, queue, slow):
            started.append(k := int(query.params["n_clusters"][0]))
            frame = frames.Frame("", frames.Panel()) if cost(k) < ahead.STOP_SECONDS else None
            cache.put(query.owner, query.key, frame, 0)
            (done := Future()).set_result(cost(k))
            return done

        monkeypatch.setattr(ahead, "start", start)
        monkeypatch.setattr(prefetching, "WAIT_STEPS", 1)
        return started

    return with_costs


def test_stops_come_nearest_first_until_the_rows_time_is_spent_and_then_only_the_one_in_hand(pretend, monkeypatch):
    monkeypatch.setattr(prefetching, "ROW_SECONDS", 9)
    started, prefetcher = pretend(lambda k: 2), serving("kmeans", table(50), seconds=2)
    fetch(prefetcher, "n_clusters", "4")
    assert started == [4, 3, 5, 2, 6]
    assert list(fetch(prefetcher, "n_clusters", "20")) == ["20"]


def test_nothing_is_tried_beyond_a_stop_that_took_too_long(pretend):
    started = pretend(lambda k: ahead.STOP_SECONDS if k >= 6 else 1.5)
    found = fetch(serving("kmeans", table(50), seconds=1.5), "n_clusters", "4")
    assert sorted(started) == [1, 2, 3, 4, 5, 6]
    assert [value for value, frame in found.items() if frame is None] == ["6"]


def test_after_a_costly_screen_nothing_is_computed_unasked_and_a_drag_waits_for_its_end(pretend):
    started, prefetcher = pretend(lambda k: 0), serving("kmeans", table(50), seconds=ahead.STOP_SECONDS + 1)
    prefetcher.get_ahead()
    assert prefetcher.reply({"gesture": {}, "number": 1, "parts": []})["done"]
    assert prefetcher.first is None and not started


@pytest.mark.parametrize(("seconds", "own", "shared"), [(0.01, True, True), (0.5, False, True), (5, False, False)])
def test_frames_hold_the_slow_part_where_it_is_cheap(seconds, own, shared):
    slow_part = {"folds": Timed("scores", seconds)}
    calls = {"fit": Timed("model", 0.2), **slow_part}
    assert Groundwork.of(calls, slow_part, shared=False) == Groundwork({"fit": "model"}, 0.2, own)
    assert Groundwork.of(calls, slow_part, shared=True).whole == shared
    assert not Groundwork.of(calls, None, shared=True).whole


def test_what_a_frame_leaves_is_for_its_owner_and_is_soon_dropped(monkeypatch):
    monkeypatch.setattr(batches, "KEEP_SECONDS", 0.5)
    left = [batches.as_job(owner, 0, partial(scratch.kept, "key", object)) for owner in ("one", "one", "another")]
    assert left[0] is left[1] is not left[2]
    batches._clearing.join()
    assert not batches._shelf


@pytest.mark.skipif(not batches.CAN_LIMIT, reason="no timer of processor time")
def test_a_frame_is_ended_for_the_time_that_it_works_and_not_for_the_time_that_it_waits():
    def limited(call):
        return jobs.queue.add(partial(batches.as_job, "one", 0.1, call), "one").outcome.exception(timeout=120)

    assert limited(partial(time.sleep, 0.3)) is None
    assert limited(work.spin) is not None
