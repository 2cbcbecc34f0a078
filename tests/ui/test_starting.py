"""A server does not repeat what an earlier start has left on disk."""

import os
from types import SimpleNamespace

import pytest

from lib.ml.supervised.solver import dual
from lib.ui.shell import router
from lib.ui.stage import component


def bundled_as(text, monkeypatch):
    monkeypatch.setattr(component, "BUNDLER", f"print(end={text!r})")
    return component._vega_script().decode()


def test_vega_is_bundled_once(tmp_path, monkeypatch):
    monkeypatch.setattr(component, "KEPT_VEGA", tmp_path / "kept" / "vega.js")
    assert [bundled_as(text, monkeypatch) for text in ("first", "second")] == ["first", "first"]


def test_vega_is_bundled_each_time_if_it_cannot_be_kept(tmp_path, monkeypatch):
    (tmp_path / "no folder").touch()
    monkeypatch.setattr(component, "KEPT_VEGA", tmp_path / "no folder" / "vega.js")
    assert [bundled_as(text, monkeypatch) for text in ("first", "second")] == ["first", "second"]


@pytest.fixture
def jobs(monkeypatch):
    added = []
    monkeypatch.setattr(router.jobs, "spare_queue", SimpleNamespace(add=lambda *job: added.append(job)))
    return added


@pytest.mark.skipif(not dual.HAS_NUMBA or "NUMBA_CACHE_DIR" in os.environ, reason="no loops are kept beside the code")
def test_a_compiled_solver_starts_no_workers(jobs):
    router.fitting.warm_up()
    router._compile_solver()
    assert not jobs


def test_a_solver_that_has_changed_is_compiled_again(jobs, tmp_path, monkeypatch):
    (kept := tmp_path / "__pycache__" / "pairs._move_pairs-50.py311.1.nbc").parent.mkdir()
    kept.touch()
    os.utime(kept, (0, 0))
    (tmp_path / "pairs.py").touch()
    monkeypatch.setattr(router.fitting, "__file__", str(tmp_path / "fitting.py"))
    router._compile_solver()
    assert len(jobs) == 1
