import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.pages.driver import (
    button,
    by_menu,
    chart_data,
    charts,
    checked,
    downloaded,
    markup,
    move,
    open_page,
    press,
    scores,
    upload,
    words,
    write,
)
from tests.pages.files import NAMES, as_file, awkward
from tests.shared import SHARED, shared

TABLES = sorted(path.name for path in (SHARED / "tables").glob("*")) or ["absent"]
WITHOUT_CLASS = ["Advertising.csv", "AirQualityUCI.csv"]


@pytest.mark.parametrize("name", TABLES)
def test_every_real_table_draws_with_default_settings(name):
    app = open_page("kmeans", shared(f"tables/{name}"), tab="picture")
    assert len(chart_data(app, "dots")) > 16
    app = by_menu(app, "svm")
    if name in WITHOUT_CLASS:
        assert "This table has no class column" in words(app)
    elif name == "ENB2012_data.xlsx":
        assert "Which column should be predicted?" in words(app)
    else:
        assert float(scores(app).get("Test accuracy") or scores(app)["Balanced accuracy"]) > 0
        assert app.query_params["file"] in (name, [name])


def test_defaults_on_well_known_tables():
    app = open_page("svm", shared("tables/Social_Network_Ads.csv"), tab="picture")
    assert float(scores(app)["Test accuracy"]) >= 0.85
    assert "Predicting “Purchased”" in words(app)
    assert "Left out: User ID (identifier)" in words(app)
    assert "x3 (looks like a class)" in words(open_page("kmeans", shared("tables/spiral.txt"), tab="picture"))
    mall = words(open_page("kmeans", shared("tables/Mall_Customers.csv"), n_clusters=1, tab="segments"))
    assert "Age, mean 38.9" in mall
    assert "Annual Income (k$), mean 60.6" in mall


@pytest.mark.parametrize("path", ["svm", "svr", "kmeans", "mean_shift", "agglomerative", "dbscan", "compare"])
def test_awkward_names_stay_text(path):
    app = open_page(path, awkward(), data="upload", x=NAMES[0], y=NAMES[1], along=NAMES[1], tab="picture")
    assert NAMES[1] in words(app)
    assert any(NAMES[1] in str(chart["spec"]) for chart in charts(app))
    assert not any("**bold**" in element.value for element in [*app.markdown, *app.caption])
    assert "<b>x" not in markup(app)


def test_segments_come_back_whole_named_and_inert():
    name, data = awkward()
    app = open_page("dbscan", (name, data), tab="segments", data="upload", features=NAMES[:1], eps=0.06)
    write(app, "Name of cluster 1", "=big")
    header, *rows = csv.reader(io.StringIO(downloaded(app, "Download CSV").decode("utf-8-sig")))
    assert header[7] == "cluster"
    assert len(set(header)) == len(header) == 9 + 4
    assert [row[0] for row in rows] == [f"{i:05}" for i in range(120)]
    assert {row[4] for row in rows} == {"'=1+1", "'@SUM(A1)", "NA", "'-low"}
    assert {row[-1] for row in rows} == {"core", "periphery", "noise"}
    assert all((row[-4] == "") == (row[-1] == "noise") and (row[-4] == "1") == (row[-3] == "'=big") for row in rows)
    sheet = openpyxl.load_workbook(io.BytesIO(downloaded(app, "Download Excel"))).active
    assert {cell.data_type for row in sheet for cell in row} <= {"s", "n"}


def test_a_fit_on_a_sample_says_so_on_the_page_and_in_the_export():
    X = np.random.default_rng(0).normal(size=(10_500, 2)).round(3)
    app = open_page("agglomerative", as_file(a=X[:, 0], b=X[:, 1]), tab="segments", linkage="average")
    exported = pd.read_csv(io.BytesIO(downloaded(app, "Download CSV")))
    assert "Fitted on a sample of 4,000 rows" in words(app)
    assert "The picture shows a sample of 1,500 of the 10,500 rows" in words(move(app, tab="picture"))
    assert "Preview" not in words(app)
    assert exported["assigned by"].value_counts().to_dict() == {
        "nearest cluster": 6500,
        "fit on a sample": 4000,
    }
    assert exported["silhouette (estimate)"].notna().all()


