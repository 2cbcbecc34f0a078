import os
from contextlib import contextmanager

import pytest

from tests.browser import app, reader
from tests.pages.files import two_sheets


@pytest.fixture(scope="package")
def browser():
    if not app.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set")
    with app.chromium("--process-per-site") as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser):
    """It computes only the frame in hand, since whole rows of them would slow every test."""
    with app.serve(FITSCOPE_AHEAD_SECONDS="0") as started:
        yield started


@contextmanager
def shared_context(browser, server, **device):
    """Shared, for its cache of the app's scripts.

    Its first tab stays open, and so keeps the window and the process in which those scripts are compiled.
    """
    with browser.new_context(locale="en-US", **device) as context:
        context.new_page().goto(f"{server.url}/_stcore/health")
        yield context


@pytest.fixture(scope="package")
def projector(browser, server):
    with shared_context(browser, server, viewport=app.PROJECTOR) as context:
        yield context


@pytest.fixture(scope="package")
def phones(browser, server):
    with shared_context(browser, server, **app.A_PHONE) as context:
        yield context


def visiting(context):
    """A new visitor, whose tabs and storage go afterwards. The test fails if a script on the page throws."""
    staying, visitor, thrown = set(context.pages), context.new_page(), []
    visitor.set_default_timeout(app.PATIENCE_MS)
    visitor.on("pageerror", lambda error: thrown.append(error))
    yield visitor
    context.set_offline(False)
    origins = {"/".join(tab.url.split("/")[:3]) for tab in context.pages if tab.url.startswith("http")}
    for tab in set(context.pages) - staying:
        tab.close()
    for tab in staying:
        session = context.new_cdp_session(tab)
        for origin in origins:
            session.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
        session.detach()
        tab.wait_for_function("localStorage.length == 0", polling=10)
    assert not thrown


@pytest.fixture
def page(projector):
    yield from visiting(projector)


@pytest.fixture
def phone(phones):
    yield from visiting(phones)


@pytest.fixture
def readers_page(browser):
    with browser.new_context(**reader.device()) as context:
        yield from visiting(context)


@pytest.fixture
def workbook(tmp_path):
    name, data = two_sheets()
    (tmp_path / name).write_bytes(data)
    return tmp_path / name
