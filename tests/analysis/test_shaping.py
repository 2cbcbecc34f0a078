"""Steps travel with the link to the page, the script, the report and the saved model."""

import io
import json
import re
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from lib import load_model, report, run, save_model
from lib.analysis import gestures
from lib.analysis.blocks import Text, flattened
from lib.charts.base import Figure
from lib.data import courses
from lib.data.paired import with_test_rows
from lib.errors import UserError
from lib.export.model_file import sealed
from lib.export.scripts import script
from lib.launch import main
from tests.courses import copy_of_stored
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
    assert "These columns reveal the answer" in said(result)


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
    assert "fail this filter" in done.output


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


def test_a_filter_on_a_logs_lines_comes_before_the_summary_and_is_saved():
    log = purchases().assign(club=lambda log: np.where(log["customer"] < "C3", "gold", "plain"))
    steps = {"derive": "each = weight / boxes", "where": ["each > median(each)", 'club == "gold"']}
    result = shown("kmeans", table_of(log), per="customer", features=["weight (sum)", "count"], **steps)
    each = log["weight"] / log["boxes"]
    lines = log[each > each.median()]
    expected = lines.query("club == 'gold'").groupby("customer")["weight"].sum().to_dict()
    assert result.rows.set_index("customer")["total weight"].to_dict() == expected
    assert f"{len(lines)} of the log's 400 lines are kept" in said(result)
    with pytest.warns(UserWarning, match="fail this filter"):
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


def picture(result):
    return next(block for block in flattened(result.tabs["picture"].blocks()) if isinstance(block, Figure))


FILTERED = {"where": 'origin == "US"', "omit": "1 2 3 4 5 6"}


@pytest.mark.parametrize(("path", "setting"), [("neighbours", "row"), ("kmeans", "point")])
def test_a_row_has_the_files_number_everywhere(path, setting):
    link = FILTERED | ({"target": "mpg", "features": "weight"} if setting == "row" else {"features": ["weight", "mpg"]})
    figure = picture(shown(path, **link))
    dots = figure.data["dots"].to_pandas()
    assert dots["tip"].str.extract(r"Row (\d+)")[0].astype(int).tolist() == dots["number"].tolist()
    assert cars()["weight"][dots["number"] - 1].tolist() == pytest.approx(dots["x"].tolist(), abs=0.1)
    row, number = map(int, dots.loc[7, ["row", "number"]])
    click = gestures.changes({}, {"x": 0, "y": 0, "row": row, "number": number, "gestures": figure.gestures})
    assert click == {setting: number}
    result = shown(path, **link, **click)
    assert re.search(rf"Row {number}\b", " ".join(str(vars(one)) for one in texts(result)))
    if setting == "row":
        [voters] = [block for block in flattened(result.tabs["picture"].blocks()) if hasattr(block, "header")]
        assert [float(line[1]) for line in voters.rows] == [cars()["mpg"][int(line[0]) - 1] for line in voters.rows]
        assert f"Row {number}" in [key.label for key in picture(result).legend]


def texts(result):
    return [block for block in flattened(result.tabs["picture"].blocks()) if isinstance(block, Text)]


def test_a_test_files_rows_are_numbered_on_from_the_whole_first_file():
    paired = with_test_rows(CARS, table_of(test := cars(seed=1)))
    figure = picture(shown("svr", paired, target="mpg", features="weight", split="file", **FILTERED))
    dots = figure.data["dots"].to_pandas()
    assert pd.concat([cars(), test])["mpg"].iloc[dots["number"] - 1].tolist() == pytest.approx(dots["y"].tolist())
    assert figure.gestures["last"] == 160


def labelled(seed=0):
    rng = np.random.default_rng(seed)
    labels = {"turbo": ["yes", "no"], "gene": ["AA", "Aa", "aa"], "town": [f"Town {at}" for at in range(70)]}
    return cars(seed, 400).assign(**{name: rng.choice(some, 400) for name, some in labels.items()})


