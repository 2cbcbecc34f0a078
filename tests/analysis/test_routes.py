"""However new rows reach a saved model, they get one answer: that of their plain values."""

import pickle

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from lib import load_model, read_table, run, save_model
from lib.analysis.saved import changes
from lib.data.cells.text import to_text
from lib.data.columns import with_kinds
from lib.data.files import File
from lib.data.model import Kind, Notation
from lib.data.paired import with_test_rows
from lib.data.tables import Options
from lib.data.tables.new_rows import read_like
from lib.launch import main
from tests.shared import shared

TRUTHS = [("False", "True"), ("0", "1"), ("FALSE", "TRUE"), ("no", "yes"), ("0.0", "1.0")]


def homes(rng, rows, days):
    """Plain values. Within the first 12 `days` of a month, no date shows its order."""
    frame = pd.DataFrame(
        {
            "area": rng.integers(10, 99, rows) * 100.0,
            "rate": rng.integers(1, 99, rows) / 100,
            "day": pd.to_datetime(
                {"year": 2024, "month": rng.integers(2, 13, rows), "day": rng.integers(2, days, rows)}
            ),
            "walk": rng.integers(1, 59, rows) * 60.0 + 30,
            "stock": rng.integers(0, 9, rows).astype(float),
            "zone": rng.choice(["001", "002", "010"], rows),
            "lift": np.arange(rows) % 2,
        }
    )
    frame.loc[0, "stock"] = np.nan
    return frame.assign(price=frame["area"] + 900 * (frame["rate"] + frame["lift"]) + frame["walk"])


def spelled(frame, mark, order, truths, *, first):
    """As text. The `first` file shows how it is meant, while a later one can be read in several ways."""
    marks = str.maketrans(".,", ",." if mark == "," else ".,")
    text = pd.DataFrame(
        {
            "area": frame["area"].map(("{:,.2f}" if first else "{:,.0f}").format).str.translate(marks),
            "rate": frame["rate"].map(("{}" if first else "{:.0%}").format).str.translate(marks),
            "day": frame["day"].dt.strftime(order),
            "walk": frame["walk"].map(lambda seconds: f"{seconds // 60:02.0f}:30"),
            "stock": frame["stock"].fillna(-1).map("{:.0f}".format),
            "zone": frame["zone"] if first else frame["zone"].str.lstrip("0"),
            "lift": frame["lift"].map(truths.__getitem__),
        }
    )
    return text.assign(price=frame["price"].round().astype(int)) if first else text


def by_every_route(saved, path, separator):
    model, data, out = load_model(saved), path.read_bytes(), path.with_name("out.csv")
    CliRunner().invoke(main, ["apply", str(saved), str(path), "-o", str(out)], catch_exceptions=False)
    on_page = changes.examine(model, File.of(path.name, data).read(model.reading.read, {}), {})
    table = read_table(data, path.name, to_learn_from=False)
    text = pd.read_csv(path, sep=separator, dtype="str", keep_default_na=False)
    given = {"path": path, "bytes": data, "table": table, "text": text, "objects": text.astype(object)}
    given["pickled"] = pickle.loads(pickle.dumps(table))
    answers = {route: model.apply(rows) for route, rows in given.items()}
    return answers | {"command": pd.read_csv(out), "page": on_page.found.added_to(on_page.table, "predicted")}


