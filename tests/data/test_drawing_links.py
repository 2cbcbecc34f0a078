import base64
import json
import zlib

import numpy as np
import pytest

from lib import run
from lib.analysis.addresses import address
from lib.data import drawing, drawing_links, samples
from lib.data.drawing import Drawing
from lib.errors import UserError


def sprayed(places, seed=0):
    rng, made = np.random.default_rng(seed), Drawing()
    for label in "AB":
        made = drawing.spray(made, rng.uniform(0, 10, (places, 2)).tolist(), label)
    return made


@pytest.mark.parametrize("seed", range(5))
def test_a_small_drawing_comes_back_exactly(seed):
    for small in (Drawing(), sprayed(2 + 13 * seed, seed), drawing.from_sample(samples.load("moons", seed=seed))):
        assert drawing_links.parse(drawing_links.spell(small)) == small


def test_the_library_runs_a_drawings_link():
    small = sprayed(10)
    assert run(f"/kmeans?data=drawing&drawn={drawing_links.spell(small)}").scores["clusters"] > 1
    assert run(f"/table?data=drawing&drawn={drawing_links.spell(small)}").scores["rows"] == 80


def test_a_large_one_says_that_its_points_are_missing():
    first, second = (
        address("svm", {"data": ["drawing"], "drawn": [drawing_links.spell(sprayed(150, seed))]}) for seed in (0, 1)
    )
    assert first != second
    with pytest.raises(UserError, match="has 1,200 points, too many for a link, so they are missing"):
        run(first)


def packed(*parts):
    return base64.urlsafe_b64encode(zlib.compress(json.dumps(parts).encode())).decode()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "点",
        drawing_links.spell(sprayed(5))[:-20],
        packed([0, 1, 0, 1], 0.1, [0.5], [0.5], "Z"),
        packed([0, 1, 0, 1], 0.1, [0.5], [float("nan")], "A"),
        packed([0, 0, 0, 1], 0.1, [], [], ""),
        packed([0, 1, 0, 1], 0.1, [0.5, 0.6], [0.5], "A"),
        packed([0, 1, 0, 1], 0.1, [0] * 1501, [0] * 1501, "A" * 1501),
        packed(None),
    ],
    ids=range(9),
)
def test_a_damaged_link_says_so(text):
    with pytest.raises(UserError, match="damaged"):
        drawing_links.parse(text)
