"""From a file of new rows to its download."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from lib.data.answers import with_columns
from lib.data.tables.new_rows import read_like
from lib.errors import UserError
from lib.ml.saved import features, new_rows
from tests.data.tables.test_tables import read
from tests.export.test_spreadsheets import csv_rows
from tests.ml.made import problem_of

LINES = [f"{n}.{n}00;{['north', 'south'][n % 2]};{n + 8}:30;{2200 * n}\n" for n in range(1, 10)]


def predicted(text):
    """The new rows and their download. The price is twice the area."""
    like = read("area;shop;opens;price\n" + "".join(LINES * 4), decimal=",")
    problem = problem_of(like, classify=False)
    table = read_like(text.encode(), "new.csv", like)
    rows = new_rows.from_table(features.of_problem(problem), table)
    prices = LinearRegression().fit(problem.X, problem.y).predict(rows.X)
    return rows, csv_rows(with_columns(table, {"price": np.rint(prices).astype(int)}, rows.skipped))


def test_every_record_gets_its_result_or_its_reason():
    rows, download = predicted(
        "id;area;shop;opens\na;2.500;north;9:30\nb;;;\nc;1;2;south;9:30\nd;1e200;north;9:30\ne;1e999;west;9:30\n"
        "f;8.100;south;9:30\n"
    )
    assert [(line[0], *line[-2:]) for line in download] == [
        ("id", "price", "no result because"),
        ("a", "5000", ""),
        ("b", "", "no feature has a usable value"),
        ("c", "", "line 4 has more cells than the table has columns"),
        ("d", "", "“area” is too large to compute with"),
        ("e", "", "“area” is too large to compute with"),
        ("f", "16200", ""),
    ]
    assert (rows.positions.tolist(), rows.filled, rows.beyond.empty, rows.unseen.empty) == ([0, 4], 0, True, True)


@pytest.mark.parametrize("line", [";north;9:30", "2.500;;9:30", "2.500;north;", "?;north;9:30", "2.500;north;late"])
def test_a_column_without_values_is_filled_in_and_comes_back(line):
    rows, download = predicted(f"area;shop;opens\n{line}\n{line}\n")
    assert rows.filled == 2
    assert download[0] == ["area", "shop", "opens", "price"]
    assert download[1][:3] == line.replace(".", "").split(";")


def test_a_file_with_no_row_to_predict_is_refused_with_the_reason():
    with pytest.raises(UserError, match="no feature has a usable value"):
        predicted("id;area;shop;opens\na;;;\n")


def test_a_label_is_known_in_every_spelling_that_training_would_merge():
    rows, _download = predicted("area;shop;opens\n2.500;North.;9:30\n2.500;ｓｏｕｔｈ;9:30\n")
    assert (rows.inputs["shop"].tolist(), rows.unseen.empty) == (["north", "south"], True)
