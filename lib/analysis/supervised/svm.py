"""SVM classification: the widest road between the classes."""

from dataclasses import dataclass
from functools import partial

from lib.analysis import gestures
from lib.analysis.blocks import Block, Cure, note, row
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result, Tab
from lib.analysis.settings import Flag, Places, setting
from lib.analysis.supervised import (
    classes,
    equation,
    kernels,
    picture,
    probes,
    reports,
)
from lib.analysis.supervised.classes import ClassSettings
from lib.analysis.supervised.good_settings import search_cure
from lib.analysis.supervised.guide import Guide, drawn_by, extended
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.models import Classifier
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import svm


@dataclass(frozen=True)
class Settings(ClassSettings, kernels.KernelSettings):
    confidence: bool = setting(
        Flag(
            N_("Show confidence"),
            N_(
                "Shades the chart more strongly where the model is surer. Click on the chart to see the probability "
                "at that spot."
            ),
        ),
    )
    probe: tuple[tuple[float, float], ...] = setting(Places())


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    learner = svm.Settings(**settings.of_kernel(), balanced=settings.balanced)
    is_linear, is_tame = learner.kernel == "linear", learner.C <= 1 and learner.gamma == "scale"

    def tabs(classifier: Classifier, shared: dict[str, Tab]) -> dict[str, Tab]:
        if is_linear:
            shared = shared | {"matters": extended(shared["matters"], partial(equation.of_svm, classifier))}
        return drawn_by(
            shared | {"learn": Tab(_("Learn"), partial(reports.kernel_trick, inputs.source, compute))},
            picture=partial(_picture, classifier, settings, compute),
            compare=partial(reports.comparisons, classifier, guide, settings, compute),
        )

    guide = Guide(
        "SVM",
        reset=kernels.reset_cure(learner),
        smoother=None if is_tame else Cure(_("Smooth the model"), {"C": min(learner.C, 1), "gamma": None}),
        search=search_cure(inputs),
        sentence=lambda classifier: equation.boundary_sentence(classifier) if is_linear else "",
        tabs=tabs,
    )
    return classes.result(inputs, learner, guide, settings, compute)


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
