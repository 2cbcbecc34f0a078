"""One row per customer."""

import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest

from lib import load_model, read_table, run, save_model
from lib.data import summaries
from lib.data.shaping import Shaping
from lib.data.tables.template import Template
from lib.errors import UserError
from lib.i18n import in_language
from tests.export.test_model_file import STORED
from tests.pages.files import purchases
from tests.shared import shared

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
        "days since first date": [18, 11],
        "orders": [2, 1],
        "total amount": [45, None],
        "average amount": [15, None],
        "number of different order_id": [2, 1],
        "most common shop": ["south", "south"],
        "born": [1980, 1990],
    }
    assert "Rows in which that column is empty are left out: 1." in map(str, table.findings)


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
        "days since first date",
        "total amount",
    )


def test_new_rows_may_be_a_log_or_a_summary_and_need_no_target():
    log = read(purchases(300, 30).assign(left=lambda rows: rows["customer_id"] > "C10015"))
    summary = summaries.plan(log, "customer_id")
    like = summaries.summarise(log, summary)
    expected = like.frame.drop(columns="left")
    for frame in (purchases(300, 30).rename(columns=str.upper), expected):
        template = Template.of(like, like.kinds, log, Shaping(summary=summary))
        found = template.rows(template.read(frame.to_csv(index=False).encode(), "new.csv", {}), ["count"], {})
        pd.testing.assert_frame_equal(found.frame, expected)


SALES = b"""InvoiceNo,CustomerID,Quantity,UnitPrice
5000,1014,3,2.5
5000,1014,1,10
5001,1020,4,1.25
5002,1014,2,10
C5003,1014,-1,10
"""
AS_IDS = "kind=identifier:CustomerID&kind=identifier:InvoiceNo"


def test_quantities_and_prices_give_orders_and_spend_net_of_returns():
    rows = run(f"/table?{AS_IDS}&per=CustomerID", read_table(SALES, "sales.csv")).rows
    assert rows[["orders", "total spend"]].to_numpy().tolist() == [[2, 27.5], [1, 5]]
    assert "total UnitPrice" not in rows and rows["number of different InvoiceNo"].tolist() == [3, 1]


def shop(guests=0):
    rng = np.random.default_rng(0)
    customers = np.append(np.zeros(guests, dtype=int), rng.integers(1001, 1031, 300))
    count = len(customers)
    lines = {"quantity": rng.integers(1, 9, count), "price": rng.choice([0.5, 2.5, 8, 20], count)}
    return pd.DataFrame({"customer_id": customers, "order_id": 5000 + np.arange(count) // 2, **lines})


def test_a_lines_whole_price_is_summed_and_a_total_is_not_made_twice():
    log = shop()
    whole = summaries.plan(read(log.assign(price=log["quantity"] * 2.5)), "customer_id")
    assert (whole.amounts, whole.spend) == (("quantity", "price"), ())
    totalled = summaries.plan(read(log.assign(paid=log["quantity"] * log["price"])), "customer_id")
    assert (totalled.amounts, totalled.prices, totalled.spend) == (("quantity", "paid"), ("price",), ())


def test_guests_are_pointed_out_and_left_out_by_a_saved_model_too():
    result = run("/kmeans?per=customer_id&features=spend&features=orders", read(shop(guests=60)))
    assert len(result.rows) == 30
    assert any("such as guests, seem to share “0”, so its 60 rows" in one.text for one in result.findings)
    answered = load_model(save_model(result)).apply(read(shop(guests=60)[55:]))
    assert answered["cluster"].tolist() == result.rows["cluster"].tolist()


def test_customer_0_is_somebody_where_ids_count_from_0():
    log = shop().assign(customer_id=lambda rows: rows["customer_id"] - 1001)
    assert summaries.plan(read(pd.concat([log, log[log["customer_id"] == 0]])), "customer_id").nobody == ()


def test_a_negative_id_is_a_guest_only_among_positive_ones():
    log = shop(guests=60)
    hashed = log.assign(customer_id=-7919 * (log["customer_id"] + 500))
    assert summaries.plan(read(hashed), "customer_id").nobody == ()
    assert summaries.plan(read(log.replace({"customer_id": {0: -1}})), "customer_id").nobody == ("-1",)


def test_guests_are_found_among_ids_that_are_written_with_a_point():
    log = shop(guests=25).rename(columns={"customer_id": "CustomerID"})
    log["CustomerID"] = [f"{id - 1:,}".replace(",", ".") if id else "0" for id in log["CustomerID"]]
    assert summaries.plan(read(log), "CustomerID").nobody == ("0",)


def case(name):
    return read_table(shared(f"../cases/{name}").read_bytes(), name)


def test_the_shared_logs():
    result = run("/kmeans?per=CustomerID", case("log_quantity_price.csv"))
    customer = result.rows.set_index(result.rows["CustomerID"].astype(str)).loc["1014"]
    assert (customer["orders"], customer["total spend"]) == (5, pytest.approx(270.10))
    assert not [name for name in result.model.inputs.columns.features if "Invoice" in name and "days" not in name]
    assert len(run("/table?per=CustomerID", case("log_guest_id_0.csv")).rows) == 37
    offer = next(one for one in run("/table", case("log_unknown_id_name.csv")).findings if one.cure)
    assert offer.cure.changes["per"] == "Kundennummer" and "only 50 different values" in offer.text


def test_sums_and_means_keep_their_unit():
    log = read_table(b"customer,weight\nAnn,2 kg\nBen,3 kg\nAnn,4 kg\n", "log.csv")
    assert summaries.summarise(log, summaries.plan(log, "customer")).units == {
        "weight (sum)": "kg",
        "weight (mean)": "kg",
    }


@pytest.mark.parametrize(("made_in", "downloaded_in"), [("en", "zh"), ("zh", "en")])
def test_a_model_takes_a_summary_in_any_language_or_with_ids(made_in, downloaded_in):
    log = read(purchases(300, 30))
    result = in_language(made_in, run, "/kmeans?per=customer_id", log)
    model = load_model(save_model(result))
    titled = in_language(downloaded_in, run, "/table?per=customer_id", log).rows
    with_ids = summaries.summarise(log, replace(summaries.plan(log, "customer_id"), clock=("date",))).frame
    for rows in (titled, with_ids.to_csv(index=False).encode()):
        assert model.apply(rows)["cluster"].tolist() == (result.model.clustering.labels + 1).tolist()


def test_a_model_of_version_1_takes_todays_summary():
    model = load_model(STORED / "kmeans_log.json")
    log = STORED / "rows.csv"
    rows = run(f"/table?per={model.reading.summary.by}", read_table(log.read_bytes(), log.name)).rows
    assert model.apply(rows)["cluster"].tolist() == model.apply(log)["cluster"].tolist()


def test_a_log_may_have_a_column_that_is_named_like_one_of_its_summary():
    log = purchases(300, 30).assign(**{"Total Amount": lambda rows: 2 * rows["amount"]})
    result = run("/kmeans?per=customer_id&features=amount (sum)", read(log))
    assert load_model(save_model(result)).apply(log)["cluster"].tolist() == result.rows["cluster"].tolist()
