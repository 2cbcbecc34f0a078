"""Which column is to be predicted, and whether its clues leave so little doubt that nobody need be asked."""

from collections.abc import Container, Sequence

from scipy.special import softmax

from lib.data.guesses import Guess
from lib.data.model import Outcome, Table
from lib.data.roles import evidence, names
from lib.data.roles.clues import AGAINST, DECISIVE, NAMED, PLACES, POINTS, SIGNS, amount_columns, clues_by_column
from lib.data.roles.evidence import distinct, once_per_table, words
from lib.data.roles.groups import CLASS_NAME
from lib.i18n import N_, Message

# The chance that puts a column far ahead, the one that makes it sure, and the one that it needs without its place.
AHEAD, SURE, SURE_ANYWHERE = 0.75, 0.9, 0.55
MOST_OFFERED = 6
# Against an amount, which gets points for being finely measured, a class starts ahead. So few points apart is close.
HEAD_START, CLOSE = 2.0, 1.0
# The reason that is given is the first for which a column has a clue.
REASONS: dict[str, set[str]] = {
    N_("This column is the target because it says what happened in the days that you look ahead."): set(Outcome),
    N_("The file itself marks this column as the target."): {"declared"},
    N_("This column's name says that it is the target."): {"called target"},
    N_("This column is probably the target, as the file is named after it."): {"in file name"},
    N_("This column is probably the target, as it is named like something that people predict."): NAMED,
    N_("This is the last column, where tables often have their target."): {"last"},
    N_("This is the first column, where tables often have their target."): {"first"},
}


@once_per_table
def ranked_targets(table: Table, classify: bool) -> list[Guess[str]]:
    """The columns that could be the class or the amount to predict, the likeliest first. Only that one can be sure."""
    clues, ranked = clues_by_column(table, classify), list(_ranking(table, classify))
    if len(ranked) <= 1:
        return [Guess(name, Message("No other column could be the target.")) for name in ranked]
    leaders = _leaders(table, classify)
    ends_in_answer = {"last", "only answer"} <= clues[ranked[0]].keys()
    likely = _chance(leaders, _ranking(table, classify)) >= (AHEAD if ends_in_answer else SURE)
    sure = likely and _has_own_sign(leaders, clues) and _overrules_last(leaders, clues)
    return [Guess(name, _reason(clues[name]), sure and name == ranked[0]) for name in ranked]


@once_per_table
def _ranking(table: Table, classify: bool) -> dict[str, float]:
    """Each possible target's points, the highest first. A tie goes to the later column."""
    points = {name: _points(found) for name, found in clues_by_column(table, classify).items()}
    return {name: points[name] for name in sorted(points, key=points.__getitem__)[::-1]}


def _leaders(table: Table, classify: bool) -> list[str]:
    """The likeliest column and its twins, if they are far ahead of the rest."""
    points = _ranking(table, classify)
    ranked = list(points)[:MOST_OFFERED]
    twins = ranked[:1] + [name for name in ranked[1:] if evidence.are_twins(table, ranked[0], name)]
    return twins if twins and _chance(twins, points) >= AHEAD else []


def _chance(columns: Sequence[str], points: dict[str, float]) -> float:
    """The chance that one of these columns is the target."""
    chances = dict(zip(points, softmax(list(points.values())), strict=True))
    return sum(chances[name] for name in columns)


def _has_own_sign(twins: Sequence[str], clues: dict[str, dict[str, float]]) -> bool:
    """Whether more than its place speaks for a column: its name or the file, or values that lead in any place."""
    signed = {name for name, found in clues.items() if _has(found, SIGNS)}
    in_sets = {name for name, found in clues.items() if "one of a set" in found}
    if in_sets >= set(twins):  # Y2 is not sure beside Y1, though both are named like a target.
        return _has(clues[twins[0]], NAMED | DECISIVE) or signed & in_sets == {twins[0]}
    if signed & set(twins):
        return True
    anywhere = {name: _points(found, without=PLACES | SIGNS) for name, found in clues.items()}
    return _chance(twins, anywhere) >= SURE_ANYWHERE


