"""Working out a parsed formula on a table. One pass checks the types, and gives the values and the script's code."""

import datetime
import difflib
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lib.data import limits
from lib.data.cells.text import to_text
from lib.data.model import Table
from lib.data.shaping import functions
from lib.data.shaping.parsing import LONGEST_NAME, Node, mistake, spelled_name
from lib.data.shaping.values import Type, Value, constant, of_column
from lib.errors import UserError
from lib.i18n import N_, Message

MOST_BINS = 100
ONE_ROW = pd.RangeIndex(1)
# The text that one formula may read and make, which bounds its time and memory. A long table may have more.
MOST_TEXT_BYTES, TEXT_BYTES_A_ROW = 400 * limits.MEGABYTE, 800
NUMBER, TEXT, TRUTH, DATE = Type
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "**": operator.pow}
ARITHMETIC |= {"//": operator.floordiv, "%": operator.mod}
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
COMPARISONS |= {">=": operator.ge}
LOGIC = {"and": (operator.and_, "&"), "or": (operator.or_, "|")}
OF_NUMBERS: dict[str, Callable[..., Any]] = {"abs": abs}
OF_NUMBERS |= {one.__name__: one for one in (functions.log, functions.log10, functions.sqrt, functions.exp)}
DATE_PARTS = ("year", "quarter", "month", "day", "weekday")
STATISTICS = ("mean", "median", "std", "min", "max")
# Every function, as its help and its mistakes show it.
USAGE = {name: f"{name}(x)" for name in (*OF_NUMBERS, *STATISTICS, "is_missing")}
USAGE |= {name: f"{name}(date)" for name in DATE_PARTS}
USAGE |= {"round": "round(x, 2)", "quantile": "quantile(x, 0.9)", "bins": "bins(x, 4), bins(x, [18, 65])"}
USAGE |= {"contains": 'contains(x, "word")', "fill": "fill(x, 0)"}

# For each statistic in a formula, in the order of working them out: its value, or a bin's edges.
Fixed = tuple[tuple[float, ...], ...]


@dataclass
class Scope:
    """The columns that formulas can name: the table's, and those made so far."""

    table: Table
    made: dict[str, Value] = field(default_factory=dict)
    read: dict[str, Value] = field(default_factory=dict)  # those of the table that have been named

    def __contains__(self, name: str) -> bool:
        return name in self.made or name in self.table.kinds

    def column(self, node: Node) -> Value:
        name = node.value
        if name in self.made:
            return Value(self.made[name].type, self.made[name].data, f"table[{name!r}]")
        if name not in self.table.kinds:
            raise _unknown(node, [*self.table.kinds, *self.made])
        if name not in self.read:
            self.read[name] = of_column(self.table, name)
        return self.read[name]


def _unknown(node: Node, names: list[str]) -> UserError:
    lowered = {name.lower(): name for name in names[:2000]}
    for close in difflib.get_close_matches(node.value.lower(), lowered, 1):
        text = N_("There is no column “{column}”. Did you mean {other}?")
        return mistake(node.at, text, column=node.value, other=spelled_name(lowered[close]))
    return mistake(node.at, N_("There is no column “{column}”. Text goes in quotation marks."), column=node.value)


def evaluate(node: Node, scope: Scope, fixed: Fixed | None = None, wanted: Type | None = None) -> tuple[Value, Fixed]:
    """The formula's value in each row, and its statistics. If those are `fixed`, they are not worked out again."""
    evaluation = _Evaluation(scope, fixed)
    with np.errstate(all="ignore"):
        value = evaluation.of(node, wanted)
    return value.in_every_row(scope.table.frame.index), tuple(evaluation.found)


def _applied(function: Callable[..., Any], type: Type | None, code: str, *given: Value) -> Value:
    """Apply a function to values. `code` has a {} for each of them. If all are constants, so is the result."""
    if all(one.is_constant for one in given):
        return constant(function(given[0].in_every_row(ONE_ROW).data, *(one.data for one in given[1:])).iloc[0], type)
    helpers = tuple(helper for one in given for helper in one.helpers)
    return Value(type, function(*(one.data for one in given)), code.format(*(one.code for one in given)), helpers)


def _called(function: Callable[..., Any], type: Type | None, first: Value, *others: Value) -> Value:
    if columns := [one for one in others if not one.is_constant]:
        first = first.in_every_row(columns[0].data.index)
    value = _applied(function, type, f"{function.__name__}({', '.join(['{}'] * (1 + len(others)))})", first, *others)
    return value if value.is_constant or function is abs else replace(value, helpers=(*value.helpers, function))


def _plain(data: object) -> Value:
    """An argument that is not itself a value of the language, such as a list."""
    return Value(None, data, repr(data))


