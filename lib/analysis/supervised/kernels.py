"""The settings that the three SVM pages share. They adapt to `Inputs`."""

from dataclasses import dataclass, fields
from typing import Any

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.form import Context
from lib.analysis.result import Finding
from lib.analysis.settings import Choice, Number, decades, setting
from lib.analysis.supervised.inputs import Inputs
from lib.i18n import N_, _
from lib.ml.supervised.svm import Kernel

KERNELS = {"linear": N_("Linear"), "poly": N_("Poly"), "rbf": N_("RBF")}
C = Number(
    "C",
    N_(
        "The price of a mistake on a training row. A large C fits those rows closely, and a small C gives a smoother "
        "model."
    ),
    Kernel.C,
    low=0.001,
    high=100_000,
    only=decades(0.01, 10_000),
)
GAMMA = Number(
    "gamma",
    N_(
        "How local the model is: with a larger gamma each point reaches less far, and the curves get tighter. “scale”"
        " picks a value that suits the data's spread."
    ),
    Kernel.gamma,
    low=0.00001,
    high=1000,
    only=decades(0.001, 100),
)
DEGREE = Number(N_("Degree"), N_("The polynomial's power."), Kernel.degree, low=1, high=10, step=1, whole=True)
COEF0 = Number(
    "coef0",
    N_(
        "The constant in the polynomial kernel. At 0, degree 3 uses only third powers; above 0 it uses squares and "
        "plain features too."
    ),
    Kernel.coef0,
    low=0,
    high=100,
    only=(0, *decades(0.1, 10)),
    place="more",
    cookbook=0,
)
DEFAULTS = dict.fromkeys(one.name for one in fields(Kernel))


def _if_used(name: str, context: Context) -> dict[str, Any] | None:
    return {"worth": context.data.problem.scale_gamma} if name in Kernel(context["kernel"]).params() else None


@dataclass(frozen=True)
class KernelSettings:
    """Only those that the chosen kernel uses are read."""

    kernel: str = setting(
        Choice(
            N_("Kernel"),
            N_(
                "The shape that the model can take: straight (Linear), a polynomial curve (Poly), or any smooth curve"
                " (RBF)."
            ),
            Kernel.kernel,
            options=KERNELS,
        )
    )
    C: float = setting(C)
    gamma: float | str = setting(GAMMA, adapt=lambda context: _if_used("gamma", context))
    degree: int = setting(DEGREE, adapt=lambda context: _if_used("degree", context))
    coef0: float = setting(COEF0, adapt=lambda context: _if_used("coef0", context))

    def of_kernel(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in DEFAULTS}


def reset_cure(kernel: Kernel) -> Cure | None:
    """The default RBF kernel, unless that is what is in use."""
    if kernel.params() == Kernel().params():
        return None
    label = _("Use the default settings") if kernel.kernel == "rbf" else _("Try the RBF kernel")
    return Cure(label, {"kernel": "rbf", "gamma": None, "C": None})


def described(kernel: Kernel) -> str:
    """Such as "RBF, C 10, gamma 0.1"."""
    parts = [_(KERNELS[kernel.kernel])]
    for name, value in list(kernel.params().items())[1:]:
        parts.append(f"{_('degree') if name == 'degree' else name} {value if isinstance(value, str) else f'{value:g}'}")
    return _(", ").join(parts)


def when_slow(inputs: Inputs, settings: object, gentler: dict[str, Any] = DEFAULTS) -> Finding:
    problem = inputs.problem
    if problem.recipe.scale != "none":
        cure = Cure(_("Use gentler settings"), gentler)
        return Finding(_("Many rows, or a large C, gamma or degree, make an SVM slow."), cure=cure)
    usual = _("SVMs are slow on unscaled features, above all with a large C, gamma or degree.")
    return [*columns.unscaled(problem.spread, problem.recipe), Finding(usual, cure=columns.scaling_cure())][0]