def test_formulas_know_a_label_in_every_spelling():
    derive = ['home = origin == "US"', 'fast = turbo == "yes"', 'pure = gene == "AA"', 'near = town in ["Town 7", "x"]']
    link = {"target": "mpg", "derive": derive, "features": ["home", "fast", "pure", "near"]}
    link |= {"where": 'origin != "Japan"'}
    clean, own = labelled(seed=1), table_of(labelled())
    messy = clean.assign(origin=" " + clean["origin"].str.lower() + " ", town=clean["town"].str.upper())
    messy["turbo"] = clean["turbo"].map({"yes": "TRUE", "no": "FALSE"})
    model = load_model(save_model(shown("linear", own, **link)))
    with pytest.warns(UserWarning, match="fail this filter"):
        first, second = (model.apply(rows.to_csv(index=False).encode()) for rows in (clean, messy))
    answers = [*link["features"], "predicted", "outside the filter"]
    pd.testing.assert_frame_equal(first[answers], second[answers])
    assert (second["pure"] == "True").tolist() == (clean["gene"] == "AA").tolist()
    tested = [shown("linear", with_test_rows(own, table_of(rows)), split="file", **link) for rows in (clean, messy)]
    assert tested[0].scores["r2"] == tested[1].scores["r2"]


def test_a_filter_on_a_log_knows_its_labels_in_every_spelling():
    log = purchases().assign(gene=np.random.default_rng(9).choice(["AA", "Aa", "None yet"], 400))
    link = {"per": "customer", "where": 'gene in ["AA", "None yet"]', "features": ["weight (sum)", "count"]}
    result = shown("kmeans", table_of(log), **link)
    applied = load_model(save_model(result)).apply(log.replace("None yet", "none YET")).set_index("customer")
    assert applied["count"].to_dict() == log[log["gene"] != "Aa"].groupby("customer").size().to_dict()


def test_a_customer_with_no_line_left_is_answered_and_marked():
    link = {"per": "customer", "where": "weight > 0", "features": ["weight (sum)", "count"]}
    model = load_model(save_model(shown("kmeans", table_of(purchases()), **link)))
    log = purchases()
    gone = log["customer"] == (who := log["customer"][0])
    log.loc[gone, "weight"] = -1
    with pytest.warns(UserWarning, match="weight > 0.*marked: 1"):
        applied, alone = (model.apply(rows).set_index("customer") for rows in (log, log[gone]))
    assert applied["outside the filter"].dropna().to_dict() == {who: "weight > 0"}
    assert applied.loc[who, ["count", "total weight"]].tolist() == [0, 0]
    assert alone["cluster"].to_dict() == {who: applied["cluster"][who]}
    others = model.apply(log[~gone]).set_index("customer")
    pd.testing.assert_frame_equal(applied.loc[others.index, others.columns], others, check_dtype=False)


def test_a_courses_file_takes_steps(tmp_path, monkeypatch):
    folder = copy_of_stored(tmp_path, monkeypatch)
    (folder / "cars.csv").write_text(cars().to_csv(index=False))
    with (folder / courses.FILE_NAME).open("a") as file:
        file.write('\n[data.cars]\nfile = "cars.csv"\n')
    rows = shown("table", None, data="cars", derive="tons = weight / 1000", rename="kg = weight", **FILTERED).rows
    expected = cars()[6:].query(FILTERED["where"])["weight"]
    assert (rows["kg"].tolist(), rows["tons"].tolist()) == (expected.tolist(), (expected / 1000).tolist())
    assert shown("table", None, data="cars").rows.shape == cars().shape


def test_the_script_takes_the_longest_condition_and_any_text(printed):  # noqa: F811
    derive = ["b = weight > 3000", "c = " + "&".join("b" * 240), "d = origin == “'\"\n\u2028); {0} \\”"]
    result = shown("svr", target="mpg", split="random", derive=derive, features=["c", "d", "power"])
    assert not result.model.inputs.source.shaped.problems
    assert printed(script(result)) == on_screen(result)
