"""From a link and a table to a prepared problem."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from pandas.api.types import is_numeric_dtype

from lib.analysis import columns, sources
from lib.analysis.assumptions import Undecided
from lib.analysis.blocks import Cure
from lib.analysis.definition import Family
from lib.analysis.form import Context, Form
from lib.analysis.settings import Choice, Flag, Name, Names, Number, setting
from lib.analysis.sources import Source
from lib.data import roles
from lib.data.edits import with_cells
from lib.data.guesses import Guess
from lib.data.model import Kind, Table
from lib.data.paired import Paired, joined
from lib.data.shaping import Shaping, shape
from lib.errors import UserError
from lib.formats import listed
from lib.i18n import N_, Message, _
from lib.ml.supervised import formulas
from lib.ml.supervised import problem as problems
from lib.ml.supervised.problem import Problem, Split

TARGET = Name(N_("Target"), N_("The column to predict."), place="data", resets=("positive", "threshold"))
TASK = Choice(
    N_("What to predict"),
    N_("A class, such as yes or no, or an amount, such as a price."),
    "classification",
    options={"classification": N_("A class"), "regression": N_("An amount")},
    place="columns",
    resets=("target", "features", "without", "x", "y"),
)
SPLIT = Choice(
    N_("Split"),
    N_(
        "Which rows are held back for testing. Automatic keeps all rows of one person on the same side, and tests on "
        "the latest rows if the table runs through time."
    ),
    Split.how,
    options={
        "auto": N_("Automatic"),
        "random": N_("At random"),
        "group": N_("By a column"),
        "time": N_("By time"),
        "file": N_("A second file as the test set"),
        "none": N_("None: fit on all rows"),
    },
    in_a_row=False,
    place="more",
    resets=("group",),
    cookbook="random",
)
GROUP = Name(
    N_("Split by"),
    N_("Rows with the same value in this column go together, either all to training or all to testing."),
    place="more",
)
WITHOUT = Names(N_("Leave out"), N_("The model uses every column but these."), place="columns")
TEST_SIZE = Number(
    N_("Test share"),
    N_("The share of rows held back for testing."),
    Split.test_size,
    low=0.05,
    high=0.9,
    step=0.05,
    place="more",
    cookbook=0.25,
)


def _likely_targets(source: Source, classify: bool) -> list[str]:
    """One column, or several if it is a toss-up. A sample always opens on a picture.

    A new column or name does not change the target, unless the table had none.
    """
    if source.whole and (source.shaping.derive or source.shaping.rename):
        new, counts = source.shaping.new_names, roles.distinct(source.table)
        before = [
            new.get(name, name) for name in _likely_targets(replace(source, table=source.whole, shaped=None), classify)
        ]
        if likely := [name for name in before if counts[name] > 1 or name in source.table.outcomes]:
            return likely
    table, place = source.table, 2 if classify else 1
    if source.flat and len(table.kinds) > place:
        return [list(table.kinds)[place]]
    if source.id == sources.UPLOAD:
        return (roles.likely_classes if classify else roles.likely_amounts)(table)
    usual = (roles.default_class if classify else roles.default_amount)(table)
    return [usual] if usual else []


def _candidates(form: Form, source: Source, classify: bool) -> list[str]:
    """The likely targets. On a page for either task, the toss-up may be between a class and an amount."""
    if "task" in form.entries and "task" not in form.params and source.id == sources.UPLOAD and not source.flat:
        new, counts = source.shaping.new_names, roles.distinct(source.table)
        rivals = [new.get(name, name) for name in roles.rivals_across_tasks(source.whole or source.table)]
        if rivals and all(counts[name] > 1 for name in rivals):
            return rivals
    return _likely_targets(source, classify)


def _target(context: Context, classify: bool) -> dict[str, Any]:
    source, likely = context.data, _candidates(context.form, context.data, classify)
    options = source.by_id(source.table.kinds if classify else roles.amount_columns(source.table))
    offered: dict[str, Any] = {"options": options}
    task, named = context.form.entries.get("task"), context.form.params.get("target", [])
    if task and set(named) <= options.keys():  # On a page for either task, any column can be chosen, and sets it.
        options, amounts, classes = source.by_id(source.table.kinds), *_suitable(source.table)
        tasks = {id: {"task": _task_for(name, amounts, classes, task.value)} for id, name in options.items()}
        offered = {"options": options, "brings": tasks}
    # What a shop's customers bought most often, say, is rarely the question. Who buys again is, and is offered.
    is_clear = len(likely) == 1 and not (likely[0] in source.table.made and source.offer_to_look_ahead)
    return offered | ({"default": likely[0]} if is_clear else {"blank": N_("None chosen")})


def _features(context: Context) -> dict[str, Any] | None:
    source, target = context.data, context["target"]
    if not target:
        return None
    formula = _formula(source, target)
    return columns.features_on_offer(source, target, leaks=formula.value if formula and formula.sure else ())


def _formula(source: Source, target: str) -> Guess[tuple[str, ...]] | None:
    found = formulas.behind(source.table, target) if source.id == sources.UPLOAD else None
    if not (tied := source.shaping.tied_to(target, source.table.kinds) if source.shaping.derive else []):
        return found
    reason = Message("“{target}” and other columns are computed from each other by your formulas.", target=target)
    return Guess(tuple(dict.fromkeys([*tied, *(found.value if found and found.sure else ())])), reason)


def predicting(source: Source, name: str) -> Cure:
    """The choice of an upload's column as the target."""
    return Cure(name, {**dict.fromkeys(TARGET.resets), **columns.ANY_AXES, "target": source.ids.get(name, name)})


