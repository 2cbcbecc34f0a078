"""`run`, and what its results offer."""

import io
from html import escape

import numpy as np
import pandas as pd
import pytest

from lib import run
from lib.analysis.blocks import Text
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of as result_by
from lib.charts.base import Figure
from lib.data import rating_samples
from lib.data.images import read_image, read_picture
from lib.data.images.writing import plain_png
from lib.data.ratings import read_ratings
from lib.errors import UserError
from lib.i18n import language
from tests.analysis.reading import blocks, link, result_of, said, tables, uploaded
from tests.pages.files import as_file, awkward

QUICK = {"linear_C": "1", "poly_C": "", "rbf_C": "1,10", "rbf_gamma": "1", "cv": "2", "n_samples": "90"}
CLUSTERERS = [
    path for path, page in PAGES.items() if page.analysis.family.id == "clustering" and path not in ("compare", "pca")
]


def tables_of_each_kind():
    frame = pd.read_csv(io.BytesIO(awkward()[1]), dtype={"id": str})
    return [uploaded(awkward()), frame]


def images_of_each_kind():
    png = plain_png(np.random.default_rng(0).integers(256, size=(20, 30, 3), dtype=np.uint8))
    return [read_picture(png, "made.png"), read_image(png)]


def ratings_of_each_kind():
    frame = rating_samples.tiny()
    name, data = as_file(**frame)
    return [read_ratings(data, name), uploaded((name, data)), frame]


OF_EACH_KIND = {"table": tables_of_each_kind, "image": images_of_each_kind, "ratings": ratings_of_each_kind}


@pytest.mark.usefixtures("few_trees")
@pytest.mark.parametrize("path", PAGES)
def test_each_page_runs_on_its_sample(path):
    result = result_of(path, **QUICK)
    assert result.scores and np.isfinite(list(result.scores.values())).all()
    assert result.figures
    assert all(str(finding) in repr(result) for finding in result.findings)
    assert (result.verdict is not None) == (path in CLUSTERERS)


@pytest.mark.usefixtures("few_trees")
@pytest.mark.parametrize("path", PAGES)
def test_each_kind_of_data_gives_the_same_scores(path):
    may_take_amounts = PAGES[path].analysis.family.id in ("regression", "prediction")
    chosen = {"target": "cluster"} if may_take_amounts else {}  # A DataFrame has no file name to tell it.
    first, *others = (
        result_of(path, data, **QUICK, **chosen).scores for data in OF_EACH_KIND[PAGES[path].analysis.family.data]()
    )
    first.pop("dropped", None)  # Only a file has lines.
    assert first
    assert all(scores == pytest.approx(first, nan_ok=True) for scores in others)


def test_rows_are_the_users_own_with_the_answer():
    table = uploaded(as_file(id=[f"{n:03}" for n in range(40)], a=np.arange(40) % 2 * 9.5, kind=["x", "y"] * 20))
    clustered, classified = run("/kmeans?n_clusters=2", table).rows, run("/svm?target=kind", table).rows
    assert clustered["id"].tolist() == classified["id"].tolist() == table.written["id"].tolist()
    assert clustered["cluster"].tolist() == [1, 2] * 20
    assert classified["predicted kind"].tolist() == ["x", "y"] * 20
    with pytest.raises(UserError, match="no rows to download"):
        _ = run("/compare", table).rows


def test_the_verdict_tells_clusters_from_noise():
    assert str(run("/kmeans?data=make_blobs&n_clusters=2").verdict) == "separated"
    assert str(run("/kmeans?data=uniform").verdict) == "no evidence"


@pytest.mark.parametrize("data", [lambda: None, lambda: uploaded(awkward())], ids=["sample", "upload"])
def test_a_results_link_gives_its_model_or_its_winner(data):
    data, shared = data(), {**QUICK, "seed": 3, "scale": "robust"}
    plain = result_of("svm", data, C=7, **shared)
    assert run(plain.link, data).scores == plain.scores

    search = result_of("grid_search", data, scoring="accuracy", class_weight="balanced", **shared)
    winner = run(search.link, data)
    assert winner.model.settings == search.model.winner.settings
    assert winner.scores["accuracy"] == search.scores["accuracy"]
    assert winner.scores["cv_accuracy"] == search.scores["cv_score"]

    comparison = result_of("compare", data, **shared)
    suggested = next(finding.cure for finding in comparison.findings if finding.text.startswith("Suggested"))
    assert comparison.link.startswith(f"/{suggested.path}?")
    assert run(comparison.link, data).model.inputs.recipe.scale == "robust"


