import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from lib.data.image_samples import load_sample
from lib.errors import UserError
from lib.ml.quantization import Quantized, psnr, quantize
from lib.ml.quantization.colour_space import to_grey, to_points

pytestmark = pytest.mark.filterwarnings("error")


def row(*colours):
    return np.array([colours], dtype=np.uint8)


def picture(result):
    return result.palette[result.indices]


def test_each_centre_is_the_mean_of_its_pixels():
    result = quantize(row([200, 0, 90], [0, 0, 0], [0, 0, 0], [0, 0, 0], [8, 4, 0], [210, 0, 100]), 2)
    assert result.palette.tolist() == [[2, 1, 0], [205, 0, 95]]
    assert result.indices.tolist() == [[1, 0, 0, 0, 0, 1]]


@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("space", ["rgb", "oklab"])
@pytest.mark.parametrize("n_distinct", [1, 2, 8])
def test_an_image_with_few_colours_keeps_them_however_close_they_are(n_distinct, space, dither):
    pixels = row(*[[100, 100, 100 + level] for level in range(n_distinct)]).repeat(5, axis=0)
    result = quantize(pixels, 8, dither, space)
    assert len(result.palette) == n_distinct
    assert np.array_equal(picture(result), pixels)
    assert psnr(pixels, result) == np.inf


def test_one_odd_pixel_in_millions_is_found():
    pixels = np.zeros((1500, 1500, 3), dtype=np.uint8)
    pixels[-1, -1] = 255, 0, 0
    assert np.array_equal(picture(quantize(pixels, 2)), pixels)


@pytest.mark.parametrize("dither", [False, True])
def test_hidden_pixels_take_no_colour_and_stay_hidden(dither):
    pixels = np.random.default_rng(0).integers(256, size=(20, 20, 4), dtype=np.uint8)
    pixels[..., 3] = 0
    pixels[3, :], pixels[4, :] = (255, 0, 0, 255), (0, 0, 0, 255)
    result = quantize(pixels, 2, dither=dither)
    assert result.palette.tolist() == [[0, 0, 0, 0], [0, 0, 0, 255], [255, 0, 0, 255]]
    assert np.array_equal(picture(result), pixels * (pixels[..., 3:] > 0))


@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("space", ["rgb", "oklab"])
@pytest.mark.parametrize("n_colors", [2, 4, 16, 256])
def test_solid_areas_stay_solid_beside_soft_edges(n_colors, space, dither):
    pixels = load_sample("balloons").pixels
    result = quantize(pixels, n_colors, dither, space)
    before, after = pixels[..., 3], picture(result)[..., 3]
    assert len(result.palette) == min(n_colors + 1, 256)
    assert (after[before == 0] == 0).all()
    assert (after[before == 255] == 255).all()
    assert n_colors < 16 or ((after > 0) & (after < 255)).any()


@pytest.mark.parametrize("seed", range(24))
def test_every_pixel_gets_the_nearest_of_distinct_colours(seed):
    rng = np.random.default_rng(seed)
    n_channels, n_colors = 3 + seed % 2, int(2 ** rng.uniform(1, 8))
    levels = rng.choice([0, 255, *rng.integers(1, 256, size=rng.integers(1, 60))], size=(40, 30, n_channels))
    pixels = levels.astype(np.uint8)[: rng.integers(1, 41)]
    space = "oklab" if seed % 4 > 1 else "rgb"
    result = quantize(pixels, n_colors, space=space)
    distances = cdist(to_points(pixels.reshape(-1, n_channels), space), to_points(result.palette, space), "sqeuclidean")
    assert np.array_equal(result.indices, distances.argmin(axis=1).reshape(pixels.shape[:2]))
    assert len(np.unique(result.palette, axis=0)) == len(result.palette) <= 256
    assert (result.palette[:, 3:] > 0).all(axis=1).sum() <= n_colors
    assert np.array_equal(quantize(pixels[::-1], n_colors, space=space).palette, result.palette)


@pytest.mark.parametrize(("grey", "n_colors"), [(True, 2), (True, 3), (True, 4), (False, 4), (False, 16)])
@pytest.mark.parametrize("sample_id", ["china", "flower"])
def test_the_error_is_that_of_kmeans_on_all_pixels(sample_id, grey, n_colors):
    pixels = load_sample(sample_id).pixels[::3, ::3]
    pixels = to_grey(pixels) if grey else pixels
    model = KMeans(n_colors, n_init=2, random_state=0).fit(pixels.reshape(-1, 3).astype(float))
    expected = 10 * np.log10(255**2 * pixels.size / model.inertia_)
    assert psnr(pixels, quantize(pixels, n_colors)) > expected - 0.05


