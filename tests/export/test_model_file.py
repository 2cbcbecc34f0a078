"""A saved model answers as scikit-learn does, and nothing else passes for one."""

import io
import json
import os
import pickle
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn import clone
from sklearn.pipeline import make_pipeline

from lib import load_model, read_table, run, save_model
from lib.analysis.saved import changes
from lib.data.columns import from_frame
from lib.errors import UserError
from lib.export.model_file import VERSION, sealed
from lib.ml import preparation

STORED = Path(__file__).parent.parent / "models_v1"
MUTATIONS = int(os.environ.get("MODEL_MUTATIONS", "15"))
COLUMNS = "&".join(f"features={name}" for name in ("size", "spend", "shop", "opens", "day"))


def customers(rows, seed, classes=2, shops=("north", "south", "east")):
    """Every kind of column, with gaps and a rare category."""
    rng = np.random.default_rng(seed)
    size = rng.normal(5, 2, rows).round(3)
    frame = pd.DataFrame(
        {
            "customer_id": [f"C{seed}-{at:04}" for at in range(rows)],
            "size": size,
            "spend": rng.lognormal(3, 1, rows).round(2),
            "shop": rng.choice(shops, rows),
            "opens": rng.choice(["08:30", "09:00", "13:15", "22:45"], rows),
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(400, size=rows), "D")).astype("str"),
            "secret": rng.choice(["hush", "quiet"], rows),
            "grade": np.array(list("abcd"))[(size + rng.normal(0, 1, rows)).argsort().argsort() * classes // rows],
            "amount": (100 * size + rng.normal(0, 30, rows)).round(1),
        }
    )
    frame.loc[: seed % 2 - 1, "shop"] = "kiosk"
    for name in ("spend", "shop", "opens", "day")[seed % 3 :]:
        frame.loc[rng.choice(np.arange(1, rows), 4), name] = np.nan
    return frame


def preparing(seed):
    rng = np.random.default_rng(seed)
    scale, categories = rng.choice(["standard", "robust", "none"]), rng.choice(["onehot", "ordinal"])
    return f"{COLUMNS}&scale={scale}&categories={categories}&log={rng.choice(['true', 'false'])}"


def new_rows_for(result, kinds):
    """The loaded model's answers, and the same rows for scikit-learn."""
    table = from_frame(customers(60, 100, shops=("north", "south", "west")), "new")
    found = load_model(save_model(result)).predict(table, {})
    return found, preparation.inputs(table.frame, kinds)


@pytest.mark.parametrize("seed", range(18))
def test_a_loaded_svm_answers_as_the_pipeline_does(seed):
    kernel, classes = ["rbf", "linear", "poly"][seed % 3], [2, 3, 4, 0, 2, 0][seed // 3]
    options = preparing(seed) if kernel == "rbf" else preparing(seed).replace("scale=none", "scale=standard")
    page = f"/svm?target=grade&cv=2&class_weight={['none', 'balanced'][seed % 2]}" if classes else "/svr?target=amount"
    result = run(f"{page}&kernel={kernel}&split=random&C=0.5&{options}", customers(150, seed, classes or 2))
    problem, settings = result.model.inputs.problem, result.model.settings
    estimator = settings.estimator(problem)
    pipeline = make_pipeline(clone(problem.transformer), estimator)
    pipeline.fit(problem.inputs.iloc[problem.train], problem.y[problem.train])
    found, inputs = new_rows_for(result, problem.kinds)
    expected = pipeline.decision_function(inputs) if classes else pipeline.predict(inputs)
    np.testing.assert_allclose(found.answers.evidence, expected, rtol=0, atol=1e-8)
    np.testing.assert_allclose(found.answers.given, pipeline.predict(inputs), rtol=0, atol=1e-8)


CLUSTERERS = [
    "/kmeans?n_clusters=4",
    "/mean_shift?quantile=0.1",
    "/dbscan?min_samples=4",
    "/agglomerative?linkage=ward",
    *(f"/agglomerative?linkage=average&metric={metric}" for metric in ("manhattan", "cosine", "correlation")),
]


@pytest.mark.parametrize("seed", range(14))
def test_a_loaded_clustering_answers_as_scikit_learn_does(seed):
    result = run(f"{CLUSTERERS[seed % 7]}&{preparing(seed)}", customers(120, seed))
    points, clustering = result.model.inputs.points, result.model.clustering
    found, inputs = new_rows_for(result, points.kinds)
    X, fitted = points.transformer.transform(inputs), clone(clustering.estimator).fit(points.X)
    if hasattr(fitted, "predict"):
        expected = fitted.predict(X)
    else:
        kept = getattr(fitted, "core_sample_indices_", slice(None))
        distances = cdist(X, points.X[kept], points.metric.replace("manhattan", "cityblock"))
        within = distances.min(axis=1) <= getattr(fitted, "eps", np.inf)
        expected = np.where(within, fitted.labels_[kept][distances.argmin(axis=1)], -1)
    ours = {-1: -1, **dict(zip(fitted.labels_, clustering.labels, strict=True))}
    assert found.answers.given.tolist() == [ours[label] for label in expected]


def test_the_threshold_and_the_probabilities_are_the_pages():
    frame = customers(150, 1)
    result = run(f"/svm?target=grade&threshold=0.2&positive=a&{COLUMNS}", frame)
    rows = load_model(save_model(result)).apply(frame)
    shares = result.model.rule.probabilities(result.model.fit.model.decision_function(result.model.inputs.problem.X))
    assert rows["P(a)"].tolist() == pytest.approx(shares, abs=1e-4)
    assert rows["predicted"].tolist() == np.where(shares >= 0.2, "a", "b").tolist()
    assert ((shares >= 0.2) & (shares < 0.5)).any()


def test_a_search_saves_its_winner_and_other_pages_refuse():
    result = run("/grid_search?cv=2&linear_C=&poly_C=&rbf_C=1&rbf_gamma=1")
    assert load_model(save_model(result)).link == result.link
    with pytest.raises(UserError, match="can be saved"):
        save_model(run("/table"))


def test_dbscan_without_core_points_calls_everything_noise():
    model = load_model(save_model(run("/dbscan?eps=0.000001")))
    assert model.apply(pd.DataFrame({"x": [0.5, 1.5], "y": [0.1, 2.5]}))["noise"].all()


@pytest.mark.parametrize(("digits", "eps"), [(6, 0.1), (1, 0.1), (1, 0.2)])
def test_a_loaded_dbscan_gives_its_own_rows_their_own_clusters(digits, eps):
    """Rows lie between two clusters and, once rounded, at exactly eps from a core point."""
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 2)).round(digits), columns=["a", "b"])
    result = run(f"/dbscan?eps={eps}&min_samples=6&scale=none", frame)
    pd.testing.assert_series_equal(load_model(save_model(result)).apply(frame)["cluster"], result.rows["cluster"])


