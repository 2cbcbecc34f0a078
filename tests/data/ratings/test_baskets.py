"""Baskets in every form, shops' exports, and the questions that a doubtful file raises."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from lib import run
from lib.analysis.form import Form
from lib.analysis.recommender.inputs import Layout
from lib.data.ratings import read_ratings
from lib.data.ratings.baskets import lines_of, look_like_baskets
from lib.errors import UserError
from tests.data.ratings.test_ratings import notes, read, rows
from tests.shared import SHARED

GOODS = ["milk", "brown bread", "jam", "tea", "eggs", "rice", "Käse", "beer", "book", "soap", "牛奶", "baker's yeast"]


def shopping(seed, count=60):
    rng = np.random.default_rng(seed)
    baskets = [rng.choice(GOODS, rng.integers(1, 7), replace=False).tolist() for _basket in range(count)]
    # Some programs write every basket in the order of their catalogue.
    return [sorted(basket) for basket in baskets] if seed % 2 else baskets


def contents(found):
    return sorted(sorted(items) for _user, items in found.frame.groupby("user")["item"])


def lines(baskets, separator=",", before=lambda number, basket: []):
    return "".join(separator.join([*before(at, basket), *basket]) + "\n" for at, basket in enumerate(baskets))


def in_cells(baskets, write):
    return pd.DataFrame({"order": range(500, 500 + len(baskets)), "items": map(write, baskets)})


def padded(baskets):
    return pd.DataFrame([dict(enumerate(basket)) for basket in baskets])


def ticks(baskets):
    return pd.DataFrame([{good: good in basket for good in GOODS} for basket in baskets])


def sheet(frame, **options):
    buffer = io.BytesIO()
    frame.to_excel(buffer, engine="xlsxwriter", index=False, **options)
    return buffer.getvalue()


FORMS = {
    "lines": lines,
    "semicolons": lambda baskets: lines(baskets, ";"),
    "tabs": lambda baskets: lines(baskets, "\t"),
    "spaces after commas": lambda baskets: lines(baskets, ", "),
    "under a title": lambda baskets: "Baskets of May\n\n" + lines(baskets),
    "padded": lambda baskets: padded(baskets).to_csv(index=False, header=False),
    "as pandas writes them": lambda baskets: padded(baskets).to_csv(),
    "Item 1, Item 2": lambda baskets: padded(baskets).add_prefix("Item ").to_csv(index=False),
    "before a total": lambda baskets: padded(baskets).assign(total=9.5).to_csv(index=False, header=False),
    "a column each": lambda baskets: ticks(baskets).apply(lambda had: had.map({True: had.name})).to_csv(index=False),
    "in a code fence": lambda baskets: f"```csv\n{lines(baskets)}```\n",
    "after an id": lambda baskets: lines(baskets, before=lambda number, basket: [f"T{number}"]),
    "after their size": lambda baskets: lines(baskets, before=lambda number, basket: [str(len(basket))]),
    "after a date": lambda baskets: lines(baskets, before=lambda number, basket: [f"2024-05-0{number // 9 + 1}"]),
    "quoted lines": lambda baskets: "".join(f'"{",".join(basket)}"\n' for basket in baskets),
    "sheet": lambda baskets: sheet(padded(baskets), header=False),
    "JSON": json.dumps,
    "cell": lambda baskets: in_cells(baskets, ", ".join).to_csv(index=False),
    "cell with bars": lambda baskets: in_cells(baskets, "|".join).to_csv(index=False),
    "cell with semicolons": lambda baskets: in_cells(baskets, ";".join).to_csv(index=False),
    "cell from Python": lambda baskets: in_cells(baskets, repr).to_csv(index=False),
    "cell from JSON": lambda baskets: in_cells(baskets, json.dumps).to_csv(index=False),
    "cell from R": lambda baskets: in_cells(baskets, lambda basket: f"{{{','.join(basket)}}}").to_csv(index=False),
    "cell alone": lambda baskets: in_cells(baskets, ", ".join)[["items"]].to_csv(index=False),
    "cell after a date": lambda baskets: (
        in_cells(baskets, ", ".join).assign(order="2024-05-01").rename(columns={"order": "day"}).to_csv(index=False)
    ),
    "cell in a sheet": lambda baskets: sheet(in_cells(baskets, "、".join)),
    "records": lambda baskets: in_cells(baskets, list).to_json(orient="records"),
    "0 and 1": lambda baskets: ticks(baskets).astype(int).to_csv(index=False),
    "0 and 1 after an id": lambda baskets: ticks(baskets).astype(int).rename_axis("order").to_csv(),
    "0 and 1 with a total": lambda baskets: ticks(baskets).astype(int).assign(total=9.5).rename_axis("id").to_csv(),
    "True and False": lambda baskets: ticks(baskets).to_csv(),
    "yes and no": lambda baskets: ticks(baskets).map({True: "yes", False: "no"}.get).to_csv(index=False),
    "WAHR and FALSCH": lambda baskets: ticks(baskets).map({True: "WAHR", False: "FALSCH"}.get).to_csv(index=False),
    "crosses": lambda baskets: ticks(baskets).map({True: "x", False: ""}.get).rename_axis("customer").to_csv(),
    "0 and 1, turned round": lambda baskets: ticks(baskets).astype(int).T.rename_axis("product").to_csv(),
}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_baskets_and_asks_nothing(form, seed):
    baskets = shopping(seed)
    found = read(FORMS[form](baskets), "baskets.json" if form == "JSON" else "baskets.csv")
    assert contents(found) == sorted(map(sorted, baskets))
    assert found.is_log and set(found.frame["rating"]) == {1}
    assert not found.questions


@pytest.mark.parametrize("separator", [" ", ","])
def test_items_can_be_numbers(separator):
    baskets = [[str(GOODS.index(good) + 1) for good in basket] for basket in shopping(3)]
    assert contents(read(lines(baskets, separator))) == sorted(map(sorted, baskets))
    named = read(lines(baskets, separator, before=lambda number, basket: [str(number + 1)]))
    assert contents(named) == sorted(map(sorted, baskets))


@pytest.mark.parametrize("seed", range(20))
def test_ratings_with_gaps_are_never_baskets(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(3, 40))
    long = pd.DataFrame(
        {"a": rng.integers(1, 9, count), "b": np.arange(count) % 13 + 1, "c": rng.integers(1, 6, count)}
    )
    long["d"] = np.where(rng.random(count) < 0.5, "seen", "")
    assert not look_like_baskets(lines_of(long.to_csv(index=False, header=bool(seed % 2)).encode()))
    ranks = [dict(zip(GOODS, rng.permutation(5)[: rng.integers(2, 6)] + 1, strict=False)) for _user in range(count)]
    wide = pd.DataFrame(ranks, dtype="Int64").add_prefix("user ", axis=0)
    assert read(wide.to_csv()).reading.layout == "users"


def test_the_limit_holds_for_baskets(monkeypatch):
    monkeypatch.setattr("lib.data.ratings.rows.MAX_RATINGS", 100)
    for form in ("lines", "cell", "0 and 1"):
        with pytest.raises(UserError, match="limit of 100"):
            read(FORMS[form](shopping(0)))


def answered(text):
    """The file as it is read after a click on the button of the page's one question."""
    found = read(text)
    (cure,) = [finding.cure for finding in run("/recommender", found).findings if finding.cure]
    form = Form({name: [value] for name, value in cure.changes.items() if value is not None})
    again = read_ratings(text.encode(), "ratings.txt", form.read(Layout, found).beyond(found.reading))
    assert not form.notices and not again.questions
    return again


