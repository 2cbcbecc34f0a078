"""From a link and a table to a prepared problem."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from lib.analysis import columns, sources
from lib.analysis.definition import Family
from lib.analysis.form import Context, Form
from lib.analysis.settings import Flag, Name, Number, setting
from lib.analysis.sources import Source
from lib.data import roles
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.supervised import problem as problems
from lib.ml.supervised.problem import Problem, Split

TARGET = Name(N_("Target"), N_("The column to predict."), place="columns")
TEST_SIZE = Number(
    N_("Test share"),
    N_("The share of rows held back for testing."),
    Split.test_size,
    low=0.05,
    high=0.9,
    step=0.05,
    place="more",
    course=0.25,
)


def _target(source: Source, options: list[str], default: str | None) -> dict[str, Any]:
    return {"options": source.by_id(options), "default": default or "", "blank": "" if default else N_("None chosen")}


def _class_target(context: Context) -> dict[str, Any]:
    source, names = context.data, list(context.data.table.kinds)
    return _target(source, names, names[2] if source.flat and len(names) > 2 else roles.default_class(source.table))


def _amount_target(context: Context) -> dict[str, Any]:
    table = context.data.table
    return _target(context.data, roles.amount_columns(table), roles.default_amount(table))


def _features(context: Context) -> dict[str, Any] | None:
    return columns.features_on_offer(context.data, context["target"]) if context["target"] else None


@dataclass(frozen=True)
class AmountTask:
    """What is predicted from what, and on which rows it is tested. Adapts to a `Source`."""

    target: str = setting(TARGET, adapt=_amount_target)
    features: tuple[str, ...] = setting(columns.FEATURES, adapt=_features)
    test_size: float = setting(TEST_SIZE)


@dataclass(frozen=True)
class ClassTask(AmountTask):
    target: str = setting(TARGET, adapt=_class_target)
    stratify: bool = setting(
        Flag(N_("Stratify"), N_("Gives training and test rows the same mix of classes."), Split.stratify),
        place="more",
        course=False,
    )


@dataclass(frozen=True)
class Inputs:
    source: Source
    problem: Problem  # with all its training rows, or a preview's
    split: Split  # as the user set it

    def preview(self) -> Self | None:
        sample = self.problem.preview()
        return None if sample is None else replace(self, problem=sample)

    @property
    def notes(self) -> list[object]:
        """What is predicted from what, and what was left out and filled in."""
        problem, features = self.problem, list(self.problem.kinds)
        task = _(
            "Predicting “{target}” from {features}, with {train:,} rows for training and {test:,} for testing.",
            target=problem.target,
            features=listed(features),
            train=len(problem.train),
            test=len(problem.test),
        )
        return [
            task,
            not self.source.flat and _("Choose others under Columns."),
            columns.left_out(self.source, features, problem.target),
            problem.sampled,
            *problem.notes,
            columns.log_note(problem.numbers),
            columns.filled_note(problem.filled),
        ]


def prepare(form: Form, data: Any, default: str, *, classify: bool) -> Inputs:
    source = sources.source(form, data, default)
    task = form.read(ClassTask if classify else AmountTask, source)
    if not task.target and classify:
        raise UserError(
            "This table has no class column: none holds just a few labels that repeat. To predict an amount, "
            "use SVM regression; to find groups, use a clustering page."
        )
    if not task.target:
        raise UserError("This table has no column of numbers to predict. To predict a class, use SVM classification.")
    recipe = form.read(columns.Preparation, source).recipe
    split = Split(task.test_size, isinstance(task, ClassTask) and task.stratify, source.seed)
    problem = form.compute(problems.prepare, source.table, task.target, task.features, recipe, split, classify)
    return Inputs(source, problem, split)


CLASSIFICATION = Family(
    "classification", "table", (*columns.TABLE_SETTINGS, ClassTask), partial(prepare, classify=True)
)
REGRESSION = Family("regression", "table", (*columns.TABLE_SETTINGS, AmountTask), partial(prepare, classify=False))