@pytest.mark.parametrize("spelled", [str, Path])
def test_a_model_is_loaded_by_its_path(spelled):
    assert load_model(spelled(STORED / "svm_rbf.json")).rule.names == ["a", "b"]


@pytest.mark.parametrize("link", ["/svm?target=grade", "/agglomerative?n_clusters=2", "/dbscan?min_samples=3"])
def test_identifiers_and_unused_columns_stay_out(link):
    table = read_table(customers(60, 1).to_csv(index=False).encode(), "may.csv")
    text = save_model(run(f"{link}&{COLUMNS}", table)).decode()
    assert [word for word in ("customer_id", "C1-", "secret", "hush") if word in text] == []


@pytest.mark.parametrize(
    "path", sorted(STORED.parent.glob("models_v*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}"
)
def test_files_of_every_format_still_give_their_answers(path):
    expected = pd.read_csv(path.parent / "answers" / f"{path.stem}.csv")
    rows = load_model(path.read_bytes()).apply(path.parent / "rows.csv")
    found = pd.read_csv(io.StringIO(rows[expected.columns].to_csv(index=False)))
    pd.testing.assert_frame_equal(found, expected, rtol=1e-8)


def test_the_present_format_has_stored_examples():
    examples = (STORED.parent / f"models_v{VERSION}").glob("*.json")
    assert {json.loads(path.read_bytes())["version"] for path in examples} == {VERSION}


@pytest.mark.parametrize(
    ("name", "part", "values"),
    [
        ("dbscan", "rule", {"exceptions": [[1.0]]}),
        ("dbscan", "rule", {"exception_labels": []}),
        ("dbscan", "rule", {"radius": None}),
        ("kmeans_orders", "reading", {"period": {"first": 9, "last": 1}}),
    ],
)
def test_the_parts_that_version_2_added_must_fit(name, part, values):
    document = json.loads((STORED.parent / "models_v2" / f"{name}.json").read_bytes())
    with pytest.raises(UserError, match="damaged"):
        load_model(sealed(document | {part: document[part] | values}))


def edited(name, **values):
    """A stored example with other values in its machine. A function is given the present value."""
    document = json.loads((STORED.parent / "models_v2" / f"{name}.json").read_bytes())
    machine = document["rule"]["machine"]
    machine |= {key: value(machine[key]) if callable(value) else value for key, value in values.items()}
    return sealed(document)


def chain(depth):
    """A tree with one leaf on the left of each question."""
    nodes = 2 * depth + 1
    return {
        "roots": [0],
        "columns": [0, -1] * depth + [-1],
        "thresholds": [0] * nodes,
        "jumps": [0 if at % 2 or at == nodes - 1 else at + 2 for at in range(nodes)],
    }


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("tree", {"jumps": lambda jumps: [0, *jumps[1:]]}),  # a circle
        ("tree", {"roots": [0] * 400}),  # one tree, many times over
        ("tree", chain(31)),
        ("tree", {"roots": list(range(501)), "columns": [-1] * 501, "thresholds": [0] * 501, "jumps": [0] * 501}),
        ("tree", {"columns": lambda columns: [99, *columns[1:]]}),
        ("tree", {"leaves": lambda leaves: leaves[:-1]}),
        ("tree", {"leaves": lambda leaves: [[3, -2]] * len(leaves)}),
        ("boosting", {"leaves": lambda leaves: [[1e308]] * len(leaves)}),
        ("boosting", {"start": [0, 0]}),
        ("neighbours", {"k": 199}),
        ("neighbours", {"k": 10**9}),
        ("neighbours", {"targets": lambda targets: [2] * len(targets)}),
        ("neighbours", {"class_weights": [0, 0]}),
        ("logistic", {"weights": [[1.0]]}),
    ],
)
def test_a_machine_that_could_hang_or_fail_is_refused(name, values):
    with pytest.raises(UserError, match="damaged"):
        load_model(edited(name, **values))