@pytest.mark.parametrize(("name", "value"), [("n_clusters", "0"), ("n_clusters", "2.5"), ("data", "nothing")])
def test_a_bad_value_gives_the_default_and_a_notice(name, value):
    result = run(link("kmeans", **{name: value}))
    assert (result.scores, result.link) == (run("/kmeans").scores, "/kmeans")
    assert str(result.findings[0]) == f"“{value}” is not a possible value of {name}, so the default is used."


@pytest.mark.parametrize(
    ("address", "data", "message"),
    [
        ("/forest", None, "There is no page “forest”. The pages are svm, "),
        ("/svm", "iris.csv", "cannot take a str. Read the file with read_table"),
        ("/quantization", pd.DataFrame({"a": [1]}), "cannot take a DataFrame"),
        ("/recommender", np.zeros((2, 2, 3), np.uint8), "cannot take a ndarray"),
        ("/svm?data=upload", None, "Pass that data along"),
    ],
)
def test_an_unknown_page_or_wrong_data_is_explained(address, data, message):
    with pytest.raises(UserError, match=message):
        run(address, data)


def test_a_link_in_chinese_changes_the_words_alone():
    chinese = run("/kmeans?lang=zh")
    assert chinese.scores == run("/kmeans").scores
    assert chinese.headline[1].label == "轮廓系数"
    assert "clusters" not in said(chinese)
    assert "Click" not in said(chinese, "picture")
    assert language.get() == "en"


def test_in_a_notebook_names_stay_text():
    name, label = '<img src="x"> & {a}', "<script>alert(1)</script>"
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.normal(size=60), "b": rng.normal(size=60), "kind": [label, f"{label}!"] * 30})
    html = run("/svm?target=kind", frame)._repr_html_()
    assert "<svg" in html and "Test accuracy" in html
    assert escape(label) in html and "&lt;img src=" in html
    assert "<script" not in html and "<img" not in html


def test_one_refusal_in_a_batch_leaves_the_others():
    a, b = 1.7e9 + np.random.default_rng(0).normal(size=(2, 60)) + np.arange(60) % 2 * 8
    result = run("/compare?scale=none", pd.DataFrame({"a": a, "b": b}))
    assert [one.path for one in result.model if isinstance(one.outcome, UserError)] == ["mean_shift"]
    assert len(blocks(result, Figure)) == len(tables(result)[0].rows) == 4  # with the suggestion
    assert any("bandwidth is too small" in note.text for note in blocks(result, Text))


class Counting(Compute):
    def __init__(self):
        self.names = []

    def __call__(self, function, /, *args, **kwargs):
        self.names.append(getattr(function, "func", function).__name__)
        return super().__call__(function, *args, **kwargs)


@pytest.mark.parametrize(
    ("path", "tab", "work"),
    [
        ("svm", "picture", "of_model"),
        ("grid_search", "curve", "both_scores"),
        ("kmeans", "segments", "judge"),
        ("dbscan", "tune", "sweep"),
        ("quantization", "levels", "sweep"),
        ("recommender", "evaluate", "trial_of"),
    ],
)
def test_a_tab_works_only_when_it_is_opened(path, tab, work):
    compute, data = Counting(), OF_EACH_KIND[PAGES[path].analysis.family.data]()[0]
    result = result_by(path, Form({name: [value] for name, value in QUICK.items()}, compute), data)
    assert work not in compute.names
    assert result.tabs[tab].blocks()
    assert work in compute.names


def test_each_panel_of_the_comparison_opens_the_clusters_that_it_shows():
    table = uploaded(awkward())
    compared = run("/compare?seed=3&scale=robust&n_clusters=5&linkage=average", table)
    for entrant in compared.model:
        opened = run(link(entrant.path, **entrant.params), table)
        assert opened.model.clustering.labels.tolist() == entrant.outcome.labels.tolist()
