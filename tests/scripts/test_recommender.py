"""The script is a second implementation, in plain pandas, so it checks the library as well."""

import io
import runpy
import zipfile

import numpy as np
import pytest

from lib.export.scripts.bundle import as_zip
from lib.export.scripts.recommender import script
from lib.ml import recommender
from tests.ml.test_recommender import every_setting, random_ratings


@every_setting
@pytest.mark.parametrize("seed", range(4))
def test_the_script_gives_the_same_list(settings, seed, tmp_path, monkeypatch):
    frame = random_ratings(seed)
    advice = recommender.advise(recommender.fit(frame, n_neighbors=5, **settings), frame["user"].iloc[0])
    exported, expected, names = script(frame, advice), recommender.top_list(advice), {}
    (tmp_path / "ratings.json").write_bytes(exported.files["ratings.json"]())
    monkeypatch.chdir(tmp_path)
    exec(exported.text.partition("# %% Plot")[0], names)
    top = names["top"]
    assert list(top.index) == list(expected["item"])
    np.testing.assert_allclose(top, expected[top.columns], atol=1e-8)


def test_the_script_runs_from_another_folder(tmp_path, monkeypatch):
    frame = random_ratings(0)
    exported = script(frame, recommender.advise(recommender.fit(frame), frame["user"].iloc[0]))
    folder = tmp_path / "unzipped"
    zipfile.ZipFile(io.BytesIO(as_zip(exported))).extractall(folder)
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(folder / "script.py"))
    assert (folder / "chart.html").exists()
