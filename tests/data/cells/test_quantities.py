"""Numbers with units and multipliers, and codes that only look like numbers."""

import numpy as np
import pandas as pd
import pytest

from lib.data.columns import with_kinds
from lib.data.model import Kind
from lib.data.tables import read_table
from lib.data.tables.new_rows import read_like


def file(cells, name="v", separator=","):
    frame = pd.DataFrame({name: cells})
    return frame.assign(other=frame.index % 7 * 3, more="a").to_csv(index=False, sep=separator).encode()


def read(cells, name="v", separator=","):
    return read_table(file(cells, name, separator), "table.csv")


def values(table):
    return [None if pd.isna(value) else value for value in table.frame["v"]]


@pytest.mark.parametrize(
    ("cells", "numbers", "unit"),
    [
        (["556万", "1.2亿", "9707", "1.1万"], [5_560_000, 120_000_000, 9707, 11_000], None),
        (["58㎡", "79.4㎡", "120 m²", "?"], [58, 79.4, 120, None], "㎡"),
        (["6075元", "1.5万元", "¥80"], [6075, 15_000, 80], "元"),
        (["150 kg", "72.5kg", "80 Kgs", "65"], [150, 72.5, 80, 65], "kg"),
        (["6.08M", "950k", "1.2B", "12"], [6_080_000, 950_000, 1_200_000_000, 12], None),
        (["$1.5m", "-$300k", "$2 million", "$900"], [1_500_000, -300_000, 2_000_000, 900], "$"),
        (["1.75 m", "1.8 m", "2 m"], [1.75, 1.8, 2], "m"),
        (["300 K", "273 K", "77 K"], [300, 273, 77], "K"),
        (["-3.5°C", "21°C", "4 ℃"], [-3.5, 21, 4], "°C"),
        (["1,250.5 sq ft", "980 sq ft", "2,100 sq ft"], [1250.5, 980, 2100], "sq ft"),
        (["1.250,5 km/h", "9,5 km/h", "2.100 km/h"], [1250.5, 9.5, 2100], "km/h"),
    ],
)
def test_units_go_and_multipliers_count_in_the_first_file_and_in_later_ones(cells, numbers, unit):
    table = read(cells)
    assert (values(table), table.kinds["v"], table.units.get("v")) == (numbers, "number", unit)
    assert table.written["v"].tolist() == cells
    assert [values(read_like(file([cell]), "new.csv", table))[0] for cell in cells] == numbers


def test_any_amount_comes_back_from_its_short_form():
    rng = np.random.default_rng(0)
    for multipliers in ({"万": 10**4, "亿": 10**8}, {"K": 10**3, "M": 10**6, "B": 10**9}):
        hundredths, suffixes = rng.integers(100, 99_999, 500), rng.choice(list(multipliers), 500)
        table = read([f"{number / 100}{suffix}" for number, suffix in zip(hundredths, suffixes, strict=True)])
        assert values(table) == [n * multipliers[suffix] // 100 for n, suffix in zip(hundredths, suffixes, strict=True)]


def test_a_few_multipliers_in_a_long_column_are_found_and_named():
    table = read([*range(1000, 9000), "1.2万"])
    assert (values(table)[-1], str(table.notes[0])) == (12_000, "In “v”, “1.2万” is read as 12,000.")


def test_different_units_are_never_on_one_scale():
    table = read(["70 kg", "150 lb", "80 kg", "160 lb", "65 kg"])
    assert table.kinds["v"] != "number"
    assert "mixes units such as kg and lb" in str(table.notes[0])
    chosen = with_kinds(table, {"v": Kind.NUMBER})
    assert (values(chosen), chosen.units) == ([70, None, 80, None, 65], {"v": "kg"})
    rare = read([*(f"{n} kg" for n in range(50, 70)), "150 lb"])
    assert (values(rare)[-1], "not numbers in kg count as missing: 1" in str(rare.notes[0])) == (None, True)


@pytest.mark.parametrize(
    ("training", "later"),
    [(["70 kg", "80 kg", "65 kg"], "150 lb"), (["$70", "$80", "$65"], "€70"), (["1.7", "1.8", "1.6"], "1.75m")],
)
def test_another_unit_in_a_later_file_is_a_missing_cell_with_a_note(training, later):
    table = read_like(file([later, "72"]), "new.csv", read(training))
    assert values(table) == [None, 72]
    assert f"such as “{later}”" in str(table.notes[0])


@pytest.mark.parametrize(
    "cells",
    [
        ["3G", "4G", "5G"],
        ["2K", "4K", "8K"],
        ["1班", "2班", "3班"],
        ["1st", "2nd", "3rd", "4th"],
        ["1st class", "2nd class", "3rd class"],
        ["170a", "171a", "172a", "171b", "221b"],
        ["1980s", "1990s", "2000s"],
        ["12A", "31C", "44B", "27K"],
        ["3室2厅", "2室1厅", "1室1厅"],
        ["12 Elm St", "7 Oak Rd", "95 High St", "31 Mill Lane"],
    ],
)
def test_labels_that_begin_with_a_number_stay_labels(cells):
    table = read(cells * 3)
    assert (table.kinds["v"], values(table), table.notes) == ("category", cells * 3, ())


def test_the_way_back_to_labels_keeps_the_units():
    cells = ["1,5 kg", "2,25 kg", "1.000 kg"]
    labels = with_kinds(read(cells, separator=";"), {"v": Kind.CATEGORY})
    assert (values(labels), labels.units) == (cells, {})
    assert values(with_kinds(labels, {"v": Kind.NUMBER})) == [1.5, 2.25, 1000]


@pytest.mark.parametrize("name", ["InvoiceNo", "Beleg"])
@pytest.mark.parametrize("form", ["C{}", "{}B"])
def test_numbers_of_which_some_have_a_letter_are_identifiers(name, form):
    cells = [form.format(5000 + n // 2) if n % 20 == 0 else str(5000 + n // 2) for n in range(100)]
    table = read(cells, name)
    assert (table.kinds[name], table.frame[name].tolist(), table.notes) == ("identifier", cells, ())


def test_invoice_numbers_are_identifiers_without_any_cancellation():
    assert read([5000 + n // 3 for n in range(90)], "InvoiceNo").kinds["InvoiceNo"] == "identifier"


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("身份证号", ["9.90101E+17", "9.52204E+17"], "identifier"),
        ("card no", ["4.53201E+15", "5.42523E+15"], "identifier"),
        ("Ausweis", ["9.90101E+17", "1.10105E+17"], "identifier"),
        ("GDP", ["2.14332E+13", "3.86112E+12"], "number"),
        ("mass", ["5.972E+24", "4.867E+24"], "number"),
    ],
)
def test_ids_that_a_spreadsheet_has_rounded(name, cells, kind):
    table = read(cells * 20, name)
    assert (table.kinds[name], any("rounded" in str(note) for note in table.notes)) == (kind, kind == "identifier")
