"""Which column is to be predicted. Each clue gives points, and each point makes a column e times as likely."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, pairwise

from scipy.special import softmax

from lib.data.cells.identifiers import PERSON_NAME
from lib.data.cells.labels import YES
from lib.data.guesses import Guess
from lib.data.model import Kind, Outcome, Table
from lib.data.roles import evidence
from lib.data.roles.clocks import clocks, holds_years
from lib.data.roles.evidence import codes, distinct, once_per_table, words
from lib.data.roles.follow_up import follow_ups
from lib.data.roles.groups import CLASS_NAME, MAX_CLASSES, describes, groupings, identifiers
from lib.i18n import N_, Message

# Whole numbers with more values than this are taken for amounts, unless the column is named like a class.
MAX_CODES = 10
# The chance that makes a target sure, and how many columns a question offers.
SURE, MOST_OFFERED = 0.8, 6

# These patterns are searched for in a name's words.
TARGET_NAME = re.compile(r"\b(target|labels?|outcome|dep ?var)$|^(target|label) |^(class(es)?|response)$|标签|目标")
OUTCOME_NAME = re.compile(
    r"\b(default(ed)?|churn(ed)?|attrition|exited|fraud(ulent)?|spam|surviv(ed|al)|died|dead|death|deceased|disease"
    r"|malignant|relapsed?|readmitted|approved|accepted|admit(ted)?|rejected|passed|fail(ed|ure)|success(ful)?|won"
    r"|convert(ed)?|clicked|bought|purchased?|subscribed|cancell?ed|responded|response|result|decision|verdict|quality"
    r"|risk|defect(ive)?|class|species|variety|diagnosis|status|event|choice|vote|cens(or(ed)?)?)\b"
    r"|^left$|结果|违约|流失|类别|分类"
)
AMOUNT_NAME = re.compile(
    r"\b(price|value|sales|charges|revenue|profit|salary|wages?|earnings|yield|score|rating|quality|response)$"
    r"|\b(preference|liking|satisfaction)$|preis$|^pre[cç]io|^prix|价格|[房总售]价|销量|销售额"
)
# Of those names, these are as often an input's: the price of what is sold, or the status of a student.
EITHER_NAME = re.compile(r"\b(price|value|rating|status|quality|species|variety|diagnosis)$")
# Columns that describe a row or a treatment, and are seldom what is predicted.
TRAIT_NAME = re.compile(
    r"\b(sex|gender|race)$|^((fe)?male|age|ethnicity|married|marital( status)?|educ(ation)?|region|country|state|city"
    r"|(week)?day|month|year|hour|season|site|batch|block|treat(ment)?|trt|dose|lat(itude)?|lon(g|gitude)?"
    r"|nr|partition|split|fold|星期|性别|年龄|地区|城市)$"
)
# Columns that are mostly inputs, but may be the target.
INPUT_NAME = re.compile(
    r"\b(exper(ience)?|tenure|years|school(ing)?|child(ren)?|kids|income|size|height|length|width|area|dist(ance)?"
    r"|time|days|temp(erature)?|pop(ulation)?|(bed|bath)?rooms|urban|union|black|white|hispanic)\b|code\d*$"
)
# What a summary of a log calls its columns.
SUMMARY_NAME = re.compile(r"^(count|orders)$|^days since last |\((sum|mean|distinct)\)$")

# Each clue's points, and the reason that is given if it is a column's best.
CLUES = {
    "bought again": (
        300.0,
        N_("This column is the target because it says what happened in the days that you look ahead."),
    ),
    "spent": (200.0, N_("This column is the target because it says what happened in the days that you look ahead.")),
    "declared": (100.0, N_("The file itself marks this column as the target.")),
    "called target": (6.0, N_("This column's name says that it is the target.")),
    "in file name": (3.5, N_("This column is probably the target, as the file is named after it.")),
    "closing price": (
        5.5,
        N_("This column is probably the target, as it is named like something that people predict."),
    ),
    "called outcome": (
        3.0,
        N_("This column is probably the target, as it is named like something that people predict."),
    ),
    "called amount": (
        2.5,
        N_("This column is probably the target, as it is named like something that people predict."),
    ),
    "happened": (1.25, ""),
    "last": (1.0, N_("This is the last column, where tables often have their target.")),
    "last by custom": (3.25, N_("This is the last column, where tables often have their target.")),
    "last of two": (2.25, ""),
    "first": (2.0, N_("This is the first column, where tables often have their target.")),
    "finely measured": (4.0, ""),
    "yes or no": (1.25, ""),
    "only answer": (0.5, ""),
    "after the numbers": (1.25, ""),
    "ends a follow-up": (3.0, ""),
    "has its logarithm": (2.0, ""),
    "total of a set": (2.5, ""),
    "counts events": (1.5, ""),
    "second": (0.75, ""),
    "last of its kind": (1.0, ""),
    "many labels": (-3.0, ""),
    "called input": (-1.25, ""),
    "one of a set": (-1.75, ""),
    "equally often": (-1.25, ""),
    "mostly empty": (-2.0, ""),
    "listed by": (-2.5, ""),
    "designed": (-4.0, ""),
    "trait": (-4.5, ""),
    "fixed in a group": (-4.5, ""),
}
# The clues that only say where a column stands, and those that speak for it whatever its rivals are.
PLACES = {"first", "second", "last", "last of two", "last of its kind", "after the numbers"}
SIGNS = {"declared", "called target", "in file name", "closing price", "called outcome", "called amount", "happened"}
SIGNS |= {"ends a follow-up", "has its logarithm", "total of a set", "last by custom", "only answer"}
# A column, one of CLUES, and how far it applies, from 0 to 1.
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
def ranked_targets(table: Table, classify: bool) -> list[Guess[str]]:
    """The columns that could be the class or the amount to predict, the likeliest first. Only that one can be sure."""
    clues, ranked = clues_by_column(table, classify), list(_ranking(table, classify))
    if len(ranked) <= 1:
        return [Guess(name, Message("No other column could be the target.")) for name in ranked]
    leaders = _leaders(table, classify)
    sure = bool(leaders) and _has_own_sign(leaders, clues)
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
    return twins if twins and points[twins[0]] >= 0 and _chance(twins, points) >= SURE else []


def _chance(names: Sequence[str], points: dict[str, float]) -> float:
    """The chance that one of these columns is the target."""
    chances = dict(zip(points, softmax(list(points.values())), strict=True))
    return sum(chances[name] for name in names)


def _has_own_sign(twins: Sequence[str], clues: dict[str, dict[str, float]]) -> bool:
    """Whether more than its place speaks for a column: its name or the file, or values that would do in any place."""
    if any(clues[name].get(sign, 0) > 0.5 for name in twins for sign in SIGNS):
        return True
    anywhere = {name: _points({clue: found[clue] for clue in found.keys() - PLACES}) for name, found in clues.items()}
    return _chance(twins, anywhere) >= SURE


def _points(clues: dict[str, float]) -> float:
    return sum(CLUES[clue][0] * share for clue, share in clues.items())


@once_per_table
def suggests_classes(table: Table) -> bool:
    """Whether the likeliest of all targets is a class rather than an amount."""
    has_leader = [len(_favourites(table, kind)) == 1 for kind in (True, False)]
    if has_leader[0] != has_leader[1]:
        return has_leader[0]
    best = [max(_ranking(table, kind).values(), default=float("-inf")) for kind in (True, False)]
    return best[0] >= best[1] or ranked_targets(table, False)[0].value in likely_classes(table)[:1]


@once_per_table
def rivals_across_tasks(table: Table) -> list[str]:
    """An amount and a class, if one leads among its own kind, but the other is likelier and named like a target."""
    classify = suggests_classes(table)
    own, other = _favourites(table, classify), _favourites(table, not classify)
    if table.outcomes or len(own) != 1 or not other or own[0] in other[:1]:
        return []
    clues, rival = clues_by_column(table, classify)[own[0]], clues_by_column(table, not classify)[other[0]]
    is_named = rival.keys() & {"called target", "in file name", "called outcome", "called amount"}
    return [other[0], own[0]] if is_named and _points(rival) > _points(clues) else []


def _reason(clues: dict[str, float]) -> Message:
    told = [CLUES[clue] for clue in clues if CLUES[clue][1]]
    return (
        Message(max(told)[1])
        if told
        else Message("Of all the columns, this one's values look most like something to predict.")
    )


@once_per_table
def clues_by_column(table: Table, classify: bool) -> dict[str, dict[str, float]]:
    """For each column that could be the target, the clues that apply, and how far."""
    if any(name != id for name, id in table.made.items()):
        names_of = {table.id_of(name): name for name in table.kinds}
        return {names_of[id]: clues for id, clues in clues_by_column(_under_ids(table), classify).items()}
    suitable = class_columns(table) if classify else amount_columns(table)
    apart = {*identifiers(table), *clocks(table)} - {table.declared_target}
    names = [name for name in suitable if name not in apart] or suitable
    if not names:
        return {}
    usable = [name for name, count in distinct(table).items() if count > 1 and name not in apart] or names
    by_values = _as_classes(table, names, usable) if classify else _as_amounts(table, names)
    clues: dict[str, dict[str, float]] = {name: {} for name in names}
    by_name = [clue for clue in _by_name(table, names, usable, classify) if clue[2]]
    named = any(CLUES[clue][1] for _name, clue, _share in by_name)
    for name, clue, share in chain(by_name, _by_place(usable, named, table.name), by_values):
        if name in clues and share:
            clues[name][clue] = float(share)
    clues[names[-1]]["last of its kind"] = 1
    for name in set(_fixed_in_groups(table)) & clues.keys():
        clues[name]["fixed in a group"] = 1
    for name in clues.keys() & evidence.examined(table):
        if (codes(table, name) < 0).mean() > 0.5:
            clues[name]["mostly empty"] = 1
    return clues


def _under_ids(table: Table) -> Table:
    """A summary with the ids of its columns for names, so that the target is the same in every language."""
    frame, written = (part.rename(columns=table.id_of) for part in (table.frame, table.written))
    kinds = {table.id_of(name): kind for name, kind in table.kinds.items()}
    outcomes = {table.id_of(name): outcome for name, outcome in table.outcomes.items()}
    made = {id: id for id in table.made.values()}
    return replace(table, frame=frame, written=written, kinds=kinds, made=made, outcomes=outcomes)


def _by_name(table: Table, names: Sequence[str], usable: Sequence[str], classify: bool) -> Clues:
    file, stems = _file(table), Counter(_stem(name) for name in usable)
    called = [words(name) for name in usable]
    # Beside an x, a y is a coordinate, unless a small table ends with it.
    coordinates = ("x", "y") in pairwise(called) and (called[-1] != "y" or len(called) > 4)
    quotes = {"open", "high", "low"} <= set(called)
    logged = {found[1] for said in called if (found := re.fullmatch(r"(?:log|ln|l) ?(.{3,})", said))}
    for name in names:
        said = words(re.sub(r"\s*[(\[（].*", "", name))  # without its unit
        bare = _bare(said)
        trait = bool(TRAIT_NAME.search(bare)) or (coordinates and said in ("x", "y"))
        outcome = not trait and bool((OUTCOME_NAME if classify else AMOUNT_NAME).search(bare))
        in_set = stems[_stem(name)] > 1 and not outcome and not _is_unnamed(name)
        partly = INPUT_NAME.search(said) or any(map(TRAIT_NAME.search, said.split()[-1:]))
        yield from ((name, str(one), table.outcomes.get(name) is one) for one in (Outcome.BOUGHT, Outcome.SPENT))
        yield name, "declared", name == table.declared_target
        yield name, "called target", bool(TARGET_NAME.search(said)) or (said == "y" and not coordinates and not in_set)
        yield name, "closing price", quotes and said == "close"
        inner = name not in (usable[0], usable[-1])
        doubtful = inner and EITHER_NAME.search(said)
        yield name, "called outcome" if classify else "called amount", outcome * (0.25 if doubtful else 1)
        yield name, "in file name", not trait and _is_named_after(file, said)
        yield name, "trait", trait
        yield name, "has its logarithm", said in logged
        yield name, "called input", not trait and not outcome and bool(partly)
        yield name, "happened", classify and not trait and not outcome and bool(re.fullmatch(r"\w{4,}ed", said))
        is_total = said.endswith(" total")
        yield name, "total of a set" if is_total else "one of a set", in_set * (1 if inner or is_total else 0.5)


def _file(table: Table) -> str:
    return words(table.name.rsplit(".", 1)[0])


def _bare(name: str) -> str:
    """A name's words without a year or wave: `vote` for vote88."""
    return re.sub(r"(?<=\w{3}) ?\d+$", "", words(name))


