from urllib.parse import urlencode

import pytest

from lib import lessons, read_table, run
from lib.analysis.catalogue import PAGES
from lib.data.image_samples import SAMPLES
from lib.data.images import read_picture
from lib.data.ratings import read_ratings
from lib.formats import formatted
from tests.analysis.reading import default_result
from tests.pages.driver import charts, follow, markup, move, open_page, param, scores, slide, sliders, words
from tests.pages.files import awkward
from tests.ratings import awkward_json

PATHS = ["home", *PAGES]
UPLOADS = {
    "table": (awkward(), read_table),
    "image": (("flower.jpg", SAMPLES["flower"].file()), read_picture),
    "ratings": (("awkward.json", awkward_json()), read_ratings),
}


@pytest.mark.parametrize("path", PATHS)
def test_every_page_opens_on_a_finished_picture(path):
    app = open_page(path)
    assert charts(app) or "data-wiper" in markup(app)
    assert not app.warning
    assert not app.error


def test_a_link_sets_the_widgets_exactly_and_widgets_write_the_link():
    app = open_page("svm", C=612.5, kernel="poly", data="moons")
    assert sliders(app)["C"]["value"] == "612.5"
    assert "612.5" in sliders(app)["C"]["stops"]
    assert param(slide(app, "C", "0.37"), "C") == "0.37"
    assert param(slide(app, "degree", 2), "degree") == "2"


def test_only_the_controls_that_apply_are_shown():
    for kernel, labels in {"linear": ["C"], "rbf": ["C", "gamma"], "poly": ["C", "gamma", "Degree"]}.items():
        assert [slider["label"] for slider in sliders(open_page("svm", kernel=kernel)).values()] == labels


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
    app = slide(open_page("svm", C=5), "C", "1,5")
    assert "C takes a number from 0.001 to 100000" in words(app)
    assert param(app, "C") == sliders(app)["C"]["value"] == "5"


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
def test_a_clustering_without_a_silhouette_is_still_shown(path, params, reason):
    app = open_page(path, **params, point=3)
    assert charts(app)
    for tab in ["tune", "segments", "steps", "code"]:
        assert scores(move(app, tab=tab))["Silhouette"] == "not defined"
        assert reason in words(app)


@pytest.mark.parametrize("lesson", lessons.load(), ids=lambda lesson: lesson.id)
def test_a_lesson_opens_with_its_question(lesson):
    app = open_page(lesson.path, **lesson.params)
    assert not app.warning
    assert lesson.question in words(app)


@pytest.mark.parametrize("own", [False, True], ids=["sample", "upload"])
@pytest.mark.parametrize("path", PAGES)
def test_the_screen_has_the_scores_that_the_library_gives(path, own):
    file, reader = UPLOADS[PAGES[path].analysis.family.data]
    params = {"rbf_C": "1", "linear_C": "1"} if path == "grid_search" else {}
    app = open_page(path, file if own else None, **params)
    data = reader(file[1], file[0]) if own else None
    result = run(f"/{path}?{urlencode(params)}", data) if own or params else default_result(path)
    assert scores(app) == {score.label: score.text for score in result.headline}
    # /compare has its scores in a table.
    assert all(formatted(value) in words(app) for value in (result.scores.values() if path == "compare" else ()))
    assert all(finding.text in words(app) for finding in result.findings if not finding.assumed)
    assert all(one.value in words(app) for one in result.assumptions)


def test_a_value_that_was_bad_on_one_page_is_kept_on_another_where_it_is_good():
    app = open_page("svm", tab="segments")
    assert "is not a possible value" in words(app)
    follow(app, "kmeans", {"tab": ["segments"]})
    assert param(slide(app, "n_clusters", 3), "tab") == "segments"