def _overrules_last(twins: Sequence[str], clues: dict[str, dict[str, float]]) -> bool:
    """Whether the last column is no rival. An earlier illness in the middle is named like an outcome too."""
    own, last = clues[twins[0]], clues[name := list(clues)[-1]]
    if name in twins or "last" not in last or _has(own, DECISIVE) or "first" in own:
        return True
    return not _has(last, SIGNS) and (_has(own, NAMED) or _has(last, AGAINST))


def _has(clues: dict[str, float], among: set[str]) -> bool:
    return any(share > 0.5 for clue, share in clues.items() if clue in among)


def _points(clues: dict[str, float], without: Container[str] = ()) -> float:
    return sum(POINTS[clue] * share for clue, share in clues.items() if clue not in without)


def _best_points(table: Table, classify: bool) -> float:
    return max(_ranking(table, classify).values(), default=float("-inf")) + HEAD_START * classify


def suggests_classes(table: Table) -> bool:
    """Whether the likeliest of all targets is a class rather than an amount."""
    is_either = list(_ranking(table, False))[:1] == likely_classes(table)[:1]
    return is_either or _best_points(table, True) >= _best_points(table, False)


def rivals_across_tasks(table: Table) -> list[str]:
    """An amount and a class, if they are nearly as likely. It takes a sign to contest a clear favourite."""
    classify = suggests_classes(table)
    own, other = _favourites(table, classify), _favourites(table, not classify)
    if table.outcomes or not other or _best_points(table, classify) - _best_points(table, not classify) > CLOSE:
        return []
    ours, theirs = clues_by_column(table, classify)[own[0]], clues_by_column(table, not classify)[other[0]]
    if "last" in ours and _has(ours, NAMED) and "first" not in theirs:  # A salary in the middle is an input.
        return []
    contests = _has(theirs, SIGNS) if len(own) == 1 else len(other) == 1
    return [own[0], other[0]] if contests and own[0] != other[0] else []


def _reason(clues: dict[str, float]) -> Message:
    told = (reason for reason, behind in REASONS.items() if behind & clues.keys())
    return Message(next(told, N_("Of all the columns, this one's values look most like something to predict.")))


def _likely(table: Table, classify: bool) -> list[str]:
    wanted = Outcome.BOUGHT if classify else Outcome.SPENT
    # Even if it is the same for everyone: the page then says so, where another target would mislead.
    if made := [name for name, outcome in table.outcomes.items() if outcome is wanted]:
        return made
    ranked = ranked_targets(table, classify)
    return [guess.value for guess in ranked[: 1 if ranked and ranked[0].sure else MOST_OFFERED]]


def _favourites(table: Table, classify: bool) -> list[str]:
    """As `_likely`, but a column that is far ahead stands alone even if only its place puts it there."""
    return _likely(table, classify)[: 1 if _leaders(table, classify) else None]


def likely_classes(table: Table) -> list[str]:
    """The column that holds the class to predict or, if that is not sure, those that may, the likeliest first."""
    return _likely(table, True)


def likely_amounts(table: Table) -> list[str]:
    """The number column to predict or, if that is not sure, those that may be it, the likeliest first."""
    return _likely(table, False)


def default_class(table: Table) -> str | None:
    """The class column, where nobody can be asked. In doubt, the last column is preferred."""
    likely = _favourites(table, True)
    return next((name for name in likely[:2] if name == list(table.kinds)[-1]), next(iter(likely), None))


def default_amount(table: Table) -> str | None:
    """The amount to predict, where nobody can be asked. In doubt, the last that is a measurement."""
    if len(likely := _favourites(table, False)) <= 1:
        return next(iter(likely), None)
    varied = [name for name in amount_columns(table) if distinct(table)[name] > 2]
    return ([name for name in varied if not names.TRAIT.search(words(name))] or varied or likely[:1])[-1]


def true_labels(table: Table) -> str | None:
    """The class column, if its name or its place at the end says that it is the answer."""
    name = default_class(table)
    is_last = name == list(table.kinds)[-1]
    return name if name and (is_last or CLASS_NAME.search(table.id_of(name).strip().lower())) else None