@dataclass
class _Evaluation:
    scope: Scope
    fixed: Fixed | None
    found: list[tuple[float, ...]] = field(default_factory=list)
    text_bytes: int = 0

    def of(self, node: Node, wanted: Type | None = None) -> Value:
        value = self.value(node)
        if value.type is TEXT and not value.is_constant:
            self.text_bytes += value.data.nbytes
            if self.text_bytes > max(MOST_TEXT_BYTES, TEXT_BYTES_A_ROW * len(value.data)):
                raise mistake(node.at, N_("The formula has too much text to process. Make it shorter."))
        return self.converted(value, wanted, node)

    def value(self, node: Node) -> Value:
        match node.form, node.parts:
            case "constant", _:
                if isinstance(node.value, str) and len(node.value) > LONGEST_NAME:
                    raise mistake(node.at, N_("A text can have up to {most} characters."), most=LONGEST_NAME)
                return constant(node.value)
            case "column", _:
                return self.scope.column(node)
            case "call", _:
                return self.call(node)
            case "negative", [part]:
                return _applied(operator.neg, NUMBER, "(-{})", self.of(part, NUMBER))
            case "not", [part]:
                return _applied(operator.invert, TRUTH, "(~{})", self.of(part, TRUTH))
            case "and" | "or", parts:
                return self.logic(node.form, parts)
            case "if", [test, then, otherwise]:
                condition, (first, second) = self.of(test, TRUTH), self.alike(then, otherwise)
                return _called(functions.choose, first.type, condition, first, second, _plain(first.dtype))
            case "in" | "not in", [part, items]:
                return self.membership(node.form, self.of(part), items)
            case sign, [left, right] if sign in COMPARISONS:
                return self.comparison(sign, left, right)
            case sign, [left, right] if sign in ARITHMETIC:
                return self.arithmetic(sign, left, right)
        raise mistake(node.at, N_("A list can only follow “in”. If you mean a number, write it with a point: 1.5"))

    def converted(self, value: Value, wanted: Type | None, node: Node) -> Value:
        if wanted in (None, value.type):
            return value
        match value.type, wanted:
            case None, _:
                return constant(None, wanted)
            case Type.TRUTH, Type.NUMBER:
                return _called(functions.as_number, NUMBER, value)
            case Type.NUMBER | Type.TRUTH, Type.TEXT if value.is_constant and value.data is not pd.NA:
                return constant(to_text(value.data) if value.type is NUMBER else str(value.data))
            case Type.TEXT, Type.DATE if value.is_constant and value.data is not pd.NA:
                return _date(value.data, node)
            case Type.TEXT, Type.TRUTH:
                truth = _called(functions.as_truth, TRUTH, value)
                if self.fixed is not None or np.all(pd.isna(truth.data) == pd.isna(value.data)):
                    return truth
        text = N_("This part of the formula is {found}, but {wanted} is needed there.")
        raise mistake(node.at, text, found=Message(str(value.type)), wanted=Message(str(wanted)))

    def alike(self, left: Node, right: Node) -> tuple[Value, Value]:
        """Evaluate both sides to one type. A constant takes the column's type, so that "2024-01-31" can be a date."""
        first, second = self.of(left), self.of(right)
        types = [one.type for one in sorted((first, second), key=lambda one: one.is_constant) if one.type] or [NUMBER]
        wanted = NUMBER if set(types) == {NUMBER, TRUTH} else DATE if DATE in types else types[0]
        if set(types) == {TEXT, TRUTH}:
            wanted = TRUTH
        return self.converted(first, wanted, left), self.converted(second, wanted, right)

    def logic(self, word: str, parts: Sequence[Node]) -> Value:
        """Join conditions by "and" or "or". The code gets one pair of brackets, as Python refuses deep nesting."""
        (function, sign), value = LOGIC[word], self.of(parts[0], TRUTH)
        for part in parts[1:]:
            value = _applied(function, TRUTH, f"{{}} {sign} {{}}", value, self.of(part, TRUTH))
        return value if value.is_constant else replace(value, code=f"({value.code})")

    def comparison(self, sign: str, left: Node, right: Node) -> Value:
        if any(side.form == "constant" and side.value is None for side in (left, right)):
            raise mistake(left.at, N_("To find missing cells, write is_missing(x)."))
        return _applied(COMPARISONS[sign], TRUTH, f"({{}} {sign} {{}})", *self.alike(left, right))

    def arithmetic(self, sign: str, left: Node, right: Node) -> Value:
        first, second = self.of(left), self.of(right)
        wanted, gives = (NUMBER, NUMBER), NUMBER
        if sign == "-" and (second.type is DATE or (first.type, second.type) == (DATE, TEXT)):
            wanted = (DATE, DATE)
        elif sign in ("+", "-") and first.type is DATE:
            wanted, gives = (DATE, NUMBER), DATE
        sides = self.converted(first, wanted[0], left), self.converted(second, wanted[1], right)
        return _applied(ARITHMETIC[sign], gives, f"({{}} {sign} {{}})", *sides)

    def membership(self, sign: str, value: Value, items: Node) -> Value:
        found = _called(functions.among, TRUTH, value, _plain(self.constants(items, value.type or NUMBER)))
        return found if sign == "in" else _applied(operator.invert, TRUTH, "(~{})", found)

    def constants(self, node: Node, wanted: Type) -> list[Any]:
        values = [self.of(item, wanted) for item in node.parts] if node.form == "list" else []
        if not values or any(not one.is_constant or one.data is pd.NA for one in values):
            raise mistake(node.at, N_("A list of values is needed here, such as [1, 2]."))
        return [one.data for one in values]

    def setting(self, node: Node, low: float, high: float) -> float:
        value = self.of(node, NUMBER)
        if not value.is_constant or value.data is pd.NA or not low <= value.data <= high:
            raise mistake(node.at, N_("One number from {low} to {high} is needed here."), low=low, high=high)
        return value.data

    def call(self, node: Node) -> Value:
        match node.value, node.parts:
            case name, [x] if name in OF_NUMBERS:
                return _called(OF_NUMBERS[name], NUMBER, self.of(x, NUMBER))
            case name, [x] if name in DATE_PARTS:
                return _called(functions.date_part, NUMBER, self.of(x, DATE), _plain(name))
            case name, [x] if name in STATISTICS:
                return self.statistic(x, lambda known: known.agg(name), keeps_dates=name != "std")
            case "quantile", [x, share]:
                level = self.setting(share, 0, 1)
                return self.statistic(x, lambda known: known.quantile(level), keeps_dates=True)
            case "round", [x] | [x, _]:
                digits = [constant(int(self.setting(part, -15, 15))) for part in node.parts[1:]]
                return _called(functions.rounded, NUMBER, self.of(x, NUMBER), *digits)
            case "bins", [x, edges]:
                return self.binned(self.of(x, NUMBER), edges)
            case "is_missing", [x]:
                return _called(functions.is_missing, TRUTH, self.of(x))
            case "fill", [x, other]:
                first, second = self.alike(x, other)
                return _called(functions.fill, first.type, first, second)
            case "contains", [x, word] if word.form == "constant" and word.value is not None:
                return _called(functions.contains, TRUTH, self.of(x, TEXT), self.of(word, TEXT))
            case name, _ if name in USAGE:
                raise mistake(node.at, N_("Write it like this: {usage}"), usage=USAGE[name])
        text = N_("There is no function “{name}”. You can use these: {names}.")
        raise mistake(node.at, text, name=node.value, names=", ".join(sorted(USAGE)))

    def statistic(self, node: Node, measure: Callable[[pd.Series], float], *, keeps_dates: bool) -> Value:
        value = self.of(node)
        value = value if value.type is DATE else self.converted(value, NUMBER, node)
        found = self.settled(value, node, lambda known: [measure(known)])
        return constant(found[0], value.type if keeps_dates else NUMBER)

    def binned(self, value: Value, node: Node) -> Value:
        """A count gives bins with about as many rows each."""
        if node.form == "list":
            edges: Sequence[float] = self.constants(node, NUMBER)
        else:
            shares = np.linspace(0, 1, int(self.setting(node, 2, MOST_BINS)) + 1)[1:-1]
            edges = self.settled(value, node, lambda known: [float(f"{edge:.12g}") for edge in known.quantile(shares)])
        return _called(functions.bins, TEXT, value, _plain(sorted(set(edges))))

    def settled(self, value: Value, node: Node, measure: Callable[[pd.Series], list[float]]) -> tuple[float, ...]:
        if self.fixed is None:
            numbers = value.in_every_row(ONE_ROW).data.to_numpy(float, na_value=np.nan)
            finite = np.isfinite(numbers)
            known = pd.Series(numbers if finite.all() else numbers[finite], copy=False)
            found = tuple(map(float, measure(known))) if len(known) else ()
        else:
            found = self.fixed[len(self.found)] if len(self.found) < len(self.fixed) else ()
        if not found or not np.isfinite(found).all():
            raise mistake(node.at, N_("Too few rows have a value here to compute this statistic."))
        self.found.append(found)
        return found


def _date(text: str, node: Node) -> Value:
    try:
        return constant(float((datetime.date.fromisoformat(text) - datetime.date(1970, 1, 1)).days), DATE)
    except ValueError:
        raise mistake(node.at, N_('Write a date like this: "2024-12-31"')) from None