def _stem(name: str) -> str:
    """What the columns of a set share: `price` in price_a and price_b, or `q` in q1 and q2."""
    return re.split(r"(?<=.)[ \d]|(?<=^是否)", words(name))[0]


def _is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"x\d+", name))


def _is_named_after(file: str, name: str) -> bool:
    """As house_prices.csv is after `price`, and smoke.csv after `smoker`."""
    if len(name) < 3 or name[:5] not in file or PERSON_NAME.search(name):
        return False
    shortened = any(len(word) >= 5 and name.startswith(word) and " " not in name for word in file.split())
    return shortened or bool(re.search(rf"\b{re.escape(name)}(s|es)?\d*\b", file))


def _by_place(usable: Sequence[str], named: bool, file: str) -> Clues:
    """The answer is at one end: the right with no header or two columns, after a total's parts, or for Weka."""
    by_custom = _is_unnamed(usable[-1]) or words(usable[-1]) in ("count", "cnt", "total")
    yield usable[0], "first", not _is_unnamed(usable[0])
    yield from ((name, "second", True) for name in usable[1:-1][:1])
    yield usable[-1], "last of two", len(usable) == 2 and not named and not by_custom
    for_weka = file.lower().endswith(".arff") and not any(map(TRAIT_NAME.search, words(usable[-1]).split()))
    yield usable[-1], "last by custom" if (by_custom or for_weka) and not named else "last", True


