"""Steps travel with the link to the page, the script, the report and the saved model."""

import io
import json
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from lib import load_model, report, run, save_model
from lib.analysis import gestures
from lib.analysis.blocks import flattened
from lib.charts.base import Figure
from lib.data.paired import with_test_rows
from lib.errors import UserError
from lib.export import lesson_text
from lib.export.model_file import sealed
from lib.export.scripts import script
from lib.launch import main
from tests.data.test_shaping import purchases, table_of
from tests.export.test_scripts import on_screen, printed, unzip  # noqa: F401


def cars(seed=0, count=160):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"weight": rng.integers(1500, 5000, count), "power": rng.integers(50, 220, count)})
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(900, size=count), "D")
    frame = frame.assign(origin=rng.choice(["US", "Japan", "Italy"], count), built=days.strftime("%Y-%m-%d"))
    frame["mpg"] = (50 - frame["weight"] / 150 + rng.normal(0, 3, count) + 5 * seed).round(1)
    frame.loc[::17, "power"] = None
    return frame


CARS = table_of(cars())
THRIFTY = "thrifty = mpg > median(mpg)"
DERIVE = [
    THRIFTY,
    "strength = round(log(power / weight), 3) - mean(power) / 100",
    "size = bins(weight, 3)",
    'season = "cold" if month(built) in [1, 2, 12] or contains(origin, "ital") else "warm"',
]
STEPS = {"derive": DERIVE, "where": ['origin != "Japan"'], "omit": "2 5", "rename": ["kg = weight", "oomph = strength"]}
TASKS = {
    "svm": {"target": "thrifty", "split": "random"},
    "svr": {"target": "mpg", "split": "random"},
    "kmeans": {"features": ["strength", "size", "weight"]},
}


def shown(path, table=CARS, **params):
    return run(f"/{path}?{urlencode(params, doseq=True)}", table)


def said(result):
    return " ".join(finding.text for finding in result.findings)


@pytest.mark.parametrize(
    ("path", "target", "left_out"), [("svm", "thrifty", {"mpg", "litres"}), ("svr", "mpg", {"thrifty", "litres"})]
)
def test_columns_tied_to_the_target_are_left_out(path, target, left_out):
    result = shown(path, target=target, derive=[THRIFTY, "litres = 235 / mpg", "ratio = power / weight"])
    assert set(result.model.inputs.problem.kinds) == {"weight", "power", "origin", "ratio"}
    assert set(result.model.inputs.leaks) == left_out
    assert "Left out for giving the target away" in said(result)


def test_a_new_column_does_not_take_the_targets_place():
    table = table_of(cars().rename(columns={"mpg": "target"}))
    before, after = (shown("svr", table, derive=one).model.inputs.problem for one in ([], ["y = weight * power"]))
    assert (after.target, "y" in after.kinds) == (before.target, True)


def test_squares_let_a_straight_line_separate_the_circles():
    plain, squared = (
        shown("svm", None, data="circles", kernel="linear", derive=steps)
        for steps in ([], ["x² = x^2", "y² = y^2", "xy = x·y"])
    )
    assert plain.scores["accuracy"] < 0.7 < 0.95 < squared.scores["accuracy"]


def test_a_sample_takes_the_same_steps_in_every_language():
    link = {"data": "stadium", "where": 'weekday != "Monday"', "rename": "when = weekday"}
    english, chinese = (shown("table", None, lang=code, **link) for code in ("en", "zh"))
    assert english.scores["rows"] == chinese.scores["rows"] < shown("table", None, data="stadium").scores["rows"]
    assert "when" in chinese.rows


def test_the_page_and_the_report_say_what_was_kept_and_what_was_passed_over():
    result = shown("kmeans", where=["weight < 3000", "#power > 99", "wieght > 1"], derive=THRIFTY)
    kept = f"{(cars()['weight'] < 3000).sum()} of 160 rows are kept"
    assert kept in said(result)
    [advice] = [finding for finding in result.findings if "Did you mean weight" in finding.text]
    assert advice.cure.changes == {"where": ["weight < 3000", "#power > 99"]}
    written = report(result)
    assert kept in written
    assert "thrifty = mpg &gt; median(mpg)" in written


@pytest.mark.parametrize("path", TASKS)
def test_the_script_works_out_the_formulas_and_prints_the_screen(path, printed, tmp_path):  # noqa: F811
    result = shown(path, **STEPS, **TASKS[path])
    exported = script(result)
    data = pd.read_csv(io.BytesIO(exported.files["data.csv"]()))
    spoilt = data.assign(oomph=0, size="none").to_csv(index=False).encode()
    assert printed(type(exported)(exported.text, {**exported.files, "data.csv": spoilt.__bytes__})) == on_screen(result)
    assert "median(" not in exported.text


