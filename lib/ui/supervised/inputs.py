"""From the sidebar to a prepared problem and an SVM's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from lib.data import roles
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.supervised import svm
from lib.ml.supervised.problem import Problem, Split, prepare
from lib.settings import Choice, Flag, Number
from lib.ui import columns, controls, link, run, sources
from lib.ui.runtime import compute

KERNEL = Choice(
    "kernel",
    N_("Kernel"),
    N_("The kind of shape that the model can take: flat, polynomial or free."),
    "rbf",
    {"linear": N_("Linear"), "poly": N_("Poly"), "rbf": N_("RBF")},
)
C = Number("C", "C", N_("The price of a mistake. A larger C means less regularisation."), 1, low=0.001, high=100_000)
GAMMA = Number(
    "gamma",
    "gamma",
    N_("An inverse width: a larger gamma gives tighter curves. “scale” suits the data's variance."),
    "scale",
    low=0.00001,
    high=1000,
)
DEGREE = Number("degree", N_("Degree"), N_("The polynomial's power."), 3, low=1, high=10, step=1, whole=True)
COEF0 = Number(
    "coef0",
    "coef0",
    N_("The polynomial's constant term. At 0 the kernel has none of the lower powers."),
    1,
    low=0,
    high=100,
)
CLASS_WEIGHT = Choice(
    "class_weight",
    N_("Balancing"),
    N_("Weighs rare classes up, so that every class counts the same in total."),
    "none",
    {"none": N_("Off"), "balanced": N_("On")},
)
TEST_SIZE = Number(
    "test_size",
    N_("Test share"),
    N_("The share of rows held back for testing."),
    0.25,
    low=0.05,
    high=0.9,
    step=0.05,
)
STRATIFY = Flag("stratify", N_("Stratify"), N_("Gives training and test rows the same mix of classes."), True)
CV = Number(
    "cv",
    N_("Folds"),
    N_("Into how many parts cross-validation cuts the training rows."),
    5,
    low=2,
    high=10,
    step=1,
    whole=True,
)
GENTLER = dict.fromkeys(("kernel", "C", "gamma", "degree", "coef0"))


@dataclass(frozen=True)
class Inputs:
    """`split` is as the user set it. `notes` say what is predicted from what; `unscaled` is advice, or empty."""

    source: sources.Source
    problem: Problem
    split: Split
    notes: tuple[object, ...]
    unscaled: str


def choose(default: str, *, classify: bool, gentler: Mapping[str, object] = GENTLER) -> Inputs:
    """`gentler` are the settings to offer if the fit is slow."""
    source = sources.table(default)
    table, target = source.table, _target(source, classify)
    features, left_out = columns.features(source, target)
    recipe = columns.recipe(source)
    with controls.more():
        split = Split(controls.number(TEST_SIZE), classify and controls.flag(STRATIFY), controls.seed())
    columns.course_button()
    problem = compute.compute(prepare, table, target, features, recipe, split, classify)
    task = _(
        "Predicting “{target}” from {features}, with {train:,} rows for training and {test:,} for testing.",
        target=target,
        features=columns.listed(features),
        train=len(problem.train),
        test=len(problem.test),
    )
    change = "" if source.flat else _("Choose others under Columns.")
    notes: tuple[object, ...] = (task, change, left_out, problem.sampled, *problem.notes)
    notes += (columns.log_note(problem.numbers), columns.filled_note(problem.filled))
    unscaled = columns.unscaled(problem.spread, recipe)
    if recipe.scale == "none":
        cause = _("SVMs are slow on unscaled features, above all with a large C, gamma or degree.")
        compute.when_slow(unscaled or cause, columns.scaling_cure())
    else:
        cure = run.Cure(_("Use gentler settings"), gentler) if link.changed(gentler) != link.everything() else None
        compute.when_slow(_("Many rows, or a large C, gamma or degree, make an SVM slow."), cure)
    return Inputs(source, problem, split, notes, unscaled)


def _target(source: sources.Source, classify: bool) -> str:
    table = source.table
    if classify:
        default = list(table.kinds)[2] if source.flat and len(table.kinds) > 2 else roles.default_class(table)
        target = columns.target(source, list(table.kinds), default)
    else:
        target = columns.target(source, roles.amount_columns(table), roles.default_amount(table))
    if target:
        return target
    if classify:
        raise UserError(
            "This table has no class column: none holds just a few labels that repeat. To predict an amount, "
            "use SVM regression; to find groups, use a clustering page."
        )
    raise UserError("This table has no column of numbers to predict. To predict a class, use SVM classification.")


def kernel(problem: Problem) -> svm.Kernel:
    """Draws only the controls that apply to the chosen kernel."""
    with controls.main():
        chosen = svm.Kernel(controls.choice(KERNEL), controls.number(C))
        if "gamma" in chosen.params():
            chosen = replace(chosen, gamma=controls.number_or_word(GAMMA, worth=problem.scale_gamma))
        if "degree" in chosen.params():
            chosen = replace(chosen, degree=controls.integer(DEGREE))
    if "coef0" in chosen.params():
        with controls.more():
            chosen = replace(chosen, coef0=controls.number(COEF0))
    return chosen


def balanced() -> bool:
    return controls.choice(CLASS_WEIGHT) == "balanced"


def described(settings: svm.Kernel) -> str:
    """Such as "RBF, C 10, gamma 0.1"."""
    names = {"degree": _("degree")}
    values = [
        f"{names.get(name, name)} {value if isinstance(value, str) else f'{value:g}'}"
        for name, value in settings.params().items()
    ]
    return _(", ").join([_(KERNEL.options[settings.kernel]), *values[1:]])
