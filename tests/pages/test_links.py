import pytest

from lib.ui.router import SECTIONS
from tests.pages.driver import charts, checked, open_page, param, scores, words

PATHS = [path for section in SECTIONS.values() for path in section]


@pytest.mark.parametrize("path", PATHS)
def test_every_page_opens_on_a_finished_picture(path):
    app = open_page(path)
    assert charts(app)
    assert not app.warning
    assert not app.error


def test_a_link_sets_the_widgets_exactly_and_widgets_write_the_link():
    app = open_page("svm", C=612.5, kernel="poly", data="moons")
    assert app.select_slider(key="C-svm-en").value == app.text_input(key="C-typed-svm-en").value == "612.5"
    assert param(checked(app.text_input(key="C-typed-svm-en").set_value("0.37").run()), "C") == "0.37"
    assert param(checked(app.select_slider(key="degree-svm-en").set_value("2").run()), "degree") == "2"


def test_only_the_controls_that_apply_are_shown():
    for kernel, labels in {"linear": ["C"], "rbf": ["C", "gamma"], "poly": ["C", "gamma", "Degree"]}.items():
        assert [slider.label for slider in open_page("svm", kernel=kernel).select_slider] == labels


@pytest.mark.parametrize(
    "bad",
    [
        {"C": "-1"},
        {"kernel": "x"},
        {"data": "x"},
        {"seed": "1.5"},
        {"tab": "x"},
        {"target": "x9"},
        {"features": "x9"},
        {"lang": "xx"},
    ],
)
def test_a_bad_value_gives_the_default_and_a_notice(bad):
    app = open_page("svm", **bad)
    assert "is not a possible value" in words(app)
    assert scores(app) == scores(open_page("svm"))


def test_a_mistyped_value_changes_nothing():
    app = checked(open_page("svm", C=5).text_input(key="C-typed-svm-en").set_value("1,5").run())
    assert "C takes a number from 0.001 to 100000" in words(app)
    assert param(app, "C") == app.text_input(key="C-typed-svm-en").value == "5"


def test_the_seed_fixes_the_screen():
    first, again, other = (scores(open_page("kmeans", seed=seed)) for seed in (7, 7, 8))
    assert first == again != other


@pytest.mark.parametrize(
    ("path", "params", "reason"),
    [
        ("kmeans", {"n_clusters": 1}, "no second cluster"),
        ("dbscan", {"eps": 1e-6}, "every point is noise"),
        ("dbscan", {"eps": 1e-6, "min_samples": 1}, "every cluster is a single point"),
    ],
)
@pytest.mark.parametrize("tab", ["tune", "segments", "steps", "code"])
def test_a_clustering_without_a_silhouette_is_still_shown(path, params, reason, tab):
    app = open_page(path, **params, tab=tab, point=3)
    assert scores(app)["Silhouette"] == "not defined"
    assert reason in words(app)
    assert charts(app)
