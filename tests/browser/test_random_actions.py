"""After any action, the address, the screen and a new pin are what `change` and `run` give.

WALK_STEPS and WALK_SEED lengthen and vary the walk.
"""

import os
from collections import Counter
from contextlib import ExitStack

import pytest

from lib import i18n
from tests.browser.app import serve
from tests.browser.network import network_to
from tests.browser.walker import Walker

STEPS = int(os.environ.get("WALK_STEPS", "12"))


@pytest.mark.parametrize("delay", [0, 0.15], ids=["quick", "300 ms there and back"])
def test_the_browser_shows_what_the_pure_functions_give(page, server, delay):
    done = Counter()
    with ExitStack() as servers, network_to(server) as network:

        def restart():
            servers.close()
            network.lead_to(servers.enter_context(serve(FITSCOPE_AHEAD_SECONDS="0")))

        walker = Walker(page, network, restart, seed=f"{delay}{os.environ.get('WALK_SEED', '')}")
        network.delay = delay
        try:
            for _step in range(STEPS):
                done[walker.step()] += 1
                print(done.total(), end=" ", flush=True)
        finally:
            i18n.language.set("en")
            print(dict(done), walker.log[-6:])
            if picture := os.environ.get("WALK_SCREENSHOT"):
                page.screenshot(path=picture)
    assert done.total() == STEPS
