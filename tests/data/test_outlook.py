"""Targets from a log: who will buy again, and how much."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest

from lib import load_model, read_table, run, save_model
from lib.analysis.assumptions import Undecided
from lib.errors import UserError
from lib.i18n import in_language

UNTIL, HORIZON = pd.Timestamp("2024-10-31"), 45
AHEAD = f"per=customer&until={UNTIL:%Y-%m-%d}&horizon={HORIZON}"
TARGETS = ["bought again", "spent"]


def shop(seed=0, rows=900):
    """A year's lines in no order, with returns, guests, gaps, and deliveries some days later."""
    rng = np.random.default_rng(seed)
    keenness = rng.gamma(1, size=120)
    who = rng.choice(120, rows, p=keenness / keenness.sum())
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 366 * 24, rows), "h")
    log = {
        "customer": np.where(rng.random(rows) < 0.08, 0, 1000 + who),
        "invoice": [f"N{one}-{day:%m}" for one, day in zip(who, when, strict=True)],
        "delivered": (when + pd.to_timedelta(rng.integers(0, 20, rows), "D")).normalize(),
        "date": when,
        "quantity": rng.integers(1, 6, rows) * np.where(rng.random(rows) < 0.1, -1, 1),
        "unit price": np.where(rng.random(rows) < 0.03, np.nan, rng.choice([0.5, 2.25, 8, 20], rows)),
        "shop": rng.choice(["north", "south", "east"], rows),
        "born": 1950 + who % 40,
    }
    return pd.DataFrame(log)


def read(log):
    return read_table(log.to_csv(index=False).encode(), "log.csv")


def by_pandas(log, today):
    log = log[log["customer"] != 0].assign(day=log["date"].dt.normalize(), paid=log["quantity"] * log["unit price"])
    past, later = log[log["day"] <= today], log[(log["day"] - today).dt.days.between(1, HORIZON)]
    groups = past.groupby("customer")
    rows = {
        "count": groups.size(),
        "days since last date": (today - groups["day"].max()).dt.days,
        "days since last delivered": (today - groups["delivered"].agg(lambda days: days[days <= today].max())).dt.days,
        "days since first date": (today - groups["day"].min()).dt.days,
        "orders": past[past["quantity"] > 0].groupby("customer")["invoice"].nunique(),
        "total spend": groups["paid"].sum(min_count=1),
        "total quantity": groups["quantity"].sum(),
        "average quantity": groups["quantity"].mean(),
        "average unit price": groups["unit price"].mean(),
        "number of different invoice": groups["invoice"].nunique(),
        "most common shop": groups["shop"].agg(lambda labels: labels.mode()[0]),
        "born": groups["born"].first(),
    }
    rows = pd.DataFrame(rows).fillna({"orders": 0})
    rows["bought again"] = np.where(rows.index.isin(later.loc[later["quantity"] > 0, "customer"]), "yes", "no")
    return rows.assign(spent=later.groupby("customer")["paid"].sum()).fillna({"spent": 0}).rename(index=str)


@pytest.mark.parametrize("seed", range(5))
def test_features_and_targets_agree_with_pandas(seed):
    found = run(f"/table?{AHEAD}", read(shop(seed))).rows.set_index("customer").sort_index()
    pd.testing.assert_frame_equal(found, by_pandas(shop(seed), UNTIL), check_dtype=False, check_index_type=False)


def test_the_days_at_both_ends_by_hand():
    log = b"""customer,date,amount
Ann,2024-05-01 09:00,10
Ann,2024-05-10 23:59,20
Ben,2024-05-02 09:00,1
Ben,2024-05-11 00:00,2
Cy,2024-05-03 09:00,7
Cy,2024-05-13 23:59,-7
Di,2024-05-04 09:00,4
Di,2024-05-14 00:00,5
Eve,2024-05-12 09:00,3
Ann,,50
"""
    rows = run("/table?per=customer&until=2024-05-10&horizon=3", read_table(log, "log.csv")).rows
    assert rows[["customer", "count", "days since last date", *TARGETS]].to_numpy().tolist() == [
        ["Ann", 2, 0, "no", 0],
        ["Ben", 1, 8, "yes", 2],
        ["Cy", 1, 7, "no", -7],
        ["Di", 1, 6, "no", 0],
    ]


