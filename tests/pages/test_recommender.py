import base64
import io
import re
from functools import partial

import pandas as pd
import pytest

from lib.data import rating_samples
from lib.data.ratings import movielens
from lib.ml import recommender
from lib.ui.shell import controls
from tests.pages.driver import (
    chart_data,
    charts,
    checked,
    follow,
    mounts,
    move,
    open_page,
    param,
    press,
    scores,
    tell,
    upload,
    words,
)
from tests.ratings import AWKWARD_USERS, awkward_json, grouplens, purchases
from tests.shared import shared

AWKWARD = ("awkward.json", awkward_json())
TURNED = ("turned.csv", b",Ann,Ben,Cai\nUp,5,4,1\nHeat,1,2,5\nJaws,4,4,2\nBrave,,5,1\n")
NUMBERED = ("ratings.csv", b"user,item,rating,mood\n1,7,5,1\n1,8,1,2\n2,7,4,9\n2,8,2,3\n2,9,5,8\n")


def widget(elements, label):
    return next(element for element in elements if element.label == label)


def listed(app):
    return list(chart_data(app, "top")["item"])


def link_to_upload(name, **link):
    return move(open_page("recommender"), data="upload", file=name, **link)


def test_it_opens_on_a_labelled_sample_with_a_list_and_its_reasons():
    app = open_page("recommender")
    best = recommender.recommend(recommender.fit(rating_samples.tastes()), "001-sci-fi").iloc[0]
    assert scores(app)["Top item's evidence"] == f"{best['score']:.3f}"
    assert scores(app)["Top item's predicted rating"] == f"{best['predicted']:.2f}"
    assert "synthetic" in words(app) and len(charts(app)) == 1
    move(app, tab="why")
    assert f"the neighbours' pulls. That gives {best['predicted']:.2f}" in words(app)
    assert f"Sum {best['score']:.3f}" in words(app)


def test_the_courses_numbers_are_on_the_screen():
    app = link_to_upload("ratings.json", method="textbook", user="Michael Henry", tab="why")
    assert "This link needs the file “ratings.json”" in words(app)
    upload(app, shared("course/ratings.json"))
    assert "“Jerry Maguire” is" in words(app) and "= 3.3478" in words(app)
    assert scores(app)["Top item's plain mean"] == "3.30"
    move(app, tab="neighbours", other="John Carson")
    assert "= 0.3483" in words(app) and "= 0.9912" in words(app)


@pytest.mark.parametrize(
    ("tab", "expected"),
    [("neighbours", "Euclidean score"), ("evaluate", "mostly chance"), ("learn", "When not to")],
)
def test_tabs_with_awkward_names(tab, expected):
    app = open_page("recommender", AWKWARD, tab=tab)
    assert expected in words(app) and not app.warning
    assert tab != "neighbours" or all(user in words(app) for user in AWKWARD_USERS)


def test_a_visitor_gets_popular_items_and_then_a_list_of_their_own():
    app = open_page("recommender", visitor="true")
    assert "These are the most-liked items" in words(app)
    checked(widget(app.text_input, "Find an item").set_value("HORROR").run())
    for place in range(3):
        checked(app.feedback[place].set_value(4).run())
    assert len(app.query_params["rated"]) == 3 and "(horror)” comes first" in words(app)
    assert "ratings are all equal, so Pearson is 0" in words(app)
    checked(widget(app.button, "Remove all my ratings").click().run())
    assert scores(app)["Items rated"] == "0"
    assert len(checked(widget(app.button, "Undo").click().run()).query_params["rated"]) == 3


def test_a_visitors_ratings_outlast_another_sample_and_a_lesson():
    app = checked(open_page("recommender", visitor="true").feedback[0].set_value(4).run())
    rated = app.query_params["rated"]
    checked(widget(app.selectbox, "Data").set_value("tiny").run())
    assert checked(widget(app.selectbox, "Data").set_value("tastes").run()).query_params["rated"] == rated
    follow(app, "recommender", {"lesson": ["neighbours"], "data": ["tastes"]})
    assert move(app, visitor="true").query_params["rated"] == rated


@pytest.mark.parametrize("rated", ["5:Up", "5:7"], ids=["by title", "by id"])
def test_a_visitors_ratings_outlast_uploading_ratings_and_then_titles(rated):
    app = upload(link_to_upload("ratings.csv", visitor="true", rated=rated), NUMBERED)
    app.session_state["fold-more"] = True
    checked(app.run()).session_state["fold-more"] = True
    upload(app, ("films.csv", b"id,title\n7,Up\n8,Heat\n9,Jaws\n"), nth=1)
    assert (param(app, "rated"), "is not a rating" in words(app)) == ("5:Up", False)


def test_bad_values_in_a_link_give_notices_and_a_page():
    app = open_page("recommender", user="nobody", method="best", n_neighbors=0, place=11)
    assert len(app.warning) == 4 and scores(app)["Neighbours"] == "100"
    app = open_page("recommender", visitor="true", rated=["9:Red Orbit (sci-fi)", "x", "5:Red Orbit (sci-fi)"])
    assert words(app).count("is not a rating of an item") == 2 and "(sci-fi)” comes first" in words(app)


def test_a_matrix_is_turned_round_with_the_switch():
    app = open_page("recommender", TURNED)
    assert "by 4 users of 3 items" in words(app)
    checked(widget(app.selectbox, "A row of the file holds").set_value("items").run())
    assert "by 3 users of 4 items" in words(app) and listed(app) == ["Brave"]


