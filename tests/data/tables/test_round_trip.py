"""Random tables, written in each supported form, read back as the same values."""

import csv
import io
import itertools

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib.data.tables import read_table

WORDS = {
    "utf-8": ["Köln", "北京", "a, b; c", 'say "hi"', "owner's", "NB", "=1+1"],
    "utf-8-sig": ["Köln", "北京", "red", "None"],
    "utf-16": ["Köln", "北京", "dark red"],
    "gbk": ["青绿", "乌黑", "浅白", "清晰"],
    "cp1252": ["Größe", "café", "São Paulo", "niño"],
}
SEPARATORS = [",", ";", "\t", "|", " ", "::"]
# The decimal mark, and what stands between thousands.
NUMBERS = [(".", ""), (",", ""), (".", ","), (",", ".")]


def random_frame(rng, words):
    rows = rng.integers(12, 80)
    makers = [
        lambda: rng.normal(0, 5000, rows).round(2),
        lambda: rng.integers(-5, 90_000, rows).astype(float),
        lambda: rng.permutation(np.resize(words, rows)),
    ]
    # At least one column of decimals, so that the file itself settles its decimal mark.
    kinds = rng.permutation([0, 2, *rng.integers(0, 3, rng.integers(1, 6))])
    frame = pd.DataFrame({f"col {chr(97 + at)}": makers[kind]() for at, kind in enumerate(kinds)})
    for row in rng.choice(np.arange(1, rows), 3, replace=False):
        frame.iloc[row, rng.integers(len(kinds))] = np.nan
    return frame


def spelled(value, decimal, thousands, gap):
    if isinstance(value, str):
        return value
    if np.isnan(value):
        return gap
    return f"{value:,.2f}".removesuffix(".00").translate({ord("."): decimal, ord(","): thousands})


def as_text(rng, frame, separator, numbers, header):
    gap = "?" if separator == " " else rng.choice(["", "?", "NaN"])
    rows = [[spelled(value, *numbers, gap) for value in row] for row in frame.itertuples(index=False)]
    if header:
        if rng.random() < 0.3:
            rows.insert(len(rows) // 2, list(frame))
        rows.insert(0, list(frame))
    if rng.random() < 0.3:
        rows = [["Results"], [], *rows, []]
    file = io.StringIO()
    csv.writer(
        file,
        delimiter="\x1f" if separator == "::" else separator,
        quoting=[csv.QUOTE_MINIMAL, csv.QUOTE_ALL][rng.integers(2)],
        lineterminator=rng.choice(["\n", "\r\n"]),
    ).writerows(rows)
    return file.getvalue().replace("\x1f", "::")


def assert_same(table, frame, header):
    names = list(frame) if header else [f"x{at + 1}" for at in range(frame.shape[1])]
    expected = frame.set_axis(names, axis="columns")
    pd.testing.assert_frame_equal(table.frame, expected, check_dtype=False, check_exact=True)


FORMS = list(itertools.product(SEPARATORS, NUMBERS, [True, False]))


@pytest.mark.parametrize(("seed", "form"), list(enumerate(FORMS)), ids=repr)
def test_text_files(seed, form):
    rng = np.random.default_rng(seed)
    separator, numbers, header = form
    for encoding, words in WORDS.items():
        frame = random_frame(rng, words)
        table = read_table(as_text(rng, frame, separator, numbers, header).encode(encoding), "table.txt")
        assert_same(table, frame, header)
        assert (table.separator, table.decimal) == (separator, numbers[0])


@pytest.mark.parametrize("seed", range(8))
def test_workbooks(seed):
    rng = np.random.default_rng(seed)
    frame, header = random_frame(rng, WORDS["utf-8-sig"]), seed % 2 == 0
    book, file = openpyxl.Workbook(), io.BytesIO()
    top, left = rng.integers(1, 4, 2).tolist()
    for row, values in enumerate([list(frame)] * header + frame.to_numpy().tolist(), top):
        for column, value in enumerate(values, left):
            book.active.cell(row, column, None if pd.isna(value) else value)
    book.save(file)
    table = read_table(file.getvalue(), "table.xlsx")
    assert_same(table, frame, header)
    assert table.skip == top - 1
