import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from lib import read_table, run
from lib.analysis.addresses import address
from lib.analysis.blocks import flattened
from lib.analysis.clustering import naming, profile
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.links import result_of as result_by
from lib.charts.base import Figure
from lib.export.report import paper
from lib.ml.clustering import comparison, kmeans
from lib.ml.clustering.result import by_silhouette
from tests import shapes
from tests.analysis.reading import chart_data, cures, result_of, said, tables, uploaded
from tests.pages.files import as_file
from tests.shared import shared


def customers(count=60):
    """Two thirds spend 10 and come often; the others spend 100 and are older."""
    rng, rich = np.random.default_rng(0), np.arange(count) % 3 == 0
    columns = {"age": rng.normal(30 + 30 * rich, 2), "visits": rng.normal(20 - 15 * rich), "revenue": 10.5 + 90 * rich}
    columns["revenue"] += np.arange(count) % 2 / 2 - 0.25
    return uploaded(as_file(customer=[f"Person {number}" for number in range(count)], **columns))


def frame_of(X):
    return pd.DataFrame(X).add_prefix("f")


@pytest.mark.parametrize(("name", "path"), [("15 blobs", "kmeans"), ("circles", "dbscan"), ("2 spirals", "dbscan")])
def test_the_suggestion_finds_the_groups(name, path):
    X, truth = shapes.first_set()[name]
    compared = run("/compare", frame_of(X))
    assert compared.link.startswith(f"/{path}?")
    assert f"It finds {truth.max() + 1} groups" in said(compared)
    linked = run(compared.link, frame_of(X)).model.clustering.labels
    assert adjusted_rand_score(truth, linked) > 0.95
    assert next(one for one in compared.model if one.path == path).outcome.labels.tolist() == linked.tolist()


def test_the_suggestions_on_samples():
    moons = run("/compare")
    assert "Suggested: DBSCAN" in said(moons)
    assert len(moons.figures) == 6
    assert "True labels" in said(moons, "picture")
    assert "No method finds separate groups" in said(run("/compare?data=uniform"))


def mixed_table(seed):
    """As real tables are: overlapping groups, a long tail, whole numbers, categories and a few wild rows."""
    rng = np.random.default_rng(seed)
    count = int(rng.integers(60, 300))
    X = rng.normal(rng.normal(0, 1.5, (4, 3))[rng.integers(4, size=count)])
    X[: seed % 4] *= 8
    extras = {"fare": rng.lognormal(size=count), "rooms": rng.poisson(1, count), "port": rng.choice(list("abc"), count)}
    return frame_of(X).assign(**dict(list(extras.items())[seed % 3 :]))


def check_the_suggestion(table):
    compared = run("/compare", table)
    opened = run(compared.link, table)
    words = said(opened) + said(opened, "segments")
    for warning in ("Not to be trusted:", "One cluster holds", "A few huge values", "Too small to judge"):
        assert warning not in words
    count = opened.scores["clusters"]
    assert count <= 10
    assert re.findall(r"(\d+) (?:groups|clusters)", said(compared)) == [str(count)]
    assert ("It finds" in said(compared)) == (opened.verdict in ("separated", "groups"))
    assert tables(compared)[0].rows[-1][1] == str(count)
    (panel,) = [cure for cure in cures(compared) if cure.label.startswith("Suggested")]
    assert address(panel.path, panel.changes) == compared.link


@pytest.mark.parametrize("seed", range(6))
def test_the_suggested_page_has_nothing_against_the_suggestion(seed):
    check_the_suggestion(mixed_table(seed))


@pytest.mark.parametrize("name", ["Mall_Customers.csv", "winequality-red.csv", "titanic.csv"])
def test_the_suggestion_holds_on_real_tables(name):
    check_the_suggestion(read_table(shared(f"tables/{name}").read_bytes(), name))


def test_the_three_spirals_are_suggested_and_trusted():
    data = np.loadtxt(shared("tables/spiral.txt"))
    opened = run(run("/compare", frame_of(data[:, :2])).link, frame_of(data[:, :2]))
    assert adjusted_rand_score(data[:, 2], opened.model.clustering.labels) == 1
    assert "Not to be trusted:" not in said(opened, "segments")


def test_the_suggestion_keeps_its_panel_when_the_sliders_move():
    moved = run("/compare?eps=5&n_clusters=7")
    assert tables(moved)[0].rows[-1][:2] == ["Suggested: DBSCAN", "2"]
    assert [row[1] for row in tables(moved)[0].rows if row[0] == "DBSCAN"] == ["1"]


def test_nothing_is_suggested_where_no_division_comes_back():
    compared = run("/compare", frame_of(shapes.structureless("Gaussian", 30, 0, 300)))
    assert "Nothing is suggested" in said(compared)
    assert (len(compared.figures), compared.link.partition("?")[0]) == (4, "/compare")