def test_titles_and_columns_under_more_and_a_bad_file_loses_nothing():
    app = open_page("recommender", NUMBERED)

    def more():
        app.session_state["fold-more"] = True
        return app

    checked(more().run())
    upload(more(), ("films.csv", b"id,title\n1,A\n2,B\n"), nth=1)
    assert "None of the titles" in words(app) and listed(app) == ["9"]
    upload(more(), ("films.csv", b"id,title\n7,Up\n8,Heat\n9,Jaws\n"), nth=1)
    upload(more(), ("bad.json", b'{"a": 1}'))
    assert "does not hold ratings" in words(app) and listed(app) == ["Jaws"]
    checked(widget(more().selectbox, "Rating or count column").set_value("mood").run())
    assert "from 1 to 9" in words(app)


@pytest.mark.parametrize("tab", ["why", "neighbours", "similar", "evaluate", "code"])
def test_a_single_user_gets_sentences_and_no_error(tab):
    app = open_page("recommender", ("one.json", b'{"Ann": {"Up": 4}}'), tab=tab)
    assert "nothing left to recommend" in words(app)


def test_among_many_users_one_is_typed(monkeypatch):
    monkeypatch.setattr(controls, "MOST_LISTED", 10)
    app = open_page("recommender")
    checked(widget(app.text_input, "Recommend for").set_value(" 003-horror").run())
    assert "(horror)” comes first" in words(app)


def test_the_fetch_button_against_a_local_server(monkeypatch):
    with grouplens() as address:
        monkeypatch.setattr(movielens, "URL", f"{address}/hang-up")
        app = checked(widget(open_page("recommender").button, "Fetch MovieLens").click().run())
        assert "may be offline" in words(app) and scores(app)["Neighbours"] == "100"
        monkeypatch.setattr(movielens, "URL", f"{address}/zip")
        checked(widget(app.button, "Fetch MovieLens").click().run())
    assert "3 ratings from 3 to 4.5" in words(app) and "MovieLens is by GroupLens" in words(app)


SHOP = ("shop.csv", purchases().to_csv(index=False).encode())


def test_a_log_gets_item_weights_and_no_word_of_stars():
    app = open_page("recommender", SHOP)
    assert "Because you chose" in words(app) and "by 60 users" in words(app)
    for method in ("items", "tuned"):
        for tab in ("picture", "why", "neighbours", "similar", "evaluate"):
            shown = words(move(app, method=method, tab=tab)) + str([chart["spec"] for chart in charts(app)])
            assert not re.search(r"(?i)\b(rat(ed|ings?)|stars?|RMSE)\b", shown) and not app.warning
    assert "latest fifth" in words(app) and "nDCG@10" in words(app)
    assert "95% confidence intervals" in words(app)
    checked(move(app, method="items", tab="picture", visitor="true").checkbox[0].check().run())
    assert scores(app)["Items chosen"] == "1" and not app.feedback


def test_why_leads_with_parts_that_add_up():
    for method, label in [("items", "Top item's score"), ("tuned", "Top item's evidence")]:
        app = open_page("recommender", method=method, tab="why")
        assert f"{chart_data(app, 'top')['score'].sum():.3f}" == scores(app)[label]


def test_evaluate_names_a_winner_and_its_button_chooses_it():
    app = open_page("recommender", method="textbook", tab="evaluate")
    winner = re.search(r"“([^”]+)” (wins|comes first) on this data", words(app))[1]
    assert "Use “" not in words(press(app, f"Use “{winner}”")) and param(app, "method") != "textbook"


def test_similar_items_by_a_few_words():
    app = open_page("recommender", tab="similar", item="RED-orbit")
    assert "also tend to like “Red Orbit (sci-fi)”" in words(app) and "sci-fi" in listed(app)[0]


def test_both_downloads():
    app = open_page("recommender", SHOP)

    def saved(nth, label, reader):
        file = mounts(checked([b for b in app.button if b.label == label][nth].click().run()), "download")[0]
        tell(app, "saved", id=file["id"], bytes=file["size"])
        return reader(io.BytesIO(base64.b64decode(file["base64"])))

    mine, everyone = (
        saved(0, "Download Excel", partial(pd.read_excel, engine="openpyxl")),
        saved(1, "Download CSV", pd.read_csv),
    )
    assert list(mine["item"]) == listed(app) and len(everyone) == 600
    pd.testing.assert_frame_equal(everyone[:10].drop(columns="user"), mine)


def test_unclear_columns_and_bare_numbers_are_asked_about_in_sight():
    app = open_page("recommender", ("log.csv", b"a,b,c\nx,Ann,7\ny,Ann,8\nx,Ben,7\nx,Cai,8\n"))
    assert "Check these guesses" in words(app)
    for label, column in [("Rating or count column", ""), ("Item column", "c"), ("User column", "b")]:
        checked(widget(app.selectbox, label).set_value(column).run())
    assert "4 interactions, by 3 users of 2 items" in words(app) and "bare numbers" in words(app)
    upload(app, ("names.csv", b"id,title\n7,Tea\n8,Jam\n"), nth=1)
    assert listed(app) == ["Jam"] and "bare numbers" not in words(app)


def test_numbers_can_be_read_as_ratings_and_dates_left_out():
    app = move(open_page("recommender", SHOP), values="ratings", date_column="", tab="evaluate")
    assert "A random fifth" in words(app) and "Top item's predicted rating" in scores(app)
