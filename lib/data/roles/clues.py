"""What speaks for or against a column as the target: the file, its name, its place and its values."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from lib.data.cells.labels import YES
from lib.data.model import Kind, Outcome, Table
from lib.data.roles import evidence, names
from lib.data.roles.clocks import clocks, holds_years
from lib.data.roles.evidence import codes, distinct, once_per_table, words
from lib.data.roles.follow_up import follow_ups
from lib.data.roles.groups import CLASS_NAME, MAX_CLASSES, describes, groupings, identifiers

# Whole numbers with more values than this are taken for amounts, unless the column is named like a class.
MAX_CODES = 10
# What a summary of a log calls its columns.
SUMMARY_NAME = re.compile(r"^(count|orders)$|^days since last |\((sum|mean|distinct)\)$")
# Each point makes a column e times as likely to be the target.
POINTS = {
    "bought again": 300.0,
    "spent": 200.0,
    "declared": 100.0,
    "closing price": 7.0,
    "called target": 5.0,
    "logarithm": 3.5,
    "ends a follow-up": 3.25,
    "in file name": 3.25,
    "finely measured": 3.0,
    "hints at outcome": 2.75,
    "last by custom": 2.75,
    "early": 1.75,
    "happened": 1.5,
    "last of two": 1.5,
    "last plausible": 1.5,
    "source of others": 1.5,
    "called outcome": 1.25,
    "counts events": 1.0,
    "only answer": 1.0,
    "two labels": 1.0,
    "last": 0.75,
    "first": 0.5,
    "number codes": -1.25,
    "two amounts": -1.5,
    "called input": -2.0,
    "mostly empty": -2.0,
    "one of a set": -2.0,
    "designed": -2.25,
    "fixed in a group": -2.25,
    "trait": -2.75,
}
AGAINST = {clue for clue, points in POINTS.items() if points < 0}
# A column with one of these does not count as an early or the last plausible one.
IMPLAUSIBLE = {"trait", "designed", "fixed in a group", "two amounts"}
# The clues that only say where a column stands, that name it, that hold in any place, and all that are its own.
PLACES = {"first", "early", "last", "last plausible", "last of two"}
NAMED = {"called target", "in file name", "called outcome", "closing price"}
DECISIVE = {"declared", "called target", "closing price", "ends a follow-up", *Outcome}
SIGNS = (
    NAMED
    | DECISIVE
    | {"hints at outcome", "happened", "logarithm", "source of others", "last by custom", "only answer"}
)
# A column, one of POINTS, and how far it applies, mostly from 0 to 1.
Clues = Iterator[tuple[str, str, float]]


def _holds_classes(table: Table, name: str) -> bool:
    count = distinct(table)[name]
    if not 2 <= count <= MAX_CLASSES:
        return False
    values = table.frame[name]
    # Classes repeat; in a handful of rows they need only repeat once.
    if count > max(0.6 * values.count(), min(3, values.count() - 1)):
        return False
    if table.kinds[name] == Kind.NUMBER:
        if name in table.made or SUMMARY_NAME.search(name):
            return False
        named = name.lower() != "y" and bool(CLASS_NAME.search(name.strip().lower()))
        return (named or count <= MAX_CODES) and (count == 2 or evidence.is_whole(table, name))
    return table.kinds[name] == Kind.CATEGORY


@once_per_table
def class_columns(table: Table) -> list[str]:
    return [name for name in table.kinds if _holds_classes(table, name)]


def amount_columns(table: Table) -> list[str]:
    return [name for name, kind in table.kinds.items() if kind == Kind.NUMBER and distinct(table)[name] > 1]


@once_per_table
def clues_by_column(table: Table, classify: bool) -> dict[str, dict[str, float]]:
    """For each column that could be the target, the clues that apply, and how far."""
    if any(name != id for name, id in table.made.items()):
        names_of = {table.id_of(name): name for name in table.kinds}
        return {names_of[id]: clues for id, clues in clues_by_column(_under_ids(table), classify).items()}
    suitable = class_columns(table) if classify else amount_columns(table)
    apart = {*identifiers(table), *clocks(table)} - {table.declared_target}
    options = [name for name in suitable if name not in apart] or suitable
    if not options:
        return {}
    usable = [name for name, count in distinct(table).items() if count > 1 and name not in apart] or options
    by_values = _as_classes(table, options, usable[-1]) if classify else _as_amounts(table, options)
    by_name = chain(_by_name(table, options, usable, classify), _by_other_names(options, usable))
    clues: dict[str, dict[str, float]] = {name: {} for name in options}
    # The places come last, as they depend on the clues that are entered by then.
    for name, clue, share in chain(by_name, by_values, _by_rows(table), _by_place(table, usable, clues)):
        if name in clues and share:
            clues[name][clue] = float(share)
    return clues


def _under_ids(table: Table) -> Table:
    """A summary with the ids of its columns for names, so that the target is the same in every language."""
    frame, written = (part.rename(columns=table.id_of) for part in (table.frame, table.written))
    kinds = {table.id_of(name): kind for name, kind in table.kinds.items()}
    outcomes = {table.id_of(name): outcome for name, outcome in table.outcomes.items()}
    made = {id: id for id in table.made.values()}
    return replace(table, frame=frame, written=written, kinds=kinds, made=made, outcomes=outcomes)


def _by_name(table: Table, options: Sequence[str], usable: Sequence[str], classify: bool) -> Clues:
    file = names.FILLER.sub("", words(table.name.rsplit(".", 1)[0])).strip()
    yield from ((name, str(outcome), outcome in POINTS) for name, outcome in table.outcomes.items())
    for name in options:
        said = names.bare(name)
        yield name, "declared", name == table.declared_target
        if names.TRAIT.search(said):
            yield name, "trait", True
            continue
        outcome = bool((names.OUTCOME if classify else names.AMOUNT).search(said))
        doubtful = name not in (usable[0], usable[-1]) and bool(names.EITHER.search(said))
        hint = max(names.share(names.AMOUNT_HINTS, said), classify and names.share(names.CLASS_HINTS, said))
        yield name, "in file name", (in_file := names.share_in_file(file, said))
        yield name, "called target", bool(names.TARGET.search(said)) or (said, name) == ("class", usable[-1])
        yield name, "called outcome", outcome and not doubtful
        yield name, "hints at outcome", 0.5 if doubtful else max(hint, outcome)
        yield name, "happened", classify and not outcome and bool(re.search(r"^\w{4,}ed$|^is[ _]|\?$", name.lower()))
        yield name, "called input", not outcome and in_file < 1 and names.share(names.INPUT_HINTS, said)


def _by_other_names(options: Sequence[str], usable: Sequence[str]) -> Clues:
    """What a name means beside the others: `wage` is the source of `lwage`, and `q1` is in a set with `q2`."""
    called, stems = [words(name) for name in usable], Counter(map(names.stem, usable))
    ends = {said for said in called[:30] + called[-30:] if len(said) > 2 and not names.is_unnamed(said)}
    # Beside an x, a y is a coordinate, unless a small table ends with it.
    coordinates = ("x", "y") in pairwise(called) and (called[-1] != "y" or len(called) > 4)
    # A total is what its parts come to, so it is no mere variant of them.
    totals = {said for said in called if names.TOTAL.search(said)}
    logarithms = sum(bool(names.LOGARITHM.match(said)) for said in called)
    for name in options:
        said = words(name)
        others = ends - totals - {said} if said in ends - totals else set()
        in_set = stems[names.stem(name)] > 1 and not names.is_unnamed(name) and said not in totals
        derived = any(other in said for other in others)
        yield name, "trait", coordinates and said in ("x", "y")
        yield name, "hints at outcome" if in_set else "called target", said in ("y", "y1", "y2") and not coordinates
        yield name, "closing price", said == "close" and {"open", "high", "low"} <= ends
        yield name, "one of a set", derived or in_set * (0.5 if name in (usable[0], usable[-1]) else 1)
        yield name, "source of others", any(said in other for other in others)
        yield name, "logarithm", (not derived and bool(names.LOGARITHM.match(said))) * (1 if logarithms == 1 else 0.5)


def _by_place(table: Table, usable: Sequence[str], clues: dict[str, dict[str, float]]) -> Clues:
    """The answer is at one end: the right with no header or two columns, after a total's parts, or for Weka."""
    # An end holds the target about as often in a wide table, so it needs more points there.
    last, width = usable[-1], math.log(len(clues) + 1) / 2
    plausible = [name for name, found in clues.items() if not found.keys() & IMPLAUSIBLE]
    yield from ((name, "last plausible", width) for name in plausible[-1:])
    yield last, "last", width
    either_end = names.is_unnamed(usable[0]) and _may_begin_with_class(table, usable[0], last, clues)
    if not names.is_unnamed(usable[0]) or either_end:
        yield usable[0], "first", width
        yield from ((name, "early", 1 / place) for place, name in enumerate(plausible, 1))
    by_custom = (names.is_unnamed(last) and not either_end) or words(last) in ("count", "cnt", "total")
    for_weka = table.name.lower().endswith(".arff") and not any(map(names.TRAIT.search, words(last).split()))
    if not any(found.get(clue) == 1 for found in clues.values() for clue in NAMED):
        yield last, "last of two", len(usable) == 2 and not by_custom
        yield last, "last by custom", by_custom or for_weka


