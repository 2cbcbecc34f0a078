"""The "Cookbook settings" button. The Cookbook's numbers are checked in tests/analysis."""

from tests.pages.driver import open_page, press, scores
from tests.shared import shared


def test_one_button_sets_all_the_courses_choices():
    app = open_page("svm", shared("course/multiple2.txt"), kernel="poly")
    app.session_state["fold-more"] = True
    press(app.run(), "Cookbook settings")
    assert scores(app)["Test accuracy"] == "0.880"