def test_the_verdict_says_when_rows_are_too_few():
    """The same two groups, 3.5 deviations apart, show in 600 rows and not in 30."""
    few, many = (frame_of(shapes.blobs(np.random.default_rng(0), [(0, 0), (2.5, 2.5)], n, 1)[0]) for n in (15, 300))
    assert run("/kmeans?n_clusters=2", many).verdict == "groups"
    result = run("/kmeans?n_clusters=2", few)
    assert result.verdict == "too few rows"
    assert "Too few rows to judge" in said(result, "segments") and "continuous cloud" not in said(result, "segments")
    assert "rows are too few" in said(run("/compare", few))


def test_a_panel_from_a_sample_says_so_on_both_pages(monkeypatch):
    monkeypatch.setattr(comparison, "ROWS", 400)
    X, truth = make_moons(3000, noise=0.07, random_state=0)
    compared = run("/compare", frame_of(X))
    assert all("on a sample" in cure.label for cure in cures(compared))
    linked = run(compared.link, frame_of(X))
    assert "showed 2 clusters in a sample of 400 rows" in said(linked)
    assert adjusted_rand_score(truth, linked.model.clustering.labels) > 0.95


def test_k_is_sought_beyond_ten():
    assert "suggests k = 15" in said(run("/kmeans", frame_of(shapes.first_set()["15 blobs"][0])), "tune")


def test_the_verdict_names_clusters_and_no_evidence_has_a_next_step():
    iris = said(run("/kmeans?data=iris&n_clusters=3"), "segments")
    assert "Cluster 2 stands apart. Clusters 1 and 3 are slices of one continuous cloud" in iris
    noise = run("/kmeans?data=uniform")
    assert "can still be useful" in said(noise, "segments")
    assert "Highly stable" in said(noise, "segments")
    assert [cure.path for cure in cures(noise, "segments")] == ["compare"]


def test_long_tails_are_logged_unless_the_link_says_otherwise():
    spend = frame_of(np.random.default_rng(0).lognormal(5, 1.5, (300, 2)))
    assert "A log scale keeps a few huge values from deciding the result: f0, f1." in said(run("/kmeans", spend))
    for link in ("/kmeans?log=false", "/kmeans?scale=none"):
        assert not run(link, spend).model.inputs.recipe.log


def test_wholesale_has_no_tiny_segment():
    table = read_table(shared("tables/wholesale.csv").read_bytes(), "wholesale.csv")
    points = run("/kmeans", table).model.inputs.points
    k = by_silhouette(kmeans.fit(points, k) for k in kmeans.counts_to_try(points))[0].count
    for link in (f"/kmeans?n_clusters={k}", "/kmeans", run("/compare", table).link):
        assert run(link, table).model.clustering.sizes.min() >= 0.03 * 440


def test_segments_for_a_manager():
    result = run("/kmeans?n_clusters=2", customers())
    heat, recognition = tables(result, "segments")
    rows = {label: cells for label, *cells in heat.rows}
    assert rows["Share of rows"] == ["67%", "33%", "100%"]
    assert rows["revenue, share"] == ["17%", "83%", "100%"]
    assert rows["revenue, mean"] == ["10.5", "100", "40.5"]
    assert rows["Stability"][:2] == ["1.00", "1.00"]
    assert recognition.rows[1][2:4] == ["100%", "100%"]
    assert all(int(name.split()[1]) % 3 == 0 for name in recognition.rows[1][4].split(", "))
    sheet = profile.sheets(result.model, Compute())["Profile"].set_index("Cluster")
    assert sheet.loc["revenue, share", "2"] == pytest.approx(2010 / 2430)


def test_a_name_follows_its_cluster_while_that_stays_largely_the_same():
    kept = {}

    def at(k):
        return result_by("kmeans", Form({"n_clusters": [str(k)]}, names=kept), None).model

    four = at(4)
    kept[four.subject] = {four.name_key(cluster): name for cluster, name in enumerate("abcd")}
    three = at(3)
    assert set(three.names) == {1, 2}  # The largest is two that have merged.
    for cluster, name in three.names.items():
        assert set(four.clustering.labels[three.clustering.labels == cluster]) == {"abcd".index(name)}
    kept[three.subject][three.name_key(1)] = ""
    assert len(at(4).names) == 3


def test_a_name_follows_in_a_large_table_however_small_its_cluster():
    labels = np.repeat([0, 1, 2], [60_000, 39_990, 10])
    names = {naming.fingerprint(labels, cluster): "" for cluster in range(3)}
    later = np.repeat([2, 3, 0, 1], [30_000, 35_000, 34_990, 10])
    assert naming.heirs(names, later) == dict(zip([0, 1], list(names)[1:], strict=True))