def _may_begin_with_class(table: Table, first: str, last: str, options: Container[str]) -> bool:
    """Some files without a header give a class of two labels first. That is no rival of a last column with more."""
    counts = distinct(table)
    return first in options and counts[first] == 2 and (counts[last] == 2 or last not in options)


def _as_classes(table: Table, options: Sequence[str], last: str) -> Clues:
    """Yes and no are written in words or as 1 and 0, whereas the arms of a study are numbered from 1."""
    examined = [name for name in options if name in evidence.examined(table)]
    answers = [name for name in examined if _is_answer(table, name)]
    yield from ((name, "only answer", len(answers) == 1) for name in answers)
    for name in options:
        count, is_number = distinct(table)[name], table.kinds[name] == Kind.NUMBER
        coded = is_number and (count > 2 or (name in examined and evidence.sampled(table, name).min() == 1))
        yield name, "two labels", count == 2 and not coded
        yield name, "number codes", (coded or count > MAX_CODES) and not (name == last and names.is_unnamed(name))
        yield name, "ends a follow-up", bool(follow_ups(table, name)) * (1 if count == 2 else 0.6)


def _is_answer(table: Table, name: str) -> bool:
    """Whether a column says yes or no in words."""
    if distinct(table)[name] != 2 or table.kinds[name] != Kind.CATEGORY:
        return False
    return any(str(label).lower() in YES for label in evidence.sampled(table, name).unique())


