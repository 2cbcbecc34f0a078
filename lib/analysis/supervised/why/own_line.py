"""Try your own line: the user's boundary, judged as the SVM's is."""

from dataclasses import replace

import numpy as np

from lib.analysis import gestures
from lib.analysis.blocks import Block, Buttons, Cure, hint, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.settings import spelled_places
from lib.analysis.supervised.picture import Picture, View
from lib.analysis.supervised.why import price
from lib.analysis.supervised.why.price import amount
from lib.analysis.supervised.why.settings import WhySettings
from lib.charts import layers
from lib.charts.base import ALERT, COLOURS, Key
from lib.charts.layers import Layer
from lib.formats import significant
from lib.i18n import _
from lib.ml.plane import Plane
from lib.ml.supervised import equations, margins
from lib.ml.supervised.linear import Weights
from lib.ml.supervised.margins import Bill, Line

COLOUR = COLOURS[7]
# The first line is this far off the likeliest direction, so that there is something to improve.
ASKEW = np.radians(25)
# An objective within this share of the best counts as a match.
CLOSE = 0.02


def view(picture: Picture, settings: WhySettings, compute: Compute) -> View:
    problem, plane = picture.problem, picture.plane
    best = compute(margins.of_svm, problem, picture.svm)
    ends = ends_of(picture, settings)
    own = margins.of_line(problem, plane.lift(ends), best.prices)
    tips = [_("First handle of your line"), _("Second handle of your line")]
    looks = {"fill": "#ffffff", "stroke": COLOUR, "size": 260.0, "width": 3.5}
    handles = layers.marks(ends, **looks, tip=tips, handle=["line:0", "line:1"])
    slack = price.slack_lines(picture, own, 2 * own.normal / own.margin)
    figure = picture.figure(*_road(plane, own), slack, handles)
    keys = [Key("━", COLOUR, _("your line")), Key("─", ALERT, _("slack ξ"))]
    figure = gestures.taking(replace(figure, legend=[*figure.legend, *keys]), line=spelled_places(ends.tolist()))
    names = [_("Margin, 2 / ‖w‖"), _("Violations: points with slack"), _("Objective, ½‖w‖² + C Σξ")]
    beside: list[Block] = [
        table(["", _("Your line"), "SVM"], zip(names, _column(own), _column(best), strict=True)),
        say(_equation(picture, own), _verdict(own, best)),
        hint(_("Drag the two handles, or reach them with Tab and use the arrow keys.")),
        note(_("Your line gets the margin that makes its objective smallest."), price.on_idle(picture, best)),
        Buttons([Cure(_("Start again"), {"line": None})] if settings.line else []),
    ]
    return View(figure, beside, [note(*price.symbols(picture, best))])


def ends_of(picture: Picture, settings: WhySettings) -> np.ndarray:
    """The two places on the chart that the line runs through. At first it passes askew between the classes."""
    if len(settings.line) >= 2:
        return np.array(settings.line[:2])
    problem, plane = picture.problem, picture.plane
    u, y = problem.X[problem.train] @ plane.basis.T, problem.y[problem.train]
    middle, half = np.array([[plane.x.middle, plane.y.middle], [plane.x.half, plane.y.half]])
    first, second = ((u[y == label].mean(axis=0) - middle) / half for label in (0, 1))
    angle = np.arctan2(*(second - first)[::-1]) + np.pi / 2 + ASKEW
    ends = (first + second) / 2 + np.outer([-0.6, 0.6], [np.cos(angle), np.sin(angle)])
    places = plane.original(middle + half * ends.clip(-0.9, 0.9))
    spans = np.ptp(plane.original(np.array([middle - half, middle + half])), axis=0)
    return np.column_stack([places[:, at].round(2 - int(np.log10(spans[at]) // 1)) for at in (0, 1)])


def _road(plane: Plane, line: Line) -> list[Layer]:
    """The line and the edges of its margin, each long enough to cross any chart."""
    normal = plane.basis @ line.normal
    middle = np.array([plane.x.middle, plane.y.middle])
    reach = 4 * (plane.x.half + plane.y.half)
    nearest = middle - (normal @ middle + line.offset) * normal
    path = nearest + np.outer([-reach, reach], [normal[1], -normal[0]])
    edges = [path + side * normal for side in (-line.margin / 2, line.margin / 2) if abs(side) < reach]
    return [
        layers.lines([plane.original(edge) for edge in edges], COLOUR, 1.5, dashed=True),
        layers.lines([plane.original(path)], COLOUR, 3),
    ]


def _column(bill: Bill) -> list[object]:
    is_flat = np.ptp(bill.values) < margins.TOLERANCE
    return [amount(np.inf if is_flat else bill.margin), bill.violations, amount(bill.objective)]


def _equation(picture: Picture, line: Line) -> str:
    linear = equations.of_weights(picture.problem, Weights(line.normal[None], np.array([line.offset])), (0, 1))
    return _("Your line is {equation}.", equation=linear.boundary()) if linear.has_boundary else ""


def _verdict(own: Bill, best: Bill) -> str:
    if own.objective <= (1 + CLOSE) * best.objective:
        return _("Its objective is within {share:.0%} of the SVM's, which no line can beat.", share=CLOSE)
    times = significant(own.objective / best.objective)
    return _("Its objective is {times} times the SVM's. Can you get it lower?", times=times)
