"""A real server and a real browser, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
from playwright.sync_api import expect, sync_playwright

from tests.shared import ROOT

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Where Python is told to keep no bytecode, each server would compile all that it imports, twice.
WITH_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
PROJECTOR = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 800}
A_PHONE = {"viewport": PHONE, "has_touch": True, "is_mobile": True, "user_agent": "Mobile"}
PATIENCE_MS = int(os.environ.get("PATIENCE_MS", "90000"))
expect.set_options(timeout=PATIENCE_MS)


@dataclass
class Server:
    url: str
    process: psutil.Process

    def family(self):
        return [self.process, *self.process.children(recursive=True)]

    def stop(self):
        if self.process.poll() is None:
            for member in self.family():
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            self.process.wait()

    def total(self, measure):
        """The sum of `measure(process)` over the server and its workers."""
        total = 0
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
        return total


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(script=ROOT / "streamlit_app.py", cwd=ROOT, command=None, options=(), port=None, folder="", **variables):
    """A fresh server on loopback. `command` stands in for `streamlit run script`. `folder` is its sub-path."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", str(script), "--server.address=127.0.0.1"]
    flags = [f"--server.port={port}", "--server.headless=true", "--browser.gatherUsageStats=false"]
    variables = os.environ | WITH_BYTECODE | variables
    process = psutil.Popen([*command, *flags, *options], cwd=cwd, env=variables, stdout=subprocess.DEVNULL)
    server = Server(f"http://127.0.0.1:{port}", process)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        for _ in range(600):
            with suppress(OSError), direct.open(f"{server.url}{folder}/_stcore/health", timeout=2):
                break
            assert process.poll() is None, "the server did not start"
            time.sleep(0.1)
        yield server
    finally:
        server.stop()


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET, *flags])
        yield browser
        browser.close()


SETTLED = """rest => {
    const {stage = 'settled', prefetching = 'idle', messages} = document.body.dataset;
    const has = selector => document.querySelector(selector);
    const idle = stage == 'settled' && prefetching == 'idle' && (messages == 'idle' || has('.stSlider'))
        && has('[data-test-script-state="notRunning"]')
        && !has('[data-testid="stSkeleton"], [data-stale="true"], [data-figure]:not(:has(canvas, svg))');
    window.idleSince = idle ? window.idleSince || Date.now() : 0;
    const done = idle && Date.now() - window.idleSince > rest;
    if (done) window.idleSince = 0;
    return done;
}"""
REST_MS = 120


def settle(page):
    """Wait until the script has run to its end, the stage is drawn, no frames are on their way, and that stays so."""
    page.wait_for_selector("h1", timeout=90_000)
    page.wait_for_function(SETTLED, arg=REST_MS, polling=25, timeout=2 * PATIENCE_MS)


def visit(page, server, path):
    page.goto(server.url + path)
    settle(page)


def upload(page, path, nth=0):
    give(page.locator("input[type=file]").nth(nth), path)


def give(box, *paths):
    """The page looks settled while the file is on its way. The uploader is emptied once the server has taken it."""
    with box.page.expect_response(lambda response: response.request.method == "PUT"):
        box.set_input_files(paths)
    box.page.wait_for_function("() => !document.querySelector('[data-testid=stFileChip]')", polling=25)
    settle(box.page)


def metric(page, label):
    """The value of the score with this label."""
    return page.locator("[data-score]").filter(has=page.get_by_text(label, exact=True)).locator("b")


def choose(page, label, option):
    """Pick from a list."""
    box = page.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def go_by_menu(page, section, title):
    page.get_by_test_id("stHeader").get_by_text(section, exact=True).last.click()
    page.get_by_role("menuitem", name=title, exact=True).click()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    return download.value.path().read_bytes()
