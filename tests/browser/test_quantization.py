import io
import re

import numpy as np
from PIL import ExifTags, Image
from playwright.sync_api import expect

from lib.data.image_samples import load_sample
from lib.data.images import read_image
from tests.browser import app, hands
from tests.browser.app import downloaded

LINE = "Line between original and result"
# The captions, the line and the focus ring lie over the picture.
BARE = "[data-wiper] .view > :not(canvas) {visibility: hidden} canvas {outline: none}"


def on_screen(page, key="Home"):
    """What the browser painted in the wiper, once its line is at the left ("Home") or the right ("End")."""
    view = page.locator("[data-wiper] .view")
    hands.slider(page, LINE).press(key)
    expect(view).to_have_attribute("aria-busy", "false")
    return np.asarray(Image.open(io.BytesIO(view.screenshot(style=BARE))).convert("RGB"))[2:-2, 2:-2]


def hex_codes(pixels):
    return {"#" + bytes(colour).hex() for colour in np.unique(pixels.reshape(-1, 3), axis=0)}


def place_in(whole, part):
    """Where `part` lies in `whole`, pixel for pixel."""
    middle = len(part) // 2
    row, start = divmod(whole.tobytes().index(part[middle].tobytes()) // 3, whole.shape[1])
    box = np.s_[row - middle : row - middle + len(part), start : start + part.shape[1]]
    assert np.array_equal(whole[box], part)
    return box


def test_the_screen_holds_only_the_palette_and_follows_the_slider(page, server):
    app.visit(page, server, "/quantization?n_colors=5")
    page.get_by_role("button", name="Real pixels").click()
    hands.slider(page, "Number of colours").focus()
    app.settle(page)
    page.keyboard.press("ArrowRight")
    expect(app.metric(page, "Colours")).to_have_text("6")
    app.settle(page)
    expect(page.get_by_text("With 6 colours")).to_be_in_viewport(ratio=1)
    shares = {line[:7]: line.split(",")[-1] for line in downloaded(page, "Palette as CSV").decode().splitlines()[1:]}
    assert len(shares) == 6
    picture = np.s_[20:-20, 80:-80]
    shown = on_screen(page)[picture]
    assert hex_codes(shown) == set(shares)

    code = list(shares)[2]
    swatch = page.get_by_role("button", name=code)
    swatch.hover()
    lit = (on_screen(page)[picture] == shown).all(axis=2)
    assert np.array_equal(lit, (shown == list(bytes.fromhex(code[1:]))).all(axis=2))
    swatch.press("Enter")
    page.get_by_role("button", name="Pin colour").press("Enter")
    expect(page.get_by_role("button", name="pinned")).to_have_attribute("data-hex", code)
    assert f"pin={code[1:]}" in page.url

    page.get_by_role("tab", name="Colour clusters").click()
    app.settle(page)
    expect(page.get_by_text(code, exact=True)).to_be_visible()
    expect(page.locator("[data-figure]").get_by_text(re.compile("^#[0-9a-f]{6}$"))).to_have_count(6)


def test_a_phone_photo_downloads_upright_at_full_size_without_its_location(page, server, tmp_path):
    upright = Image.fromarray(load_sample("china").pixels).resize((1800, 1200))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (39.0, 59.0, 51.0)
    upright.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "phone.jpg", exif=exif)

    app.visit(page, server, "/quantization?n_colors=8&dither=true")
    page.locator("input[type=file]").set_input_files(tmp_path / "phone.jpg")
    expect(page.get_by_text("preview of 774 × 516")).to_be_visible()
    data = downloaded(page, "Download PNG")
    expect(app.metric(page, "Size (bytes)")).to_have_text(f"{len(data):,}")

    image = Image.open(io.BytesIO(data))
    assert (image.mode, image.size, image.info, dict(image.getexif())) == ("P", (1800, 1200), {}, {})
    result = np.asarray(image.convert("RGB"))
    assert np.abs(result.astype(int) - upright).mean() < 15
    app.settle(page)

    page.get_by_role("button", name="Real pixels").click()
    box = place_in(result, on_screen(page))
    assert np.array_equal(on_screen(page, "End"), read_image((tmp_path / "phone.jpg").read_bytes())[box])
    page.locator("[data-wiper] canvas").press("ArrowDown")
    assert place_in(result, on_screen(page))[0].start == box[0].start + 60


def test_fingers_wipe_pinch_and_choose_a_colour(phone, server):
    app.visit(phone, server, "/quantization?n_colors=5")
    finger, line = hands.Finger(phone), hands.slider(phone, LINE)
    box = line.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    finger.slide([(x, y)], [(x + 90, y)])
    finger.lift()
    assert int(line.get_attribute("aria-valuenow")) > 70
    finger.slide([(x - 90, y), (x - 50, y)], [(x - 150, y), (x + 10, y)])
    finger.lift()
    assert int(phone.locator("[data-wiper] .tools small").inner_text().rstrip("%")) > 200
    phone.locator("[data-hex]").first.tap()
    expect(phone.get_by_role("button", name="Pin colour")).to_be_visible()
