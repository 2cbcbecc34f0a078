"""A linear model written out, in the table's units."""

from lib.analysis.blocks import Block, formula, heading, note
from lib.analysis.supervised.models import Classifier, Regressor
from lib.i18n import _
from lib.ml.supervised import equations
from lib.ml.supervised.machines import Solved
from lib.ml.supervised.problem import Problem

MOST_EQUATIONS = 6


def _if_linear(model: Classifier | Regressor) -> Solved | None:
    solved = model.fit.model
    return solved if isinstance(solved, Solved) and solved.machine.kernel == "linear" else None


def _margin(problem: Problem, linear: equations.Linear) -> str:
    if problem.recipe.scale == "none":
        return _("The margin is {width:.3g} wide.", width=linear.margin)
    return _("The margin is {width:.3g} wide, in scaled units.", width=linear.margin)


def boundary_sentence(classifier: Classifier) -> str:
    """For the headline, where the picture shows a linear SVM's one straight line."""
    problem, solved = classifier.inputs.problem, _if_linear(classifier)
    if not solved or len(problem.classes) > 2 or problem.X.shape[1] > 2:
        return ""
    linear = equations.of_classifier(problem, solved)[0, 1]
    if not linear.has_boundary:
        return ""
    return _("The boundary is {equation}. {margin}", equation=linear.boundary(), margin=_margin(problem, linear))


def of_svm(model: Classifier | Regressor) -> list[Block]:
    """Only the linear kernel has an equation."""
    if not (solved := _if_linear(model)):
        return []
    problem, blocks = model.inputs.problem, list[Block]()
    if isinstance(model, Regressor):
        line = equations.of_regressor(problem, solved)
        blocks.append(formula(f"{model.learnt} = {line.text()}"))
        every = []
    else:
        every = list(equations.of_classifier(problem, solved).items())
    for (first, second), linear in every[:MOST_EQUATIONS]:
        names = {"first": problem.classes[first], "second": problem.classes[second]}
        sides = _("Where f is above 0, the model prefers “{second}” to “{first}”.", **names)
        blocks += [formula(f"f = {linear.text()}"), note(sides, linear.has_boundary and _margin(problem, linear))]
    return [heading(_("The equation, in your units")), *blocks, note(*remarks(problem, len(every)))]


def remarks(problem: Problem, count: int) -> list[object]:
    """Notes on how the equations are written. `count` is how many there are."""
    is_cut = problem.X.shape[1] > equations.MOST_TERMS
    return [
        len(problem.numbers) < len(problem.kinds)
        and _("A term in square brackets counts as 1 if it is true of the row, and as 0 if not."),
        is_cut and _("The {count} strongest terms are written out.", count=equations.MOST_TERMS),
        count > MOST_EQUATIONS and _("These are the first {count} pairs of classes.", count=MOST_EQUATIONS),
    ]
