import base64

import altair as alt
import numpy as np

from lib.charts import colours
from lib.data.images import read_image

PALETTE = np.array([[0, 0, 0, 0], [10, 20, 30, 255], [201, 210, 220, 255]], dtype=np.uint8)
SHARES = np.array([0, 0.25, 0.75])


def valid(figure):
    alt.LayerChart.from_dict(dict(figure.spec))
    return figure.data


def test_pixels_keep_their_place_and_take_their_centres_colour():
    cloud = np.array([[250, 240, 230, 255], [1, 2, 3, 255]], dtype=np.uint8)
    data = valid(colours.colour_space(cloud, PALETTE, SHARES, "gb"))
    raster = read_image(base64.b64decode(data["pixels"]["url"][0].split(",")[1]))
    by_blue_and_green = raster[2:-2, 2:-2][::-1]
    assert by_blue_and_green[[230, 3, 100], [240, 2, 100]].tolist() == PALETTE[[2, 1, 0]].tolist()
    assert data["centres"][["x", "y"]].to_numpy().tolist() == [[20, 30], [210, 220]]


def test_thresholds_lie_halfway_between_opaque_levels():
    data = valid(colours.grey_histogram(np.full(256, 1 / 256), PALETTE, SHARES))
    assert data["thresholds"]["x"].tolist() == [105.5]


def test_the_palette_lists_visible_colours_commonest_first():
    entries = valid(colours.palette_bars(PALETTE, SHARES))["entries"]
    assert entries[["hex", "share"]].to_numpy().tolist() == [["#c9d2dc", 0.75], ["#0a141e", 0.25]]


def test_the_curve_passes_through_the_choice_and_leaves_out_exact_copies():
    data = valid(colours.against_colours([2, 4, 5, 5], [10, 20, np.inf, np.inf], (3, 16), "PSNR"))
    assert data["curve"].to_pandas()[["x", "y"]].to_numpy().tolist() == [[2, 10], [3, 16], [4, 20]]
    assert data["rules"]["at"].to_pylist() == [3]


def test_in_oklab_pixels_and_centres_stand_at_their_oklab_coordinates():
    primaries = np.array([[0, 0, 255], [255, 0, 0]], dtype=np.uint8)
    data = valid(colours.colour_space(primaries, primaries, np.array([0.5, 0.5]), "lb", "oklab"))
    assert data["centres"][["x", "y"]].to_numpy().round(2).tolist() == [[0.45, -0.31], [0.63, 0.13]]
    raster = read_image(base64.b64decode(data["pixels"]["url"][0].split(",")[1]))[2:-2, 2:-2][::-1]
    assert raster[round(255 * (0.5 - 0.3115)), round(255 * 0.452)].tolist() == [0, 0, 255, 255]


def test_in_oklab_thresholds_lie_halfway_in_lightness():
    ends = np.array([[0, 0, 0], [255, 255, 255]], dtype=np.uint8)
    data = valid(colours.grey_histogram(np.full(256, 1 / 256), ends, np.array([0.5, 0.5]), "oklab"))
    assert data["thresholds"]["x"].round().tolist() == [99]  # An eighth of white's light.
