"""A classifier's "Quality" tab: the confusion matrix, one curve, and every score."""

import math
from collections.abc import Mapping

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, note, row, table
from lib.analysis.computing import Compute
from lib.analysis.result import Score
from lib.analysis.supervised.models import Classifier
from lib.charts import heatmaps, quality
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.sampling import Weighted
from lib.ml.supervised import curves, estimates, fits
from lib.ml.supervised.metrics import Confusion
from lib.ml.supervised.problem import Problem

CURVES = {"roc": "ROC", "pr": N_("Precision-recall"), "gains": N_("Gains"), "calibration": N_("Calibration")}
CURVE_HEIGHT, MATRIX_HEIGHT = 275, 335


def tab(classifier: Classifier, scores: Mapping[str, Score], id: str, compute: Compute) -> list[Block]:
    problem, fit, positive = classifier.inputs.problem, classifier.decided(), classifier.positive
    choice = Buttons([Cure(_(label), {"curve": one}) for one, label in CURVES.items()], chosen=list(CURVES).index(id))
    try:
        curve = _curve(classifier, fit.test, positive, id, compute)
    except UserError as reason:
        curve = [note(reason)]
    matrix = heatmaps.confusion(fit.test, problem.classes, height=MATRIX_HEIGHT)
    widths = (2, 3) if len(problem.classes) < 5 else (1, 1)
    listed = table([_("Score"), _("Value"), ""], [(score.label, score.text, score.note) for score in scores.values()])
    return [
        row([matrix], [choice, *curve], widths=widths),
        row(_by_class(problem, fit), [listed]),
        note(_on_weights(problem), *classifier.inputs.notes),
    ]


def _on_weights(problem: Problem) -> str:
    if not np.ptp(weights := problem.test_weights):
        return ""
    return _(
        "The confusion matrix counts the rows of the sample. Scores, curves and costs stand for the whole table, so "
        "there one row of “{name}” counts as {count:.3g} rows.",
        name=problem.classes[weights.argmax()],
        count=weights.max(),
    )


def _by_class(problem: Problem, fit: fits.ClassFit) -> list[Block]:
    test = fit.test
    # As scikit-learn does, a class that occurs but has no defined score counts as 0.
    present = np.flatnonzero(np.isfinite(test.f1))
    scores, support = np.nan_to_num([test.precision, test.recall, test.f1]).T[present], test.support[present]
    rows = [(problem.classes[label], *scores[at].tolist(), int(support[at])) for at, label in enumerate(present)]
    rows.append((_("Mean of the classes"), *scores.mean(axis=0).tolist(), int(support.sum())))
    by_rows = np.average(scores, axis=0, weights=support * test.weights[present])
    rows.append((_("Weighted by rows"), *by_rows.tolist(), int(support.sum())))
    side = _("Test rows") if problem.tested else _("Training rows")
    return [
        table([_("Class"), _("Precision"), _("Recall"), "F1", side], rows),
        note(
            _(
                "Precision is the share of a class's predictions that are right, "
                "and recall the share of the class that is found."
            ),
            _("Accuracy on the training rows: {score:.3f}.", score=fit.train.accuracy),
        ),
    ]


def _sides(problem: Problem, positive: int) -> dict[str, Weighted]:
    """The rows of each side that holds both the positive class and another."""
    seen = problem.training.at_most(fits.TRAINING_SCORE_ROWS)
    sides = {_("test"): problem.testing, _("training"): seen}
    if not problem.tested:
        sides = {_("training"): problem.testing}
    elif len(seen.rows) < len(problem.train):
        sides = {_("test"): problem.testing, _("{count:,} training rows", count=len(seen.rows)): seen}
    if not 0 < np.mean(problem.y[problem.test] == positive) < 1:
        raise UserError("A curve needs test rows of “{name}” and of another class.", name=problem.classes[positive])
    return {name: side for name, side in sides.items() if 0 < np.mean(side.classes == positive) < 1}


def _curve(classifier: Classifier, test: Confusion, positive: int, id: str, compute: Compute) -> list[Block]:
    problem, decisions = classifier.inputs.problem, classifier.fit.decisions
    sides, name = _sides(problem, positive), problem.classes[positive]
    if id == "calibration":
        return _calibration(classifier, sides, positive, compute)
    values = decisions[:, positive] if decisions.ndim == 2 else decisions if positive else -decisions
    trace = {"roc": curves.roc, "pr": curves.precision_recall, "gains": curves.gains}[id]
    lines = {}
    for side, scored in sides.items():
        ranked = scored.classes == positive, values[scored.rows], scored.row_weights
        lines[f"{side}: AUC {estimates.auc(*ranked).value:.3f}" if id == "roc" else side] = trace(*ranked)
    counts, found = test.weighted, float(test.recall[positive])
    called, positives, rows_in_all = counts[:, positive].sum(), counts[positive].sum(), counts.sum()
    false_alarms = (called - counts[positive, positive]) / (rows_in_all - positives)
    usual, finding = float(positives / rows_in_all), _("“{name}” found (recall)", name=name)
    titles, chance, point = {
        "roc": ((_("False alarms among the other rows"), finding), (0.0, 1.0), (false_alarms, found)),
        "pr": ((finding, _("Precision")), (usual, usual), (found, np.nan_to_num(test.precision[positive], nan=1))),
        "gains": ((_("Rows picked, likeliest first"), finding), (0.0, 1.0), (called / rows_in_all, found)),
    }[id]
    figure = quality.unit_curves(lines, titles, (_("chance"), *chance), point, CURVE_HEIGHT)
    return [
        figure,
        note(len(problem.classes) > 2 and _("The curves compare “{name}” with all other classes together.", name=name)),
    ]


def _calibration(classifier: Classifier, sides: dict[str, Weighted], positive: int, compute: Compute) -> list[Block]:
    problem, calibration = classifier.inputs.problem, classifier.calibration(compute)
    lines = {}
    for side, scored in sides.items():
        shares = calibration.probabilities(classifier.fit.decisions[scored.rows])[:, positive]
        lines[side] = curves.calibration(scored.classes == positive, shares, scored.row_weights)
    reach = min(1.0, math.ceil(10 * max(points.max() for points in lines.values())) / 10)  # Small, for a rare class.
    titles = (f"P({problem.classes[positive]})", _("Share that really is in the class"))
    return [
        quality.unit_curves(lines, titles, (_("exact probabilities"), 0.0, reach), None, CURVE_HEIGHT, reach),
        note(_("Each dot is a group of rows with similar probabilities. The groups have the same size.")),
    ]
