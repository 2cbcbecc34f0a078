"""The price of a mistake: each point's slack, the hinge loss, and the two terms that C trades."""

from dataclasses import replace

import numpy as np

from lib.analysis import gestures
from lib.analysis.blocks import Block, Buttons, Cure, hint, note, say, table
from lib.analysis.computing import Compute
from lib.analysis.supervised.picture import Picture, View
from lib.analysis.supervised.why.settings import WhySettings
from lib.charts import clusters, layers, models, scene
from lib.charts.base import ALERT, AS_CANVAS, Figure, Key, colours, shapes
from lib.charts.layers import Layer
from lib.formats import listed, rounded, significant
from lib.i18n import _
from lib.ml import plane as planes
from lib.ml.supervised import margins
from lib.ml.supervised.margins import Bill, Solution

CURVE_HEIGHT = 150


def view(picture: Picture, settings: WhySettings, compute: Compute) -> View:
    problem, model = picture.problem, picture.svm
    found = compute(margins.of_svm, problem, model)
    numbers = problem.numbering.of(problem.rows[problem.train])
    chosen = np.flatnonzero(numbers == settings.point)
    if model.machine.kernel == "linear" and picture.plane.complete and picture.plane.y.title:
        slack, key = slack_lines(picture, found, model.coef_[0]), "─"
    else:
        slack, key = _slack_discs(picture, found), "●"
    xy = picture.plane.place(problem.X[problem.train[chosen]], problem.rows[problem.train[chosen]])
    figure = picture.figure(slack, models.diamond(xy))
    figure = replace(figure, legend=[*figure.legend, Key(key, ALERT, _("slack ξ"))])
    header = [_("Narrowness, ½‖w‖²"), _("+ Price of slack, C Σξ"), _("= Objective")]
    beside: list[Block] = [
        table(header, [map(amount, (found.narrowness, found.penalty, found.objective))]),
        gestures.taking(_hinge(picture, found, chosen), click="point"),
        hint(settings.point is None and _("Click a point to see its arithmetic.")),
        _arithmetic(picture, found, settings.point, chosen),
        _tour(found, numbers, settings.point),
    ]
    on_alpha = _("α is a point's weight in f, from 0 to C. The support vectors are the points whose α is above 0.")
    return View(gestures.taking(figure, click="point"), beside, [note(*symbols(picture, found), on_alpha)])


def amount(value: float) -> str:
    """Three significant digits. Rounding errors are removed first, so that equal amounts are written alike."""
    return "∞" if np.isinf(value) else significant(rounded(round(value, 12), 9))


def symbols(picture: Picture, bill: Bill) -> list[object]:
    """Sentences that define the symbols."""
    first, second = picture.problem.classes
    return [
        _(
            "f(x) = w·x + b is the model's value at a point x: 0 on the boundary, and ±1 at the margin's edges. "
            "w holds the features' weights, and b is a constant. ‖w‖ is the length of w: the longer, the narrower the "
            "margin. y is 1 for “{second}” and −1 for "
            "“{first}”. A training point's slack ξ = max(0, 1 − y·f(x)), its hinge loss, is how far it falls short of "
            "its edge. Σξ is the sum of all slacks, and C is their price. "
            "The SVM makes the objective as small as it can.",
            first=first,
            second=second,
        ),
        picture.svm.machine.kernel != "linear" and _("Here x includes the features that the kernel adds."),
        np.ptp(bill.prices)
        and _(
            "The classes are weighted, so C counts as {low} for “{first}” and as {high} for “{second}”.",
            first=first,
            second=second,
            low=amount(bill.prices[bill.signs < 0][0]),
            high=amount(bill.prices[bill.signs > 0][0]),
        ),
    ]


def _shown(picture: Picture) -> np.ndarray:
    """Whether the chart draws each training row."""
    return np.isin(picture.problem.train, picture.fit.shown)


def slack_lines(picture: Picture, bill: Bill, w: np.ndarray) -> Layer:
    """From each point with slack, straight to its edge of the margin. Where w is 0 there is no edge."""
    short = _shown(picture) & (bill.slacks > margins.TOLERANCE) & (np.ptp(bill.values) > margins.TOLERANCE)
    starts = picture.problem.X[picture.problem.train[short]]
    ends = starts + np.outer((bill.signs * bill.slacks)[short] / (w @ w), w)
    paths = np.stack([picture.plane.place(starts), picture.plane.place(ends)], axis=1)
    return layers.lines(list(paths), f"{ALERT}99", 1.2)


