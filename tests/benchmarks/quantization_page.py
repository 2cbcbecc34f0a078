"""The page on a 12-megapixel photo: `python -m tests.benchmarks.quantization_page`.

A move of the colour slider is timed up to the redrawn preview, beside the same on a sample whose frames are not
computed ahead. The full-size results follow later, and count only towards the memory.
"""

import io
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from lib.data.image_samples import load_sample
from tests.benchmarks import memory
from tests.browser import app, hands

SIZE = (4032, 3024)
TYPED = (21, 5, 43, 9, 33, 13, 57, 7, 27, 11)
# From Enter to the paint of the number of colours, which changes together with the picture.
TIME_NEXT_MOVE = """count => {
    addEventListener('keydown', () => { window.began = performance.now(); }, {once: true, capture: true});
    window.moved = new Promise(function look(done) {
        const shown = document.querySelector('[data-score=colours] b').textContent == count;
        if (shown && document.body.dataset.stage == 'settled') done(performance.now() - window.began);
        else requestAnimationFrame(() => look(done));
    });
}"""


def save_large_photo(path):
    """A sample enlarged to a phone's size, with a sensor's grain."""
    smooth = np.asarray(Image.fromarray(load_sample("china").pixels).resize(SIZE))
    grain = np.random.default_rng(0).integers(-8, 9, smooth.shape, dtype=np.int16)
    Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8)).save(path, quality=92)


def move_ms(page):
    times = []
    for count in TYPED:
        box = page.get_by_label("Number of colours, exact value")
        box.fill(str(count))
        page.evaluate(TIME_NEXT_MOVE, count)
        box.press("Enter")
        times.append(page.evaluate("window.moved"))
        page.wait_for_timeout(300)
    return median(times[1:])


def wait_for_full_size(page):
    expect(app.metric(page, "Size (bytes)")).to_have_text("measuring…")
    expect(app.metric(page, "Size (bytes)")).not_to_have_text("measuring…")
    app.settle(page)


def dithered_download_seconds(page):
    """From switching dithering on to the saved file. Fails unless the steps are counted on the screen."""
    began = time.monotonic()
    page.get_by_text("Dithering", exact=True).click()
    expect(app.metric(page, "Size (bytes)")).to_have_text("measuring…")
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name="Download PNG").click()
        expect(page.get_by_text(" 3 of 5").or_(page.get_by_text(" 4 of 5"))).to_be_visible()
    assert Image.open(io.BytesIO(download.value.path().read_bytes())).size == SIZE
    return time.monotonic() - began


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        app.serve(FITSCOPE_AHEAD_SECONDS="0") as server,
        app.chromium() as browser,
    ):
        photo = Path(folder) / "large.jpg"
        save_large_photo(photo)
        page = browser.new_page(viewport=app.PROJECTOR, locale="en-US")
        app.visit(page, server, "/quantization?space=oklab")
        on_sample = move_ms(page)
        with memory.watched(server, every=0.1) as readings:
            page.locator("input[type=file]").first.set_input_files(photo)
            wait_for_full_size(page)
            hands.slider(page, "Number of colours").press("End")
            wait_for_full_size(page)
            seconds = dithered_download_seconds(page)
            app.settle(page)
            page.get_by_role("button", name="Real pixels").click()
            expect(page.locator("[data-wiper] .view")).to_have_attribute("aria-busy", "false")
        page.get_by_text("Dithering", exact=True).click()
        app.settle(page)
        # Reading the memory takes processor time, so the timed moves go without it.
        on_large = move_ms(page)
    ratio = on_large / on_sample
    print(f"A move: sample {on_sample:.0f} ms, 12 megapixels {on_large:.0f} ms, ratio {ratio:.2f} (at most 2)")
    print(f"A dithered download in 256 colours: {seconds:.1f} s")
    print(f"Server and workers: {memory.peak(readings)} (under 1000 MB)")
    return ratio <= 2 and max(readings)[0] < 1000


if __name__ == "__main__":
    sys.exit(not main())
