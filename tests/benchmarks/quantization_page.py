"""The colour slider on a 12-megapixel photo beside a sample: `python -m tests.benchmarks.quantization_page`.

A move is timed up to the redrawn preview and its charts. The full-size scores follow later, and count only
towards the memory.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib.data.image_samples import load_sample
from tests.benchmarks import memory
from tests.benchmarks.stopwatch import redraw_ms
from tests.browser import app

PLACES = np.random.default_rng(0).permutation(np.linspace(0.05, 0.75, 11))


def save_large_photo(path):
    """A sample enlarged to a phone's 4032 x 3024, with a sensor's grain."""
    smooth = np.asarray(Image.fromarray(load_sample("china").pixels).resize((4032, 3024)))
    grain = np.random.default_rng(0).integers(-8, 9, smooth.shape, dtype=np.int16)
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def wait_for_full_size(page):
    expect(page.get_by_text("previewed at")).to_be_visible()
    expect(app.metric(page, "Size (bytes)")).not_to_have_text("measuring…")
    app.settle(page)


def main():
    with tempfile.TemporaryDirectory() as folder, app.serve() as server, app.chromium() as browser:
        photo = Path(folder) / "large.jpg"
        save_large_photo(photo)
        page = browser.new_page(viewport=app.PROJECTOR, locale="en-US")
        app.visit(page, server, "/quantization")
        on_sample = redraw_ms(page, "Number of colours", PLACES)
        with memory.watched(server) as readings:
            app.upload(page, photo)
            wait_for_full_size(page)
            for key in ("End", "Home", "ArrowRight", "ArrowRight"):
                page.get_by_role("slider").press(key)
                app.settle(page)
                wait_for_full_size(page)
        # Reading the memory takes processor time, so the timed moves go without it.
        on_large = redraw_ms(page, "Number of colours", PLACES)
    ratios = np.divide(on_large, on_sample)
    for name, small, large, ratio in zip(("Picture", "Page"), on_sample, on_large, ratios, strict=True):
        print(f"{name}: sample {small:.0f} ms, 12 megapixels {large:.0f} ms, ratio {ratio:.2f} (at most 2)")
    print(f"Server and workers: {memory.peak(readings)} (under 1000 MB)")
    return ratios.max() <= 2 and max(readings)[0] < 1000


if __name__ == "__main__":
    sys.exit(not main())
