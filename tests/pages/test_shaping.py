"""The panel of steps."""

from lib.analysis.addresses import MOST_CHARACTERS, address
from tests.pages.driver import checked, open_page, param, press, scores, words
from tests.pages.test_table import choose, preview

PEOPLE = ("people.csv", b"name,age,town,born\nAda,36,Hull,1990-01-05\nBo,41,York,1985-03-20\nCy,29,Hull,1997-07-14\n")


def panel(file=PEOPLE, kind="where", **params):
    app = open_page("table", file, **{"tab": "steps", **params})
    app.session_state["step-kind"] = kind
    return checked(app.run())


def type_in(app, label, text):
    return checked(next(box for box in app.text_input if box.label == label).set_value(text).run())


def test_a_filter_is_picked_then_switched_off_and_removed():
    app = choose(choose(choose(panel(), "Column", "born"), "Comparison", "{} >= {}"), "Value", '"1990-01-05"')
    assert "2 of 3 rows are kept" in words(app)
    press(app, "Keep these rows")
    assert (param(app, "where"), scores(app)["Number of rows"]) == ('born >= "1990-01-05"', "2")
    checked(app.toggle[0].set_value(False).run())
    assert (param(app, "where"), scores(app)["Number of rows"]) == ('#born >= "1990-01-05"', "3")
    press(app, "Remove")
    assert not app.toggle


def test_a_new_name_is_shown_and_the_link_keeps_the_old():
    app = type_in(choose(panel(kind="rename"), "Column", "age"), "New name", "Age (years)")
    press(app, "Rename the column")
    app.session_state["step-kind"] = "where"
    press(type_in(checked(app.run()), "Or type a condition", "`Age (years)` > 30"), "Keep these rows")
    assert (preview(app)["Age (years)"].tolist(), param(app, "where")) == ([36, 41], "age > 30")


def test_steps_stop_before_the_link_is_too_long():
    derive = [f"长{at} = {' + '.join(['age'] * 60)}" for at in range(6)]
    app = type_in(panel(None, "derive", data="iris", derive=derive), "Name = formula", derive[0].replace("长", "宽"))
    assert "No more steps fit in the page's link" in words(app)
    assert len(address("table", {"derive": derive})) < MOST_CHARACTERS
