"""The views that show why an SVM's boundary lies where it does."""

import numpy as np
import pytest
from pytest import approx

from lib import read_table, report
from lib.analysis import gestures
from lib.analysis.settings import changed
from lib.charts.space import Camera
from tests.analysis.reading import chart_data, cures, legend, result_of, said, tables

# The classes face each other across a = 0. Rows 2 to 5 all lie on the margin, though fewer would hold it.
POINTS = read_table(b"a,b,side\n-3,0.5,left\n-1,0,left\n-1,2,left\n1,0,right\n1,2,right\n3,0.5,right\n", "points.csv")
PLAIN = {"kernel": "linear", "split": "none", "scale": "none", "target": "side"}


def shown(**params):
    return result_of("svm", POINTS, **(PLAIN | params))


@pytest.mark.parametrize(
    ("params", "views"),
    [
        ({"data": "moons"}, [None, "price", "bumps"]),
        ({"data": "moons", "kernel": "linear"}, [None, "line", "price", "lift"]),
        ({"data": "moons", "kernel": "poly", "why": "line"}, [None, "price"]),
        ({"data": "breast_cancer", "why": "bumps"}, [None, "price"]),
        ({"data": "breast_cancer", "view": "separate"}, [None, "price", "bumps"]),
        ({"data": "blobs", "why": "price"}, []),
    ],
)
def test_views_are_offered_where_they_apply_and_bring_their_controls_only_then(params, views):
    result = result_of("svm", **params)
    assert [cure.changes["why"] for cure in cures(result) if "why" in cure.changes] == views
    assert not {"line", "point", "lift", "bumps", "turn", "tilt"} & result.origin.form.entries.keys()
    assert "is not a possible value" not in said(result)
    for view in views[1:]:
        assert result_of("svm", **(params | {"why": view})).figures


def test_a_wide_table_says_what_the_missing_views_need_and_offers_it():
    way = cures(result_of("svm", data="breast_cancer"))[-1]
    assert "two features" in way.label
    followed = result_of("svm", data="breast_cancer", **way.changes)
    assert [cure.changes for cure in cures(followed)] == [{"why": None}, {"why": "price"}, {"why": "bumps"}]


def test_a_report_lists_the_users_line_and_gives_the_result_before_the_method():
    html = report(shown(C=100, why="line", line=["0.5,0", "0.5,2"]))
    assert "Your line runs through: (0.5, 0.0), (0.5, 2.0)" in html
    assert html.index("6 of 6 training rows are right") < html.index("Predicting “side”")


def test_a_line_is_set_beside_the_svms():
    """Its nearest points are 0.5 away, so w = 2."""
    result = shown(C=100, why="line", line=["0.5,0", "0.5,2"])
    assert [row[1:] for row in tables(result)[0].rows] == [["1.00", "2.00"], ["0", "0"], ["2.00", "0.500"]]
    assert "Your line is a = 0.5. Its objective is 4.00 times" in said(result, "picture")
    assert "which no line can beat" in said(shown(C=100, why="line", line=["0,0", "0,2"]), "picture")


@pytest.mark.parametrize("line", [["1,1", "1,1"], ["1e99,0", "1e99,1"], ["-9,1", "9,1"], ["2,2"]])
def test_any_line_in_a_link_is_judged(line):
    own, best = tables(shown(why="line", line=line))[0].rows[2][1:]
    assert float(own) > float(best)


def test_a_scaled_line_is_written_in_the_tables_units():
    assert "Your line is b = 2 a + 1." in said(shown(why="line", scale="standard", line=["0,1", "1,3"]), "picture")


def test_a_handle_moves_alone_even_before_the_figure_has_followed_the_other():
    drag = {"gestures": shown(why="line").figures[0].gestures, "x": 1, "y": 2}
    first = changed({}, gestures.changes({}, drag | {"handle": "line:0"}))
    assert first["line"] == ["1,2", drag["gestures"]["line"][1]]
    assert gestures.changes(first, drag | {"handle": "line:1", "x": 3}) == {"line": ["1,2", "3,2"]}


