"""SVM classification: the widest road between the classes."""

import math
from dataclasses import dataclass, replace
from functools import partial

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, note, row
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Finding, Result, Score, Tab
from lib.analysis.settings import Flag, Places, setting
from lib.analysis.supervised import advice, kernels, picture, predictions, probes, reports
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.picture import Classifier, PictureSettings
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import search, svm


@dataclass(frozen=True)
class Settings(PictureSettings, kernels.KernelSettings):
    class_weight: str = setting(kernels.CLASS_WEIGHT)
    cv: int = setting(kernels.CV, place="more")
    confidence: bool = setting(
        Flag(
            N_("Show confidence"),
            N_("Shades each region by its class's probability. A click on the chart adds a probe."),
        ),
    )
    probe: tuple[tuple[float, float], ...] = setting(Places())


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    problem, chosen = inputs.problem, svm.Settings(**settings.of_kernel(), balanced=settings.class_weight == "balanced")
    fit = compute(svm.fit, problem, chosen)
    classifier = Classifier(inputs, chosen, fit)
    result = Result(
        headline=[
            accuracy_score(fit, problem.tested),
            Score(
                "balanced_accuracy",
                _("Balanced accuracy"),
                fit.test.balanced_accuracy,
                _("The mean of the classes' recalls on the test rows."),
            ),
            Score(
                "baseline",
                _("Majority baseline"),
                fit.baseline,
                _("The test accuracy of always guessing the commonest class."),
            ),
            _validated(math.nan, _("not ready yet")),
        ],
        findings=[
            *advice.about_data(inputs, compute),
            Finding(advice.meaning(problem, fit)),
            *advice.about_classifier(problem, fit, chosen),
        ],
        tabs={
            "picture": Tab(_("Picture"), partial(_picture, classifier, settings, compute)),
            "report": Tab(_("Report"), partial(reports.classification_report, problem, fit)),
            "compare": Tab(_("Compare"), partial(reports.comparisons, classifier, settings, compute)),
            "predict": Tab(_("Predict")),
            "learn": Tab(_("Learn"), partial(reports.kernel_trick, inputs.source, compute)),
        },
        opens="report" if len(problem.kinds) > columns.MOST_PICTURED else "picture",
        model=classifier,
        make_rows=partial(predictions.download, classifier, compute),
    )
    # Cross-validation is five more fits, and nothing else needs to wait for it.
    return replace(result, rest=partial(_cross_validated, result, settings.cv, compute))


def accuracy_score(fit: svm.Fit, tested: bool = True) -> Score:
    if not tested:
        meaning = _("The share of the fitted rows that is classified correctly. New rows will do worse.")
        return Score("accuracy", _("Training accuracy"), fit.test.accuracy, meaning)
    meaning = _("The share of the test rows that is classified correctly.")
    return Score("accuracy", _("Test accuracy"), fit.test.accuracy, meaning)


def _validated(value: float, remark: str) -> Score:
    meaning = _("The mean accuracy on held-out folds of the training rows. It leaves the test rows untouched.")
    return Score("cv_accuracy", _("Cross-validated accuracy"), value, meaning, remark)


def _cross_validated(result: Result, cv: int, compute: Compute) -> Result:
    classifier: Classifier = result.model
    problem = classifier.inputs.problem
    try:
        folds = compute(search.folds, problem, cv)
        mean = float(compute(search.validate, folds, "accuracy", classifier.settings).mean())
    except UserError:
        return replace(result, headline=[*result.headline[:-1], _validated(math.nan, _("not available"))])
    remark = _("on a sample of {count:,} rows", count=folds.rows) if folds.rows < len(problem.train) else ""
    headline = [*result.headline[:-1], _validated(mean, remark)]
    return replace(result, headline=headline, model=replace(classifier, folds=len(folds.parts)))


def _picture(classifier: Classifier, settings: Settings, compute: Compute) -> list[Block]:
    pictured = picture.make(classifier, settings, compute)
    figure, probed = pictured.figure(), None
    notes = [*classifier.inputs.notes, *pictured.notes, gestures.hint(figure)]
    if settings.confidence and classifier.inputs.problem.complete:
        try:
            probed = probes.look(pictured, classifier.settings, settings.probe, compute)
        except UserError as reason:
            notes.insert(0, reason)
    if probed is None:
        return [gestures.taking(figure, click="probe"), note(*notes)]
    figure = gestures.taking(pictured.figure(*probed.layers, strength=probed.strength), click="probe")
    return [row([figure], probed.beside, widths=(3, 1)), note(*notes), *probed.below]


ANALYSIS = Analysis(CLASSIFICATION, "centre", Settings, analyse, Inputs.preview, kernels.when_slow)