def test_a_filter_on_the_lines_holds_for_the_targets_and_does_not_end_the_log_sooner():
    log = shop()
    log.loc[log["date"] > "2024-11-20", "shop"] = "south"
    found = run(f"/table?{AHEAD}&where=shop != 'south'", read(log)).rows.set_index("customer").sort_index()
    expected = by_pandas(log[log["shop"] != "south"], UNTIL)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, check_index_type=False)


def test_only_a_column_that_is_named_like_a_payment_is_spent():
    log = read(shop().drop(columns="quantity").rename(columns={"unit price": "gross"}))
    assert "spent" not in run(f"/table?{AHEAD}", log).rows
    found = run(f"/table?{AHEAD}&derive=paid = gross", log).rows.set_index("customer").sort_index()
    assert found["spent"].tolist() == by_pandas(shop().assign(quantity=1), UNTIL)["spent"].tolist()


def many(later):
    return pd.concat([later] * 40, ignore_index=True)


CHANGES = {
    "other numbers": lambda later: later.assign(quantity=later["quantity"] * 100),
    "a fixed column varies": lambda later: later.assign(born=np.arange(len(later))),
    "labels become ids": lambda later: many(later).assign(shop=lambda rows: rows.index.map("S{}".format)),
    "another spelling is commoner": lambda later: many(later).assign(shop="NORTH"),
    "numbers become text": lambda later: later.assign(**{"unit price": "on request"}),
    "a guest is no longer frequent": lambda later: many(later[later["customer"] != 0]).assign(customer=1),
    "ids become text": lambda later: later.assign(customer=later["customer"].map("C{}".format)),
    "a code is no longer far out": lambda later: later.assign(born=np.linspace(1990, 12_000, len(later)).round()),
    "prices follow quantities": lambda later: many(later).assign(**{"unit price": lambda rows: rows["quantity"] * 3}),
    "hardly any rows": lambda later: later.nlargest(1, "date"),
}


@cache
def inputs_after(change):
    """The page's inputs from a log whose later rows have had this change, if any."""
    log = shop()
    log.loc[log["born"] == 1950, "born"] = 9999
    is_later = log["date"].dt.normalize() > UNTIL
    if change:
        log = pd.concat([log[~is_later], CHANGES[change](log[is_later])], ignore_index=True)
    link = f"/kmeans?{AHEAD}&derive=large = quantity > mean(quantity)&derive=often = count > median(count)"
    link += "&where=quantity < mean(quantity) * 2&where=shop != 'NORTH'"
    return run(link, read(log)).model.inputs


@pytest.mark.parametrize("change", CHANGES)
def test_no_row_after_until_changes_a_feature(change):
    before, after = inputs_after(None), inputs_after(change)
    assert before.columns.features == after.columns.features
    assert {"total large", "often", "born"} <= {*before.columns.features, *before.source.table.kinds}
    assert before.source.table.kinds == after.source.table.kinds
    pd.testing.assert_frame_equal(*(one.source.table.frame.drop(columns=TARGETS) for one in (before, after)))


@pytest.mark.parametrize(("page", "target"), [("svm", "bought again"), ("svr", "spent"), ("trees", "bought again")])
def test_a_page_chooses_its_target_and_never_sees_the_other(page, target):
    link, log = f"/{page}?{AHEAD}&derive=big = spent > 20", read(shop())
    problem = run(link, log).model.inputs.problem
    assert problem.target == target
    assert "total spend" in problem.kinds and not {*TARGETS, "big"} & {*problem.kinds}


