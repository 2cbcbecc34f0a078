"""From a formula's text to a tree of plain values. The text comes from a link, so it is never run.

Names and quoted texts are cut out first. Python's parser sees only placeholders, numbers and operators.
"""

import ast
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lib.data.columns import normalised
from lib.errors import UserError
from lib.i18n import N_, Message

MOST_CHARACTERS = 500
MOST_DEPTH = 40
LONGEST_NAME = 100

# Other spellings: those of pandas, of spreadsheets and of a Chinese keyboard.
SIGNS = {"&": "and", "|": "or", "~": "not", "=": "==", "<>": "!=", "^": "**", "×": "*", "·": "*", "÷": "/", "−": "-"}
SIGNS |= {"≤": "<=", "≥": ">=", "≠": "!=", "（": "(", "）": ")", "，": ",", "＞": ">", "＜": "<", "＝": "=="}
WORDS = {word: word for word in ("and", "or", "not", "in", "if", "else", "True", "False")} | {"missing": "None"}
_LETTER = rf"[^\s\x00-/:-@\[-^`{{-\x7f“”{''.join(sign for sign in SIGNS if not sign.isascii())}]"
TOKEN = re.compile(
    r"`(?P<quoted>(?:[^`]|``)+)`"
    r"""|(?P<text>"[^"]*"|'[^']*'|“[^”]*”)"""
    rf"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?!{_LETTER})"
    rf"|(?P<name>{_LETTER}(?:{_LETTER}|\.)*)"
    r"|(?P<sign>\*\*|//|[<>=!]=|<>|[-+*/%<>()\[\],])"
    r"|(?P<other>\S)"
)
OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in", ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "negative"},
}


@dataclass(frozen=True)
class Node:
    form: str  # "column", "constant", "list", "call", or one of the operators
    at: int  # where it starts in the text, counting from 0
    value: Any = None  # a column's or function's name, or the constant
    parts: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(node.value for node in self.walk() if node.form == "column"))


def mistake(at: int, template: str, /, **values: object) -> UserError:
    """`place` in the error's values counts characters from 1."""
    return UserError("At character {place}: {reason}", place=at + 1, reason=Message(template, **values))


def parse(text: str, start: int = 0) -> Node:
    """The formula that begins at `start`."""
    if len(text) > MOST_CHARACTERS:
        raise UserError("A formula can have up to {most} characters. Make it in two steps.", most=MOST_CHARACTERS)
    if unseen := re.search(r"[\x00-\x08\x0e-\x1f\ud800-\udfff]", text):
        raise mistake(unseen.start(), N_("“{sign}” is not allowed here."), sign=ascii(unseen[0])[1:-1])
    source, tokens = _masked(text, start)
    try:
        tree = ast.parse(source, mode="eval")
    except (SyntaxError, MemoryError, RecursionError) as error:
        column = (getattr(error, "offset", None) or len(source) + 1) - 1
        at = tokens[column].start() if column in tokens else len(text)
        raise mistake(at, N_("Something is missing or out of place. Put a name with spaces in `backticks`.")) from None
    return _node(tree.body, tokens, 0)


@lru_cache(maxsize=256)
def definition(text: str) -> tuple[str, Node]:
    """The two sides of `NAME = FORMULA`."""
    found = re.match(r"\s*(?:`((?:[^`]|``)+)`\s*|([^=＝`<>!]+))[=＝](?!=)", text[: MOST_CHARACTERS + 1])
    name = normalised(found[1].replace("``", "`") if found[1] else found[2]).strip() if found else ""
    if not found or not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise UserError("Start with a short name and “=”, as in: ratio = a / b")
    return name, parse(text, found.end())


def _masked(text: str, start: int) -> tuple[str, dict[int, re.Match[str]]]:
    """Python source in ASCII, and the token behind each of its characters."""
    source, tokens = "", dict[int, re.Match[str]]()
    for token in TOKEN.finditer(text, start):
        if token[0] in SIGNS or token[0] in WORDS or token.lastgroup == "sign":
            piece = (SIGNS | WORDS).get(token[0], token[0])
        elif token.lastgroup == "other":
            raise mistake(token.start(), N_("“{sign}” is not allowed here."), sign=token[0])
        else:
            piece = "0" if token.lastgroup in ("number", "text") else "x"
        tokens |= dict.fromkeys(range(len(source), len(source) + len(piece) + 1), token)
        source += piece + " "
    return source, tokens


def _node(tree: ast.expr, tokens: Mapping[int, re.Match[str]], depth: int) -> Node:
    token = tokens[tree.col_offset]
    at = token.start()
    if depth > MOST_DEPTH:
        raise mistake(at, N_("The formula is nested too deeply. Make it in two steps."))

    def made(form: str, *parts: ast.expr, value: object = None) -> Node:
        return Node(form, at, value, tuple(_node(part, tokens, depth + 1) for part in parts))

    match tree:
        case ast.Name():
            return Node("column", at, _name(token))
        case ast.Constant(value):
            return Node("constant", at, value if token[0] in WORDS else _constant(token))
        case ast.List(items) | ast.Tuple(items):
            return made("list", *items)
        case ast.Call(ast.Name(), arguments, []):
            return made("call", *arguments, value=_name(token).lower())
        case ast.IfExp(test, then, otherwise):
            return made("if", test, then, otherwise)
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return made(OPERATORS[type(sign)], operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return made(OPERATORS[type(sign)], left, right)
        case ast.BoolOp(sign, operands):
            return made(OPERATORS[type(sign)], *operands)
        case ast.Compare(left, signs, others) if len(signs) == 1 or (len(signs) == 2 and _is_simple(others[0])):
            pairs = [
                made(OPERATORS[type(sign)], *pair) for sign, *pair in zip(signs, [left, *others], others, strict=False)
            ]
            return pairs[0] if len(pairs) == 1 else Node("and", at, parts=tuple(pairs))
    raise mistake(at, N_("Formulas do not support this. The help beside the box lists what they can use."))


def _is_simple(middle: ast.expr) -> bool:
    """The middle of `a < b < c` is used twice, so nesting such chains would double the work each time."""
    return not any(isinstance(part, ast.Compare) for part in ast.walk(middle))


def _name(token: re.Match[str]) -> str:
    return normalised(token["quoted"].replace("``", "`") if token["quoted"] else token[0])


def _constant(token: re.Match[str]) -> str | float:
    if token["text"]:
        return normalised(token[0][1:-1])
    if not math.isfinite(number := float(token[0])):
        raise mistake(token.start(), N_("This number is too large."))
    return number


def spelled_name(name: str) -> str:
    """A column's name as a formula writes it."""
    token = TOKEN.fullmatch(name)
    is_plain = token and token.lastgroup == "name" and name not in WORDS
    return name if is_plain else f"`{name.replace('`', '``')}`"


def spelled_text(text: str) -> str:
    marks = next((pair for pair in ('""', "''") if pair[0] not in text), "“”")
    return marks[0] + text + marks[1]


def reworded(text: str, words: Mapping[str, str], *, texts: bool = True) -> str:
    """The formula with other names and texts, as for a sample in another language."""

    def replaced(token: re.Match[str]) -> str:
        if texts and token["text"] and token[0][1:-1] in words:
            return spelled_text(words[token[0][1:-1]])
        is_name = token["quoted"] or (token["name"] and not text[token.end() :].startswith("("))
        return spelled_name(words[_name(token)]) if is_name and _name(token) in words else token[0]

    return TOKEN.sub(replaced, text) if words and len(text) <= MOST_CHARACTERS else text
