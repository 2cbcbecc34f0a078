"""How long a stuck fit outlives each way of ending it.

python -m tests.benchmarks.stopping
"""

import time

from tests.browser.app import chromium, serve
from tests.browser.test_frame import STUCK

WAYS = {
    "another setting": lambda page: page.get_by_role("radio", name="RBF").click(),
    "Cancel": lambda page: page.get_by_role("button", name="Cancel").click(),
    "closing the tab": lambda page: page.close(),
}


def seconds_to_end(browser, server, way):
    page = browser.new_page(locale="en-US")
    page.goto(server.url + STUCK)
    page.get_by_text("SVMs are slow on unscaled features").wait_for()
    stuck = max(server.family()[1:], key=lambda process: process.cpu_percent(0.2))
    began = time.perf_counter()
    way(page)
    while stuck.is_running():
        time.sleep(0.01)
    ended = time.perf_counter()
    page.close()
    return ended - began


if __name__ == "__main__":
    with chromium() as browser, serve() as server:
        for name, way in WAYS.items():
            print(f"{name}: at most {max(seconds_to_end(browser, server, way) for _ in range(3)):.2f} s (target 2)")
