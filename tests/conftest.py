import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """As in the app's workers. On small data, threads only slow the tests down."""
    with threadpool_limits(1):
        yield
