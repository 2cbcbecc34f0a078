import io
import re

import pandas as pd

from lib import load_model, run, save_model
from tests.export.test_model_file import STORED, customers
from tests.ml.supervised.test_ranges import homes
from tests.pages.driver import (
    by_menu,
    chart_data,
    checked,
    downloaded,
    open_page,
    press,
    unescaped,
    upload,
    words,
    work,
)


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
    assert (
        "Rows predicted: 300. These columns differ from the training table, the largest change first: spend"
        in words(app)
    )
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


def test_a_saved_model_answers_a_typed_row_as_it_does_in_a_file():
    app = open_page("apply", STORED / "svm_rbf.json")
    app = checked(next(box for box in app.number_input if box.label == "size").set_value(9.0).run())
    typed = {unescaped(box.label): box.value for box in [*app.number_input, *app.selectbox, *app.date_input]}
    typed |= {unescaped(box.label): f"{box.value:%H:%M}" for box in app.time_input}
    found = load_model(STORED / "svm_rbf.json").apply(pd.DataFrame([typed]).astype("str").to_csv(index=False).encode())
    assert typed["size"] == 9 and unescaped(app.metric[0].value) == found["predicted"][0]
    assert all(f"{name} = {found[name][0]:.3f}" in words(app) for name in found.filter(like="P("))


def test_each_view_is_pinned_with_its_files_and_its_choices():
    may, june = (customers(60, seed).rename(columns={"size": "bulk"}) for seed in (1, 2))
    app = open_page("apply", STORED / "svm_rbf.json")
    app = checked(next(box for box in app.number_input if box.label == "size").set_value(7.25).run())
    app = upload(press(app, "Pin"), as_file(june, "june.csv"), nth=1)
    app = press(view(checked(app.selectbox[0].set_value("bulk").run()), "changes"), "Pin")
    app = upload(view(app, "moves"), as_file(may, "may.csv"), where="main")
    app = press(checked(app.selectbox[1].set_value("bulk").run()), "Pin")
    moved = re.search(r"\d+ stayed, \d+ moved", words(app))[0]
    app = by_menu(upload(app, STORED / "kmeans_log.json"), "report")
    assert "svm_rbf.json + june.csv + may.csv" in words(app) and "Balanced accuracy" in words(app)
    articles = downloaded(app, "Download report").decode().split("<article>")[1:]
    first, second, third = (found + detail for found, detail in zip(articles[:3], articles[3:], strict=True))
    assert "7.25" in first and "Share now" in second and moved in third and "Share now" not in third
    app = checked([one for one in app.button if one.label == "Open"][1].click().run())
    assert "Predicts “grade”" in words(app) and "Share now" in words(app) and not app.query_params
    assert "may.csv" not in str(work(app).files) and "Pinned" in [link.proto.label for link in app.get("page_link")]


def test_a_saved_model_says_what_it_is_and_gives_a_typed_amount_its_range():
    table = homes(200)
    data = save_model(run("/trees?target=price&ensemble=boosting&trees=20&level=0.8&log_target=true", table))
    app = open_page("apply", ("homes.json", data))
    assert "It learnt from 150 rows" in words(app) and "Boosting · Depth: 3" in words(app)
    assert "Number of trees: 20" in words(app) and "logarithm: On" in words(app)
    found = load_model(data).apply(pd.DataFrame([{box.label: box.value for box in app.number_input}]))
    amount, low, high = (f"{float(f'{found[name][0]:.3g}'):,.0f}" for name in ("predicted", "low", "high"))
    assert unescaped(app.metric[0].value) == amount
    assert f"For 80% of rows like this one, the true value lies between {low} and {high}." in words(app)
    app = upload(app, as_file(table, "homes.csv"), nth=1)
    assert not re.search(r"\d,\d{3}\.\d", words(app)) and "within the predicted range" in words(view(app, "changes"))
