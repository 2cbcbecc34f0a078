"""A tree as rules in the table's units, with one row's path lit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.analysis.blocks import Block, Table, hint, note, say
from lib.analysis.supervised import matters
from lib.analysis.supervised.any_task import Aside, Model
from lib.data.cells.days import as_date
from lib.data.model import Kind
from lib.formats import readable, rounded
from lib.i18n import _
from lib.ml import preparation
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.trees import LEAF, Trees

# Beyond this depth, only the lit path is written out.
OPEN_DEPTH = 3
LIT, INDENT = "#e69f0038", "│\u2002"
DAYS_IN_A_YEAR = 365.25


@dataclass(frozen=True, eq=False)
class Branch:
    """One answer to a question."""

    depth: int  # 0 for the first question's
    condition: str
    node: int  # where it leads
    rows: np.ndarray  # the training rows that take it, as indices into the problem
    lit: bool  # whether the row that is explained takes it


def aside(number: int, model: Model) -> Aside:
    """The tree's rules, to stand beside the picture. Of several trees, the first is shown."""
    problem, trees, x = model.inputs.problem, model.predictor, matters.prepared_row(model, number)
    assert isinstance(trees, Trees)
    whole = Branch(-1, _("Every row"), 0, problem.train, lit=True)
    branches = list(_branches(problem, trees, x[0], whole)) or [whole]
    lines = [
        (INDENT * min(one.depth, OPEN_DEPTH) + one.condition, f"{len(one.rows):,}", _end(model, trees, one))
        for one in branches
    ]
    shades = [[LIT if one.lit else "transparent"] * 3 for one in branches]
    answer = _("Adds") if trees.boosted else problem.target
    blocks: list[Block] = [
        say(matters.answer(model, number), _on_ensemble(problem, trees)),
        Table([_("Rule"), _("Rows"), answer], lines, shades),
        hint(_("Click on a point to highlight its path through the tree.")),
        note(_("The numbers in the tree count training rows.")),
    ]
    if len(trees.roots) > 1:  # Then the rows in one tree's leaf decide little.
        return Aside(blocks, problem.numbering.position(number))
    leaf = [one for one in branches if one.lit][-1]
    return Aside(blocks, problem.numbering.position(number), problem.rows[leaf.rows], _("training rows in its leaf"))


def _branches(problem: Problem, trees: Trees, x: np.ndarray, above: Branch) -> Iterator[Branch]:
    """The branches below this one, depth first."""
    node, depth = above.node, above.depth + 1
    column, threshold = trees.columns[node], trees.thresholds[node]
    if column == LEAF:
        return
    lower, is_lower = (trees.rounded(values) <= threshold for values in (problem.X[above.rows, column], x[column]))
    at_most, more = conditions(problem, column, threshold)
    for branch in (
        Branch(depth, at_most, node + 1, above.rows[lower], above.lit and is_lower),
        Branch(depth, more, trees.jumps[node], above.rows[~lower], above.lit and not is_lower),
    ):
        if depth < OPEN_DEPTH or branch.lit:
            yield branch
            yield from _branches(problem, trees, x, branch)


def conditions(problem: Problem, column: int, threshold: float) -> tuple[str, str]:
    """That a prepared column is at most the threshold, and that it is more, in the user's terms."""
    terms, offsets, units = preparation.terms(problem.transformer)
    term = terms[column]
    name = next(name for name, own in preparation.columns_by_feature(problem.transformer).items() if column in own)
    values = np.append(problem.X[:, column], threshold)
    if name in problem.numbers:
        term, values = name, problem.numbers[name].original(values)
    elif term.startswith("["):
        category = term.removeprefix(f"[{name} = ")[:-1]
        return f"{name} ≠ {category}", f"{name} = {category}"
    else:
        values = values * units[column] + offsets[column]
    if problem.kinds[name] == Kind.TIME and problem.recipe.categories == "onehot":
        return _hours(name, 18 if term.startswith("sin") else 12, values[-1])
    if problem.kinds[name] == Kind.DATE and term == preparation.TERM_FORMS["dates"][0].format(name):
        term, limit = name, as_date(values[-1] * DAYS_IN_A_YEAR)
    else:
        limit = _short_limit(values[:-1], values[-1])
    return f"{term} ≤ {limit}", f"{term} > {limit}"


def _hours(name: str, trough: int, limit: float) -> tuple[str, str]:
    """The two conditions on the sine or cosine of a time, as spans of hours. The first surrounds its trough."""
    reach = np.arccos(np.clip(-limit, -1, 1)) * 12 / np.pi
    first, last = (preparation.shown(trough + side * reach, Kind.TIME) for side in (-1, 1))
    return f"{name} {first}–{last}", f"{name} {last}–{first}"


def _short_limit(values: np.ndarray, limit: float) -> str:
    """The limit in as few digits, from three up, as leave every value on its side."""
    noise = 1e-9 * abs(limit)  # Of scaling and back.
    count = np.count_nonzero(values <= limit + noise)
    tries = (rounded(limit, digits) for digits in range(3, 13))
    return f"{next((one for one in tries if np.count_nonzero(values <= one + noise) == count), limit):,.12g}"


def _end(model: Model, trees: Trees, branch: Branch) -> str:
    """A leaf's answer. Dots stand for questions that are not written out."""
    if trees.columns[branch.node] != LEAF:
        return "…" if branch.depth + 1 >= OPEN_DEPTH and not branch.lit else ""
    classes, values = model.inputs.problem.classes, trees.leaves[trees.jumps[branch.node]]
    if model.settings.log:  # A step in the logarithm is a factor.
        return f"{'× ' if trees.boosted else ''}{readable(np.exp(values[0]))}"
    if trees.boosted:
        return f"{'+' if values[0] > 0 else ''}{readable(rounded(values[0], 3))}"
    return f"{classes[values.argmax()]} ({values.max():.0%})" if classes else readable(values[0])


def _on_ensemble(problem: Problem, trees: Trees) -> str:
    count = len(trees.roots)
    if not trees.boosted:
        return _("This is the first of {count:,} trees, whose answers are averaged.", count=count) if count > 1 else ""
    if not problem.classes:
        return _("This is the first of {count:,} trees, which each add to the prediction.", count=count)
    name = problem.classes[1 if len(problem.classes) == 2 else 0]
    return _("This is the first of {count:,} trees. It adds to the log odds of “{name}”.", count=count, name=name)