def _as_amounts(table: Table, options: Sequence[str]) -> Clues:
    """An outcome takes whatever value it comes to. What was set or ticked has a few, often equally many times."""
    counts, examined = distinct(table), set(evidence.examined(table))
    most = max(counts[name] for name in options)
    for name in options:
        called = names.AMOUNT.search(words(name))
        scale = called and 2 < counts[name] <= MAX_CODES  # such as a rating from 1 to 5
        yield name, "finely measured", 0.8 if scale else math.log(counts[name], most)
        yield name, "two amounts", counts[name] == 2
        if name in examined and counts[name] > 4 and evidence.is_whole(table, name):
            values = evidence.sampled(table, name)
            yield name, "counts events", values.min() == 0 and values.skew() > 1
            yield name, "designed", not called and values.is_monotonic_increasing
        if name in examined and counts[name] <= len(evidence.sample_rows(table)) / 3:
            yield name, "designed", evidence.are_even(codes(table, name)) or holds_years(table, name)


def _by_rows(table: Table) -> Clues:
    """A target is known in most rows, and changes from one of a patient's visits to the next."""
    for name in evidence.examined(table):
        yield name, "mostly empty", (codes(table, name) < 0).mean() > 0.5
        yield name, "fixed in a group", any(describes(table, name, one.value.column) for one in groupings(table)[:1])
