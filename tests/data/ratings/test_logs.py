import json

import numpy as np
import pandas as pd
import pytest

from lib.errors import UserError
from tests.data.ratings.test_ratings import notes, read, rows
from tests.ratings import purchases
from tests.shared import SHARED

PAIRS = [("Ann", "Jam", 1), ("Ann", "Tea", 1), ("Ben", "Tea", 1), ("Cai", "Jam", 1)]
BASKETS = {"Ann": ["Tea", "Jam"], "Ben": ["Tea"], "Cai": ["Jam"]}


@pytest.mark.parametrize(
    "text",
    [
        "customer,product\nAnn,Tea\nAnn,Jam\nBen,Tea\nCai,Jam\n",
        "product;customer\nTea;Ann\nJam;Ann\nTea;Ben\nJam;Cai\nTea;Ann\n",
        "Ann,Tea\nAnn,Jam\nBen,Tea\nCai,Jam\n",
        "order_id,customer_id,sku,price\n1,Ann,Tea,2.5\n1,Ann,Jam,3\n2,Ben,Tea,2\n3,Cai,Jam,3\n",
        "basket,item\nAnn,Tea\nAnn,Jam\nBen,Tea\nCai,Jam\n",
        "user,Tea,Jam\nAnn,1,1\nBen,1,\nCai,,1\n",
        json.dumps(BASKETS),
        json.dumps([{"user": user, "item": item} for user, item, one in PAIRS]),
        json.dumps({"user": ["Ann", "Ann", "Ben", "Cai"], "item": ["Tea", "Jam", "Tea", "Jam"]}),
    ],
)
def test_every_form_of_pairs_is_a_log_of_ones(text):
    found = read(text)
    assert (rows(found), found.is_log, found.times) == (PAIRS, True, None)


def test_quantities_add_up_and_a_return_cancels_a_purchase():
    found = read("customer,product,qty\nAnn,Tea,2\nAnn,Tea,3\nAnn,Jam,1\nAnn,Jam,-1\nBen,Tea,4\nBen,Jam,0\n")
    assert (rows(found), found.is_log) == ([("Ann", "Tea", 5), ("Ben", "Tea", 4)], True)
    assert "added up: 2" in notes(found) and "as after a return, are left out: 2" in notes(found)
    with pytest.raises(UserError, match="above 0"):
        read("customer,product,qty\nAnn,Tea,0\nBen,Jam,0\n")


def test_a_shops_export():
    found = read(
        "InvoiceNo,StockCode,Quantity,InvoiceDate,UnitPrice,CustomerID,Country\n"
        "1,85A,6,13/01/2011 08:26,2.55,17850,UK\n1,71,6,13/01/2011 08:26,3.39,17850,UK\n"
        "2,85A,2,01/02/2011 09:00,2.55,13047,FR\n3,85A,1,02/01/2011 10:00,2.10,17850,UK\n"
    )
    assert (found.reading.roles, found.reading.time) == (("CustomerID", "StockCode", "Quantity"), "InvoiceDate")
    assert list(found.frame["rating"]) == [7, 6, 2]
    assert list(np.argsort(found.times)) == [0, 1, 2]


@pytest.mark.parametrize("header", [True, False])
def test_unnamed_counts_and_times_are_told_by_their_values(header):
    frame = purchases()[["customer", "product"]].drop_duplicates()
    rng = np.random.default_rng(0)
    frame = frame.assign(weight=rng.lognormal(5, 1, len(frame)).round(), at=rng.integers(1e9, 1.5e9, len(frame)))
    found = read(frame.to_csv(index=False, header=header))
    assert found.is_log and list(found.frame["rating"]) == list(frame["weight"])
    assert list(found.times) == list(frame["at"])
    assert set(read(frame.drop(columns="weight").to_csv(index=False, header=header)).frame["rating"]) == {1}


@pytest.mark.parametrize("owner", ["customer", "product"])
@pytest.mark.parametrize("name", ["rating", "score", "mood"])
def test_what_only_describes_a_user_or_an_item_is_neither_the_rating_nor_the_time(owner, name):
    frame = purchases()[["customer", "product"]].drop_duplicates()
    codes = pd.factorize(frame[owner])[0]
    frame = frame.assign(**{name: codes % 5 + 1}, first_date=pd.Timestamp("2020-01-01") + pd.to_timedelta(codes, "D"))
    found = read(frame.to_csv(index=False))
    assert (found.reading.roles[2], found.is_log, found.times) == ("", True, None)
    found = read(frame.assign(stars=np.arange(len(frame)) % 5 + 1).to_csv(index=False))
    assert (found.reading.roles[2], found.is_log) == ("stars", False)


def test_of_dated_ratings_the_latest_counts():
    found = read("user,item,rating,date\nAnn,Up,5,2024-03-01\nAnn,Up,2,2023-01-01\nBen,Up,3,2022-01-01\n")
    assert rows(found) == [("Ann", "Up", 5), ("Ben", "Up", 3)]


def test_unclear_columns_are_guessed_and_can_be_chosen():
    text = "a,b,c\nx,Ann,Tea\ny,Ann,Jam\nx,Ben,Tea\nx,Cai,Jam\n"
    assert read(text).unsure and not read("user,item,c\nAnn,Tea,x\nBen,Jam,y\n").unsure
    assert rows(read(text, roles=("b", "c", ""))) == PAIRS
    with pytest.raises(UserError, match="neither dates nor numbers"):
        read(text, roles=("b", "c", ""), time="a")


@pytest.mark.skipif(not (SHARED.parent / "cases").exists(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    ("name", "value", "is_log"),
    [("pairs_only", "", True), ("play_counts", "plays", True), ("site_score_first", "my_score", False)],
)
def test_the_shared_cases(name, value, is_log):
    found = read((SHARED.parent / f"cases/ratings_{name}.csv").read_bytes())
    assert (found.reading.roles[2], found.is_log, len(found.frame)) == (value, is_log, 320)