def test_dithering_keeps_the_local_mean_with_the_same_palette():
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[:, None], (64, 256, 3))
    plain, dithered = quantize(ramp, 4), quantize(ramp, 4, dither=True)

    def drift(result):
        return np.abs(picture(result).mean(axis=(0, 2)) - np.arange(256))[40:216].mean()

    assert np.array_equal(plain.palette, dithered.palette)
    assert drift(dithered) < drift(plain) / 4


def test_what_is_hidden_does_not_change_the_dithering():
    pixels = load_sample("balloons").pixels
    other = np.where(pixels[..., 3:] == 0, np.array([255, 0, 255, 0], dtype=np.uint8), pixels)
    assert np.array_equal(quantize(pixels, 8, dither=True).indices, quantize(other, 8, dither=True).indices)


def test_in_oklab_a_centre_is_the_mean_lightness():
    # Black and level 119 have lightness 0 and 0.569. Half of that, cubed, is 2.3% of white's light: level 42.
    pixels = row([0, 0, 0], [119, 119, 119], *[[255, 255, 255]] * 9)
    assert quantize(pixels, 2, space="oklab", pins=["#fff"]).palette[0].tolist() == [42] * 3


def test_each_space_has_the_least_error_by_its_own_distance():
    pixels = load_sample("flower").pixels[::3, ::3]
    shown = {space: picture(quantize(pixels, 16, space=space)).reshape(-1, 3) for space in ("rgb", "oklab")}
    for space in shown:
        points = to_points(pixels.reshape(-1, 3), space)
        assert min(shown, key=lambda fitted: ((to_points(shown[fitted], space) - points) ** 2).sum()) == space


def test_kmeans_works_around_a_pin():
    # A pin takes the pixels near it without moving, and the free centres share the rest.
    pixels = row(*[[level] * 3 for level in (0, 10, 200, 220, 250)])
    assert quantize(pixels, 3).palette[:, 0].tolist() == [5, 210, 250]
    assert quantize(pixels, 3, pins=["#FFF"]).palette[:, 0].tolist() == [5, 210, 255]
    assert quantize(pixels, 3, pins=["#dcdcdc"]).palette[:, 0].tolist() == [5, 220, 250]


@pytest.mark.parametrize("seed", range(24))
def test_pins_are_kept_exactly_and_count_among_the_colours(seed):
    rng = np.random.default_rng(seed)
    n_channels, n_colors, space = 3 + seed % 2, int(2 ** rng.uniform(1, 6)), "oklab" if seed % 4 > 1 else "rgb"
    pixels = rng.choice([0, 255, *rng.integers(256, size=rng.integers(8))], (30, 30, n_channels)).astype(np.uint8)
    # Among them are colours of the image, and two that can hardly be told apart.
    offered = np.array([[0, 255, 0], [0, 255, 1], *rng.choice([0, 255, 7, 99], (n_colors, 3))], dtype=np.uint8)
    pins = [bytes(colour).hex() for colour in offered[: rng.integers(1, n_colors + 1)]]
    palette = quantize(pixels, n_colors, seed % 3 == 0, space, pins=pins).palette
    assert set(pins) <= {bytes(entry[:3]).hex() for entry in palette if (entry[3:] == 255).all()}
    assert (palette[:, 3:] > 0).all(axis=1).sum() <= n_colors


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"space": "hsv"}, "“rgb” or “oklab”"),
        ({"pins": ["red"]}, "“red” is not"),
        ({"pins": ["000", "111", "222"]}, "3 pinned"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(UserError, match=cause):
        quantize(row([1, 2, 3]), 2, **options)


def test_psnr_by_hand():
    black = Quantized(np.zeros((1, 3), dtype=np.uint8), np.zeros((1, 2), dtype=np.uint8))
    assert psnr(row([0, 0, 0], [6, 0, 0]), black) == pytest.approx(10 * np.log10(255**2 / 6))
    # Black that loses 10 of opacity looks the same on black and 10 lighter on white.
    # The hidden pixel does not count.
    faded = Quantized(row([0, 0, 0, 0], [0, 0, 0, 245])[0], np.array([[0, 1]], dtype=np.uint8))
    assert psnr(row([9, 9, 9, 0], [0, 0, 0, 255]), faded) == pytest.approx(10 * np.log10(255**2 / 50))


@pytest.mark.parametrize(
    ("pixels", "n_colors", "cause"),
    [
        (row([1, 2, 3]), 1, "from 2 to 256"),
        (row([1, 2, 3]), 257, "from 2 to 256"),
        (row([1, 2, 3]), 2.5, "whole number"),
        (np.zeros((2, 2, 3)), 2, "uint8"),
        (np.zeros((2, 2), dtype=np.uint8), 2, "height x width x 3"),
        (np.zeros((0, 2, 3), dtype=np.uint8), 2, "height x width x 3"),
        (row([1, 2, 3, 0]), 2, "transparent"),
    ],
)
def test_bad_input_is_named(pixels, n_colors, cause):
    with pytest.raises(UserError, match=cause):
        quantize(pixels, n_colors)
