"""The headers of Orange's tables: two more lines with types and roles, or prefixes such as cD#kind."""

import re
from collections.abc import Sequence

from lib.data.model import Kind
from lib.data.tables.declarations import Declarations

_TYPES = ("", "c", "continuous", "d", "discrete", "s", "string", "text", "t", "time")
_ROLES = re.compile(r"(?:(?:c|class|m|meta|i|ignore|w|weight|\S+=(?:\\ |\S)*) *)*")
_PREFIXED = re.compile(r"(?P<role>[cmiw]?)(?P<type>[CDST]?)(?<=.)#(?P<name>.+)")


def from_lines(types: Sequence[str], roles: Sequence[str]) -> Declarations | None:
    """What the two lines below the names declare. None if they are no such lines."""
    named = [word for word in types if word and word in _TYPES]
    # A discrete column may list its values in place of a type.
    if not all(word in _TYPES or " " in word for word in types) or not all(map(_ROLES.fullmatch, roles)):
        return None
    # In a table of single letters, c and d are values.
    if not any(len(word) > 1 for word in named) and (all(roles) or not (named or "class" in roles)):
        return None
    letters = ["d" if " " in word else "s" if word == "text" else word[:1] for word in types]
    return _declared(letters, [{word[0] for word in role.split() if "=" not in word} for role in roles])


def from_names(names: Sequence[str]) -> tuple[list[str], Declarations] | None:
    """The names without their prefixes, and what those declare. None unless most of them have one."""
    found = [_PREFIXED.fullmatch(name) for name in names]
    if 2 * sum(map(bool, found)) <= len(names):
        return None
    types = [match["type"].lower() if match else "" for match in found]
    roles = [set(match["role"]) if match else set() for match in found]
    return [match["name"] if match else name for match, name in zip(found, names, strict=True)], _declared(types, roles)


def _declared(types: Sequence[str], roles: Sequence[set[str]]) -> Declarations:
    """Types and roles go by their first letters. Like an identifier, a meta or ignored column is no feature."""
    kinds = {at: Kind.CATEGORY for at, letter in enumerate(types) if letter == "d"}
    kinds |= {at: Kind.IDENTIFIER for at, role in enumerate(roles) if role & set("miw") or types[at] == "s"}
    return Declarations(kinds, target=next((at for at, role in enumerate(roles) if "c" in role), None))
