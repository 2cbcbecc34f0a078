"""Each page's downloaded script, run outside the project, prints the scores on the screen."""

import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from tests.pages.driver import downloaded, open_page, scores
from tests.pages.files import as_file, awkward

QUICK = {
    "grid_search": {"linear_C": "1", "rbf_C": "1, 10"},
    "agglomerative": {"n_neighbors": 8},
    "svm": {"class_weight": "balanced"},
}
PATHS = ["svm", "grid_search", "svr", "kmeans", "mean_shift", "agglomerative", "dbscan"]


def check(app, folder):
    zipfile.ZipFile(io.BytesIO(downloaded(app, "Download script"))).extractall(folder)
    environment = {**os.environ, "PYTHONUTF8": "1", "PYTHONPATH": "", "OMP_NUM_THREADS": "1"}
    command = [
        sys.executable,
        "-W",
        "error::FutureWarning",
        "-W",
        "error::DeprecationWarning",
        str(folder / "script.py"),
    ]
    done = subprocess.run(command, cwd=folder.parent, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert {f"{label}: {value}" for label, value in scores(app).items()} <= set(done.stdout.splitlines())
    assert (folder / "chart.html").exists()


@pytest.mark.parametrize("path", PATHS)
def test_on_a_sample(path, tmp_path):
    check(open_page(path, tab="code", **QUICK.get(path, {})), tmp_path)


@pytest.mark.parametrize("path", PATHS)
def test_on_an_upload_with_awkward_names(path, tmp_path):
    recipe = {"log": "true", "scale": "robust", "categories": "ordinal"} if PATHS.index(path) % 2 else {}
    check(open_page(path, awkward(), tab="code", **QUICK.get(path, {}), **recipe), tmp_path)


@pytest.mark.parametrize("path", ["mean_shift", "agglomerative"])
def test_on_a_table_that_is_sampled(path, tmp_path):
    X = (np.random.default_rng(0).normal(size=(10_400, 2)) + np.arange(10_400)[:, None] % 3 * 4).round(4)
    check(open_page(path, as_file(a=X[:, 0], b=X[:, 1]), tab="code"), tmp_path)


def test_with_seeds_from_real_points(tmp_path):
    check(open_page("mean_shift", data="breast_cancer", tab="code"), tmp_path)
    assert (tmp_path / "seeds.csv").exists()
