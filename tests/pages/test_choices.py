"""Choices hold together: across a change of target, kind, page or file."""

import re

import numpy as np
import pytest

from lib.data import drawing_links
from lib.data.drawing import Drawing
from lib.data.files import File
from lib.ui.runtime import compute, uploads
from lib.ui.shell import downloads
from tests.pages.driver import (
    by_menu,
    checked,
    downloaded,
    hello,
    markup,
    mounts,
    move,
    open_page,
    param,
    press,
    scores,
    upload,
    words,
)
from tests.pages.files import as_file, two_sheets


def shop(unit=1, name="shop.csv"):
    rng = np.random.default_rng(0)
    a, b, c = unit * (np.arange(60) % 2 * 8 + rng.normal(size=(3, 60))).round(2)
    return as_file(name, a=a, b=b, c=c, size=rng.choice(["S", "L"], 60), sold=np.tile(["yes", "no"], 30))


def choose(app, label, value):
    app.session_state["fold-columns"] = True
    next(box for box in checked(app.run()).selectbox if box.label == label).set_value(value)
    return checked(app.run())


def test_the_chosen_features_outlast_a_change_of_target():
    app = move(open_page("svm", shop()), features=["a", "b", "size"])
    assert "Predicting “size” from a, b, with" in words(choose(app, "Target", "size"))
    assert not app.warning
    assert "Predicting “sold” from a, b, size," in words(choose(app, "Target", "sold"))


def test_a_column_marked_as_an_identifier_is_no_feature_any_more():
    app = by_menu(move(open_page("svm", shop()), features=["a", "b"]), "table")
    choose(app, "**b**", "identifier")
    assert "from a, with" in words(by_menu(app, "svm"))


def test_target_and_features_reach_the_grid_search():
    app = by_menu(move(open_page("svm", shop()), target="size", features=["a", "c"]), "grid_search")
    assert "Predicting “size” from a, c," in words(app)


def test_the_true_labels_are_never_a_feature():
    app = move(open_page("compare", shop()), features=["a", "b", "size"], truth="size")
    assert "The clustering uses 60 rows, and the columns a, b." in words(app)


@pytest.mark.parametrize("name", ["shop.csv", "other.csv"])
def test_values_in_the_units_of_one_file_do_not_reach_the_next(name):
    given = {"eps": "0.9", "eps_min": "0.5", "eps_max": "2"}
    app = open_page("dbscan", shop(), scale="none", **given)
    assert {key: param(app, key) for key in given} == given
    move(by_menu(app, "svm"), probe="1,2")
    upload(by_menu(app, "dbscan"), shop(1000, name))
    assert not set(given) & set(app.query_params)
    assert scores(app)["Noise share"] != "100.0%"
    assert "probe" not in by_menu(app, "svm").query_params


def test_a_value_that_was_set_on_a_sample_does_not_reach_an_upload():
    assert "eps" not in upload(move(open_page("dbscan"), eps=0.01), shop()).query_params


def test_reading_options_and_kinds_are_in_the_link_and_follow_to_other_pages():
    app = choose(choose(open_page("table", two_sheets()), "Sheet", "2024"), "**stock**", "identifier")
    assert (param(app, "sheet"), param(app, "kind")) == ("2024", "identifier:stock")
    assert "The clustering uses 40 rows, and the columns a, b." in words(by_menu(app, "kmeans"))
    assert "The clustering uses 40 rows, and the columns a, b." in words(
        upload(move(open_page("kmeans"), **app.query_params), two_sheets())
    )


def test_options_that_do_not_fit_the_file_give_a_notice_and_a_page():
    app = move(open_page("kmeans", two_sheets()), sheet="1999")
    assert "has no sheet “1999”" in words(app)
    assert "The clustering uses 24 rows" in words(app)


def test_gentler_settings_make_the_grid_smaller(monkeypatch):
    monkeypatch.setattr(compute, "ITEM_BUDGET_SECONDS", 0.3)
    app = open_page("grid_search", data="uniform", scale="standard", poly_C=100_000, poly_degree=10, rbf_C=1)
    assert "The best of 5 candidates" in words(press(app, "Use gentler settings"))


def test_the_rbf_kernel_is_not_offered_on_the_rbf_kernel():
    app = open_page("svm", data="circles", C=0.001, gamma=0.001)
    assert "is never predicted" in words(app)
    assert "Try the RBF kernel" not in words(app)
    assert scores(press(app, "Use the default settings"))["Test accuracy"] == "1.000"


def test_a_polynomial_has_its_lower_powers():
    assert scores(open_page("svm", data="circles", kernel="poly"))["Test accuracy"] == "1.000"
    assert scores(open_page("svm", data="circles", kernel="poly", coef0=0))["Test accuracy"] == "0.667"


def test_a_drawing_and_ratings_come_back_from_the_browsers_storage():
    points = ((1, 1, "A"), (1, 2, "A"), (8, 8, "B"), (9, 8, "B"))
    written = {"drawing": [drawing_links.spell(Drawing(points))], "rated/tastes": ["5:Red Orbit (sci-fi)"]}
    app = move(hello(open_page("kmeans"), written=written), data="drawing", n_clusters=2)
    assert scores(app)["Inertia"] == "1.00"
    assert "(sci-fi)” comes first" in words(move(by_menu(app, "recommender"), visitor="true"))
    assert mounts(app, "messages")[0]["written"] == written


def test_files_that_are_away_stay_within_their_room():
    for token in "abc":
        uploads.keep_while_away(token, list(uploads.find(token, ["d"], [large_file()]).values()))
    assert [bool(uploads.find(token, ["d"])) for token in "abc"] == [False, True, True]


def large_file():
    return File("large.csv", bytes(uploads.AWAY_BYTES * 2 // 5), "d")


def test_the_strip_says_what_was_assumed_and_changes_it_with_one_click():
    app = open_page("svm", shop())
    assert re.findall(r'data-assumed="(\w+)"', markup(app)) == ["row", "target", "split", "left_out"]
    assert "Target: sold" in " ".join(words(app).split())
    assert "Predicting “sold” from b, c, size," in words(press(app, "Leave out “a”"))
    assert "data-assumed" not in markup(open_page("svm"))


def test_an_unclear_target_is_asked_for_and_one_click_answers():
    rng = np.random.default_rng(0)
    app = open_page("svr", as_file(**{name: rng.normal(size=60).round(2) for name in ("north", "east", "south")}))
    assert "Which column should be predicted?" in words(app) and not scores(app)
    assert "Test R²" in scores(press(app, "east"))
    assert param(app, "target") == "east"


def test_the_words_of_a_file_that_is_not_utf_8_stand_beside_its_encoding():
    text = "性别,身高\n" + "".join(f"{'男女'[n % 2]},{150 + n}\n" for n in range(30))
    assert "words are: 性别" in words(open_page("kmeans", ("people.csv", text.encode("gbk"))))


def test_a_file_too_large_for_one_message_comes_in_pieces(monkeypatch):
    app = open_page("table", data="iris")
    whole = downloaded(app, "Download CSV")
    monkeypatch.setattr(downloads, "PIECE_BYTES", len(whole) // 3)
    assert downloaded(app, "Download CSV") == whole
