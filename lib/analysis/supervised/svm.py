"""SVM classification: the widest road between the classes."""

from dataclasses import dataclass, replace
from functools import partial

from lib.analysis import gestures
from lib.analysis.blocks import Block, Cure, note, row
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result
from lib.analysis.settings import Flag, Places, setting
from lib.analysis.supervised import classes, equation, kernels, picture, probes, variants
from lib.analysis.supervised.classes import ClassSettings
from lib.analysis.supervised.good_settings import search_cure
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.models import Classifier
from lib.analysis.supervised.picture import Picture, View
from lib.analysis.supervised.why import bumps, lift, own_line, price
from lib.analysis.supervised.why.settings import WhySettings, buttons, offered, only_in
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import svm

EXPLAINING = {"line": own_line.view, "price": price.view, "lift": lift.view, "bumps": bumps.view}


@dataclass(frozen=True)
class Settings(WhySettings, ClassSettings, kernels.KernelSettings):
    confidence: bool = setting(
        Flag(
            N_("Show confidence"),
            N_(
                "Shades the chart more strongly where the model is surer. A click on the chart shows the probability "
                "at that spot."
            ),
        ),
        adapt=only_in("boundary"),
    )
    probe: tuple[tuple[float, float], ...] = setting(Places())


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    learner = svm.Settings(**settings.of_kernel(), balanced=settings.balanced)
    is_tame = learner.C <= 1 and learner.gamma == "scale"
    guide = Guide(
        "SVM",
        reset=kernels.reset_cure(learner),
        smoother=None if is_tame else Cure(_("Smooth the model"), {"C": min(learner.C, 1), "gamma": None}),
        search=search_cure(inputs),
        sentence=equation.boundary_sentence,
        picture=partial(_picture, settings, compute),
        variants=partial(variants.blocks, settings, compute),
        equation=equation.of_svm,
    )
    return classes.result(inputs, learner, guide, settings, compute)


def _picture(settings: Settings, compute: Compute, classifier: Classifier) -> list[Block]:
    pictured = picture.make(classifier, settings, compute)
    views = offered(classifier.inputs.problem, settings.kernel, settings.view)
    if settings.why in views and settings.why in EXPLAINING:
        chosen, view = settings.why, EXPLAINING[settings.why](pictured, settings, compute)
    else:
        chosen, view = "boundary", _boundary(pictured, classifier, settings, compute)
    widths = (3, 2) if chosen in EXPLAINING else (3, 1) if view.beside else (1, 0)
    beside = [*buttons(classifier.inputs.problem, settings.view, views, chosen), *view.beside]
    notes = [note(*classifier.inputs.notes, *pictured.notes), gestures.hint(view.figure)]
    return [row([view.figure], beside, widths=widths) if beside else view.figure, *view.below, *notes]


def _boundary(pictured: Picture, classifier: Classifier, settings: Settings, compute: Compute) -> View:
    if settings.confidence and classifier.inputs.problem.complete:
        try:
            view = probes.look(pictured, classifier, settings.probe, compute)
        except UserError as reason:
            view = View(pictured.figure(), below=[note(reason)])
    else:
        view = View(pictured.figure())
    return replace(view, figure=gestures.taking(view.figure, click="probe"))


ANALYSIS = Analysis(CLASSIFICATION, "centre", Settings, analyse, Inputs.preview, kernels.when_slow)
