"""The table page."""

import pytest

from tests.pages.driver import charts, checked, open_page, scores, upload, words
from tests.shared import shared

SALES = (
    "sales.csv",
    "Sales of 2024\n\nid;**city**;sales;year\n007;Köln;1.234;2024\n012;Bonn;950;2024\n013;Köln;?;2024\n".encode(),
)


def opened(file):
    return open_page("table", file, data="iris")


def box(app, label):
    return next(widget for widget in app.selectbox if widget.label == label)


def choose(app, label, value):
    return checked(box(app, label).set_value(value).run())


def preview(app):
    return app.dataframe[0].value


def test_it_opens_on_a_sample_with_its_distributions():
    app = open_page("table", data="iris")
    assert scores(app) == {"Number of rows": "150", "Number of columns": "5", "Missing cells": "0"}
    assert len(charts(app)) == 5
    assert "This is a sample" in words(app)


def test_it_says_how_an_upload_was_read():
    app = opened(SALES)
    assert scores(app) == {"Number of rows": "3", "Number of columns": "4", "Missing cells": "1", "Lines dropped": "2"}
    assert [box(app, label).value for label in ("Encoding", "Separator", "Decimal mark")] == [
        "utf_8",
        "semicolon",
        "point",
    ]
    assert "Left out: id (identifier), year (constant)." in words(app)
    assert list(preview(app)) == ["id", "**city**", "sales", "year"]
    assert preview(app)["id"].tolist() == ["007", "012", "013"]


def test_a_doubt_is_named_until_the_user_chooses():
    app = opened(SALES)
    assert "“1.234” in “sales”" in words(app)
    choose(app, "Decimal mark", "comma")
    assert preview(app)["sales"][0] == 1234
    assert "“1.234”" not in words(app)
    checked(app.button(key="detect-again").click().run())
    assert preview(app)["sales"][0] == 1.234


def test_a_kind_can_be_changed_where_the_values_allow():
    app = choose(opened(SALES), "**id**", "category")
    assert "Left out: year (constant)." in words(app)
    choose(app, r"**\*\*city\*\***", "number")
    assert "Nothing was changed. “**city**” cannot be a number" in words(app)
    assert [box(app, label).value for label in ("**id**", r"**\*\*city\*\***")] == ["category", "category"]


def test_a_refused_file_leaves_the_last_one_in_place():
    app = upload(opened(SALES), ("report.csv", b"%PDF-1.7"))
    assert "holds PDF data" in words(app)
    assert scores(app)["Number of rows"] == "3"
    checked(app.button(key="keep-upload").click().run())
    assert box(app, "Separator").value == "semicolon"


def test_a_refused_file_can_be_read_with_other_settings():
    app = opened(("wide.txt", "a,b\n1,2\n3,4\n".encode("utf-16-le")))
    assert "could not be read" in words(app)
    choose(app, "Encoding", "utf_16_le")
    assert preview(app).to_dict("list") == {"a": [1, 3], "b": [2, 4]}


def test_every_column_of_a_wide_table_can_be_reached():
    app = open_page("table", data="breast_cancer")
    assert len(charts(app)) == 12
    assert len(charts(choose(app, "Columns shown", 24))) == 31 - 24


@pytest.mark.parametrize(("name", "rows"), [("AirQualityUCI.csv", "9,357"), ("ENB2012_data.xlsx", "768")])
def test_real_files(name, rows):
    app = opened(shared(f"tables/{name}"))
    assert scores(app)["Number of rows"] == rows
    assert not app.error
