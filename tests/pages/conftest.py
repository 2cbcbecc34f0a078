from concurrent.futures import Future

import pytest

from lib.ui.stage import ahead


@pytest.fixture(autouse=True)
def no_frames_ahead(monkeypatch):
    """A page still chooses the frames to compute ahead. No worker makes them, since no browser would fetch them."""
    monkeypatch.setattr(ahead, "start", lambda *args: Future())
