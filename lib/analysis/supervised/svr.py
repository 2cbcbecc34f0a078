"""SVM regression: the flattest curve that keeps most points inside a tube."""

from dataclasses import dataclass
from functools import partial

from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result
from lib.analysis.settings import Number, decades, setting
from lib.analysis.supervised import amounts, equation, kernels
from lib.analysis.supervised.amounts import AmountSettings
from lib.analysis.supervised.good_settings import search_cure
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import REGRESSION, Inputs
from lib.analysis.supervised.models import Regressor
from lib.formats import joined, readable
from lib.i18n import N_, _
from lib.ml.supervised import svr


@dataclass(frozen=True)
class TubeSettings(kernels.KernelSettings):
    epsilon: float = setting(
        Number(
            "epsilon",
            N_(
                "Errors smaller than this are ignored in training. With scaling, it is measured in standard "
                "deviations of the target."
            ),
            svr.Settings.epsilon,
            low=0,
            high=100_000,
            only=(0, *decades(0.01, 10)),
        )
    )


@dataclass(frozen=True)
class Settings(AmountSettings, TubeSettings):
    pass


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    learner = svr.Settings(**settings.of_kernel(), epsilon=settings.epsilon)
    fresh = Cure(_("Use the default settings"), {**kernels.DEFAULTS, "epsilon": None, "scale": None})
    reset = None if learner == svr.Settings() else fresh
    picture = partial(amounts.plain_picture, settings, compute)
    guide = Guide(
        "SVM", reset, search=search_cure(inputs), sentence=_on_tube, picture=picture, equation=equation.of_svm
    )
    return amounts.result(inputs, learner, guide, settings, compute)


def _on_tube(regressor: Regressor) -> str:
    if regressor.fit.tube is None:  # On a logarithm, it has no one width.
        return ""
    return joined(
        _("Training ignores errors within ± {tube}.", tube=readable(regressor.fit.tube)),
        regressor.inputs.problem.recipe.scale != "none"
        and _("This width is epsilon times the target's standard deviation."),
    )


ANALYSIS = Analysis(
    REGRESSION, "sine", Settings, analyse, Inputs.preview, kernels.when_slow, card="gamma=10&epsilon=0.3"
)
