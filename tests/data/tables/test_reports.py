"""Tables that were made to be read: reports with totals, and survey exports."""

import numpy as np
import pandas as pd
import pytest

from lib.data.tables import read_table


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