def test_a_bad_file_leaves_the_one_before():
    app = upload(open_page("kmeans", awkward(), n_clusters=2, tab="picture"), ("scan.csv", b"%PDF-1.7 and so on"))
    assert "“scan.csv” could not be read. This file holds PDF data" in words(app)
    assert "The clustering uses 120 rows" in words(app)
    assert scores(app)["Clusters"] == "2"


def test_a_link_to_an_upload_asks_for_the_file_and_keeps_its_columns():
    app = move(open_page("kmeans"), data="upload", file="awkward-clusters.csv", features=NAMES[:2])
    assert "This link needs the file “awkward-clusters.csv”" in words(app)
    assert not charts(app)
    assert "120 rows, and the columns Sepal.Length, mass [kg]." in words(upload(app, awkward()))


def test_another_visitor_does_not_get_the_upload():
    open_page("kmeans", awkward())
    assert not charts(move(open_page("kmeans"), data="upload", file="awkward-clusters.csv"))


def test_one_feature():
    x = np.arange(40) / 4
    for path in ("svm", "kmeans"):
        assert "Only the horizontal position counts" in words(
            open_page(path, as_file(size=x**2, kind=np.where(x > 5, "big", "small")))
        )


def test_a_separate_picture_leaves_the_scores_to_the_full_model():
    app = open_page("svm", data="wine", tab="picture")
    full = scores(app)
    assert "The background shows the prediction with all other features at typical values" in words(app)
    assert "separate model on these two features" in words(move(app, view="separate"))
    assert scores(app) == full


def test_new_rows_come_back_with_predictions():
    rng = np.random.default_rng(0)
    size, shop = rng.uniform(0, 10, 100).round(2), rng.choice(["north", "south"], 100)
    app = open_page("svm", as_file(size=size, shop=shop, sold=np.where(size > 5, "yes", "no")), tab="predict")
    assert [(one.label, one.value) for one in checked(app.number_input[0].set_value(9.5).run()).metric] == [
        ("predicted sold", "yes")
    ]
    upload(app, ("new.csv", b"id,shop,size\n007,South,9\n008,west,1\n"), where="main")
    assert "“shop” has values that no training row had: west" in words(app)
    exported = pd.read_csv(io.BytesIO(downloaded(app, "Download CSV")), dtype=str).fillna("")
    assert exported[["id", "predicted sold", "unseen value in"]].to_numpy().tolist() == [
        ["007", "yes", ""],
        ["008", "no", "shop"],
    ]
    back = move(move(app, tab="report"), tab="predict", features="size")
    assert (back.number_input[0].value, "Rows predicted: 2" in words(back)) == (9.5, True)
    far = upload(
        move(app, features=["size", "shop"]), ("far.csv", b"size,shop\n500,north\nunknown,south\n"), where="main"
    )
    assert "Outside the range of the training rows: “size”" in words(far)
    assert pd.read_csv(io.BytesIO(downloaded(far, "Download CSV")))["size"].tolist() == ["500", "unknown"]
    assert "Rows predicted: 1" in words(upload(app, ("one.csv", b"size,shop\n9.5,north\n"), where="main"))
    assert "lack columns that the model needs: shop" in words(
        upload(app, ("few.csv", b"size,b\n1,5\n2,3\n"), where="main")
    )


