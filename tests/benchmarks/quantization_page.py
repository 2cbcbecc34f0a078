"""The colour slider on a 12-megapixel photo beside a sample: `python -m tests.benchmarks.quantization_page`.

A move is timed in Chromium, from releasing the slider until the new picture has loaded and the run has ended.
The two pages take turns, so that other load on the machine slows both alike. Memory needs Linux.
"""

import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib.data.image_samples import load_sample
from tests.browser import app

# Places along the slider, from about 6 to about 48 colours.
PLACES = np.linspace(0.16, 0.68, 9)
STOPWATCH = """() => {
    const result = () => document.querySelectorAll('[data-testid="stImage"] img')[1];
    const before = result().src;
    window.redrawn = new Promise(resolve => document.addEventListener("pointerup", () => {
        const start = performance.now();
        const look = () => {
            const idle = document.querySelector('[data-test-script-state="notRunning"]');
            if (idle && result().src !== before && result().complete) resolve(performance.now() - start);
            else requestAnimationFrame(look);
        };
        look();
    }, {once: true, capture: true}));
}"""


def save_large_photo(path):
    """A sample enlarged to a phone's 4032 x 3024, with a sensor's grain."""
    smooth = np.asarray(Image.fromarray(load_sample("china").pixels).resize((4032, 3024)))
    grain = np.random.default_rng(0).integers(-8, 9, smooth.shape, dtype=np.int16)
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def finished(page):
    expect(app.metric(page, "Size (bytes)")).not_to_have_text("measuring…")
    app.settle(page)


def move(page, place):
    """Milliseconds to redraw. The full-size result is then awaited, so that it counts towards the memory."""
    track = page.get_by_test_id("stSlider").bounding_box()
    label = page.get_by_test_id("stSliderThumbValue").bounding_box()
    page.evaluate(STOPWATCH)
    page.mouse.click(track["x"] + place * track["width"], label["y"] + label["height"] + 6)
    milliseconds = page.evaluate("window.redrawn")
    finished(page)
    return milliseconds


@contextmanager
def memory_readings(server):
    """Megabytes of the server and its workers, with the pages that they share counted once."""
    readings, done = [], threading.Event()

    def watch():
        while not done.wait(0.2):
            readings.append(server.total(lambda process: process.memory_full_info().pss) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    yield readings
    done.set()


def main():
    with tempfile.TemporaryDirectory() as folder, app.serve() as server, app.chromium() as browser:
        photo = Path(folder) / "large.jpg"
        save_large_photo(photo)
        sample, large = (browser.new_page(viewport=app.PROJECTOR) for _page in range(2))
        for page in (sample, large):
            app.visit(page, server, "/quantization?n_colors=3")
        with memory_readings(server) as readings:
            app.upload(large, photo)
            expect(large.get_by_text("previewed at")).to_be_visible()
            finished(large)
            for place in (0.75, 0.85, 0.97):
                move(large, place)
        # Reading the memory takes processor time, so the timed moves go without it.
        times = [(move(sample, place), move(large, place)) for place in PLACES]
    on_sample, on_large = map(median, zip(*times, strict=True))
    print(f"Slider: {on_sample:.0f} ms on the sample, {on_large:.0f} ms on 12 megapixels")
    print(f"Ratio: {on_large / on_sample:.2f} (at most 2)")
    print(f"Peak memory of the server and its workers: {max(readings):.0f} MB (under 1000)")
    return on_large <= 2 * on_sample and max(readings) < 1000


if __name__ == "__main__":
    sys.exit(not main())
