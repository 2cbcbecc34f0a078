import os
import sys
from contextlib import contextmanager

import pytest

from tests.browser import app, reader
from tests.pages.files import two_sheets

UNUSED_FEATURES = [
    # Chromium heeds only the last list, so this repeats Playwright's: what calls out, and what upsets automation.
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,LensOverlay",
    "AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,PaintHolding,SuppressFullscreenFromUnfocusedView",
    "TcpPortRandomizationWin,ThirdPartyStoragePartitioning",
    # Each of these starts a process for every window.
    "SpareRendererForSitePerProcess,WebUIOmniboxAimPopup,WebUIOmniboxPopup",
    # With these, every page parses again the scripts that its process has compiled already.
    "BackgroundResourceFetch,ScriptStreaming",
]
THRIFTY = [
    "--process-per-site",
    "--animation-duration-scale=0",  # of the window around the page
    # The first two are Playwright's.
    "--enable-features=CDPScreenshotNewSurface,SkipListAccountsWithoutGaiaCookies,NetworkServiceInProcess2",
    f"--disable-features={','.join(UNUSED_FEATURES)}",
    # A page here lasts for seconds, too few to repay optimising its scripts or tidying up after them.
    "--js-flags=--max-opt=1 --no-flush-bytecode --single-threaded-gc --min-semi-space-size=64",
]
# Their pulse has the window drawn sixty times a second, for as long as a page waits.
STILL_PLACEHOLDERS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync('[data-testid*="Skeleton"], [data-testid*="Skeleton"] * { animation: none !important; }');
    document.adoptedStyleSheets.push(sheet);
}"""


@pytest.fixture(scope="package")
def browser():
    if not app.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH, and CHROMIUM is not set")
    with app.chromium(*THRIFTY) as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser):
    """Started by the `fitscope` command, whose scripts a browser may keep.

    It computes only the frame in hand, since whole rows of them would slow every test.
    """
    with app.serve(command=[sys.executable, "-m", "lib.launch"], FITSCOPE_AHEAD_SECONDS="0") as started:
        yield started


@pytest.fixture(scope="package")
def other_server(browser):
    """For what was saved on the first. Each test brings it files that no other test does."""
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
    visitor.add_init_script(STILL_PLACEHOLDERS)
    visitor.on("pageerror", lambda error: thrown.append(error))
    visited = []
    visitor.on("framenavigated", lambda frame: visited.append(frame.url))
    yield visitor
    context.set_offline(False)
    visited += [tab.url for tab in context.pages]
    origins = {"/".join(url.split("/")[:3]) for url in visited if url.startswith("http")}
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
