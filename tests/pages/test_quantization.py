import io

import numpy as np
import pytest
from PIL import Image

from lib.data.image_samples import SAMPLES, load_sample
from lib.data.images.writing import indexed_png, plain_png
from lib.ml.quantization import quantize
from lib.ui.shell import screen
from tests.pages.driver import button, charts, checked, markup, mounts, move, open_page, scores, slide, upload, words

TABS = ("clusters", "tune", "levels", "learn", "code")


def made(pixels, name="made.png"):
    return name, plain_png(np.asarray(pixels, dtype=np.uint8))


def flower(size):
    return np.asarray(Image.fromarray(load_sample("flower").pixels).resize(size))


def two_colours():
    return made([[[0, 0, 0], [255, 255, 255]]] * 2)


def expected_scores(pixels, n_colors):
    result = quantize(pixels, n_colors)
    mse = np.mean((pixels.astype(float) - result.palette[result.indices]) ** 2)
    return {
        "Colours": str(n_colors),
        "PSNR (dB)": f"{10 * np.log10(255**2 / mse):.1f}",
        "Size (bytes)": f"{len(indexed_png(result.palette, result.indices)):,}",
    }


def test_it_opens_on_a_credited_photo_and_follows_the_slider():
    app, pixels = open_page("quantization"), load_sample("china").pixels
    assert scores(app) == expected_scores(pixels, 16)
    assert f"original: {len(SAMPLES['china'].file()):,}" in words(app)
    assert "CC BY 2.0" in words(app)
    slide(app, "n_colors", 4)
    assert scores(app) == expected_scores(pixels, 4)


@pytest.mark.parametrize(("n_colors", "shown"), [("37", "37"), ("1", "16"), ("257", "16"), ("2.5", "16")])
def test_a_link_gives_any_number_in_range_and_else_the_default(n_colors, shown):
    app = open_page("quantization", n_colors=n_colors)
    assert scores(app)["Colours"] == shown
    assert bool(app.warning) == (shown != n_colors)


@pytest.mark.parametrize("mode", ["color", "gray"])
@pytest.mark.parametrize("file", [None, made([[[9, 8, 7, 100]]])], ids=["balloons", "one pixel"])
def test_every_tab_draws(mode, file):
    app = open_page("quantization", file, data="balloons", mode=mode, dither="true")
    drawn = {}
    for tab in TABS:
        assert not move(app, tab=tab).warning
        drawn[tab] = len(charts(app)), markup(app).count("data-image"), len(app.latex), len(app.code)
    assert drawn == {
        "clusters": (2, 0, 0, 0),
        "tune": (2, 0, 0, 0),
        "levels": (0, 4 if mode == "gray" else 8, 0, 0),
        "learn": (0, 0, 2, 0),
        "code": (0, 0, 0, 1),
    }


def test_an_image_with_fewer_colours_keeps_them_and_the_page_says_so():
    app = open_page("quantization", two_colours(), n_colors=8)
    assert (scores(app)["Colours"], scores(app)["PSNR (dB)"]) == ("2", "∞")
    assert "fewer colours (2) than the 8 asked for" in words(app)


def test_an_animation_is_said_to_give_its_first_frame():
    buffer = io.BytesIO()
    Image.new("RGB", (4, 4), "red").save(buffer, "GIF", save_all=True, append_images=[Image.new("RGB", (4, 4))])
    assert "Only the first is used" in words(open_page("quantization", ("a.gif", buffer.getvalue())))


def test_a_damaged_upload_is_named_and_the_last_one_stays():
    app = open_page("quantization", made(flower((60, 40))), n_colors=5)
    before = scores(app)
    upload(app, ("cut.jpg", SAMPLES["china"].file()[:50_000]))
    assert "cut short" in words(app)
    assert scores(app) == before == expected_scores(flower((60, 40)), 5)


def test_a_link_to_an_upload_asks_for_the_file_and_keeps_its_settings():
    app = open_page("quantization", data="upload", n_colors=3)
    assert "needs the file “made.png”" in words(move(app, file="made.png"))
    assert scores(upload(app, made(flower((60, 40)))))["Colours"] == "3"


def test_a_large_photo_shows_a_labelled_preview_and_then_its_real_scores(monkeypatch):
    pixels = flower((1200, 800))
    with monkeypatch.context() as restless:
        restless.setattr(screen, "_finish", lambda shown, prefetcher: None)
        app = open_page("quantization", made(pixels), n_colors=6)
    assert "preview of 774 × 516" in words(app)
    assert "estimated from the preview" in words(app)
    assert scores(app)["Size (bytes)"] == "measuring…"
    assert scores(move(app)) == expected_scores(pixels, 6)
    monkeypatch.setattr(screen, "_finish", lambda shown, prefetcher: None)
    assert scores(slide(app, "n_colors", 7))["Size (bytes)"] == "measuring…"


def test_the_charts_axes_follow_the_space():
    app = open_page("quantization", two_colours(), space="oklab", tab="clusters")
    assert not app.warning
    assert "b: blue to yellow" in str(charts(app)[0])


def test_the_files_name_carries_the_number_of_visible_colours():
    app = open_page("quantization", made(load_sample("balloons").pixels[::4, ::4], "logo.png"), n_colors=5)
    file = mounts(checked(button(app, "Download PNG").click().run()), "download")[0]
    assert file["name"] == "logo_5_colours.png"


def test_typed_pins_go_into_the_link_and_a_mistake_loses_none():
    def typed(text):
        app.session_state["fold-more"] = True
        box = next(box for box in app.run().text_input if box.label == "Pinned colours")
        app.session_state["fold-more"] = True
        return checked(box.set_value(text).run()).query_params["pin"]

    app = open_page("quantization", two_colours())
    link = typed("#FFF e4002b")
    assert "ffffff,e4002b" in link
    assert typed("#fff, rouge") == link
    assert "“rouge” is not a colour" in words(app)
