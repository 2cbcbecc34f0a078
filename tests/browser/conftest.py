import os

import pytest

from tests.browser import app


@pytest.fixture(scope="package")
def browser():
    if not app.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set")
    with app.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser):
    """It computes only the frame in hand, since whole rows of them would slow every test."""
    with app.serve(FITSCOPE_AHEAD_SECONDS="0") as started:
        yield started


def visiting(browser, **device):
    """A new visitor. The test fails if a script on the page throws."""
    context = browser.new_context(locale="en-US", **device)
    visitor, thrown = context.new_page(), []
    visitor.set_default_timeout(app.PATIENCE_MS)
    visitor.on("pageerror", lambda error: thrown.append(error))
    yield visitor
    context.close()
    assert not thrown


@pytest.fixture
def page(browser):
    yield from visiting(browser, viewport=app.PROJECTOR)


@pytest.fixture
def phone(browser):
    yield from visiting(browser, viewport=app.PHONE, has_touch=True, is_mobile=True, user_agent="Mobile")
