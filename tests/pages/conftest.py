import pytest

from lib.ui import page


@pytest.fixture
def downloads(monkeypatch):
    """File name to the function that makes it, for each download button drawn so far."""
    offered = {}
    monkeypatch.setattr(page, "download", lambda label, make, name: offered.update({name: make}))
    return offered
