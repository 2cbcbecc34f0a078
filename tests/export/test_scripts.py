"""Each page's script, run outside the project, prints the scores on the screen."""

import ast
import io
import json
import pickle
import runpy
import subprocess
import sys
import zipfile
from contextlib import chdir, redirect_stdout
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from sklearn.cluster import Birch

from lib.analysis.result import Score
from lib.data.image_samples import load_sample
from lib.data.images import read_picture
from lib.data.images.writing import plain_png
from lib.data.ratings import Ratings, read_ratings
from lib.export.scripts import script
from lib.export.scripts.bundle import as_zip
from lib.i18n import in_language
from tests.analysis.reading import result_of, unfinished, uploaded
from tests.ml.supervised.test_sampled import payments, sample_early
from tests.ml.supervised.test_splitting import misleading
from tests.ml.test_recommender import every_setting, random_ratings
from tests.pages.files import as_file, awkward
from tests.ratings import AWKWARD_ITEMS, AWKWARD_USERS, awkward_json

QUICK = {
    "grid_search": {"linear_C": "1", "rbf_C": "1, 10", "rbf_gamma": "0.1", "cv": 3},
    "agglomerative": {"n_neighbors": 8},
    "svm": {"class_weight": "balanced"},
}
PATHS = ["svm", "grid_search", "svr", "kmeans", "mean_shift", "agglomerative", "dbscan", "pca"]
LIBRARIES = {"altair", "scipy", "numpy", "pandas", "PIL", "sklearn", *sys.stdlib_module_names}


def unzip(exported, folder):
    """The script goes through a pickle, as on its way to a worker."""
    zipfile.ZipFile(io.BytesIO(as_zip(pickle.loads(pickle.dumps(exported))))).extractall(folder)
    imports = [node for node in ast.walk(ast.parse(exported.text)) if isinstance(node, ast.Import | ast.ImportFrom)]
    assert {ast.unparse(node).split()[1].partition(".")[0] for node in imports} <= LIBRARIES
    return folder / "script.py"


def on_screen(result):
    return [f"{score.label}: {score.text}" for score in result.headline]


@pytest.fixture
def printed(tmp_path, tmp_path_factory):
    """Runs a script in `tmp_path` from another working folder, and gives its lines."""

    def lines(exported):
        with chdir(tmp_path_factory.mktemp("elsewhere")), redirect_stdout(io.StringIO()) as output:
            runpy.run_path(str(unzip(exported, tmp_path)))
        assert (tmp_path / "chart.html").exists()
        return output.getvalue().splitlines()

    return lines


@pytest.fixture
def check(printed):
    def prints_the_headline(result):
        assert [line for line in printed(script(result)) if line in on_screen(result)] == on_screen(result)

    return prints_the_headline


@pytest.mark.parametrize("path", PATHS)
def test_on_a_sample(path, check):
    check(result_of(path, **QUICK.get(path, {})))


@pytest.mark.parametrize("path", PATHS)
def test_on_an_upload_with_awkward_names(path, check):
    recipe = {"log": "true", "scale": "robust", "categories": "ordinal"} if PATHS.index(path) % 2 else {}
    check(result_of(path, uploaded(awkward()), **QUICK.get(path, {}), **recipe))


@pytest.mark.parametrize(
    ("path", "kind", "params"),
    [
        ("svm", "groups", {}),
        ("svm", "drift", {"features": ["date", "m0"]}),
        ("svm", "copies", {"split": "none"}),
        ("svm", "groups", {"cost_miss": 3.5, "positive": "lost"}),
        ("svm", "copies", {"split": "random", "threshold": 0.9}),
        ("svr", "drift", {"target": "m0"}),
        ("grid_search", "copies", QUICK["grid_search"]),
    ],
)
def test_under_each_split(path, kind, params, check):
    check(result_of(path, misleading(kind, seed=0), **params))


@pytest.mark.parametrize(
    ("path", "rows", "params"),
    [
        ("svm", {"errors": 200}, {}),
        ("svm", {"rows": 1400}, {}),
        ("svm", {}, {"class_weight": "balanced"}),
        ("svm", {}, {"class_weight": "balanced", "cost_miss": 20}),
        ("grid_search", {}, {**QUICK["grid_search"], "poly_C": ""}),
        ("grid_search", {"errors": 200}, {"search": "auto"}),
    ],
)
def test_where_a_sample_keeps_rare_rows(path, rows, params, check, monkeypatch):
    sample_early(monkeypatch)
    check(result_of(path, payments(**rows), **params))


def test_where_the_earliest_fold_has_one_class_and_is_left_out(check):
    frame = misleading("drift", seed=0)
    frame.loc[:49, "outcome"] = "won"
    result = result_of("svm", frame)
    assert result.model.folds == 4
    check(result)


def test_names_that_look_like_parts_of_a_template_stay_text(check):
    X = np.random.default_rng(0).normal(size=(2, 30))
    check(result_of("kmeans", uploaded(as_file(**{"given.model": X[0], "# %% Load": X[1]}))))


@pytest.mark.parametrize("path", ["mean_shift", "agglomerative"])
def test_on_a_table_that_is_sampled(path, check):
    X = (np.random.default_rng(0).normal(size=(10_400, 2)) + np.arange(10_400)[:, None] % 3 * 4).round(4)
    result = result_of(path, uploaded(as_file(a=X[:, 0], b=X[:, 1])), linkage="average")
    assert result.model.clustering.sampled
    check(result)