def _as_classes(table: Table, names: Sequence[str], usable: Sequence[str]) -> Clues:
    answers = [name for name in names if name in evidence.examined(table) and _is_answer(table, name)]
    yield from ((name, "only answer", len(answers) == 1) for name in answers)
    for name in names:
        count = distinct(table)[name]
        yield name, "yes or no", count == 2
        if name in evidence.examined(table) and name != usable[-1]:
            yield name, "equally often", evidence.are_even(codes(table, name))
        yield name, "ends a follow-up", bool(follow_ups(table, name)) * (1 if count == 2 else 0.6)
        named = OUTCOME_NAME.search(_bare(name)) or AMOUNT_NAME.search(_bare(name)) or follow_ups(table, name)
        coded = count > 2 and table.kinds[name] == Kind.NUMBER and not named
        yield name, "many labels", (count > MAX_CODES or coded) and not (name == usable[-1] and _is_unnamed(name))
    yield usable[-1], "after the numbers", not set(usable[-3:-1]) & set(names)


def _is_answer(table: Table, name: str) -> bool:
    """Whether a column says yes or no in words."""
    if distinct(table)[name] != 2 or table.kinds[name] != Kind.CATEGORY:
        return False
    return any(str(label).lower() in YES for label in evidence.sampled(table, name).unique())


