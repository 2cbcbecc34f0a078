"""A kept model on later tables: how they are read, how it scores, and who moved."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, roc_auc_score

from lib import load_model, read_table, run, save_model
from lib.analysis.blocks import Table
from lib.analysis.saved import changes, listing, moves
from lib.data.columns import from_frame
from lib.data.model import Notation
from lib.data.tables import Options
from lib.errors import UserError
from tests.export.test_model_file import customers, stored


def kept(link, data):
    return load_model(save_model(run(link, data)))


def examined(model, frame):
    return changes.examine(model, from_frame(frame, "new.csv"), {})


def test_a_later_file_is_read_as_the_training_file_was(tmp_path):
    lines = [f"{n % 9 + 1}.{n:03};{n % 12 + 1:02}/03/2024;0,{n % 7 + 1};{n % 5 - 1};{n},5" for n in range(40)]
    options = Options(decimal=",", dates=Notation.DAY_FIRST, missing=("stock=-1",))
    table = read_table("\n".join(["area;day;rate;stock;price", *lines]).encode(), "may.csv", options)
    model = kept("/svr?split=none&features=area&features=day&features=rate&features=stock", table)
    (tmp_path / "june.csv").write_text("Area;day;rate;stock\n2.500;04/03/2024;20%;-1\n3.000;05/03/2024;30%;2\n")
    plain = {"area": [2500, 3000], "day": ["2024-03-04", "2024-03-05"], "rate": [0.2, 0.3], "stock": [np.nan, 2]}
    expected = model.apply(pd.DataFrame(plain))["predicted"].tolist()
    assert model.apply(tmp_path / "june.csv")["predicted"].tolist() == expected
    read_alone = read_table((tmp_path / "june.csv").read_bytes(), "june.csv", Options(decimal=","))
    assert model.apply(read_alone)["predicted"].tolist() == expected


def test_a_log_is_summarised_again_even_under_other_names():
    log = customers(120, 1).assign(customer_id=[f"C{at % 30}" for at in range(120)])
    result = run("/kmeans?per=customer_id&features=count&features=size+(sum)&features=days+since+last+day", log)
    model, expected = load_model(save_model(result)), result.rows["cluster"].tolist()
    assert list(model.reading.log) == ["customer_id", "day", "size"]
    assert model.apply(log)["cluster"].tolist() == expected
    assert model.apply(result.model.inputs.source.table)["cluster"].tolist() == expected
    renamed = log.rename(columns={"customer_id": "who", "size": "bulk"})
    assert model.apply(renamed, {"customer_id": "who", "size": "bulk"})["cluster"].tolist() == expected
    with pytest.raises(UserError, match="needs: customer_id, size"):
        model.apply(renamed)


def test_todays_scores_are_scikit_learns():
    frame = customers(80, 5)
    model = load_model(stored("svr_poly"))
    amounts, scores = model.apply(frame)["predicted"], examined(model, frame).scored.scores
    expected = [r2_score(frame["amount"], amounts), mean_absolute_error(frame["amount"], amounts)]
    assert [scores["r2"][0], scores["mae"][0]] == pytest.approx(expected)

    model = load_model(stored("svm_rbf"))
    frame.loc[:2, "grade"] = ["z", None, frame["grade"][2].upper()]
    applied = examined(model, frame)
    auc = roc_auc_score(frame["grade"][2:].str.lower() == "b", applied.found.answers.evidence[2:])
    assert (applied.scored.scores["auc"][0], applied.scored.rows, applied.scored.strangers) == pytest.approx(
        (auc, 78, 1)
    )
    assert examined(model, frame.drop(columns="grade")).scored is None


def test_who_moved_who_is_new_and_who_is_gone():
    model = kept("/kmeans?n_clusters=2", pd.DataFrame({"spend": [1.1, 1.2, 1.3, 9.1, 9.2]}))
    may = examined(model, pd.DataFrame({"id": ["007", "7", "c", "d", None], "spend": [1.5, 1.5, 9.5, 9.5, 1.5]}))
    june = examined(model, pd.DataFrame({"ID": ["e", "7", "007", "d"], "spend": [9.5, 9.5, 1.5, None]}))
    assert moves.identifiers(may.table, june.table) == ["ID"]
    found = moves.between(may, june, "ID")
    assert moves.rows(model, found).fillna("").to_numpy().tolist() == [
        ["e", "", "2", "new"],
        ["7", "1", "2", "moved"],
        ["007", "1", "1", "stayed"],
        ["d", "2", "no result", "no result"],
        ["c", "2", "", "gone"],
    ]
    assert moves.describe(model, found)[0].text == "1 stayed, 1 moved, 1 is new and 1 is gone."
    with pytest.raises(UserError, match="“e” more than once"):
        moves.between(may, examined(model, pd.DataFrame({"id": ["e", "e"], "spend": [1.5, 2.5]})), "id")


@pytest.mark.parametrize("spellings", [("{}.0", "{}"), ("{}", "{}.0"), ("{:08}", "{}"), ("{}.0", "{:08}")])
def test_ids_are_paired_though_they_gained_a_point_or_lost_their_zeros(spellings):
    model = kept("/kmeans?n_clusters=2", pd.DataFrame({"spend": [1.1, 1.2, 1.3, 9.1, 9.2]}))

    def period(form, spends):
        lines = ["customer_id,spend", *(f"{form.format(id)},{spend}" for id, spend in spends.items())]
        return changes.examine(model, model.read("\n".join(lines).encode(), {}), {})

    may = period(spellings[0], {17052: 1.5, 170520: 1.5, 0: 9.5, 5: 1.5})
    june = period(spellings[1], {170520: 9.5, 17052: 1.5, 0: 9.5, 50: 1.5})
    assert moves.identifiers(may.table, june.table) == ["customer_id"]
    found = moves.rows(model, moves.between(may, june, "customer_id"))
    assert found["change"].tolist() == ["moved", "stayed", "stayed", "new", "gone"]


def test_whole_numbers_with_a_gap_are_offered_as_ids():
    model = kept("/kmeans?n_clusters=2", pd.DataFrame({"spend": [1.1, 1.2, 1.3, 9.1, 9.2]}))
    table = model.read(b"konto,spend\n17052.0,1.5\n,2.5\n17060.0,9.5\n", {})
    assert moves.identifiers(table, table) == ["konto"]


def purchases(first, last):
    """Nobody changes: ten customers buy every day, and ten once a week."""
    days = enumerate(pd.date_range(first, last).astype("str"))
    rows = [(f"C{who}", day, 5.5 + who + at % 2) for at, day in days for who in range(10 if at % 7 else 20)]
    return pd.DataFrame(rows, columns=["customer_id", "day", "spend"])


def test_logs_of_different_lengths_are_not_compared_and_both_are_named():
    result = run("/kmeans?n_clusters=2&per=customer_id&features=count", purchases("2024-01-01", "2024-12-31"))
    model, log = load_model(save_model(result)), purchases("2025-01-01", "2025-01-31")
    year, month = changes.examine(model, result.model.inputs.source.table, {}), examined(model, log)
    spans = r"2024-01-01 to 2024-12-31 \(366 days\).*2025-01-01 to 2025-01-31 \(31 days\)"
    with pytest.raises(UserError, match=spans):
        moves.between(year, month, "customer_id")
    with pytest.warns(UserWarning, match=spans):
        model.apply(log)
    assert "(366 days), and this one covers 2025-01-01" in listing.headline(month)[0].text


def test_months_are_alike_whatever_a_stray_date_says():
    model = kept("/kmeans?n_clusters=2&per=customer_id&features=count", log := purchases("2025-01-01", "2025-01-31"))
    later = purchases("2025-02-01", "2025-02-28")
    later.loc[0, "day"] = "1970-01-01"
    february = examined(model, later)
    said, _chart, method = moves.describe(model, moves.between(examined(model, log), february, "customer_id"))
    assert (said.text, february.caveat) == ("20 stayed, 0 moved, 0 are new and 0 are gone.", None)
    assert "2025-01-31 (31 days) with 2025-02-01" in method.text


def test_means_can_be_compared_over_any_lengths():
    model = kept(
        "/kmeans?n_clusters=2&per=customer_id&features=spend+(mean)", log := purchases("2025-01-01", "2025-06-30")
    )
    month = examined(model, purchases("2025-07-01", "2025-07-31"))
    assert (len(moves.between(examined(model, log), month, "customer_id").frame), month.caveat) == (20, None)


def shop(days, recency=0):
    """A third of the customers come in the first week. `recency` makes the regulars stop so many days early."""
    rng, count = np.random.default_rng(0), 3000
    first = np.where(np.arange(count) % 3, rng.integers(0, 120, count), rng.integers(0, 7, count))
    who, day = np.repeat(np.arange(count), 3), (first[:, None] + rng.integers(0, 110, (count, 3)) * [0, 1, 1]).ravel()
    log = pd.DataFrame({"customer_id": who, "day": pd.Timestamp("2025-01-01") + pd.to_timedelta(day, "D"), "spend": 5})
    return log[(day < days) & ((day < days - recency) | (who % 10 == 0))]


def test_days_since_have_not_drifted_just_because_the_log_grew():
    ages = ["days since first day", "days since last day"]
    model = kept("/kmeans?per=customer_id&" + "&".join(f"features={name}" for name in ages), shop(100))
    assert [list(examined(model, shop(days)).drifted) for days in (100, 101, 107)] == [[], [], []]
    assert "days since last day" in examined(model, shop(101, recency=30)).drifted


def test_who_moved_names_those_who_changed():
    before = pd.DataFrame({"name": ["Ada", "Bo", "Cy", "Di", "Ed"], "spend": [1.5, 2, 2.5, 90, 91]})
    later = pd.DataFrame({"name": ["Flo", "Ada", "Bo", "Cy", "Di"], "spend": [2, 1.5, 95, 2.5, 90]})
    model = kept("/kmeans?n_clusters=2&features=spend", before)
    shown = moves.describe(model, moves.between(examined(model, before), examined(model, later), "name"))
    counts, people = (block.rows for block in shown if isinstance(block, Table))
    assert counts == [["1", "2", "1", "0"], ["2", "0", "1", "1"], ["new", "1", "0", "0"]]
    assert people == [["new", "1", "1", "Flo"], ["1", "2", "1", "Bo"], ["2", "gone", "1", "Ed"]]