def _without(context: Context) -> dict[str, Any] | None:
    """In a very wide table, features are chosen by leaving some out."""
    if len(context["features"]) <= columns.MOST_LISTED:
        return None
    return {"options": context.data.by_id(context["features"]), "barred": context.data.by_id(context.data.table.kinds)}


def _split(context: Context) -> dict[str, Any]:
    params = context.form.params
    if params.get("group", [""])[-1]:
        return {"default": "group"}
    # The Cookbook's links say only this, on every page, and mean scikit-learn's plain split.
    return {"default": "random"} if params.get("stratify", [""])[-1].lower() == "false" else {}


def _group(context: Context) -> dict[str, Any] | None:
    source, table = context.data, context.data.table
    names = [name for name in table.kinds if name != context["target"]]
    if context["split"] == "group":
        repeating = [guess.value.column for guess in roles.groupings(table)]
        default = next((name for name in repeating if name in names), "")
        return {"options": source.by_id(names), "default": default, "blank": N_("None chosen")}
    if context["split"] == "time":
        ordered = [name for name in names if table.kinds[name] == Kind.DATE or is_numeric_dtype(table.frame[name])]
        return {
            "options": source.by_id(ordered),
            "default": next((name for name in roles.clocks(table) if name in ordered), ""),
            "blank": N_("The order of the rows"),
            "help": N_("The rows that come last by this column are the test rows."),
        }
    return None


def _if_drawn(context: Context) -> dict[str, Any] | None:
    return None if context["split"] in ("none", "file") else {}


@dataclass(frozen=True)
class AmountTask:
    """What is predicted from what, and on which rows it is tested. Adapts to a `Source`."""

    target: str = setting(TARGET, adapt=partial(_target, classify=False))
    features: tuple[str, ...] = setting(columns.FEATURES, adapt=_features)
    without: tuple[str, ...] = setting(WITHOUT, adapt=_without)
    split: str = setting(SPLIT, adapt=_split)
    group: str = setting(GROUP, adapt=_group)
    test_size: float = setting(TEST_SIZE, adapt=_if_drawn)
    fewer_rows: bool = setting(Flag(default=False), place="")  # an SVM takes only as many as the other models can


@dataclass(frozen=True)
class ClassTask(AmountTask):
    target: str = setting(TARGET, adapt=partial(_target, classify=True))
    stratify: bool = setting(
        Flag(N_("Stratify"), N_("Gives training and test rows the same mix of classes."), Split.stratify),
        place="more",
        cookbook=False,
        adapt=_if_drawn,
    )


def _suitable(table: Table) -> tuple[set[str], set[str]]:
    return set(roles.amount_columns(table)), set(roles.class_columns(table))


def _task_for(target: str, amounts: set[str], classes: set[str], otherwise: str) -> str:
    """A column of a few whole numbers suits both tasks, and any other column just one."""
    if target not in amounts:
        return "classification"
    return otherwise if target in classes else "regression"


def _task(context: Context) -> dict[str, Any]:
    """The default task suits the target that the link names, or else the likeliest target."""
    source, table = context.data, context.data.table
    if target := Form(context.form.params).value(replace(TARGET, id="target", options=source.by_id(table.kinds))):
        return {"default": _task_for(target, *_suitable(table), "classification")}
    classify = len(table.kinds) > 2 if source.flat else roles.suggests_classes(table)
    return {"default": "classification" if classify else "regression"}


@dataclass(frozen=True)
class AnyTask:
    """Adapts to a `Source`."""

    task: str = setting(TASK, adapt=_task)


