import gc
import os

import pytest

# As in the app's workers. On small data, threads only slow the tests down.
# NumPy reads these when it is imported, here and in every process that a test starts.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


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
