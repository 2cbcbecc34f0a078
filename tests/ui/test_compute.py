import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from pebble import ProcessExpired

from lib.ml.clustering import kmeans
from lib.ui.runtime import cache, compute, jobs, waiting
from lib.ui.runtime.session import Session
from lib.ui.runtime.visit import Visit
from lib.ui.shell import screen
from lib.ui.text import plain
from lib.work.state import Work
from tests.pages.driver import button, charts, open_page, press, scores, words
from tests.ui import work

STUCK = {"kernel": "poly", "degree": 6, "gamma": 10, "C": 1000, "noise": 2}


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setattr(jobs, "QUICK_SECONDS", 0.1)
    added, add = [], jobs.queue.add
    monkeypatch.setattr(jobs.queue, "add", lambda *args, **kwargs: added.append(add(*args, **kwargs)) or added[-1])
    yield jobs.queue
    for job in reversed(added):
        jobs.queue.cancel(job)


def watch_until(holds):
    for _ in range(3000):
        jobs.queue.watch()
        if holds():
            return
        time.sleep(0.02)
    pytest.fail("the queue never got there")


def result(job):
    watch_until(job.outcome.done)
    return pickle.loads(job.outcome.result())


def test_a_worker_that_dies_is_replaced(queue):
    for _ in range(jobs.WORKERS + 1):
        with pytest.raises(ProcessExpired):
            result(queue.add(work.die, "one"))
    assert result(queue.add(partial(work.nap, 0), "one")) == 0


def test_slow_work_never_takes_the_last_worker(queue):
    slow = [queue.add(partial(work.nap, 600), f"visitor {number}") for number in range(jobs.WORKERS + 1)]
    watch_until(lambda: all(job.slow for job in slow))
    assert sum(job.attempt is None for job in slow) == 2
    assert result(queue.add(partial(work.nap, 0), "bystander")) == 0
    queue.cancel(next(job for job in slow if job.attempt))
    assert sum(job.attempt is not None for job in slow) == jobs.WORKERS - 1


def test_visitors_take_turns(queue):
    first = [queue.add(partial(work.nap, 600), "greedy", slow=True) for _ in range(2 * jobs.WORKERS)]
    late = queue.add(partial(work.nap, 600), "late", slow=True)
    queue.cancel(first[0])
    assert late.attempt is not None


def test_threads_that_start_and_end_jobs_at_once_leave_none_behind(queue):
    who = Session(Visit(Work(), narrow=False, needs_greeting=False))

    def churn(seed):
        for key in np.random.default_rng(seed).integers(0, 3, 30):
            who.job(str(key), partial(work.nap, 600), slow=True)
            who.end_jobs(lambda job, run: job.attempt is None)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(churn, range(4)))
    who.end_jobs()
    assert not queue._running + queue._waiting


def test_a_killed_worker_offers_to_run_again_and_blames_nothing(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(kmeans, "fit", work.die)
        app = open_page("kmeans", seed=404)
        assert "system stopped this computation" in words(app)
        assert "memory" not in words(app)
        assert button(app, "Run again")
    assert scores(press(app, "Run again"))["Clusters"] == "4"


def test_the_screen_does_not_depend_on_the_cache(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    app = open_page("kmeans", n_samples=4000, tab="learn")
    assert "Preview" not in words(app)
    assert app.tabs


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
    monkeypatch.setattr(compute, "BUDGET_SECONDS", 0.5)
    app = open_page("svm", **STUCK)
    assert "Stopped after 0.5 s without a result. SVMs are slow on unscaled features" in words(app)
    assert not charts(app)
    assert not scores(app)
    assert "Stopped after 2.0 s" in words(press(app, "Allow more time"))
    press(app, "Scale the features")
    assert app.query_params["scale"] in ("standard", ["standard"])


def test_a_preview_that_is_never_replaced_stays_labelled_and_offers_no_download(monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(screen, "_show_preview", partial(then_no_time, screen._show_preview, monkeypatch))
    app = open_page("svm", data="uniform", n_samples=5000, C=100_000, gamma=0.003, tab="code")
    assert "Preview from a sample" in words(app)
    assert "Stopped after" in words(app)
    assert charts(app)
    assert not app.tabs


def then_no_time(show_preview, monkeypatch, result):
    show_preview(result)
    monkeypatch.setattr(compute, "BUDGET_SECONDS", 0.01)


def test_a_search_shows_its_scores_so_far_and_then_its_result(monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(waiting, "REDRAW_SECONDS", 0)
    waits, show = [], screen._show_sketch

    def watching(blocks):
        waits.append(blocks[1].data["cells"]["text"].to_pylist().count("…"))
        show(blocks)

    monkeypatch.setattr(screen, "_show_sketch", watching)
    app = open_page("grid_search", seed=1717, n_samples=1000, noise=0.3, linear_C=1, rbf_C="1,10")
    assert waits[0] > 0
    assert waits == sorted(waits, reverse=True)
    assert "The best of 11 candidates" in words(app)
    assert "not final" not in words(app)
    assert app.tabs


def test_markdown_syntax_is_escaped():
    assert plain("**a** [b](c) $d$\n# e") == r"\*\*a\*\* \[b\]\(c\) \$d\$ \# e"
