"""What the pages make of ordinary files that lie beside the checkout. How they are read is tested with the reader."""

import csv

import pandas as pd
import pytest

from lib import load_model, read_table, run, save_model
from lib.data import roles
from lib.data.images import read_image
from lib.data.tables import Options
from tests.data.tables.test_cases import case
from tests.shared import shared


def table(name, **options):
    return read_table(case(name), name, Options(**options))


@pytest.mark.parametrize(
    ("name", "link"),
    [("date_zh_ampm.csv", "/svr"), ("date_quarter.csv", "/svr"), ("log_dates_as_digits.csv", "/svr?target=amount")],
)
def test_dates_split_the_rows(name, link):
    assert run(link, table(name)).model.inputs.problem.split.how == "time"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("orange_three_headers.tab", ("kind", 60, 2)),
        ("weka_plain.arff", ("kind", 60, 3)),
        ("r_na_in_class.csv", ("outcome", 108, 2)),
    ],
)
def test_the_classes(name, expected):
    problem = run("/svm", table(name)).model.inputs.problem
    assert (problem.target, len(problem.y), len(problem.classes)) == expected


def test_codes_for_missing_cells_do_not_spoil_the_fit():
    assert run("/svm", table("sentinel_codes.csv")).scores["accuracy"] > 0.93


@pytest.mark.parametrize(
    ("name", "target"), [("durations_mmss.csv", "finish_time"), ("durations_short.xlsx", "finish")]
)
def test_a_duration_can_be_the_target(name, target):
    assert run(f"/svr?target={target}", table(name)).model.inputs.problem.target == target


def test_a_chosen_decimal_mark_holds_for_predictions():
    model = load_model(
        save_model(run("/svr?target=Preis&kernel=linear&epsilon=0.01", table("decimal_train.csv", decimal=",")))
    )
    found = model.apply(shared("../cases/decimal_new.csv"))["predicted"]
    assert found.tolist() == pytest.approx([104_000, 328_000, 204_000], rel=0.05)


def test_columns_and_sheets():
    assert list(roles.features(table("zh_idcard_after_excel.csv")).default) == ["年龄", "收入"]
    assert list(table("zh_units.csv").kinds.values()) == ["category", *["number"] * 4]
    assert list(table("weka_plain.arff").kinds) == ["length", "width", "kind"]
    assert table("comment_lines_25.csv").frame.shape == (60, 3)
    assert table("enc_ja_b_cp932.csv").frame.shape[1] == 4
    chosen = run("/table", table("two_sheets.xlsx", sheet="2024")).rows
    written = pd.read_excel(shared("../cases/two_sheets.xlsx"), "2024", engine="openpyxl")
    assert chosen.to_numpy(float) == pytest.approx(written.to_numpy(float))


def test_real_images_have_their_size_and_transparency():
    with shared("expected.tsv").open(encoding="utf-8") as file:
        expected = [row for row in csv.DictReader(file, delimiter="\t") if row["size"]]
    assert len(expected) >= 10
    for row in expected:
        pixels = read_image(shared(row["file"]).read_bytes())
        assert f"{pixels.shape[1]}x{pixels.shape[0]}" == row["size"]
        seen_through = (pixels[..., 3:] < 255).sum()
        assert f" {seen_through} non-opaque pixels" in row["notes"]