def test_in_a_few_lines_the_first_cell_is_asked_about():
    text = "Ann,tea,jam,milk\nBen,jam,tea\nCai,milk\nDee,tea,milk,jam,rice\n"
    assert set(read(text).frame["user"]) == {"Ann", "Ben", "Cai", "Dee"}
    assert contents(answered(text))[0] == ["Ann", "jam", "milk", "tea"]


def test_a_comma_within_names_makes_no_list():
    names = [f"{thing}, {colour}" for thing in ("Mug", "Hat", "Pen") for colour in ("red", "blue")]
    found = read(pd.DataFrame({"customer": list("abcd") * 3, "product": names * 2}).to_csv(index=False))
    assert set(found.frame["item"]) == set(names) and not found.questions


def test_lists_under_a_name_that_does_not_say_so_are_asked_about():
    text = in_cells(shopping(0), ", ".join).set_axis(["customer", "product"], axis=1).to_csv(index=False)
    assert set(read(text).frame["item"]) == set(GOODS)
    assert len(answered(text).frame) == 60


def test_zeros_beside_empty_cells_are_asked_about():
    text = "user,Up,Heat,Jaws\nAnn,1,0,\nBen,,1,\nCai,0,,1\n"
    assert (len(read(text).frame), read(text).is_log) == (5, False)
    assert rows(answered(text)) == [("Ann", "Up", 1), ("Ben", "Heat", 1), ("Cai", "Jaws", 1)]


def orders():
    baskets = shopping(0)
    frame = pd.DataFrame({"order": range(1001, 1061), "product": baskets}).explode("product", ignore_index=True)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["order"] - 1001, "D")
    return frame.assign(customer=frame["order"] % 23 + 12000, date=days, code=frame["product"].map(GOODS.index) + 85000)


@pytest.mark.parametrize("kept", [["order"], ["date"]])
@pytest.mark.parametrize("name", ["store", "Line No", "add_to_cart_order", "Zeile", "Filiale"])
def test_a_store_or_line_number_is_no_rating(name, kept):
    frame = orders()
    numbers = frame["order"] % 5 + 1 if name in ("store", "Filiale") else frame.groupby("order").cumcount() + 1
    found = read(frame[["customer", "product", *kept]].assign(**{name: numbers}).to_csv(index=False))
    assert (found.reading.roles, found.is_log, found.questions) == (("customer", "product", ""), True, ())