def test_rows_go_by_their_names():
    result = run("/agglomerative?point=5&n_clusters=2&view=pca", customers())
    assert chart_data(result, "dots")["tip"][4].startswith("Person 4, cluster 1")
    assert "Person 4, cluster 1" in said(result, "picture")
    assert result.opens == "tree"
    leaves = chart_data(result, "leaves", "tree")
    assert sorted(leaves["text"]) == sorted(f"Person {number}" for number in range(60))
    rich = leaves["text"].str.split().str[1].astype(int) % 3 == 0
    assert rich.diff().iloc[1:].sum() == 1
    points = result.model.inputs.points
    assert [points.find(text) for text in ("person 12", "5", "son 5", "nobody")] == [12, 5, 5, None]


def test_a_large_tree_counts_the_rows_of_its_branches():
    texts = chart_data(run("/agglomerative"), "leaves", "tree")["text"]
    assert sum(int(text.strip("()")) if text[0] == "(" else 1 for text in texts) == 500


def test_loadings_are_those_of_the_correlation_matrix():
    result = run("/kmeans?data=iris")
    loadings, frame = tables(result)[0], result.model.inputs.source.table.frame
    first = np.linalg.eigh(frame[loadings.header[1:]].corr()).eigenvectors[:, -1]
    assert np.abs(np.array(loadings.rows[0][1:], dtype=float)) == pytest.approx(np.abs(first), abs=0.005)
    assert set(chart_data(result, "arrows")["text"]) == set(loadings.header[1:])


def test_one_giant_cluster_is_explained_and_cured():
    lopsided = result_of("agglomerative", linkage="average", n_neighbors=10, noise=0.15)
    assert "a few outlying rows" in said(lopsided)
    changes = {name: value for name, value in lopsided.findings[-1].cure.changes.items() if value}
    assert result_of("agglomerative", n_neighbors=10, noise=0.15, **changes).scores["largest"] < 300


@pytest.mark.parametrize("path", ["kmeans", "mean_shift", "agglomerative", "dbscan", "compare"])
@pytest.mark.parametrize(
    "columns",
    [
        {"a": [1.5, 2.5], "b": [3.5, 1.0]},
        {"a": [1.5, 1.5, 1.5, 2.5, 2.5, 2.5] * 3, "b": [np.nan, 1.5, 2.5] * 6},
        {"c": list("xyz") * 8, "d": list("uv") * 12, "e": list("pq") * 12},
    ],
    ids=["two rows", "repeats", "categories"],
)
def test_every_tab_copes_with_odd_tables(path, columns):
    result = run(f"/{path}", pd.DataFrame(columns))
    assert all(tab.blocks() for tab in result.tabs.values())


def test_segments_lead_with_who_brings_what_and_then_with_what_sets_each_apart():
    spend = [*np.linspace(8, 12, 45), *np.linspace(85, 95, 5)]  # 450 in each group
    frame = pd.DataFrame({"customer": [f"C{at}" for at in range(50)], "revenue": spend})
    result = result_of("kmeans", frame, n_clusters=2, log="false")
    assert [block.text for block in result.tabs["segments"].blocks()[:3]] == [
        "10% of the customers bring 50% of revenue: cluster 2",
        "Cluster 1 (90% of the rows): close to the average.",
        "Cluster 2 (10% of the rows): high revenue.",
    ]
    losses = result_of("kmeans", frame.assign(revenue=frame["revenue"] - 15), n_clusters=2, log="false")
    assert said(losses, "segments").startswith("What sets each cluster apart")


def test_a_verdict_of_no_evidence_explains_why_the_clusters_are_stable():
    text = said(result_of("kmeans", data="uniform"), "segments")
    assert "No evidence that these are separate groups" in text and "Stable does not mean separate" in text


def test_on_paper_each_panel_of_the_comparison_names_its_method():
    shown = list(flattened(paper.inert(result_of("compare", n_samples=60).tabs["picture"].blocks(), scripted=False)))
    titles = [above.text for above, block in pairwise(shown) if isinstance(block, Figure)]
    assert {"K-means", "Mean shift", "Agglomerative clustering", "DBSCAN"} < set(titles)


def test_the_steps_of_kmeans_tell_a_small_inertia():
    # Two pairs of points, each 0.01 from its centre.
    table = pd.DataFrame({"a": [0.01, 0.03, 0.51, 0.53], "b": [0.2, 0.2, 0.7, 0.7]})
    film, outcome, *_notes = run("/kmeans?n_clusters=2&scale=none", table).tabs["steps"].blocks()
    assert film.captions[-1].endswith("Inertia 0.000400.") and outcome.text.count("0.000400") == 2