def test_slack_is_drawn_to_the_margin_and_on_the_hinge():
    """The four inner points have α = C, so w = 4C = 0.4, and the margin's edges are at a = ±2.5."""
    result = shown(C=0.1, why="price", point=4)
    assert tables(result)[0].rows == [["0.0800", "0.240", "0.320"]]
    assert "Row 4: y = 1, f(x) = 0.40, ξ = 0.60 and α = 0.100." in said(result, "picture")
    assert "inside the margin, and costs C × ξ = 0.0600" in said(result, "picture")
    slack = chart_data(result, "lines").query("look.str.startswith('#e0393e')").dropna()
    assert np.array(sorted(slack["x"].to_numpy().reshape(-1, 2).tolist())) == approx(
        np.repeat([[-1, -2.5], [1, 2.5]], 2, axis=0)
    )
    hinge = result.figures[1].data["dots"].to_pandas().sort_values("row")
    assert hinge["x"].tolist() == approx([1.2, *[0.4] * 4, 1.2])
    assert hinge["y"].tolist() == approx([0, *[0.6] * 4, 0])


def test_a_point_on_the_margin_that_is_no_support_vector_is_named():
    result = shown(C=100, why="price")
    idle = sorted({2, 3, 4, 5} - set((result.model.fit.support + 1).tolist()))
    assert f"without being a support vector: row {', '.join(map(str, idle))}." in said(result, "picture")
    assert "on the margin, but is no support vector" in said(shown(C=100, why="price", point=idle[0]), "picture")
    assert "outside the margin" in said(shown(C=100, why="price", point=1), "picture")
    assert [cures(shown(C=100, why="price", point=at))[-1].changes["point"] for at in (2, 3, 4, 5)] == [3, 4, 5, 2]


def test_points_keep_their_numbers_through_a_filter_and_test_rows_have_no_slack():
    result = result_of("svm", data="moons", why="price", omit="1 2")
    problem = result.model.inputs.problem
    assert min(result.figures[1].data["dots"]["number"].to_pylist()) >= 3
    tested = result_of("svm", data="moons", why="price", omit="1 2", point=problem.test[0] + 3)
    value = result.model.fit.model.decision_function(problem.X[problem.test[:1]])[0]
    assert f"f(x) = {value:.2f}. It is a test row" in said(tested, "picture")


def test_balancing_names_each_classs_price():
    """Of 300 training rows, 270 and 30."""
    result = result_of("svm", data="imbalanced", class_weight="balanced", why="price")
    assert "C counts as 0.556 for “0” and as 5.00 for “1”" in said(result, "picture")


def test_the_lift_separates_the_circles_and_can_be_seen_from_behind():
    circles = {"data": "circles", "kernel": "linear", "why": "lift"}
    assert "on the wrong side" in said(result_of("svm", **circles, lift=0), "picture")
    assert "separates all 225" in said(result_of("svm", **circles), "picture")
    one, opposite = (chart_data(result_of("svm", **circles, turn=turn, tilt=0), "dots") for turn in (0, 180))
    assert opposite[["x", "y"]].to_numpy() == approx(one[["x", "y"]].to_numpy() * (-1, 1))


def test_the_camera_looks_from_the_side_and_from_above():
    point = np.array([[1.0, 2.0, 3.0]])
    seen = [Camera(*angles).see(point)[0].tolist() for angles in ((0, 0), (0, 90), (90, 0))]
    assert seen == [approx([1, 3]), approx([1, 2]), approx([-2, 3])]


def test_the_last_bump_gives_the_models_own_boundary():
    plain = result_of("svm", data="moons")
    first, last = (result_of("svm", data="moons", why="bumps", bumps=count) for count in (1, 225))
    assert "support vectors: 1" in legend(first)
    assert "This is the whole model." in said(last, "picture")
    boundary = chart_data(plain, "lines")
    assert chart_data(last, "lines")[: len(boundary)].equals(boundary)