@pytest.mark.parametrize(
    ("params", "sentence", "cure"),
    [
        ({"data": "wine", "scale": "none"}, "The features are not scaled", "Scale the features"),
        ({"data": "imbalanced", "kernel": "linear"}, "is never predicted", "Balance the classes"),
        ({"data": "centre", "gamma": 300}, "the model is memorising", "Smooth the model"),
        (
            {"data": "circles", "kernel": "linear", "stratify": "false", "seed": 3},
            "no better than always guessing",
            "Try the RBF kernel",
        ),
    ],
)
def test_one_button_cures_what_the_advice_names(params, sentence, cure):
    app = open_page("svm", **params)
    assert sentence in words(app)
    assert sentence not in words(press(app, cure))


def test_a_telltale_feature_can_be_left_out():
    rng = np.random.default_rng(0)
    left = rng.choice(["yes", "no"], 200)
    app = open_page(
        "svm",
        as_file(a=rng.normal(size=200), b=rng.normal(size=200), fee=(left == "yes") * 9.5 + rng.random(200), left=left),
    )
    assert "“fee” alone predicts the target almost perfectly" in words(app)
    assert "Predicting “left” from a, b," in words(press(app, "Leave it out"))


def test_long_tails_are_pointed_out_and_tamed():
    spend = np.random.default_rng(0).lognormal(5, 1.5, (300, 2)).round(2)
    app = open_page("kmeans", as_file(food=spend[:, 0], drink=spend[:, 1]), log="false")
    assert "These columns have some: food, drink" in words(app)
    assert "These columns have some" not in words(press(app, "Use a log scale for them"))


def test_segments_are_described_by_the_class_that_they_did_not_see():
    file = as_file(a=[0, 0.1, 0.2, 0.3, 9, 9.1], b=[1.5, 1.6, 1.4, 1.7, 8, 8.2], churn=["no"] * 3 + ["yes"] * 3)
    app = open_page("kmeans", file, n_clusters=2, tab="segments")
    assert "churn: yes, share of rows * 25% 100% 50%" in words(app) or "churn: no, share of rows * 75% 0% 50%" in words(
        app
    )


def test_new_rows_are_read_like_the_training_file_and_every_line_is_answered():
    area = np.arange(1000, 4000, 50)
    train = "area;floor;price\n" + "".join(f"{a // 1000}.{a % 1000:03};{a % 7};{a * 2}\n" for a in area)
    app = open_page("svr", ("train.csv", train.encode()), data="upload", decimal="comma", tab="predict", C=10)
    upload(app, ("new.csv", b"area;floor\n1.500;\n2.000;1;1\n3.500;\n"), where="main")
    assert "Rows that got no result: 1." in words(app)
    rows = pd.read_csv(io.BytesIO(downloaded(app, "Download CSV")))
    assert rows["predicted price"].tolist() == pytest.approx([3000, np.nan, 7000], rel=0.1, nan_ok=True)
    assert rows["no result because"].notna().tolist() == [False, True, False]


def test_a_line_that_could_not_be_read_is_in_the_segments_with_its_reason():
    lines = [f"{i % 2 * 9 + i / 50},{i * i % 11}.5" for i in range(20)]
    file = "lines.csv", "\n".join(["a,b", *lines[:5], "1,2,3", *lines[5:]]).encode()
    rows = pd.read_csv(io.BytesIO(downloaded(open_page("kmeans", file, tab="segments"), "Download CSV")))
    assert (len(rows), rows.index[rows["cluster"].isna()].tolist()) == (21, [5])


def test_reading_is_stopped_like_a_fit_and_leaves_the_data_in_use(monkeypatch):
    app = open_page("table", awkward())
    monkeypatch.setattr("lib.ui.runtime.compute.BUDGET_SECONDS", 0.01)
    monkeypatch.setattr("lib.ui.runtime.compute.POLL_SECONDS", 0.005)
    upload(app, as_file(a=np.arange(400_000) / 7, b=np.arange(400_000) % 97))
    assert "Stopped after" in words(app)
    assert (scores(app)["Number of rows"], bool(button(app, "Allow more time"))) == ("120", True)
