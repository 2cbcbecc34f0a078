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
    with app.serve() as started:
        yield started


@pytest.fixture
def page(browser):
    """A new visitor at 1366x768. The test fails if a script on the page throws."""
    context = browser.new_context(viewport=app.PROJECTOR, locale="en-US")
    visitor, thrown = context.new_page(), []
    visitor.on("pageerror", lambda error: thrown.append(error))
    yield visitor
    context.close()
    assert not thrown