@pytest.mark.parametrize("seed", range(10))
def test_every_route_gives_the_answer_of_the_plain_values(seed, tmp_path):
    rng = np.random.default_rng(seed)
    mark, separator = [(",", ";"), (".", ";"), (",", "\t"), (".", ",")][seed % 4]
    order, trained, later = ["%d/%m/%Y", "%m/%d/%Y"][seed % 3 % 2], TRUTHS[seed % 5], TRUTHS[(seed + 1 + seed // 5) % 5]
    training, new = homes(rng, 60, 29), homes(rng, [1, 2, 30][seed % 3], 13)
    data = spelled(training, mark, order, trained, first=True).to_csv(sep=separator, index=False).encode()
    features = "&".join(f"features={name}" for name in new.columns[:-1])
    result = run(f"/svr?target=price&split=none&{features}", read_table(data, "may.csv", Options(missing=("-1",))))
    (tmp_path / "model.json").write_bytes(save_model(result))
    spelled(new, mark, order, later, first=False).to_csv(tmp_path / "june.csv", sep=separator, index=False)

    problem = result.model.inputs.problem
    lift = new["lift"] if problem.kinds["lift"] is Kind.NUMBER else new["lift"].map(trained.__getitem__)
    plain = new.assign(day=(new["day"] - pd.Timestamp(0)).dt.days, lift=lift)
    expected = result.model.fit.model.predict(problem.transformer.transform(plain))
    for route, rows in by_every_route(tmp_path / "model.json", tmp_path / "june.csv", separator).items():
        assert rows["predicted"].tolist() == pytest.approx(expected), route


@pytest.mark.parametrize("seed", range(8))
def test_a_file_gives_the_same_table_by_its_own_reading(seed):
    mark, order = ".,"[seed % 2], ["%d/%m/%Y", "%m/%d/%Y", "%Y-%m-%d"][seed % 3]
    text = spelled(homes(np.random.default_rng(seed), 40, 29), mark, order, TRUTHS[seed % 5], first=seed < 4)
    text.loc[[3, 5], ["stock", "zone"]] = [["9999", "NA"], ["about 3", "?"]]
    data = text.to_csv(sep=";", index=False, header=seed != 5).encode()
    first = read_table(data, "may.csv")
    again = read_like(data, "may.csv", first)
    pd.testing.assert_frame_equal(again.frame, first.frame)
    pd.testing.assert_frame_equal(again.written.map(to_text), first.written.map(to_text))
    assert again.kinds == first.kinds


@pytest.fixture(scope="module")
def model():
    lines = [f"{n}.500,00;0{n}/03/2024;{n * 1000 + 500}" for n in range(1, 10)]
    table = read_table("\n".join(["area;day;price", *lines]).encode(), "may.csv", Options(dates=Notation.DAY_FIRST))
    return load_model(save_model(run("/svr?split=none&kernel=linear&features=area", table)))


def test_what_was_chosen_or_changed_in_a_table_is_kept(model):
    data = b"area;shop\n2.500;1\n8.000;2\n"

    def predicted(rows):
        return model.apply(rows)["predicted"].tolist()

    assert predicted(read_table(data, "june.csv", Options(decimal="."))) == predicted(pd.DataFrame({"area": [2.5, 8]}))
    edited = with_kinds(read_table(data, "june.csv", Options(decimal=",")), {"shop": Kind.CATEGORY})
    edited.frame.loc[0, "area"] = 3000
    assert predicted(edited) == predicted(pd.DataFrame({"area": [3000, 8000]}))


def test_real_numbers_among_words_need_no_mark(model):
    mixed, plain = pd.DataFrame({"area": [2.125, "big", 3.375]}), pd.DataFrame({"area": [2.125, None, 3.375]})
    pd.testing.assert_series_equal(model.apply(mixed)["predicted"], model.apply(plain)["predicted"])


def test_a_dataframe_may_have_any_types_and_any_index():
    frame = homes(np.random.default_rng(0), 40, 29).assign(lift=lambda rows: rows["lift"] > 0)
    features = "&".join(f"features={name}" for name in frame.columns[:-1])
    result = run(f"/svr?target=price&split=none&{features}", frame)
    model, expected = load_model(save_model(result)), result.model.fit.model.predict(result.model.inputs.problem.X)
    others = frame.astype({"zone": "category", "stock": "Int64", "lift": float, "area": object}).set_axis([7] * 40)
    for rows in (frame, others, frame.convert_dtypes(), frame.astype("str"), frame.astype({"zone": int})):
        assert model.apply(rows)["predicted"].tolist() == pytest.approx(expected)


def test_the_library_takes_an_encoding(model):
    assert model.apply("area;shop\n2.500;Žůž\n".encode("cp852"), encoding="cp852")["shop"].tolist() == ["Žůž"]


def test_a_test_file_may_spell_its_labels_in_another_way():
    first = read_table(b"lift,size,sold\n" + b"True,1.5,Yes\nFalse,1.5,No\nTrue,2.5,Yes\nFalse,2.5,No\n" * 5, "may.csv")
    test = read_like(b"lift,size,sold\n1,1.7,YES\n0,1.8,NO\n1,2.2,YES\n0,2.3,NO\n", "june.csv", first)
    result = run("/svm?target=sold&split=file", with_test_rows(first, test))
    problem = result.model.inputs.problem
    assert (set(problem.inputs["lift"][problem.test]), result.scores["accuracy"]) == ({"True", "False"}, 1)


def test_a_code_beside_other_codes_is_not_taken_for_a_yes():
    frame = pd.DataFrame({"lift": ["yes", "no"] * 5, "price": [9.5, 1.5] * 5})
    model = load_model(save_model(run("/svr?split=none&target=price", frame)))
    assert model.apply(pd.DataFrame({"lift": [1, 2]}))["unseen value in"].tolist() == ["lift", "lift"]


def test_true_and_false_may_come_as_1_and_0():
    train, spelled_out, as_digits = (
        shared(f"../cases/apply_{name}.csv") for name in ("train", "new_ok", "new_bool_as_01")
    )
    model = load_model(save_model(run("/svm?target=churn", read_table(train.read_bytes(), train.name))))
    rows = model.apply(as_digits)
    assert rows["predicted"].tolist() == model.apply(spelled_out)["predicted"].tolist()
    assert (rows["predicted"] == rows["churn"]).mean() == pytest.approx(0.93, abs=0.02)
