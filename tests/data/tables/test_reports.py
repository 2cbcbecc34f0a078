"""Tables that were made to be read: reports with totals, and survey exports."""

import numpy as np
import pandas as pd
import pytest

from lib.data.tables import Options, read_table


def read(rows):
    return read_table(pd.DataFrame(rows[1:], columns=rows[0]).to_csv(index=False).encode(), "report.csv")


def sums(rows):
    return [round(sum(row[at] for row in rows), 2) for at in (2, 3)]


@pytest.mark.parametrize("label", ["{} Total", "Subtotal", "Total {}", "{}小计", ""])
@pytest.mark.parametrize("seed", range(4))
def test_subtotals_go_and_every_record_stays(label, seed):
    rng, records, lines = np.random.default_rng(seed), [], []
    for region in ("North", "South", "East"):
        shops = rng.choice(["Total", "Shell", "Total Wine"], rng.integers(3, 12))
        block = [[region, shop, int(rng.integers(50, 900)), round(rng.uniform(5, 500), 2)] for shop in shops]
        records += block
        lines += [*block, [label.format(region), "", *sums(block)]]
    table = read([["region", "shop", "units", "revenue"], *lines, [label.format("All"), "", *sums(records)]])
    assert table.frame.to_numpy().tolist() == records
    assert len(table.unused) == 4


def test_no_record_of_a_random_table_is_taken_for_a_sum():
    rng = np.random.default_rng(0)
    for rows in rng.integers(8, 40, 40):
        records = [[rng.choice(["a", "b", ""]), *rng.integers(0, 6, 3)] for _row in range(rows)]
        assert len(read([["label", "x", "y", "z"], *records]).frame) == rows


def test_the_questions_of_a_survey_describe_its_columns():
    answers = np.random.default_rng(0).choice(["Agree", "Neutral", "Disagree"], (20, 2)).tolist()
    table = read([["Q1", "Q2"], ["The food is hot", "The queue is short"], *answers])
    assert table.frame.to_numpy().tolist() == answers
    assert table.descriptions == {"Q1": "The food is hot", "Q2": "The queue is short"}


def test_the_parts_of_a_question_get_names():
    answers = [[100 + n, *row] for n, row in enumerate(np.random.default_rng(0).choice(["yes", "no"], (20, 3)))]
    table = read([["Respondent ID", "Again?", "Rate us", ""], ["", "Response", "Price", "Speed"], *answers])
    assert list(table.frame) == ["Respondent ID", "Again?", "Rate us: Price", "Rate us: Speed"]
    assert len(table.frame) == 20


PUPILS = [[f"pupil {n}", 50 + n % 7, 60.5 + n % 5, 70 + n % 3, "ab"[n % 2]] for n in range(30)]
NAMES, BLANK = ["name", "maths", "art", "music", "class"], [""] * 5


@pytest.mark.parametrize(
    "remarks",
    [
        [BLANK, ["", "checked", "", "by", "Anna"], BLANK, ["see", "", "sheet 2", "", "too"]],
        [["", "", "ask Bob", "", ""], ["", "resit", "", "", "in May"], ["", "", "", 42, ""]],
        [BLANK, ["Key", "out of 100", "out of 80", "oral", "form"], ["", "pass mark", 40, "", ""]],
        [["Notes:", "late", "", "see", "file"], ["updated", "by Anna", "", "2024-05-01", "twice"]],
    ],
)
def test_remarks_scattered_below_a_table_are_not_rows(remarks):
    table = read([NAMES, *PUPILS, *remarks])
    assert table.frame.to_numpy().tolist() == PUPILS
    assert len(table.unused) == len(remarks)
    assert "left out as remarks" in " ".join(map(str, table.notes))


@pytest.mark.parametrize(
    "records",
    [
        [["Ann", "absent", "absent", "absent", "a"], ["Ben", "absent", "absent", "", "b"]],
        [["Ann", "ill", "", "", ""], ["Ben", "", "", "", "a"]],
        [BLANK, ["Ann", 51, "", "", ""], ["Ben", "", 62, "", ""]],
        [["", 51, "", "", "a"], ["", "", 62, "", ""]],
    ],
)
def test_records_with_gaps_at_the_end_of_a_table_are_rows(records):
    assert len(read([NAMES, *PUPILS, *records]).frame) == len(PUPILS) + 2


@pytest.mark.parametrize(
    ("text", "header", "reason", "sure"),
    [
        ("a,b\n1,2\n3,4\n", True, "words where the others have numbers", True),
        ("country,2019,2020\nPeru,1.5,2\nChad,3,4\n", True, "holds years", True),
        ("red,small\nblue,big\nred,big\n", False, "comes again", True),
        ("Ann,Oslo\nBen,Rome\nCem,Lima\n", True, "none of its words comes again", False),
        ("1,2,3,4\n5,3,3,1\n2,2,4,1\n", False, "like the rows below", False),
    ],
)
def test_the_header_has_a_reason_and_a_doubt_is_told(text, header, reason, sure):
    table = read_table(text.encode(), "table.csv")
    guess = table.guesses["header"]
    assert (guess.value, reason in str(guess.reason), guess.sure) == (header, True, sure)
    assert [reason in str(note) for note in table.notes] == ([] if sure else [True])
    assert not read_table(text.encode(), "table.csv", Options(header=header)).notes