def test_with_a_large_tree_and_with_another_distance(check):
    X = (np.random.default_rng(0).normal(size=(4200, 2)) + np.arange(4200)[:, None] % 3 * 4).round(1)
    check(result_of("agglomerative", uploaded(as_file(a=X[:, 0], b=X[:, 1]))))
    check(result_of("agglomerative", data="wine", linkage="average", metric="correlation"))


def test_with_seeds_from_real_points(check, tmp_path):
    check(result_of("mean_shift", data="breast_cancer"))
    assert (tmp_path / "seeds.csv").exists()


def test_with_one_column_and_no_silhouette(check):
    check(result_of("kmeans", uploaded(as_file(a=np.linspace(0, 1, 30) ** 2)), n_clusters=1))


def test_a_new_clusterer_brings_its_estimator_and_its_score(printed):
    result = result_of("kmeans")
    model = replace(result.model, clustering=replace(result.model.clustering, estimator=Birch(n_clusters=2)))
    own = Score("threshold", "Threshold", 0.5, form=".0%", code="model.threshold")
    lines = printed(script(replace(result, model=model, headline=[result.headline[0], own])))
    assert lines == ["Clusters: 2", "Threshold: 50%"]


def test_before_cross_validation_is_done(check):
    result = unfinished("svm")
    assert result.model.folds is None
    check(result)


def test_in_chinese_and_in_a_python_of_its_own(tmp_path):
    result = result_of("svm", uploaded(awkward()), lang="zh", stratify="false")
    exported = in_language("zh", script, result)
    assert "# %% Fit" in script(result).text and "# %% Fit" not in exported.text
    command = [sys.executable, "-I", "-X", "utf8", "-W", "error", unzip(exported, tmp_path / "unzipped")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines() == on_screen(result), done.stderr


def large_flower():
    pixels = np.asarray(Image.fromarray(load_sample("flower").pixels).resize((900, 600)))
    return read_picture(plain_png(pixels), 'it\'s "big".png')


@pytest.mark.parametrize(
    ("picture", "params"),
    [
        (lambda: None, {}),
        (lambda: None, {"data": "balloons", "dither": "true", "n_colors": 40}),
        (large_flower, {"mode": "gray", "dither": "true", "n_colors": 3}),
        (lambda: np.array([[[0, 0, 0], [255, 255, 255]]] * 2, dtype=np.uint8), {"dither": "true"}),
    ],
    ids=["photo", "transparent", "large upload", "exact"],
)
def test_on_a_picture(picture, params, printed, tmp_path):
    result = result_of("quantization", picture(), **params)
    assert printed(script(result)) == on_screen(result)
    assert (tmp_path / "quantized.png").read_bytes() == result.model.full.png


def test_a_preview_gives_the_script_of_the_full_size():
    result = unfinished("quantization", large_flower())
    assert result.model.full is None
    assert script(result).text == script(result.whole()).text


@pytest.mark.parametrize(
    ("upload", "params"),
    [
        (False, {"method": "tuned", "n_neighbors": 40}),
        (False, {"method": "textbook", "similarity": "euclidean"}),
        (True, {"method": "tuned", "similarity": "euclidean", "user": AWKWARD_USERS[0]}),
        (True, {"method": "textbook", "user": AWKWARD_USERS[0]}),
        (True, {"visitor": "true", "rated": [f"5:{AWKWARD_ITEMS[2]}", f"1:{AWKWARD_ITEMS[7]}", "4:None"]}),
        (True, {"visitor": "true"}),
    ],
)
def test_on_ratings(upload, params, check, tmp_path):
    result = result_of("recommender", read_ratings(awkward_json(), "awkward.json") if upload else None, **params)
    assert len(result.headline) >= 3 and not any(finding.advice for finding in result.findings)
    check(result)
    assert not upload or json.loads((tmp_path / "ratings.json").read_bytes()) == json.loads(awkward_json())


def test_with_nothing_left_to_recommend(check):
    check(result_of("recommender", read_ratings(b'{"Ann": {"Up": 4}}', "one.json")))


@every_setting
@pytest.mark.parametrize("seed", range(4))
def test_the_recommenders_script_gives_the_same_list(settings, seed, tmp_path):
    """The script is a second implementation, in plain pandas, so it checks the library as well."""
    frame, names = random_ratings(seed), {}
    ratings = Ratings("random", frame, f"random-{seed}")
    result = result_of("recommender", ratings, user=frame["user"].iloc[0], n_neighbors=5, **settings)
    with chdir(tmp_path):  # As in a notebook, there is no __file__.
        exec(unzip(script(result), tmp_path).read_text(encoding="utf-8").partition("# %% Plot")[0], names)
    top = names["top"]
    assert list(top.index) == list(result.rows["item"])
    np.testing.assert_allclose(top, result.rows[top.columns], atol=1e-8)


def test_the_script_of_a_search_with_costs_prints_its_scores(printed):
    result = result_of("grid_search", data="imbalanced", search="auto", cost_miss=40)
    assert printed(script(result))[-len(result.headline) :] == on_screen(result)