def _as_amounts(table: Table, names: Sequence[str]) -> Clues:
    """An outcome takes whatever value it comes to. What was set or ticked has a few, often equally many times."""
    counts, examined = distinct(table), set(evidence.examined(table))
    most = max(counts[name] for name in names)
    for name in names:
        called = AMOUNT_NAME.search(words(name)) or _is_named_after(_file(table), words(name))
        scale = counts[name] > 2 and called  # such as a rating from 1 to 5
        yield name, "finely measured", 0.8 if scale and counts[name] <= MAX_CODES else math.log(counts[name], most)
        if name in examined and counts[name] > 4 and evidence.is_whole(table, name):
            values = evidence.sampled(table, name)
            yield name, "counts events", values.min() == 0 and values.skew() > 1
            yield name, "listed by", not called and values.is_monotonic_increasing
        if name in examined and counts[name] <= len(evidence.sample_rows(table)) / 3:
            yield name, "designed", evidence.are_even(codes(table, name)) or holds_years(table, name)


def _fixed_in_groups(table: Table) -> Iterator[str]:
    """The columns that describe a patient, say, rather than one of the patient's visits."""
    for group in groupings(table)[:1]:
        yield from (name for name in evidence.examined(table) if describes(table, name, group.value.column))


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
    return ([name for name in varied if not TRAIT_NAME.search(words(name))] or varied or likely[:1])[-1]


def true_labels(table: Table) -> str | None:
    """The class column, if its name or its place at the end says that it is the answer."""
    name = default_class(table)
    return (
        name
        if name and (name == list(table.kinds)[-1] or CLASS_NAME.search(table.id_of(name).strip().lower()))
        else None
    )