def test_a_number_of_unknown_meaning_is_asked_about():
    frame = orders().assign(Lager=lambda frame: np.random.default_rng(0).integers(1, 6, len(frame)))
    log = frame[["customer", "product", "date", "Lager"]].to_csv(index=False)
    assert (read(log).reading.roles[2], answered(log).reading.roles[2]) == ("", "Lager")
    pairs = frame[["customer", "product", "Lager"]].drop_duplicates(["customer", "product"]).to_csv(index=False)
    assert (read(pairs).is_log, answered(pairs).is_log) == (False, True)


def bought(frame):
    """Each line is for two pieces."""
    return sorted(
        (str(user), item, 2 * count) for (user, item), count in frame.groupby(["customer", "product"]).size().items()
    )


def test_online_retails_columns():
    frame = orders()
    columns = {
        "InvoiceNo": frame["order"].astype(str),
        "StockCode": frame["code"],
        "Description": frame["product"],
        "Quantity": 2,
        "InvoiceDate": frame["date"].dt.strftime("%m/%d/%Y 8:26"),
        "UnitPrice": 2.55,
        "CustomerID": frame["customer"].astype(float),
        "Country": "United Kingdom",
    }
    remark = ["999", 85000, "damaged", -3, "01/01/2024 8:26", 0, None, "United Kingdom"]
    found = read(pd.concat([pd.DataFrame([remark], columns=list(columns)), pd.DataFrame(columns)]).to_csv(index=False))
    assert rows(found) == bought(frame)
    assert (found.reading.time, found.unsure, found.questions) == ("InvoiceDate", False, ())


@pytest.mark.parametrize("email_in_every_line", [True, False])
def test_shopifys_columns(email_in_every_line):
    frame = orders().assign(customer=lambda frame: frame["customer"].astype(str) + "@example.com")
    first = ~frame["order"].duplicated()
    columns = {
        "Name": "#" + frame["order"].astype(str),
        "Email": frame["customer"].where(first | email_in_every_line),
        "Financial Status": np.where(first, "paid", ""),
        "Paid at": frame["date"].dt.strftime("%Y-%m-%d 10:05:00 -0500").where(first),
        "Shipping": (frame["order"] % 4).where(first),
        "Total": (frame["order"] % 70 + 0.5).where(first),
        "Created at": frame["date"].dt.strftime("%Y-%m-%d 10:00:00 -0500"),
        "Lineitem quantity": 2,
        "Lineitem name": frame["product"],
        "Lineitem price": 2.5,
        "Lineitem sku": frame["code"].where(frame["code"] % 3 > 0),
        "Billing Name": np.where(first, "A customer", ""),
    }
    found = read(pd.DataFrame(columns).to_csv(index=False))
    assert rows(found) == bought(frame)
    assert (found.reading.time, found.unsure, found.questions) == ("Created at", False, ())
    without_addresses = read(pd.DataFrame(columns).assign(Email="").to_csv(index=False))
    assert contents(without_addresses) == sorted(map(sorted, shopping(0)))


def test_a_description_of_each_row_is_no_title_and_a_title_stands_in_for_a_missing_code():
    frame = orders()[["customer", "code"]].set_axis(["customer", "sku"], axis=1)
    remarks = read(frame.assign(description=[f"Remark {at}" for at in frame.index]).to_csv(index=False))
    assert remarks.frame["item"].str.isdigit().all()
    found = read("customer,sku,description\nAnn,7,Tea\nBen,,Tea\nBen,,Jam\nCai,8,Rice\n")
    assert rows(found) == [("Ann", "Tea", 1), ("Ben", "Jam", 1), ("Ben", "Tea", 1), ("Cai", "Rice", 1)]


def test_the_guests_id_is_left_out():
    frame = orders()[["order", "customer", "product"]]
    found = read(frame.assign(customer=frame["customer"].mask(frame["order"] % 4 == 0, 0)).to_csv(index=False))
    assert "0" not in set(found.frame["user"]) and "“0” is left out, because all guests" in notes(found)
    walk_ins = frame["customer"].astype(str).mask(frame["order"] % 4 == 0, "Walk-in")
    assert "Walk-in" not in set(read(frame.assign(customer=walk_ins).to_csv(index=False)).frame["user"])
    counted_from_0 = read(frame.assign(customer=frame["customer"] - 12000).to_csv(index=False))
    assert counted_from_0.frame["user"].nunique() == 23


@pytest.mark.skipif(not (SHARED.parent / "cases").exists(), reason="../shared/cases is absent")
@pytest.mark.parametrize(
    ("name", "users", "items"),
    [
        ("baskets_one_per_line", 150, 15),
        ("baskets_one_hot_id", 150, 15),
        ("log_guest_id_0", 37, 30),
        ("log_store_number", 50, 25),
    ],
)
def test_the_shared_cases(name, users, items):
    found = read((SHARED.parent / f"cases/{name}.csv").read_bytes())
    assert (found.frame["user"].nunique(), found.frame["item"].nunique()) == (users, items)
    assert found.is_log and not found.questions
