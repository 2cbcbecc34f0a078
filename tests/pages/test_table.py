"""The table page."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.pages.driver import by_menu, charts, checked, downloaded, open_page, param, press, scores, upload, words
from tests.pages.files import as_file, purchases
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
    app = opened(("one.txt", b"a,b\nc,d\n"))
    assert "could not be read" in words(app)
    choose(app, "The first row holds", "false")
    assert preview(app).to_dict("list") == {"x1": ["a", "c"], "x2": ["b", "d"]}


def test_every_column_of_a_wide_table_can_be_reached():
    app = open_page("table", data="breast_cancer")
    assert len(charts(app)) == 12
    assert len(charts(choose(app, "Columns shown", 24))) == 31 - 24


@pytest.mark.parametrize(("name", "rows"), [("AirQualityUCI.csv", "9,357"), ("ENB2012_data.xlsx", "768")])
def test_real_files(name, rows):
    app = opened(shared(f"tables/{name}"))
    assert scores(app)["Number of rows"] == rows
    assert not app.error


def test_every_doubt_shows_on_a_model_page_and_a_code_has_a_way_back():
    pulse = [-999, *range(60, 99)]
    file = as_file(pulse=pulse, age=["old", *range(39, 78)][::-1], well=["Yes", "yes", "No", "No"] * 10)
    app = open_page("kmeans", file)
    assert all(doubt in words(app) for doubt in ("-999 is taken", "“Yes” and “yes”", "such as “old”"))
    assert "-999 is taken" not in words(press(app, "Keep as written"))
    app = by_menu(app, "table")
    assert preview(app)["pulse"][0] == -999
    lists = {widget.label: widget for widget in app.multiselect}
    assert lists["Keep as written"].value == ["pulse"]
    checked(lists["Codes for “missing”"].set_value(["pulse=60"]).run())
    assert (param(app, "missing"), preview(app)["pulse"].isna().sum()) == ("pulse=60", 1)


def test_an_unusual_encoding_is_named_beside_the_upload_and_can_be_changed():
    text = "Город проживания,x,y\n" + "".join(f"Москва,{n / 2},{n % 7}\n" for n in range(30))
    app = open_page("kmeans", ("cities.csv", text.encode("cp1251")))
    assert box(app, "Encoding").value == "cp1251"
    assert "Ãîðîä" in words(choose(app, "Encoding", "cp1252"))


def test_a_log_is_summarised_on_the_spot_for_every_page():
    app = open_page("kmeans", ("log.csv", purchases(400, 40).to_csv(index=False).encode()))
    assert "different values of “customer_id”" in words(app)
    press(app, "Make one row per “customer_id”")
    assert "One row per “customer_id”, summarised from 400 rows." in words(app)
    assert (param(app, "per"), box(app, "One row per").value) == ("customer_id", "customer_id")
    app = by_menu(app, "table")
    summary = pd.read_csv(io.BytesIO(downloaded(app, "Download CSV")))
    assert (len(summary), summary["count"].sum()) == (40, 400)
    assert scores(choose(app, "One row per", ""))["Number of rows"] == "400"
    assert "different values of “customer_id”" not in words(app)


def test_a_very_wide_table_shows_its_most_telling_columns():
    values = np.random.default_rng(0).normal(size=(20, 150)).round(2) * np.arange(1, 151) ** 4
    app = opened(as_file(**{f"gene{at}": column for at, column in enumerate(values.T)}))
    assert "The 100 most informative of 150 columns" in words(app)
    assert "gene149" in preview(app) and "gene0" not in preview(app)
    assert len(charts(choose(app, "Columns shown", "gene0"))) == 1
