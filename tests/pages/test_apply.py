import io

import pandas as pd

from lib import load_model
from tests.export.test_model_file import STORED, customers
from tests.pages.driver import by_menu, chart_data, checked, downloaded, open_page, press, upload, words


def as_file(frame, name):
    return name, frame.to_csv(index=False).encode()


def view(app, name):
    return checked(next(one for one in app.segmented_control if one.label == "Show").set_value(name).run())


def test_a_bad_model_leaves_the_good_one_and_columns_are_matched_by_hand():
    app = upload(open_page("apply", STORED / "svm_rbf.json"), ("notes.json", b"{}"))
    assert "not a Fitscope model" in words(app) and "Predicts “grade”" in words(app)
    later = customers(300, 4).assign(spend=lambda frame: 3 * frame["spend"] + 80).rename(columns={"size": "bulk"})
    app = upload(app, as_file(later, "june.csv"), nth=1)
    assert "the model needs: size" in words(app)
    app = checked(app.selectbox[0].set_value("bulk").run())
    assert "Rows predicted: 300. Columns that have drifted, worst first: spend" in words(app)
    assert len(pd.read_csv(io.BytesIO(downloaded(app, "Download CSV")))["predicted grade"].dropna()) == 300
    app = view(app, "changes")
    assert "At training, on the test rows" in words(app) and "Share now" in words(app)
    assert chart_data(app, "shares").groupby("period")["share"].sum().round(6).tolist() == [1, 1]


def test_the_model_just_fitted_is_saved_and_applied():
    app = open_page("grid_search", tab="predict", cv=2, linear_C="", poly_C="", rbf_C=1, rbf_gamma=1)
    assert "of your rows, the support vectors" in words(app)
    assert load_model(downloaded(app, "Save model")).link.startswith("/svm?")
    assert "Predicts “class”" in words(by_menu(app, "apply"))


def test_a_clustering_page_compares_new_rows_with_its_own_table():
    may = customers(40, 1)[["customer_id", "size", "amount"]]
    app = open_page("agglomerative", as_file(may, "may.csv"), tab="segments")
    app = upload(app, as_file(may[5:], "june.csv"), where="main")
    assert "nearest fitted row" in words(app)
    assert "35 stayed, 0 moved, 0 are new and 5 are gone." in words(view(app, "moves"))
    assert "Segments made from 40 rows" in words(press(app, "Open in “Apply a model”"))
