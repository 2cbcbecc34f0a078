"""One row per customer."""

import json
from dataclasses import asdict

import pandas as pd
import pytest

from lib import read_table, run
from lib.data import summaries
from lib.data.tables.template import Template
from lib.errors import UserError
from tests.pages.files import purchases

LOG = b"""customer_id,order_id,date,amount,shop,born
007,A,13/01/2024,10,north,1980
7,B,20/01/2024,,south,1990
007,A,13/01/2024,5,south,1980
,C,31/01/2024,3,north,1970
007,D,21/01/2024,30,south,
"""


def read(frame):
    return read_table(frame.to_csv(index=False).encode(), "log.csv")


def test_a_summary_worked_by_hand():
    table = run("/table?kind=identifier:customer_id&kind=identifier:order_id&per=customer_id", read_table(LOG, "a.csv"))
    assert table.rows.astype(object).where(table.rows.notna(), None).to_dict("list") == {
        "customer_id": ["007", "7"],
        "count": [3, 1],
        "days since last date": [10, 11],
        "amount (sum)": [45, None],
        "amount (mean)": [15, None],
        "order_id (distinct)": [2, 1],
        "shop (commonest)": ["south", "south"],
        "born": [1980, 1990],
    }
    assert "Rows without one are left out: 1." in map(str, table.findings)


def test_a_saved_summary_is_repeated_on_another_file_and_agrees_with_pandas():
    saved = json.dumps(asdict(summaries.plan(read(purchases(300, 30)), "customer_id")))
    log = purchases(900, 70, seed=1)
    found = summaries.summarise(read(log), summaries.Summary(**json.loads(saved))).frame.set_index("customer_id")
    groups = log.groupby("customer_id")
    expected = {
        "count": groups.size(),
        "days since last date": (log["date"].max().normalize() - groups["date"].max().dt.normalize()).dt.days,
        "amount (sum)": groups["amount"].sum(),
        "amount (mean)": groups["amount"].mean(),
        "category (commonest)": groups["category"].agg(lambda labels: labels.mode()[0]),
    }
    pd.testing.assert_frame_equal(found.sort_index(), pd.DataFrame(expected))
    with pytest.raises(UserError, match="no column “customer_id”"):
        summaries.summarise(read(log.drop(columns="customer_id")), summaries.Summary(**json.loads(saved)))


@pytest.mark.parametrize(("name", "customers", "offered"), [("customer_id", 50, 1), ("Client", 10, 1), ("id", 190, 0)])
def test_it_is_offered_where_an_identifier_repeats(name, customers, offered):
    table = read(purchases(200, customers).rename(columns={"customer_id": name}))
    assert summaries.repeating(table) == [name] * offered


def test_the_segments_are_of_customers():
    result = run("/kmeans?per=customer_id", read(purchases(2000, 100)))
    assert len(result.rows) == 100
    assert result.model.inputs.columns.features[:4] == (
        "count",
        "days since last date",
        "amount (sum)",
        "amount (mean)",
    )


def test_new_rows_may_be_a_log_or_a_summary_and_need_no_target():
    log = read(purchases(300, 30).assign(left=lambda rows: rows["customer_id"] > "C10015"))
    summary = summaries.plan(log, "customer_id")
    like = summaries.summarise(log, summary)
    expected = like.frame.drop(columns="left")
    for frame in (purchases(300, 30).rename(columns=str.upper), expected):
        template = Template.of(like, like.kinds, log, summary)
        found = template.rows(template.read(frame.to_csv(index=False).encode(), "new.csv", {}), ["count"], {})
        pd.testing.assert_frame_equal(found.frame, expected)
