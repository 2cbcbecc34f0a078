import pickle
from functools import partial

import numpy as np
import pytest
from pebble import ProcessExpired

from lib.ui import cache, compute, workers
from lib.ui.run import plain
from lib.ui.workers import Job
from tests.pages.driver import button, charts, checked, open_page, scores, words
from tests.ui import work

STUCK = {"kernel": "poly", "degree": 6, "gamma": 10, "C": 1000, "noise": 2}


def result(job):
    for _ in range(1200):
        if job.wait(0.05):
            return pickle.loads(job.future.result())
    pytest.fail("the job never ended")


def test_a_worker_that_dies_is_replaced():
    for _ in range(workers.WORKERS + 1):
        with pytest.raises(ProcessExpired):
            result(Job(work.die))
    assert result(Job(partial(work.nap, 0))) == 0


def test_slow_work_never_takes_the_last_worker(monkeypatch):
    monkeypatch.setattr(workers, "QUICK_SECONDS", 0.1)
    slow = [Job(partial(work.nap, 600)) for _ in range(workers.WORKERS + 1)]
    try:
        for _ in range(600):
            if sum(job.queued for job in slow if not job.wait(0.02)) == 2:
                break
        assert sum(job.queued for job in slow) == 2
        assert result(Job(partial(work.nap, 0))) == 0
        waiting = next(job for job in slow if job.queued)
        next(job for job in slow if not job.queued).cancel()
        waiting.wait(0.05)
        assert not waiting.queued
    finally:
        for job in slow:
            job.cancel()


def test_keys_see_every_element_of_a_large_array():
    first = np.zeros(1_000_000)
    second = first.copy()
    assert cache.key_of(partial(work.pid, first)) == cache.key_of(partial(work.pid, second))
    second[777_777] = 1
    assert cache.key_of(partial(work.pid, first)) != cache.key_of(partial(work.pid, second))


def test_the_cache_is_bounded_in_bytes_private_and_forgets_a_visit():
    for key in "abc":
        cache.put("one", key, key.upper(), cache.MAX_BYTES * 2 // 5)
    assert [cache.get("one", key) is None for key in "abc"] == [True, False, False]
    assert cache.get("another", "c") is None
    cache.forget("one")
    assert cache.get("one", "c") is None


def test_work_past_its_budget_stops_and_offers_the_cure_or_more_time(monkeypatch):
    monkeypatch.setattr(compute, "BUDGET_SECONDS", 1)
    app = open_page("svm", **STUCK)
    assert "Stopped after 1 s without a result. SVMs are slow on unscaled features" in words(app)
    assert not charts(app)
    assert not scores(app)
    assert "Stopped after 4 s" in words(checked(button(app, "Allow more time").click().run()))
    checked(button(app, "Scale the features").click().run())
    assert app.query_params["scale"] in ("standard", ["standard"])


def test_a_preview_that_is_never_replaced_stays_labelled_and_offers_no_download(monkeypatch):
    monkeypatch.setattr(compute, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(compute, "finish", partial(with_no_time, compute.finish, monkeypatch))
    app = open_page("svm", data="uniform", n_samples=5000, C=100_000, gamma=0.003, tab="code")
    assert "Preview from a sample" in words(app)
    assert "Stopped after" in words(app)
    assert charts(app)
    assert not app.tabs


def with_no_time(finish, monkeypatch):
    monkeypatch.setattr(compute, "BUDGET_SECONDS", 0.01)
    finish()


def test_markdown_syntax_is_escaped():
    assert plain("**a** [b](c) $d$\n# e") == r"\*\*a\*\* \[b\]\(c\) \$d\$ \# e"
