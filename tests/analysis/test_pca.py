"""Principal components, clustering on them, and marking by a column, on tables shaped like the textbook's two labs."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import cut_tree, leaves_list, linkage
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from lib import load_model, read_table, run, save_model
from lib.analysis.clustering import pca
from lib.analysis.saved import about
from lib.charts.base import Figure
from lib.errors import UserError
from lib.export.model_file import sealed
from lib.export.scripts import script
from lib.ml import components
from tests.analysis.reading import blocks, chart_data, cures, legend, result_of, said, tables
from tests.export.test_scripts import on_screen, printed  # noqa: F401

RNG = np.random.default_rng(0)
RATES = RNG.normal(size=(50, 4)) @ RNG.normal(size=(4, 4)) * (4, 80, 14, 9) + (50, 900, 200, 120)
REGIONS = pd.DataFrame(RATES, [f"Region {a}{b}" for a in "ABCDE" for b in "abcdefghij"], ["a", "b", "c", "d"])
TYPES = np.repeat([f"type {letter}" for letter in "ABCDEFGHIJKLMN"], [9, 9, 8, 7, 7, 6, 6, 5, 2, 1, 1, 1, 1, 1])
GENES = RNG.normal(size=(64, 520)) + RNG.normal(size=(14, 520))[pd.factorize(TYPES)[0]]


@pytest.fixture(scope="module")
def regions():
    return read_table(REGIONS.to_csv().encode(), "regions.csv")


@pytest.fixture(scope="module")
def samples():
    return read_table(pd.DataFrame(GENES).add_prefix("g").assign(label=TYPES).to_csv(index=False).encode(), "genes.csv")


def counts_of(table):
    return pd.DataFrame(table.rows, columns=table.header).set_index(table.header[0]).astype(int)


@pytest.mark.parametrize(("scaling", "X"), [("standard", scale(RATES)), ("none", RATES)])
def test_scores_loadings_and_variances_are_scikit_learns(regions, scaling, X):
    result, expected = result_of("pca", regions, scale=scaling), PCA().fit(X)
    shares = expected.explained_variance_ratio_
    assert result.scores["explained"] == pytest.approx(shares[:2].sum())
    assert result.rows[["PC1", "PC2", "PC3", "PC4"]].to_numpy() == pytest.approx(expected.transform(X))
    loadings = np.array([row[1:] for row in tables(result, "loadings")[0].rows], dtype=float)
    assert loadings == pytest.approx(expected.components_.T, abs=5e-4)
    assert chart_data(result, "curve", "scree")["y"].tolist() == pytest.approx(100 * np.append(shares, shares.cumsum()))
    assert pca.sheets(result.model)["Variance"]["Variance"].tolist() == pytest.approx(expected.explained_variance_)


def test_the_biplot_names_each_row_and_its_arrows_are_the_loadings(regions):
    result, loadings = result_of("pca", regions), PCA(2).fit(scale(RATES)).components_
    arrows = chart_data(result, "arrows").drop_duplicates("text").set_index("text")
    assert set(chart_data(result, "names")["text"]) == set(REGIONS.index) and set(arrows.index) == set(REGIONS.columns)
    stretch = arrows.loc[list(REGIONS.columns), ["x", "y"]].to_numpy() / loadings.T
    assert stretch == pytest.approx(abs(stretch[0, 0]))


def test_any_two_components_of_a_wide_table_coloured_by_its_class(samples):
    result, expected = result_of("pca", samples, y=3, colour="label"), PCA(svd_solver="full").fit(scale(GENES))
    dots = chart_data(result, "dots")
    assert dots[["x", "y"]].to_numpy() == pytest.approx(expected.transform(scale(GENES))[:, [0, 2]])
    assert result.scores["explained"] == pytest.approx(expected.explained_variance_ratio_[[0, 2]].sum())
    assert legend(result) == list(dict.fromkeys(TYPES))
    assert adjusted_rand_score(TYPES, dots["fill"] + dots["shape"]) == 1
    assert len(tables(result, "scree")[0].rows) == 63


@pytest.mark.parametrize("shape", [(60, 8), (12, 40)])
def test_the_solvers_for_large_tables_are_exact_too(monkeypatch, shape):
    monkeypatch.setattr(components, "FULL_CELLS", 0)
    monkeypatch.setattr(components, "COVARIANCE_FEATURES", 10)
    X = np.random.default_rng(1).normal(size=shape)
    found = components.first(X)
    assert found.loadings == pytest.approx(PCA(len(found), svd_solver="full").fit(X).components_, abs=1e-8)


def test_one_feature_and_a_component_that_is_not_there(regions):
    alone = result_of("pca", regions, features="a")
    assert alone.scores["explained"] == pytest.approx(1) and all(tab.blocks() for tab in alone.tabs.values())
    assert "“9” is not a possible value of x" in said(result_of("pca", regions, x=9))
    assert result_of("pca", regions, x=2).model.shown == [1, 0]


@pytest.mark.parametrize("method", ["complete", "average", "single"])
def test_labelled_leaves_and_a_cut_against_the_classes_are_scipys(samples, method):
    result = result_of("agglomerative", samples, linkage=method, n_clusters=4, label="label", colour="label")
    tree = linkage(scale(GENES), method)
    assert adjusted_rand_score(cut_tree(tree, 4).ravel(), result.rows["cluster"]) == 1
    assert result.opens == "tree"
    leaves = chart_data(result, "leaves", "tree")
    # Under single linkage, scikit-learn puts the two sides of some merges the other way round.
    arranged = sorted if method == "single" else list
    assert arranged(leaves["text"].str[2:]) == arranged(TYPES[leaves_list(tree)])
    assert blocks(result, Figure, "tree")[0].gestures["merges"] == pytest.approx(tree[-29:, 2])
    assert (leaves.groupby("text")["colour"].nunique() == 1).all()
    counts, expected = counts_of(tables(result)[0]), pd.crosstab(TYPES, result.rows["cluster"])
    assert counts[["1", "2", "3", "4"]].to_numpy().tolist() == expected.to_numpy().tolist()


def test_k_means_is_counted_against_the_tree(regions):
    result = result_of("compare", regions, n_clusters=4, linkage="complete")
    k_means, _shift, tree, _dbscan = (entrant.outcome.labels for entrant in result.model)
    counts = counts_of(tables(result)[-1]).drop(columns="All rows")
    assert counts.to_numpy().tolist() == pd.crosstab(k_means, tree).to_numpy().tolist()


def test_clustering_on_the_first_five_components(samples):
    result = result_of("agglomerative", samples, linkage="complete", n_clusters=4, components=5)
    scores = PCA(5, svd_solver="full").fit_transform(scale(GENES))
    assert adjusted_rand_score(cut_tree(linkage(scores, "complete"), 4).ravel(), result.rows["cluster"]) == 1
    assert chart_data(result, "dots")[["x", "y"]].to_numpy() == pytest.approx(scores[:, :2])
    assert "clustered on 5 principal components" in said(result)


@pytest.mark.parametrize(("path", "count"), [("kmeans", 1), ("mean_shift", 2), ("agglomerative", 3), ("dbscan", 2)])
def test_components_hold_in_the_script_and_the_saved_model(printed, path, count):  # noqa: F811
    result = result_of(path, data="wine", components=count)
    assert result.scores != result_of(path, data="wine").scores
    assert printed(script(result)) == on_screen(result)
    model = load_model(save_model(result))
    assert model.apply(result.model.inputs.source.table)["cluster"].equals(result.rows["cluster"])
    assert f"first {count} principal" in about.summary(model)[1].text


@pytest.mark.parametrize("edit", [{"mean": [0]}, {"loadings": [[1, 0]]}, {"loadings": []}, {"mean": []}])
def test_a_model_whose_components_do_not_fit_is_refused(edit):
    document = json.loads(save_model(result_of("kmeans", data="iris", components=2)))
    with pytest.raises(UserError, match="damaged"):
        load_model(sealed(document | {"rule": document["rule"] | edit}))


def test_the_scree_plot_leads_to_clustering_on_its_components():
    [cure] = cures(result_of("pca", data="wine", x=2, y=3, colour="target"), "scree")
    assert (cure.path, cure.changes) == ("kmeans", {"data": ["wine"], "colour": ["target"], "components": ["8"]})


def test_an_amount_is_coloured_in_bands_and_gaps_are_counted():
    frame = pd.DataFrame({"a": RATES[:21, 0], "b": RATES[:21, 1], "age": [*range(1, 21), None]})
    result = result_of("kmeans", frame, features=["a", "b"], colour="age", n_clusters=2)
    bands = ["1 – 4", "5 – 8", "9 – 12", "13 – 16", "17 – 20", "missing"]
    assert legend(result) == bands
    assert counts_of(tables(result)[0])["All rows"].to_dict() == dict(zip(bands, [4, 4, 4, 4, 4, 1], strict=True))
    assert result.scores == result_of("kmeans", frame, features=["a", "b"], n_clusters=2).scores


def test_a_round_cloud_gets_a_narrow_chart_and_a_long_one_the_whole_width():
    X = np.random.default_rng(0).normal(size=(200, 3))
    clouds = (pd.DataFrame(X * (stretch, 1, 1), columns=list("abc")) for stretch in (1, 4))
    round_cloud, long_cloud = (run("/pca?scale=none", table).tabs["picture"].blocks() for table in clouds)
    assert round_cloud[0].widths == (3, 2) and isinstance(long_cloud[0], Figure)
    assert "clustering" not in str(long_cloud[1:])