@pytest.mark.parametrize("page", ["svm", "kmeans"])
def test_a_link_cannot_make_a_target_a_feature(page):
    inputs = run(f"/{page}?{AHEAD}&features=spent&features=spend&features=count", read(shop())).model.inputs
    assert list((inputs.problem if page == "svm" else inputs.points).kinds) == ["count", "total spend"]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("until=2024-12-01&horizon=31", "31 days ahead from 2024-12-01 runs past the log's end on 2024-12-31"),
        ("until=2024-12-31", "runs past the log's end"),
        ("until=2023-12-31&horizon=30", "The log begins on 2024-01-01"),
        ("horizon=400", "The log begins on 2024-01-01"),
    ],
)
def test_days_outside_the_log_are_refused(link, message):
    with pytest.raises(UserError, match=message):
        run(f"/svm?per=customer&{link}", read(shop()))


@pytest.mark.parametrize(
    ("link", "until", "days"),
    [("horizon=30", "2024-12-01", 30), ("until=2024-06-30", "2024-06-30", 60), ("until=2024-12-21", "2024-12-21", 10)],
)
def test_either_value_is_proposed_from_the_other(link, until, days):
    said = " ".join(one.text for one in run(f"/table?per=customer&{link}", read(shop())).findings)
    assert f"up to {until}. “bought again” says what happened in the {days} days" in said


def test_without_dates_there_is_a_notice_and_no_target():
    result = run("/table?per=customer&horizon=30", read(shop().drop(columns=["date", "delivered"])))
    assert "bought again" not in result.rows
    assert any("needs a log with dates" in one.text for one in result.findings)


@pytest.mark.parametrize(("page", "link"), [("svm", "target=shop"), ("svr", "per=customer"), ("table", "")])
def test_one_click_leads_from_a_log_to_its_targets(page, link):
    try:
        cures = [one.cure for one in run(f"/{page}?{link}", read(shop())).findings if one.cure]
    except Undecided as question:
        cures = question.choices
    offer = next(cure for cure in cures if cure.label == "Predict who will buy again")
    assert [str(np.ravel(offer.changes[id])[0]) for id in ("per", "horizon")] == ["customer", "60"]
    assert offer.changes.get("target") is None


def test_a_link_means_the_same_in_chinese():
    link, log = f"/svr?{AHEAD}&where=`quantity (sum)` > 0&derive=rate = spend / count", read(shop())
    english, chinese = run(link, log), in_language("zh", run, link, log)
    assert english.scores == chinese.scores
    ids = [list(one.model.inputs.source.by_id(one.model.inputs.problem.kinds)) for one in (english, chinese)]
    assert ids[0] == ids[1] and {"quantity (sum)", "rate"} <= {*ids[0]}


@pytest.mark.parametrize("page", ["svm", "svr"])
def test_a_saved_model_answers_for_todays_customers(page):
    log = shop()
    result = run(f"/{page}?{AHEAD}", read(log))
    model, expected = load_model(save_model(result)), by_pandas(log, pd.Timestamp("2024-12-31")).drop(columns=TARGETS)
    with warnings.catch_warnings(action="error"):
        today = model.apply(log.to_csv(index=False).encode()).set_index("customer").sort_index()
    used = list(result.model.inputs.problem.kinds)
    pd.testing.assert_frame_equal(today[used], expected[used], check_dtype=False, check_index_type=False)
    assert today["predicted"].tolist() == pytest.approx(model.apply(expected.reset_index())["predicted"].tolist())

    then = model.apply(log[log["date"].dt.normalize() <= UNTIL])
    assert then["predicted"].tolist() == pytest.approx(result.rows.filter(like="predicted").iloc[:, 0].tolist())


def test_todays_customers_are_marked_only_for_more_days_than_the_horizon_adds():
    log, mark = shop(), "outside the training range in"
    model = load_model(save_model(run(f"/linear?{AHEAD}&features=days since first date&split=none", read(log))))
    today = model.apply(log)
    assert today["days since first date"].max() > model.features[0].span[1] + HORIZON
    low, high = model.features[0].span
    assert today[mark].notna().tolist() == (~today["days since first date"].between(low, high + HORIZON)).tolist()