def test_the_deepest_tree_is_sound():
    with pytest.raises(UserError, match="self-check"):
        load_model(edited("tree", **chain(30)))


def test_dates_saved_as_a_spreadsheets_serial_numbers_are_read_and_other_numbers_refused(tmp_path):
    def applied(days):
        pd.read_csv(STORED / "rows.csv").assign(day=days).to_csv(tmp_path / "rows.csv", index=False)
        return load_model(stored("svm_rbf")).apply(tmp_path / "rows.csv").drop(columns="day")

    pd.testing.assert_frame_equal(applied(range(45600, 45624)), applied(pd.date_range("2024-11-04", periods=24)))
    with pytest.raises(UserError, match="“day” should hold dates, but has values such as “100”"):
        applied(range(100, 124))


def test_the_number_of_missing_columns_is_said_where_they_are_too_many_to_list():
    model = load_model(save_model(run("/kmeans?data=wine")))
    with pytest.raises(UserError, match="lack 13 columns"):
        model.apply(pd.DataFrame({"other": [1, 2]}))


def test_a_file_may_be_indented():
    data = json.dumps(json.loads(stored("svm_rbf")), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert load_model(data).rule.names == ["a", "b"]


@cache
def stored(name):
    return (STORED / f"{name}.json").read_bytes()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a Fitscope model"),
        (b"a,b\n1,2\n", "not a Fitscope model"),
        (b'{"format": "other"}', "not a Fitscope model"),
        (b"[" * 100_000, "not a Fitscope model"),
        (pickle.dumps({"a": 1}), "not a Fitscope model"),
        (b'{"format": "fitscope-model", "version": 3}', "newer Fitscope"),
        (b'{"format": "fitscope-model", "version": 1, "li', "damaged"),
        (b'{"format": "fitscope-model", "version": NaN}', "damaged"),
    ],
    ids=range(8),
)
def test_other_files_are_refused_for_what_they_are(data, message):
    with pytest.raises(UserError, match=message):
        load_model(data)


def test_an_oversized_file_is_refused():
    with pytest.raises(UserError, match="larger than 50 MB"):
        load_model(bytes(51 * 2**20))


def test_wrong_numbers_fail_the_self_check():
    document = json.loads(stored("svm_rbf"))
    document["rule"]["machine"]["gamma"] *= 1.01
    with pytest.raises(UserError, match="self-check"):
        load_model(sealed(document))


def mutate(document, rng):
    """Replace or remove one value, at any depth."""
    others = [None, True, -1, 0, 1, 7, 0.5, 1.0, 1e300, 10**30, "", "x", "number", "log", [], [1], [[1]], ["x"], {}]
    part = document
    while True:
        key = list(part)[rng.integers(len(part))] if isinstance(part, dict) else int(rng.integers(len(part)))
        if not (isinstance(part[key], dict | list) and part[key]):
            if part is document and rng.random() < 0.9:
                continue
            break
        if rng.random() < 0.1:
            break
        part = part[key]
    if rng.random() < 0.2:
        del part[key]
    else:
        part[key] = others[rng.integers(len(others))]


@pytest.mark.parametrize(
    "name",
    [
        *(f"v1/{name}" for name in ("svm_rbf", "svm_linear", "svr_poly", "kmeans_log", "dbscan", "agglomerative")),
        *(f"v2/{name}" for name in ("logistic", "neighbours", "forest", "boosting")),
    ],
)
def test_a_mutated_file_is_refused(name):
    path = STORED.parent / f"models_{name}.json"
    rng, whole, rows = np.random.default_rng(len(path.stem)), path.read_bytes(), (path.parent / "rows.csv").read_bytes()
    for _ in range(MUTATIONS):
        document, at = json.loads(whole), rng.integers(len(whole) - 3)
        mutate(document, rng)
        for data in (json.dumps(document).encode(), whole[:at], whole[:at] + b"\xff" + whole[at + 1 :]):
            if data != json.dumps(json.loads(whole)).encode():
                with pytest.raises(UserError):
                    load_model(data)
        # With a new checksum the file may be a sound model. Then it must work.
        with suppress(UserError):
            model = load_model(sealed(document))
            changes.describe(model, changes.examine(model, model.reading.read(rows, "rows.csv", {}), {}))
