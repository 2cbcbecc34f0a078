import compileall
import gc
import os
from dataclasses import replace

import pytest

# As in the app's workers. On small data, threads only slow the tests down.
# NumPy reads these when it is imported, here and in every process that a test starts.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def pytest_configure(config):
    """Where Python is told to keep no bytecode, every server, worker and command would compile the library anew."""
    compileall.compile_dir(config.rootpath / "lib", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and tests are never garbage, and scanning them is most of what Python's collector would do."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One process more than there are cores, since a test of a page often waits for its server or its browser."""
    count = yield
    return count if os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS") else count + 1


@pytest.fixture
def few_trees(monkeypatch):
    """Models are compared with three trees to an ensemble. For tests that do not ask how well those predict."""
    from lib.ml.supervised import contest  # Not at the top, since it loads NumPy.

    monkeypatch.setattr(contest, "Boosting", lambda *args, made=contest.Boosting: replace(made(*args), trees=3))
    monkeypatch.setattr(contest, "TRIED_TREES", 3)
    monkeypatch.setattr(contest, "FINAL_TREES", 3)
