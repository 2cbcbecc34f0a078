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
    arrows = Labels(ends, [f"feature {at}" for at in range(6)], ["grey"] * 6)
    return flat, annotations.annotated(scene.figure(flat, layers.dots(names.xy)), flat, names, arrows)


@pytest.mark.parametrize("seed", range(8))
def test_no_two_labels_overlap_at_any_size_and_every_arrow_has_its_own(seed):
    flat, figure = crowded(seed)
    labels, counts = figure.data["names"].to_pandas(), []
    for width, height in [(330, 220), (620, 380), (1000, 380), (3000, 2000)]:
        scales = np.array([width / flat.x.half, height / flat.y.half]) / 2
        across, up = (scales.min(), scales.min()) if flat.equal else scales
        shown = labels[(labels["least_width"] <= width) & (labels["least_height"] <= height)]
        half = shown["text"].map(annotations._width) / 2 - 1
        x, y = shown["x"] * across + shown["side"] * (half + annotations.GAP + 1), shown["dy"] - shown["y"] * up
        for (x1, y1, half1), (x2, y2, half2) in combinations(zip(x, y, half, strict=True), 2):
            assert abs(x1 - x2) >= half1 + half2 or abs(y1 - y2) >= annotations.FONT_SIZE
        assert shown["bold"].sum() == 6
        along = np.linspace(0, 1, annotations.SHAFT_POINTS)[:, None, None]
        for x1, y1 in (along * labels.loc[labels["bold"], ["x", "y"]].to_numpy()).reshape(-1, 2)[::5] * (across, -up):
            assert ((abs(x - x1) >= half) | (abs(y - y1) >= annotations.FONT_SIZE / 2) | shown["bold"]).all()
        counts.append(len(shown))
    assert counts == sorted(counts) and counts[-1] > 55


def test_a_small_picture_leaves_out_the_names_that_do_not_fit():
    figure = crowded(0)[1]
    small, large = (len(re.findall(r'fill="red"[^>]*>[^<]', as_svg(figure, width))) for width in (200, 900))
    assert 0 < small < large