@pytest.mark.parametrize("path", TASKS)
def test_a_saved_model_repeats_the_steps(path, tmp_path):
    result = shown(path, **STEPS, **TASKS[path])
    (tmp_path / "model.json").write_bytes(save_model(result))
    model, frame, rows = load_model(tmp_path / "model.json"), cars(), result.model.inputs.source.shaped.rows
    # A part of the table has other medians and edges, which must not be used.
    few = frame.iloc[rows[:30]].drop(columns="mpg")
    answer = "cluster" if path == "kmeans" else "predicted"
    expected = result.rows.filter(regex=f"^{answer}").iloc[:30, 0].tolist()
    assert model.apply(few)[answer].tolist() == pytest.approx(expected)
    assert model.apply(result.rows[:30].filter(regex=f"^(?!{answer})"))[answer].tolist() == pytest.approx(expected)
    assert model.apply(few.rename(columns={"weight": "mass"}), {"weight": "mass"})[answer].tolist() == pytest.approx(
        expected
    )

    frame.to_csv(tmp_path / "new.csv", index=False)
    done = CliRunner().invoke(
        main, ["apply", *(str(tmp_path / name) for name in ("model.json", "new.csv")), "-o", str(tmp_path / "out.csv")]
    )
    written = pd.read_csv(tmp_path / "out.csv")
    assert written["outside the filter"].notna().tolist() == (frame["origin"] == "Japan").tolist()
    assert written[answer].astype(type(expected[0]))[rows[:30]].tolist() == pytest.approx(expected)
    assert "would not have kept" in done.output


def test_a_saved_model_asks_for_the_columns_behind_its_formulas():
    model = load_model(save_model(shown("svr", target="mpg", derive="ratio = power / weight", features="ratio")))
    with pytest.raises(UserError, match="needs: power"):
        model.apply(cars().drop(columns="power"))


def test_a_saved_model_repeats_formulas_on_a_log():
    log, derive = purchases(), ["each = weight / boxes - median(boxes)", "busy = count / mean(count)"]
    result = shown("kmeans", table_of(log), per="customer", derive=derive, features=["each (mean)", "busy"])
    applied = load_model(save_model(result)).apply(log[log["customer"] < "C2"]).set_index("customer")
    assert applied["cluster"].to_dict().items() < result.rows.set_index("customer")["cluster"].to_dict().items()


@pytest.mark.parametrize("text", ["ratio = __import__('os').getcwd()", "ratio = secret + 1", "ratio"])
def test_a_model_file_with_an_edited_formula_is_refused(text):
    document = json.loads(save_model(shown("svr", target="mpg", derive="ratio = power / weight")))
    document["reading"]["derive"][0]["text"] = text
    with pytest.raises(UserError, match="damaged"):
        load_model(sealed(document))


def test_a_test_file_gets_the_training_tables_median_and_filter():
    paired = with_test_rows(CARS, table_of(test := cars(seed=1)))
    inputs = shown("svm", paired, target="thrifty", split="file", derive=THRIFTY, where="weight < 4000").model.inputs
    labels = inputs.source.table.frame["thrifty"][len(inputs.own.frame) :]
    assert (labels == "True").tolist() == (test["mpg"] > cars()["mpg"].median())[test["weight"] < 4000].tolist()


def test_the_point_that_is_clicked_is_the_one_left_out():
    link = {"target": "mpg", "features": "weight", "where": ['origin == "US"']}
    [figure] = [
        block for block in flattened(shown("svr", **link).tabs["picture"].blocks()) if isinstance(block, Figure)
    ]
    dot = figure.data["dots"].to_pylist()[7]
    assert cars()["mpg"][dot["number"] - 1] == pytest.approx(dot["y"])
    gesture = {"x": 0, "y": 0, "handle": f"omit:{dot['row']}:{dot['number']}", "gestures": figure.gestures}
    left = shown("table", where=link["where"], omit=gestures.changes({}, gesture)["omit"]).rows
    assert left["mpg"].tolist() == cars().drop(index=dot["number"] - 1).query(link["where"][0])["mpg"].tolist()


def test_a_lesson_keeps_the_steps_in_its_link():
    params = {"data": ["upload"], "sheet": ["a"], "derive": ["b = a + 1"]}
    assert "derive=b+%3D+a+%2B+1" in lesson_text.lesson_entry("one", "svm", params, "cars", {"title": "One"})
    assert "derive" not in lesson_text.data_entry("cars", "svm", params, "cars.csv")


def test_a_filter_on_a_logs_lines_comes_before_the_summary_and_is_saved():
    log = purchases().assign(club=lambda log: np.where(log["customer"] < "C3", "gold", "plain"))
    steps = {"derive": "each = weight / boxes", "where": ["each > median(each)", 'club == "gold"']}
    result = shown("kmeans", table_of(log), per="customer", features=["weight (sum)", "count"], **steps)
    each = log["weight"] / log["boxes"]
    lines = log[each > each.median()]
    expected = lines.query("club == 'gold'").groupby("customer")["weight"].sum().to_dict()
    assert result.rows.set_index("customer")["total weight"].to_dict() == expected
    assert f"{len(lines)} of the log's 400 lines are kept" in said(result)
    with pytest.warns(UserWarning, match="would not have kept"):
        applied = load_model(save_model(result)).apply(log[log["customer"] > "C2"]).set_index("customer")
    kept = applied[applied["outside the filter"].isna()]
    assert set(kept["club"]) == {"gold"}
    assert kept["cluster"].to_dict().items() < result.rows.set_index("customer")["cluster"].to_dict().items()


def test_later_lines_have_no_say_in_a_filter_on_the_log():
    log = purchases().assign(date=pd.date_range("2024-01-01", periods=400, freq="12h").strftime("%Y-%m-%d"))
    other = log.assign(weight=log["weight"].mask(log["date"] > "2024-05-31", 1000))
    link = {"per": "customer", "until": "2024-05-31", "horizon": 30, "where": "weight > median(weight)"}
    first, second = (shown("table", table_of(one), **link).rows["total weight"] for one in (log, other))
    past = log[log["date"] <= "2024-05-31"]
    assert first.tolist() == second.tolist()
    assert first.sum() == past["weight"][past["weight"] > past["weight"].median()].sum()
