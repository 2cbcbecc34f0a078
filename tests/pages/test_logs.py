"""A log on the pages: its controls, and that the page, the library, the script, the report and the command agree."""

import io
from datetime import date
from urllib.parse import urlencode

import pandas as pd
import pytest
from click.testing import CliRunner

from lib import load_model, report, run, save_model
from lib.analysis.assumptions import Undecided
from lib.launch import main
from lib.ui.tables import source
from tests.data.test_outlook import read, shop
from tests.export.test_scripts import on_screen, printed, script  # noqa: F401
from tests.pages.driver import by_menu, checked, downloaded, move, open_page, param, scores, upload, words


def as_file(log):
    return "log.csv", log.to_csv(index=False).encode()


def boxes(app):
    return [box.label for box in (*app.text_input, *app.date_input) if "ahead" in box.label or "until" in box.label]


def test_the_controls_show_only_where_they_apply_and_a_refusal_leaves_them():
    undated = as_file(shop().drop(columns=["date", "delivered"]))
    assert boxes(move(open_page("table", undated), per="customer")) == []
    app = open_page("table", as_file(shop()))
    assert boxes(app) == []
    app = move(app, per="customer")
    assert boxes(app) == ["Days to look ahead"]
    app = move(app, horizon=30)
    assert app.date_input[0].value == date(2024, 12, 1)
    app = checked(app.date_input[0].set_value(date(2024, 12, 2)).run())
    assert param(app, "until") == "2024-12-02" and "runs past the log's end" in words(app)
    app = by_menu(checked(app.date_input[0].set_value(date(2024, 11, 2)).run()), "svr")
    assert "up to 2024-11-02" in words(app) and "Predictions of “spent”" in words(app)
    app = checked(next(box for box in app.selectbox if box.label == "One row per").set_value("").run())
    assert boxes(app) == [] and param(app, "horizon") is None


@pytest.mark.parametrize("path", ["svm", "svr", "models"])
def test_a_shops_summary_asks_what_to_predict_and_offers_who_buys_again_first(path):
    log = shop()
    log["category"] = log.index.map(lambda row: ("tea", "cups", "books")[row % 3])
    with pytest.raises(Undecided) as asked:
        run(f"/{path}?per=customer", read(log))
    assert asked.value.choices[0].label == "Predict who will buy again"


@pytest.mark.parametrize(("path", "seed"), [("svm", 1), ("svr", 2)])
def test_every_way_gives_the_same_answers(path, seed, printed, tmp_path, monkeypatch):  # noqa: F811
    log, link = shop(seed), {"per": "customer", "until": "2024-10-31", "horizon": 50, "derive": "rate = spend / count"}
    result = run(f"/{path}?{urlencode(link)}", read(log))
    app = move(open_page(path, as_file(log)), tab="predict", **link)
    assert {score.label: score.text for score in result.headline}.items() <= scores(app).items()
    assert run(result.link, read(log)).scores == result.scores
    assert set(on_screen(result)) <= set(printed(script(result)))
    assert all("2024-10-31" in text for text in (script(result).text, report(result, tabs=[])))

    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.json").write_bytes(downloaded(app, "Save model"))
    log.to_csv("log.csv", index=False)
    assert CliRunner().invoke(main, ["apply", "model.json", "log.csv", "-o", "out.csv"]).exit_code == 0
    expected = load_model(save_model(result)).apply("log.csv")["predicted"].tolist()
    on_page = io.BytesIO(downloaded(upload(app, as_file(log), where="main"), "Download CSV"))
    for answers in (pd.read_csv("out.csv"), pd.read_csv(on_page)):
        assert answers.filter(like="predicted").iloc[:, 0].tolist() == pytest.approx(expected)


def test_the_lines_of_a_long_log_are_clustered_only_on_request(monkeypatch):
    monkeypatch.setattr(source, "LONG_LOG_ROWS", 900)
    app = open_page("kmeans", as_file(shop()))
    assert "What should be clustered?" in words(app) and not scores(app)
    assert scores(move(app, per=""))["Clusters"] == "4"
