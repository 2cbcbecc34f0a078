"""Ordinary files that tools of this kind misread. They lie beside the checkout."""

import csv
import io

import pandas as pd
import pytest

from lib.data.images import read_image
from lib.data.tables import Options, read_table
from lib.data.tables.new_rows import read_like
from tests.shared import shared

# The rows, the missing cells, a column and its kind, and words of a note.
CASES = {
    "sentinel_codes.csv": (120, 16, "pulse", "number", "9999 is taken"),
    "r_na_in_class.csv": (120, 12, "outcome", "category", "NA is taken"),
    "subtotals.csv": (36, 0, "units", "number", "totals are left out: 4"),
    "merged_class.xlsx": (60, 0, "species", "category", ""),
    "hidden_rows.xlsx": (60, 0, "kind", "category", "20 of the 60 rows are hidden"),
    "formulas_uncached.xlsx": (60, 0, "kind", "category", "no saved values"),
    "stray_far_cell.xlsx": (49, 0, "a", "number", "Stray cells"),
    "comment_lines_25.csv": (60, 0, "kind", "category", ""),
    "survey_three_headers.csv": (60, 0, "Q1", "number", ""),
    "survey_likert_two_headers.csv": (60, 0, "Q4", "category", ""),
    "orange_three_headers.tab": (60, 0, "kind", "category", ""),
    "r_rownames_one_column.csv": (30, 0, "x", "number", ""),
    "weka_plain.arff": (60, 0, "kind", "category", ""),
    "spss.sav": (120, 0, "outcome", "category", ""),
    "excel_russian.csv": (40, 0, "Город", "category", ""),
    "excel_big5.csv": (40, 0, "購買", "category", ""),
    "excel_turkish.csv": (40, 0, "Şehir", "category", ""),
    "zh_units.csv": (120, 0, "总价", "number", "“556万” is read as 5,560,000"),
    "zh_wan_few.csv": (120, 0, "销量", "number", "“1.0万” is read as 10,000"),
    "log_dates_as_digits.csv": (300, 0, "date", "date", ""),
    "date_zh_ampm.csv": (100, 0, "日期", "date", ""),
    "date_quarter.csv": (100, 0, "日期", "date", ""),
    "zh_idcard_after_excel.csv": (120, 0, "身份证号", "identifier", "has rounded the ids"),
    "stata_labelled_refusals.dta": (120, 8, "trust", "number", "77, 88 is taken"),
    "log_quantity_price.csv": (300, 0, "InvoiceNo", "identifier", ""),
    "enc_pounds_cp1252.csv": (300, 0, "price", "number", ""),
    "durations_mmss.csv": (60, 0, "finish_time", "number", "1948 seconds"),
    "durations_short.xlsx": (60, 0, "finish", "number", "9526 seconds"),
}


def case(name):
    return shared(f"../cases/{name}").read_bytes()


@pytest.mark.parametrize("name", CASES)
def test_table(name):
    rows, missing, column, kind, note = CASES[name]
    table = read_table(case(name), name)
    assert (len(table.frame), table.frame.isna().sum().sum(), table.kinds[column]) == (rows, missing, kind)
    assert note in " ".join(map(str, table.notes))
    assert bool(table.notes) == bool(note)


@pytest.mark.parametrize("name", [name for name in CASES if name.endswith((".csv", ".tab"))])
def test_saved_another_way_it_reads_the_same(name):
    table = read_table(case(name), name)
    rows = list(csv.reader(io.StringIO(case(name).decode(table.encoding)), delimiter=table.separator))
    for separator, encoding, end in [(";", "utf-8-sig", "\r\n"), ("\t", "utf-16", "\n"), ("|", table.encoding, "\r")]:
        file = io.StringIO()
        csv.writer(file, delimiter=separator, lineterminator=end).writerows(rows)
        pd.testing.assert_frame_equal(read_table(file.getvalue().encode(encoding), name).frame, table.frame)


def test_a_chosen_decimal_mark_holds_for_new_rows():
    training = read_table(case("decimal_train.csv"), "train.csv", Options(decimal=","))
    assert read_like(case("decimal_new.csv"), "new.csv", training).frame["Flaeche"].tolist() == [2500, 8100, 5000]


def test_refusals_do_not_count_in_a_mean():
    table = read_table(case("stata_labelled_refusals.dta"), "survey.dta")
    assert table.frame["trust"].mean() == pytest.approx(5.04, abs=0.005)


def test_images():
    avif, heic = read_image(case("photo.avif")), read_image(case("photo.heic"))
    assert avif.shape == heic.shape == (48, 64, 3)
    assert abs(avif.astype(int) - heic).mean() < 10  # The same picture, from two lossy encoders.
    assert (read_image(case("grey4_transparent.png"))[..., 3] == 0).mean() == 0.5
