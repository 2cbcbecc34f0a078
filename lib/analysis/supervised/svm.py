"""SVM classification: the widest road between the classes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, note, row
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import Choice, Flag, Places, setting
from lib.analysis.supervised import (
    advice,
    assumptions,
    deciding,
    kernels,
    matters,
    picture,
    poor,
    predictions,
    probes,
    quality,
    reports,
    scores,
)
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.matters import RowSettings
from lib.analysis.supervised.picture import Classifier, PictureSettings
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import search, svm


@dataclass(frozen=True)
class Settings(RowSettings, DecisionSettings, PictureSettings, kernels.KernelSettings):
    class_weight: str = setting(kernels.CLASS_WEIGHT)
    cv: int = setting(kernels.CV, place="more")
    confidence: bool = setting(
        Flag(
            N_("Show confidence"),
            N_("Shades each region by its class's probability. A click on the chart adds a probe."),
        ),
    )
    probe: tuple[tuple[float, float], ...] = setting(Places())
    curve: str = setting(Choice(default="roc", options=quality.CURVES), place="")


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    problem, chosen = inputs.problem, svm.Settings(**settings.of_kernel(), balanced=settings.class_weight == "balanced")
    classifier = Classifier(inputs, chosen, compute(svm.fit, problem, chosen), cv=settings.cv)
    classifier = replace(classifier, positive=problem.classes.index(settings.positive), costs=settings.costs)
    classifier, on_rule = deciding.decided(classifier, settings, compute)
    estimated = scores.class_estimates(classifier)
    known = scores.of_estimates(problem, estimated, settings.positive) | {"baseline": scores.baseline(classifier)}
    failing = poor.findings(classifier)
    findings = [
        *failing,
        *advice.about_data(inputs, compute),
        *sentences(on_rule or advice.meaning(problem, classifier.fit), matters.boundary_sentence(classifier)),
        *([] if failing else advice.about_classifier(classifier)),
    ]
    result = partial(_result, settings, compute)

    def cross_validated() -> Result:
        try:
            held = classifier.held_out(compute)
        except UserError:
            return result(findings, classifier, known | scores.unvalidated(_("not available")))
        rows = min(len(problem.train), search.ROWS)
        remark = _("on a sample of {count:,} rows", count=rows) if rows < len(problem.train) else ""
        validated = replace(classifier, held=held, folds=len(held.rows))
        said = [*findings, *deciding.about_balancing(validated, compute)]
        return result(said, validated, known | scores.cross_validated(classifier, held, remark))

    # Cross-validation is five more fits, and nothing else needs to wait for it.
    return replace(result(findings, classifier, known | scores.unvalidated(_("not ready yet"))), rest=cross_validated)


def _result(
    settings: Settings, compute: Compute, findings: list[Finding], classifier: Classifier, known: Mapping[str, Score]
) -> Result:
    inputs, problem = classifier.inputs, classifier.inputs.problem
    return Result(
        headline=[known[id] for id in scores.headline_ids(classifier)],
        more_scores={id: score.value for id, score in known.items()},
        findings=findings,
        assumptions=assumptions.of(inputs),
        tabs={
            "picture": Tab(_("Picture"), partial(_picture, classifier, settings, compute)),
            "report": Tab(_("Quality"), partial(quality.tab, classifier, known, settings.curve, compute)),
            "compare": Tab(_("Compare"), partial(reports.comparisons, classifier, settings, compute)),
            "matters": Tab(_("What matters"), partial(matters.tab, classifier, settings.row, compute)),
            "predict": Tab(_("Predict")),
            "learn": Tab(_("Learn"), partial(reports.kernel_trick, inputs.source, compute)),
        },
        opens="report" if len(problem.kinds) > columns.MOST_PICTURED else "picture",
        model=classifier,
        make_rows=partial(predictions.download, classifier, compute),
    )


def _picture(classifier: Classifier, settings: Settings, compute: Compute) -> list[Block]:
    pictured = picture.make(classifier, settings, compute)
    figure, probed = pictured.figure(), None
    notes = [*classifier.inputs.notes, *pictured.notes, gestures.hint(figure)]
    if settings.confidence and classifier.inputs.problem.complete:
        try:
            probed = probes.look(pictured, classifier, settings.probe, compute)
        except UserError as reason:
            notes.insert(0, reason)
    if probed is None:
        return [gestures.taking(figure, click="probe"), note(*notes)]
    figure = gestures.taking(pictured.figure(*probed.layers, strength=probed.strength), click="probe")
    return [row([figure], probed.beside, widths=(3, 1)), note(*notes), *probed.below]


ANALYSIS = Analysis(CLASSIFICATION, "centre", Settings, analyse, Inputs.preview, kernels.when_slow)
