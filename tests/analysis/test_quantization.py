import numpy as np

from lib import run
from lib.analysis.computing import Compute
from lib.analysis.quantization import Settings, analyse
from lib.data.image_samples import load_sample
from lib.data.images import read_image, read_picture
from lib.data.images.writing import plain_png
from lib.ml.quantization import dithering, quantize, rendering


def advice(result):
    return [finding for finding in result.findings if finding.advice]


def wiper(result):
    return result.tabs["picture"].blocks()[0]


def test_a_link_gives_the_librarys_result_and_lists_a_pin_that_no_pixel_takes():
    result = run("/quantization?space=oklab&n_colors=6&pin=F0F&pin=%23ffffff,fff")
    expected = quantize(load_sample("china").pixels, 6, space="oklab", pins=["#ff00ff", "#ffffff"])
    assert np.array_equal(read_image(result.model.full.png), expected.palette[expected.indices])
    assert wiper(result).pins == ("#ff00ff", "#ffffff")
    assert (len(wiper(result).shares), wiper(result).shares["#ff00ff"]) == (6, 0)


def test_pins_that_do_not_fit_are_named_with_a_cure():
    result = run("/quantization?n_colors=2&pin=000,fff,f00")
    assert result.rows["hex"].tolist() == ["#000000", "#ffffff"]
    assert advice(result)[0].cure.changes == {"n_colors": 3}
    assert not advice(run("/quantization?n_colors=3&pin=000,fff,f00"))


def test_in_grey_only_grey_pins_apply():
    result = run("/quantization?mode=gray&n_colors=3&pin=f00,fff")
    assert "#ffffff" in result.rows["hex"].tolist()
    assert "#ff0000" not in result.rows["hex"].tolist()
    assert "ignored in grey mode, unless they are grey" in str(advice(result)[0])


def test_colours_that_pins_crowd_out_are_not_said_to_be_kept():
    pixels = np.array([[[9, 9, 9], [99, 99, 99], [199, 199, 199]]], dtype=np.uint8)
    assert "keeps them all" in repr(run("/quantization?n_colors=4&pin=f00", pixels))
    assert "keeps them all" not in repr(run("/quantization?n_colors=4&pin=f00,00f", pixels))


def test_a_large_picture_is_dithered_in_counted_steps_and_then_offers_close_ups(monkeypatch):
    class Steps(Compute):
        def each(self, calls):
            self.count = len(calls)
            return super().each(calls)

    monkeypatch.setattr(rendering, "PREVIEW_PIXELS", 5000)
    monkeypatch.setattr(dithering, "BAND_ROWS", 40)
    pixels, compute = load_sample("china").pixels[:110, :200], Steps()
    first = analyse(read_picture(plain_png(pixels), "made.png"), Settings(dither=True, space="oklab"), compute)
    whole, expected = first.whole(), quantize(pixels, 16, True, "oklab")
    assert compute.count == 3
    assert np.array_equal(read_image(whole.model.full.png), expected.palette[expected.indices])
    assert not wiper(first).close_ups
    assert wiper(whole).close_ups
    assert wiper(whole).after.png == first.model.preview.png