@dataclass(frozen=True)
class Inputs:
    source: Source
    problem: Problem  # with all its training rows, or a preview's
    split: Split  # as the user set it
    own: Table  # the source's table, without the rows of any test file
    formula: Guess[tuple[str, ...]] | None  # the columns from which the target was worked out, and how

    @property
    def leaks(self) -> tuple[str, ...]:
        return self.formula.value if self.formula else ()

    def preview(self) -> Self | None:
        sample = self.problem.preview()
        return None if sample is None else replace(self, problem=sample)

    @property
    def headline(self) -> str:
        """What is predicted, and how the rows were split and why."""
        return _("Predicting “{target}”. {split}", target=self.problem.target, split=self.problem.reason)

    def leaving_out(self, *names: str) -> dict[str, object]:
        """The changes to the link that drop these features."""
        source, kinds = self.source, self.problem.kinds
        if len(kinds) > columns.MOST_LISTED:
            return {"without": [*source.params.get("without", []), *source.by_id(names)], **columns.ANY_AXES}
        return {"features": list(source.by_id(other for other in kinds if other not in names)), **columns.ANY_AXES}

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
        if not problem.tested:
            task = _("Predicting “{target}” from {features}.", target=problem.target, features=listed(features))
        return [
            task,
            columns.left_out(self.source, features, problem.target),
            problem.sampled,
            *problem.notes,
            columns.log_note(problem.numbers),
            columns.filled_note(problem.filled),
        ]


def if_classes(context: Context) -> dict[str, Any] | None:
    """For a setting that adapts to `Inputs`, and applies only where a class is predicted."""
    return {} if context.data.problem.classes else None


def if_amounts(context: Context) -> dict[str, Any] | None:
    return None if context.data.problem.classes else {}


def _no_target(source: Source, likely: list[str], classify: bool) -> UserError:
    ahead = [offer.cure] if (offer := source.offer_to_look_ahead) and offer.cure else []
    cures = [*ahead, *(predicting(source, name) for name in likely)]
    if len(likely) > 1:
        text = N_("Which column should be predicted? It could be any of {names}. Choose one as the target.")
        return Undecided(text, names=listed(likely)).offering(cures)
    if cures:
        return Undecided(N_("This log has no column to predict, but one can be made from its dates.")).offering(cures)
    if classify:
        return UserError(
            "This table has no class column: none holds just a few labels that repeat. To predict an amount, "
            "use SVM regression; to find groups, use a clustering page."
        )
    return UserError("This table has no column of numbers to predict. To predict a class, use SVM classification.")


def _only_leaks(source: Source, leaks: tuple[str, ...]) -> UserError:
    text = N_("The target is made from {names}, and no other column is left to predict it from.")
    anyway = Cure(_("Predict it from these"), {"features": list(source.by_id(leaks))})
    return Undecided(text, names=listed(leaks)).offering([anyway])


def _shaped_alike(form: Form, test: Table, own: Table, steps: Shaping) -> Table:
    """A test file after the training table's steps. It may be a log, or a summary already."""
    is_log = steps.summary and own.kinds.items() <= test.kinds.items()
    steps = replace(steps, join="", omit=(), per=steps.per if is_log else "")
    if not (steps.per or steps.derive or steps.where or steps.rename):
        return test
    shaped = form.compute(shape, test, steps)
    for (step, text), problem in shaped.problems.items():
        if step == "where":
            raise UserError(
                "The filter “{step}” cannot be applied to the test file. {reason}", step=text, reason=problem
            )
    return shaped.table


def prepare(form: Form, data: Any, default: str, *, classify: bool | None) -> Inputs:
    """If `classify` is None, the link or the target decides."""
    data, test_file = (data.own, data.test) if isinstance(data, Paired) else (data, None)
    source = sources.source(form, data, default)
    svm_alone = classify is not None
    if classify is None:
        classify = form.read(AnyTask, source).task == "classification"
    task = form.read(ClassTask if classify else AmountTask, source)
    if not task.target:
        raise _no_target(source, _candidates(form, source, classify), classify)
    own, formula = source.table, _formula(source, task.target)
    recipe = form.read(columns.Preparation, source).recipe
    features = tuple(name for name in task.features if name not in task.without)
    if not features and formula and "features" not in form.params:
        raise _only_leaks(source, formula.value)
    split = Split(task.test_size, isinstance(task, ClassTask) and task.stratify, source.seed, task.split, task.group)
    if task.split == "file":
        if test_file is None:
            raise UserError("Upload the test file in the sidebar, below your own table, or choose another split.")
        test_file = _shaped_alike(form, test_file, data, source.for_later_files(form.compute))
        split = replace(split, own_rows=len(source.table.frame))
        both = form.compute(joined, source.table, test_file, (*features, task.target))
        source = replace(source, table=with_cells(both, source.moved) if source.moved else both)
    many = svm_alone and not task.fewer_rows and len(source.table.frame) > problems.LEAST_TRAINING_ROWS
    problem = form.compute(problems.prepare, source.table, task.target, features, recipe, split, classify, many)
    return Inputs(source, problem, split, own, formula)


CLASSIFICATION = Family(
    "classification", "table", (*columns.TABLE_SETTINGS, ClassTask), partial(prepare, classify=True)
)
REGRESSION = Family("regression", "table", (*columns.TABLE_SETTINGS, AmountTask), partial(prepare, classify=False))
ANY_TASK = Family("prediction", "table", (AnyTask, *CLASSIFICATION.settings), partial(prepare, classify=None))
