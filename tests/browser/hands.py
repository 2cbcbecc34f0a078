"""Sliders and marks, moved as a mouse or a finger would."""

import numpy as np

from tests.browser.app import settle

THUMB = 16


def slider(page, label):
    return page.get_by_role("slider", name=label, exact=True)


def on_track(control):
    """The place in the window of each stop of a slider."""
    box, last = control.bounding_box(), int(control.get_attribute("max"))
    across = np.linspace(box["x"] + THUMB / 2, box["x"] + box["width"] - THUMB / 2, last + 1)
    return [(x, box["y"] + box["height"] / 2) for x in across.tolist()]


def grab(page, label):
    """Press on a slider's thumb. Returns the places of its stops."""
    control = slider(page, label)
    places = on_track(control)
    page.mouse.move(*places[int(control.input_value())])
    page.mouse.down()
    return places


def until_playing(page):
    page.wait_for_function("document.body.dataset.stage == 'playing'", polling=20)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    settle(page)


class Finger:
    """Playwright can only tap, so strokes go through Chromium's own protocol."""

    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)

    def _send(self, kind, *places):
        points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(places)]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def slide(self, starts, ends):
        """Put one finger on each of `starts`, and move them to `ends`."""
        self._send("touchStart", *starts)
        for places in np.linspace(starts, ends, 6)[1:].tolist():
            self._send("touchMove", *places)

    def lift(self):
        self._send("touchEnd")
