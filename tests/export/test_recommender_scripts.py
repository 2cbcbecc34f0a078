import io
import runpy
import zipfile

import numpy as np
import pytest

from lib import run
from lib.data.ratings import Ratings
from lib.export.scripts import script
from lib.export.scripts.bundle import as_zip
from lib.ml.recommender import item_weights
from tests.ml.test_recommender import random_ratings
from tests.ratings import purchases


@pytest.fixture
def check(tmp_path, capsys):
    def gives_the_screen(result):
        zipfile.ZipFile(io.BytesIO(as_zip(script(result)))).extractall(tmp_path)
        top = runpy.run_path(str(tmp_path / "script.py"))["top"]
        assert {f"{score.label}: {score.text}" for score in result.headline} <= set(
            capsys.readouterr().out.splitlines()
        )
        assert list(top.index) == list(result.rows["item"])
        np.testing.assert_allclose(top["score"], result.rows["score"], atol=1e-8)

    return gives_the_screen


@pytest.mark.parametrize("link", ["", "&visitor=true&rated=5:Red Orbit (sci-fi)", "&visitor=true", "&data=tiny"])
def test_item_weights_on_the_samples(link, check):
    check(run(f"/recommender?method=items{link}"))


@pytest.mark.parametrize("link", ["", "method=tuned", "method=textbook&similarity=euclidean", "visitor=true"])
def test_a_log(link, check):
    check(run(f"/recommender?{link}", purchases()))


@pytest.mark.parametrize("seed", range(4))
def test_random_ratings(seed, check):
    check(run("/recommender?method=items", Ratings("random", random_ratings(seed), f"random-{seed}")))


def test_many_users_and_items(check, monkeypatch):
    monkeypatch.setattr(item_weights, "MOST_SOLVED", 50)
    monkeypatch.setattr(item_weights, "GROUP", 10)
    result = run("/recommender", purchases())
    assert not result.model.advice.model.weights.exact
    check(result)
