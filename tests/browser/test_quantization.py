import io

import numpy as np
from PIL import ExifTags, Image
from playwright.sync_api import expect

from lib.data.image_samples import load_sample
from tests.browser import app
from tests.browser.app import downloaded


def result_on_screen(page):
    """The colours that the browser painted, away from the image's rounded corners."""
    image = page.locator("[data-image] canvas").nth(1)
    pixels = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB"))
    return {"#" + bytes(colour).hex() for colour in np.unique(pixels[10:-10, 10:-10].reshape(-1, 3), axis=0)}


def test_the_screen_holds_only_the_palette_and_follows_the_slider(page, server):
    app.visit(page, server, "/quantization?n_colors=5")
    page.get_by_role("slider", name="Number of colours").press("ArrowRight")
    expect(app.metric(page, "Colours")).to_have_text("6")
    app.settle(page)
    expect(page.get_by_text("With 6 colours")).to_be_in_viewport(ratio=1)
    palette = {line.split(",")[0] for line in downloaded(page, "Palette as CSV").decode().splitlines()[1:]}
    assert len(palette) == 6
    assert result_on_screen(page) == palette
    page.get_by_role("tab", name="Colour clusters").click()
    app.settle(page)
    for code in palette:
        expect(page.get_by_text(code, exact=True)).to_be_visible()


def test_a_phone_photo_downloads_upright_at_full_size_without_its_location(page, server, tmp_path):
    upright = Image.fromarray(load_sample("china").pixels).resize((1800, 1200))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitude] = (39.0, 59.0, 51.0)
    upright.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "phone.jpg", exif=exif)

    app.visit(page, server, "/quantization?n_colors=8")
    app.upload(page, tmp_path / "phone.jpg")
    expect(page.get_by_text("previewed at 774 × 516")).to_be_visible()
    data = downloaded(page, "Download PNG")
    expect(app.metric(page, "Size (bytes)")).to_have_text(f"{len(data):,}")

    image = Image.open(io.BytesIO(data))
    assert (image.mode, image.size, image.info, dict(image.getexif())) == ("P", (1800, 1200), {}, {})
    assert np.abs(np.asarray(image.convert("RGB"), dtype=int) - upright).mean() < 15
    app.settle(page)
    assert result_on_screen(page) == {
        "#" + bytes(colour).hex() for colour in np.reshape(image.getpalette(), (-1, 3)).tolist()
    }