def _slack_discs(picture: Picture, bill: Bill) -> Layer:
    """Where the margin is curved or out of sight, a disc's area shows the slack."""
    short = _shown(picture) & (bill.slacks > margins.TOLERANCE)
    rows = picture.problem.train[short]
    xy = picture.plane.place(picture.problem.X[rows], picture.problem.rows[rows])
    return layers.marks(xy, fill=f"{ALERT}44", size=500 * bill.slacks[short])


def _hinge(picture: Picture, found: Solution, chosen: np.ndarray) -> Figure:
    """Each training point on the curve of the hinge loss."""
    problem, shown = picture.problem, _shown(picture)
    xy, rows = np.column_stack([found.signs * found.values, found.slacks]), problem.train[shown]
    # Whole numbers, so that the axes seldom change while a slider moves.
    low, high = np.floor(min(xy[:, 0].min(), -1)), np.ceil(max(xy[:, 0].max(), 3))
    curve = np.array([[low, 1 - low], [1, 0], [high, 0]])
    plane = planes.of_values(("y·f(x)", _("slack ξ")), *curve.T)
    looks = {"fill": colours(problem.y[rows]), "shape": shapes(problem.y[rows]), "size": clusters.dot_size(len(rows))}
    dots = layers.dots(xy[shown], **looks, row=problem.rows[rows])
    figure = scene.figure(plane, layers.lines([curve], ALERT), dots, models.diamond(xy[chosen]), height=CURVE_HEIGHT)
    without_zoom = {**figure.spec, "usermeta": {**AS_CANVAS, "still": True}}
    return gestures.numbered(replace(figure, spec=without_zoom), picture.source)


def _arithmetic(picture: Picture, found: Solution, number: int | None, chosen: np.ndarray) -> Block:
    if number is None:
        return note(on_idle(picture, found))
    if not len(chosen):
        return _of_test_row(picture, number)
    at = chosen[0]
    if found.idle[at]:
        verdict = _("It lies on the margin, but is no support vector: the others hold the boundary without it.")
    elif not found.alphas[at]:
        verdict = _("This point is outside the margin, so it costs nothing and does not affect the boundary.")
    elif found.slacks[at] <= margins.TOLERANCE:
        verdict = _("It is a support vector on the margin's edge, and costs nothing.")
    else:
        cost = amount(found.prices[at] * found.slacks[at])
        place = _("inside the margin") if found.slacks[at] <= 1 else _("on the wrong side")
        verdict = _("It is a support vector {place}, and costs C × ξ = {cost}.", place=place, cost=cost)
    numbers = _(
        "Row {row}: y = {y:.0f}, f(x) = {f:z.2f}, ξ = {slack:.2f} and α = {alpha}.",
        row=number,
        y=found.signs[at],
        f=found.values[at],
        slack=found.slacks[at],
        alpha=amount(found.alphas[at]),
    )
    return say(numbers, verdict)


def _of_test_row(picture: Picture, number: int) -> Block:
    problem = picture.problem
    rows = problem.test[problem.numbering.of(problem.rows[problem.test]) == number]
    if not len(rows):
        return say(_("The model does not use a row {row}.", row=number))
    f = picture.fit.decisions[rows[0]]
    return say(_("Row {row}: f(x) = {f:z.2f}. It is a test row, so it has no slack and no α.", row=number, f=f))


def on_idle(picture: Picture, found: Solution) -> str:
    """Names the points that lie on the margin without being support vectors, if there are any."""
    rows = picture.problem.rows[picture.problem.train[found.idle]]
    if not len(rows):
        return ""
    numbers = [str(number) for number in picture.problem.numbering.of(np.sort(rows))]
    return _("On the margin without being a support vector: row {rows}.", rows=listed(numbers))


def _tour(found: Solution, numbers: np.ndarray, number: int | None) -> Buttons:
    """A way through the points that count, which needs no pointer."""
    counting = np.sort(numbers[(found.alphas > 0) | found.idle])
    following = counting[np.searchsorted(counting, number or 0, side="right") % len(counting)]
    return Buttons([Cure(_("Next point at the margin"), {"point": int(following)})])
