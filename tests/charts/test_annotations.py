import re
from itertools import combinations

import numpy as np
import pytest

from lib.charts import annotations, layers, scene
from lib.charts.annotations import Labels
from lib.charts.base import as_svg
from lib.ml import plane


def crowded(seed):
    """Names of many lengths, some on one spot, and six arrows of which four are the same."""
    rng = np.random.default_rng(seed)
    xy = rng.normal(size=(60, 2)).round(1) * (rng.choice([1, 3, 30]), 1)
    flat = plane.principal(xy)
    names = Labels(flat.place(xy), [f"{'W名n'[at % 3] * (at % 9)}{at}" for at in range(60)], ["red"] * 60)
    ends = rng.normal(size=(3, 2))[[0, 0, 0, 0, 1, 2]] / 2
    arrows = Labels(ends, [f"feature {at}" for at in range(6)])
    return flat, annotations.annotated(scene.figure(flat, layers.dots(names.xy)), flat, names, arrows)


def pixels_per_unit(flat, width, height):
    scales = np.array([width / flat.x.half, height / flat.y.half]) / 2
    return (np.full(2, scales.min()) if flat.equal else scales) * (1, -1)


def arrow_labels(figure, pixels, width, height):
    """The middles and half sizes of the arrows' labels on a plot of this size, and points along the arrows."""
    arrows = figure.data["arrows"].to_pandas()
    arrows = arrows[(arrows["lowest"] <= height) & (height < arrows["too_high"])]
    middles = arrows[["label_x", "label_y"]].to_numpy() * pixels + arrows[["dx", "dy"]].to_numpy()
    shafts = np.linspace(0, arrows[["x", "y"]].to_numpy(), annotations.SHAFT_POINTS).reshape(-1, 2) * pixels
    return middles, half_sizes(arrows["text"]), shafts


def half_sizes(texts):
    return np.reshape([(annotations._width(text) / 2 - 1, annotations.FONT_SIZE / 2) for text in texts], (-1, 2))


@pytest.mark.parametrize("seed", range(8))
def test_no_two_labels_overlap_at_any_size_and_every_arrow_has_its_own(seed):
    flat, figure = crowded(seed)
    labels, counts = figure.data["names"].to_pandas(), []
    for width, height in [(330, 220), (620, 380), (1000, 380), (3000, 2000)]:
        pixels = pixels_per_unit(flat, width, height)
        shown = labels[(labels["least_width"] <= width) & (labels["least_height"] <= height)]
        halves = half_sizes(shown["text"])
        shifts = np.column_stack([shown["side"] * (halves[:, 0] + annotations.GAP + 1), shown["dy"]])
        middles = shown[["x", "y"]].to_numpy() * pixels + shifts
        arrow_middles, arrow_halves, shafts = arrow_labels(figure, pixels, width, height)
        assert len(arrow_middles) == 6
        middles, halves = np.vstack([middles, arrow_middles]), np.vstack([halves, arrow_halves])
        for first, second in combinations(range(len(middles)), 2):
            assert (abs(middles[first] - middles[second]) >= halves[first] + halves[second]).any()
        assert (abs(middles - shafts[:, None]) >= halves).any(axis=2).all()
        counts.append(len(middles))
    assert counts == sorted(counts) and counts[-1] > 55


@pytest.mark.parametrize("seed", range(6))
def test_an_arrows_label_covers_no_dot_and_is_never_cut_off(seed):
    rng = np.random.default_rng(seed)
    xy = rng.normal(size=(500, 2)) * (1 + seed / 2, 1)
    flat = plane.principal(xy)
    xy = flat.place(xy)
    ends = np.array([(2.3, 0.5), (2.4, 0), (2.3, -0.3), (-0.5, 2.3), (-0.4, 2.3), (0.2, 0.1)])
    arrows = Labels(ends, ["Milk", "Grocery", "Detergents and paper", "Fresh", "Frozen", "熟食"])
    figure = annotations.annotated(scene.figure(flat, layers.dots(xy)), flat, arrows=arrows)
    for width, height in [(252, 210), (313, 259), (555, 380), (555, 460), (950, 380)]:
        pixels = pixels_per_unit(flat, width, height)
        middles, halves, shafts = arrow_labels(figure, pixels, width, height)
        covered = (abs(middles - np.vstack([xy * pixels, shafts])[:, None]) < halves + 3).all(axis=2).sum()
        assert covered == 0 or height < (330 if seed else 250)  # Only a low plot may lack room, sooner for flat clouds.
        assert (abs(middles - pixels * (flat.x.middle, flat.y.middle)) + halves <= (width / 2, height / 2)).all()


def test_a_small_picture_leaves_out_the_names_that_do_not_fit():
    figure = crowded(0)[1]
    small, large = (len(re.findall(r'fill="red"[^>]*>[^<]', as_svg(figure, width))) for width in (200, 900))
    assert 0 < small < large
