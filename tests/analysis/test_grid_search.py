import runpy
import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

from lib import read_table, run
from lib.analysis.addresses import address
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.settings import changed
from lib.analysis.supervised import deciding
from lib.analysis.supervised.grid_search import rounds
from lib.errors import UserError
from lib.export import scripts
from lib.export.scripts.bundle import as_zip
from lib.ml.supervised import grid, svm
from lib.ml.supervised.grid import State
from tests.analysis.reading import cures, said, tables
from tests.shared import shared

SMALL = "cv=3&linear_C=1&poly_C=&rbf_C=1,10&rbf_gamma=0.01,scale"


def plain_means(found, scoring):
    """What GridSearchCV makes of the candidates that finished."""
    problem, finished = found.winner.inputs.problem, list(grid.means(found.board, found.scoring))
    models = [one.estimator(problem) for one in finished]
    pipeline = Pipeline([("prepare", problem.transformer), ("model", models[0])])
    search = GridSearchCV(pipeline, {"model": models}, cv=found.cv, scoring=scoring, refit=False)
    return search.fit(problem.inputs.iloc[problem.train], problem.y[problem.train]).cv_results_["mean_test_score"]


def noisy(rows, columns=6):
    X, y = make_classification(rows, columns, n_informative=4, flip_y=0.15, random_state=1)
    return pd.DataFrame(X).add_prefix("f").assign(label=np.where(y, "yes", "no"))


def heatmap_texts(blocks):
    return next(block for block in blocks if "cells" in getattr(block, "data", ())).data["cells"]["text"].to_pylist()


@pytest.mark.parametrize(
    ("link", "scoring"),
    [
        ("data=wine&scoring=accuracy", "accuracy"),
        ("data=wine&scoring=balanced_accuracy&class_weight=balanced", "balanced_accuracy"),
        ("data=wine", "f1_macro"),
        ("data=breast_cancer&scoring=auc", "roc_auc"),
        ("data=diabetes&task=regression&epsilon=0.3", "r2"),
    ],
)
def test_every_score_equals_scikit_learns(link, scoring):
    found = run(f"/grid_search?{SMALL}&split=random&{link}").model
    ours, theirs = grid.means(found.board, found.scoring), plain_means(found, scoring)
    assert len(ours) == 5
    assert list(ours.values()) == pytest.approx(theirs)
    assert found.winner.settings == list(ours)[theirs.argmax()]


def test_the_courses_file_gets_scikit_learns_score_for_every_candidate():
    table = read_table(shared("course/multiple2.txt").read_bytes(), "multiple2.txt")
    found = run("/grid_search?seed=5&stratify=false&scale=none&scoring=accuracy&coef0=0", table).model
    assert grid.having(found.board, State.SCORED) == list(found.board)
    assert list(grid.means(found.board, "accuracy").values()) == plain_means(found, "accuracy").tolist()


@pytest.fixture
def large_from_300(monkeypatch):
    for name, value in {"SMALL_ROWS": 300, "MEDIUM_ROWS": 300, "SAMPLE_ROWS": 100}.items():
        monkeypatch.setattr(rounds, name, value)
    monkeypatch.setattr(svm, "SMALL_ROWS", 300)


@pytest.mark.usefixtures("large_from_300")
def test_a_large_table_drops_candidates_and_says_so():
    result = run("/grid_search?cv=3", noisy(600))
    found = result.model
    assert list(grid.means(found.board, "f1_macro").values()) == pytest.approx(plain_means(found, "f1_macro"))
    places = [row[0] for row in tables(result, "candidates")[0].rows]
    finished = len(grid.having(found.board, State.SCORED))
    assert {"Dropped on a sample of 100 rows"} == set(places[finished:])
    assert all(found.board[one].state is State.SCORED for one in found.board if one.kernel == "linear")
    assert f"The best of {finished} candidates" in said(result)
    assert f"on a sample: {22 - finished}." in said(result)
    assert sum(text[0].isdigit() for text in heatmap_texts(result.figures)) == finished


def test_a_medium_table_drops_nothing(monkeypatch):
    for module in (rounds, svm):
        monkeypatch.setattr(module, "SMALL_ROWS", 200)
    found = run("/grid_search?cv=3&linear_C=1,10,3000&poly_C=&rbf_C=", noisy(300)).model
    assert [(trial.state, trial.sample) for trial in found.board.values()] == [(State.SCORED, 0)] * 3


def test_a_search_with_costs_decides_its_winner_once(monkeypatch):
    decided, decide = [], deciding.decided
    monkeypatch.setattr(
        deciding, "decided", lambda model, *rest: decided.append(model.settings) or decide(model, *rest)
    )
    result = run("/grid_search?search=auto&cost_miss=5&n_samples=60")
    assert decided.count(result.model.best) == 1 and "in cross-validation" in said(result)


class Watching(Compute):
    """Records what would be shown after each call, and refuses those that hold a C of 7."""

    def __init__(self):
        self.shown = []

    def each(self, calls, meanwhile=None):
        outcomes = [None] * len(calls)
        for number, call in enumerate(calls):
            outcomes[number] = UserError("Not finished") if "C=7.0" in repr(call.args[1]) else call()
            self.shown.append(heatmap_texts(blocks) if (blocks := meanwhile(outcomes)) else None)
        return outcomes


