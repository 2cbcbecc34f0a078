from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from lib import load_model, run, save_model
from lib.analysis.addresses import address
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.supervised import rivals
from lib.charts import models
from lib.errors import UserError
from lib.ml.intervals import Estimate
from lib.ml.supervised import contest
from lib.ml.supervised.contest import Entry
from lib.ml.supervised.linear import Linear
from tests.analysis.reading import cures, said, tables
from tests.ml.made import problem_of, table_of
from tests.ml.supervised.test_ranges import homes


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    """The choice among kinds does not need their full strength."""
    ladders = contest._boosted
    monkeypatch.setattr(contest, "TRIED_TREES", 5)
    monkeypatch.setattr(contest, "FINAL_TREES", 10)
    monkeypatch.setattr(contest, "_boosted", lambda *given: [[replace(ladders(*given)[0][0], trees=15)]])


def loans(rows=240):
    rng = np.random.default_rng(0)
    debt, age, kind = rng.normal(size=rows), rng.normal(size=rows), rng.choice(["car", "home"], rows)
    late = np.where(2 * debt - age + rng.logistic(size=rows) > 1, "yes", "no")
    return pd.DataFrame({"branch": rng.integers(40, size=rows), "debt": debt, "age": age, "kind": kind, "late": late})


LOANS = "target=late&features=debt&features=age&features=kind&split=group&group=branch&seed=3&cost_miss=5"


@pytest.mark.parametrize(("params", "table"), [(LOANS, loans()), ("target=price&level=0.8", homes(150))])
def test_every_kind_opens_on_its_page_as_the_learner_that_was_tried(params, table):
    result = run(f"/models?{params}", table)
    problem, links = result.model.inputs.problem, cures(result)
    assert len(links) == len(contest.KINDS)
    for kind, link in zip(contest.KINDS, links, strict=True):
        opened = run(address(link.path, link.changes), table)
        assert opened.model.settings == contest.tuned(problem, kind).learner
        assert opened.model.inputs.problem.digest == problem.digest and "not a possible value" not in said(opened)
    opened = run(result.link, table)
    assert result.scores == {id: opened.scores[id] for id in result.scores} and opened.rows.equals(result.rows)
    assert address(result.findings[0].cure.path, result.findings[0].cure.changes) == result.link
    assert load_model(save_model(result)).link == result.link


def test_a_line_wins_where_it_is_the_truth_and_loses_on_moons():
    assert run(f"/models?{LOANS}", loans()).link.startswith("/linear?")
    assert run("/models?target=price", homes(300)).model.settings.log
    moons = run("/models?data=moons")
    assert not moons.link.startswith("/linear?") and len(moons.figures) == len(contest.KINDS) + 1


def test_the_validation_score_is_scikit_learns():
    problem = problem_of(table_of(**loans().drop(columns="branch")), how="random")
    entry, X, y = contest.tuned(problem, "linear"), problem.X[problem.train], problem.y[problem.train]
    plain = LogisticRegression(C=1 / entry.learner.alpha, tol=1e-8)
    values = cross_val_predict(plain, X, y, cv=StratifiedKFold(5), method="decision_function")
    assert entry.score.value == pytest.approx(roc_auc_score(y, values), abs=1e-3)


def test_the_test_rows_have_no_say():
    table, link = homes(120), "/models?target=price&split=random"
    before = run(link, table)
    table.loc[before.model.inputs.problem.test, "price"] = -np.arange(30.0)
    after = run(link, table)
    assert after.link == before.link and tables(after) == tables(before) and after.scores != before.scores


@pytest.mark.parametrize(("gap", "noise", "kind"), [(0.0009, 0, "linear"), (0.01, 0.05, "linear"), (0.01, 0.03, "svm")])
def test_the_simpler_of_two_that_tie_wins(gap, noise, kind):
    problem, every = problem_of(table_of(**homes(40)), classify=False), np.ones(2, dtype=bool)
    line = Entry("linear", Linear(), Estimate(0.9 - gap, noise * np.array([1, -1]) / np.sqrt(2), every), 1)
    machine = Entry("svm", Linear(), Estimate(0.9, np.zeros(2), every), 1)
    assert contest.winner(problem, [machine, line]).kind == kind


def test_the_board_fills_as_results_arrive_and_a_refusal_stops_no_other():
    sketches = []

    class Watching(Compute):
        def each(self, calls, meanwhile=None):
            found = super().each(calls)
            if meanwhile:
                found[0] = UserError("Not finished")
                sketches.extend(meanwhile([*found[:count], *[None] * (6 - count)]) for count in (0, 2))
            return found

    analysis = PAGES["models"].analysis
    result = analysis.analyse(*analysis.read(Form({}), None), Watching())
    cells = [line[1] for line in sketches[1][1].columns[1][0].rows]
    assert sketches[0] == [] and cells[0] == "–" and cells[1].startswith("0.") and cells[2:] == ["…"] * 4
    assert len(cures(result)) == 5 and "Not finished" in said(result, "picture")


def test_boosting_sits_out_a_very_wide_table():
    X = np.random.default_rng(0).normal(size=(40, 1300))
    problem = problem_of(table_of(**{f"g{at}": column for at, column in enumerate(X.T)}), classify=False, how="random")
    with pytest.raises(UserError, match="too many columns"):
        contest.tuned(problem, "boosting")


def test_a_page_that_is_clearly_beaten_links_to_all_models_with_its_split_and_costs():
    result = run("/linear?data=circles&seed=2&cost_miss=3")
    assert "Boosted trees is clearly better" in said(result, "compare")
    link = cures(result, "compare")[0]
    opened = run(address(link.path, link.changes))
    assert link.path == "models" and opened.model.costs.miss == 3
    assert opened.model.inputs.problem.digest == result.model.inputs.problem.digest


def test_the_page_says_how_many_rows_a_filter_keeps():
    assert "217 of 300 rows are kept: x > 0." in map(str, run("/models?data=moons&where=x+>+0").findings)


def test_a_lead_over_the_only_rival_that_finished_names_that_rival(monkeypatch):
    monkeypatch.setattr(rivals, "KINDS", ("linear",))
    assert "clearly better than Logistic regression" in said(run("/neighbours?data=circles&cv=2"), "compare")


def test_a_typed_prediction_of_0_is_in_view():
    model = run("/linear?data=diabetes&task=regression").model
    middle, half, *_rest = models.against_actual(model.inputs.problem, model.fit, marked=0.0).signals["y_range"]
    assert middle - half <= 0
