"""The screen of any model that predicts a class."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from lib.analysis import columns, gestures
from lib.analysis.blocks import Block, note
from lib.analysis.computing import Compute
from lib.analysis.result import Finding, Result, Score, Tab, sentences
from lib.analysis.settings import Choice, Number, setting
from lib.analysis.supervised import (
    advice,
    assumptions,
    deciding,
    matters,
    picture,
    poor,
    predictions,
    quality,
    rivals,
    scores,
)
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import Inputs, if_classes
from lib.analysis.supervised.matters import RowSettings
from lib.analysis.supervised.models import Classifier
from lib.analysis.supervised.picture import PictureSettings
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import search
from lib.ml.supervised.learner import Learner

CLASS_WEIGHT = Choice(
    N_("Balancing"),
    N_("Gives the rows of a rare class more weight, so that every class matters equally in training."),
    "none",
    options={"none": N_("Off"), "balanced": N_("On")},
)
CV = Number(
    N_("Folds"),
    N_("Into how many parts cross-validation cuts the training rows."),
    5,
    low=2,
    high=10,
    step=1,
    whole=True,
)


@dataclass(frozen=True)
class ClassSettings(RowSettings, DecisionSettings, PictureSettings):
    class_weight: str = setting(CLASS_WEIGHT, adapt=if_classes)
    cv: int = setting(CV, place="more", adapt=if_classes)
    curve: str = setting(Choice(default="roc", options=quality.CURVES), place="", adapt=if_classes)

    @property
    def balanced(self) -> bool:
        return self.class_weight == "balanced"


def result(inputs: Inputs, learner: Learner, guide: Guide, settings: ClassSettings, compute: Compute) -> Result:
    problem = inputs.problem
    classifier = deciding.trained(inputs, learner, settings, settings.cv, compute)
    classifier, on_rule = deciding.decided(classifier, settings, compute)
    known = scores.of(classifier)
    failing = poor.findings(classifier, guide)
    findings = [
        *failing,
        *sentences(on_rule or advice.meaning(problem, classifier.fit), guide.sentence(classifier)),
        *advice.about_data(inputs, compute),
        *([] if failing else advice.about_classifier(classifier, guide)),
    ]
    made = partial(_result, guide, settings, compute)

    def cross_validated() -> Result:
        try:
            held = classifier.held_out(compute)
        except UserError:
            return made(findings, classifier, known | scores.unvalidated(_("not available")))
        rows = min(len(problem.train), search.ROWS)
        remark = _("on a sample of {count:,} rows", count=rows) if rows < len(problem.train) else ""
        validated = replace(classifier, held=held, folds=len(held.rows))
        said = [*findings, *deciding.about_balancing(validated, compute)]
        return made(said, validated, known | scores.cross_validated(classifier, held, remark))

    # Cross-validation is five more fits, and nothing else needs to wait for it.
    return replace(made(findings, classifier, known | scores.unvalidated(_("not ready yet"))), rest=cross_validated)


def _result(
    guide: Guide,
    settings: ClassSettings,
    compute: Compute,
    findings: list[Finding],
    classifier: Classifier,
    known: Mapping[str, Score],
) -> Result:
    inputs, problem = classifier.inputs, classifier.inputs.problem
    tabs = {
        "picture": Tab(_("Picture"), partial(guide.picture, classifier)),
        "report": Tab(_("Quality"), partial(quality.tab, classifier, known, settings.curve, compute)),
        "compare": Tab(_("Compare"), partial(rivals.blocks, classifier, guide, compute)),
        "matters": Tab(_("What matters"), partial(matters.tab, classifier, guide, settings.row, compute)),
        "predict": Tab(_("Predict")),
    }
    return Result(
        headline=[known[id] for id in scores.headline_ids(classifier)],
        more_scores={id: score.value for id, score in known.items()},
        findings=findings,
        assumptions=assumptions.of(inputs),
        tabs=tabs,
        opens="report" if len(problem.kinds) > columns.MOST_PICTURED else "picture",
        model=classifier,
        make_rows=partial(predictions.download, classifier, compute),
    )


def plain_picture(settings: ClassSettings, compute: Compute, classifier: Classifier) -> list[Block]:
    pictured = picture.make(classifier, settings, compute)
    figure = pictured.figure()
    return [figure, note(*classifier.inputs.notes, *pictured.notes), gestures.hint(figure)]