def analysed(link, compute, change=lambda inputs: inputs):
    analysis = PAGES["grid_search"].analysis
    params = {name: [value] for name, value in (part.split("=") for part in link.split("&"))}
    inputs, settings = analysis.read(Form(params), None)
    return analysis.analyse(change(inputs), settings, compute)


def test_the_heatmap_fills_as_results_arrive_and_only_those_that_finish_are_counted():
    watching = Watching()
    result = analysed(f"{SMALL}&linear_C=7", watching)
    assert [texts.count("…") for texts in watching.shown] == [3, 1, 0]
    assert "The best of 4 candidates" in said(result)
    assert "did not finish: 1." in said(result)


@pytest.mark.parametrize("link", [SMALL, "search=auto"])
def test_no_test_row_takes_part_in_the_choice(link):
    def spoiled(inputs):
        problem = inputs.problem
        X, y, cells = problem.X.copy(), problem.y.copy(), problem.inputs.copy()
        X[problem.test], y[problem.test], cells.iloc[problem.test] = 9, y[problem.test][::-1], 9
        return replace(inputs, problem=replace(problem, X=X, y=y, inputs=cells))

    plain, other = (analysed(f"data=wine&{link}", Compute(), change) for change in (lambda inputs: inputs, spoiled))
    assert grid.means(plain.model.board, "auc") == grid.means(other.model.board, "auc")
    assert plain.link == other.link
    assert plain.scores["accuracy"] > other.scores["accuracy"]


def test_a_winner_on_the_edge_offers_a_grid_that_goes_further():
    params = changed({}, {"cv": 3, "linear_C": "", "poly_C": "", "rbf_C": "0.1,1", "rbf_gamma": "0.01,0.1"})
    before = run(address("grid_search", params))
    (cure,) = [cure for cure in cures(before) if not cure.path]
    assert cure.changes == {"rbf_C": "0.1,1,10", "rbf_gamma": "0.01,0.1,1"}
    assert run(address("grid_search", changed(params, cure.changes))).scores["cv_score"] > before.scores["cv_score"]


def test_the_gamma_list_takes_scale_in_its_place():
    result = run("/grid_search?data=wine&cv=2&linear_C=&poly_C=&rbf_C=1&rbf_gamma=1, Scale 0.001")
    assert [one.gamma for one in result.model.board] == [1, "scale", 0.001]
    assert "gamma=scale" in result.link
    assert "not a possible value of rbf_C" in said(run(f"/grid_search?{SMALL}&rbf_C=scale"))


def test_the_link_of_a_grid_gives_its_winners_probabilities():
    result = run(f"/grid_search?{SMALL}&n_samples=60")
    pd.testing.assert_frame_equal(result.rows, run(result.link).rows)


def test_a_search_shows_the_error_of_guessing_with_three_digits():
    guessing = run("/grid_search?search=auto&task=regression&data=sine&n_samples=40").headline[-1]
    assert guessing == run("/svr?data=sine&n_samples=40").headline[-1]


def rare_defaults():
    rng = np.random.default_rng(0)
    debt, income = rng.normal(size=(2, 3000))
    defaults = rng.random(3000) < 1 / (1 + np.exp(6 - 2.6 * debt))
    return pd.DataFrame({"debt": debt, "income": income, "label": np.where(defaults, "yes", "no")})


def test_one_click_finds_a_rare_class():
    table = rare_defaults()
    result = run("/grid_search?search=auto", table)
    test = table.iloc[result.model.winner.inputs.problem.test]
    debts = [test["debt"][test["label"] == label].to_numpy() for label in ("yes", "no")]
    assert result.scores["auc"] > np.mean(debts[0][:, None] > debts[1]) - 0.01
    assert result.scores["balanced_accuracy"] > 0.8


@pytest.mark.parametrize(
    ("link", "score"),
    [
        ("data=imbalanced", "balanced_accuracy"),
        ("data=iris&split=none", "accuracy"),
        ("data=diabetes&task=regression", "r2"),
        ("data=diabetes&task=regression&scale=none&epsilon=2", "mae"),
    ],
)
def test_the_link_of_an_automatic_search_gives_its_winner(link, score):
    result = run(f"/grid_search?search=auto&{link}")
    winner = run(result.link)
    assert winner.model.settings == result.model.winner.settings
    assert winner.scores[score] == result.scores[score]
    assert len(result.figures) == 2


@pytest.mark.parametrize(
    "link",
    [
        "data=iris&search=auto",
        "data=diabetes&task=regression&search=auto",
        f"data=iris&scoring=auc&{SMALL}",
        f"data=diabetes&task=regression&split=time&{SMALL}",
    ],
)
def test_the_script_prints_the_screens_scores(link, tmp_path, capsys):
    result = run(f"/grid_search?{link}")
    zipfile.ZipFile(BytesIO(as_zip(scripts.script(result)))).extractall(tmp_path)
    runpy.run_path(str(next(tmp_path.rglob("*.py"))))
    assert capsys.readouterr().out.splitlines()[-3:] == [f"{score.label}: {score.text}" for score in result.headline]
