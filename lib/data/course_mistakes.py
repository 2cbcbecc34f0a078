"""What is wrong in a `course.toml`, in sentences for its author that name the place."""

from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from lib.data.course_files import FILE_NAME
from lib.i18n import N_, _

_TYPES = {
    "string": N_("“{key}” needs text in quotation marks."),
    "array": N_("“{key}” needs a list in square brackets."),
    "object": N_("“{key}” needs a heading in square brackets, such as [lessons.first], with keys below it."),
    "integer": N_("“{key}” needs a whole number, without quotation marks."),
    "number": N_("“{key}” needs a number, without quotation marks."),
}


def mistake(section: str, id: str, problem: object) -> str:
    """A mistake with its place, spelled as the heading in the file."""
    return f"[{section}.{id}] {problem}"


def against_schema(entries: Mapping[str, Any], schema: Mapping[str, Any]) -> list[str]:
    errors = Draft202012Validator(schema).iter_errors(entries)
    return sorted({_placed(sentence, list(error.path)) for error in errors for sentence in _sentences(error)})


def _placed(sentence: str, path: list[str | int]) -> str:
    match path:
        case ["lessons", str(id), "ask", int(position), *_rest]:
            return mistake("lessons", id, _("Question {n}: {problem}", n=position + 1, problem=sentence))
        case ["data" | "lessons" as section, str(id), *_rest]:
            return mistake(section, id, sentence)
    return f"{FILE_NAME}: {sentence}"


def _sentences(error: ValidationError) -> Iterator[str]:
    """A branch for each kind of rule that the schema has."""
    found: Any = error.instance
    rule: Any = error.validator_value
    key = next((part for part in reversed(error.path) if isinstance(part, str)), "")
    match error.validator:
        case _ if error.schema_path[0] == "then":
            yield _("Test files, joined files and questions with “text” need version = 2 at the top of the file.")
        case "required":
            yield from (_("“{key}” is missing.", key=name) for name in rule if name not in found)
        case "additionalProperties":
            known = error.schema["properties"]  # type: ignore[index]
            text = N_("“{key}” is not a key that can stand here. These can: {keys}.")
            yield from (_(text, key=name, keys=", ".join(known)) for name in found if name not in known)
        case "type":
            yield _(_TYPES[rule if isinstance(rule, str) else "string"], key=key)
        case "enum":
            yield _("“{key}” must be one of these: {values}.", key=key, values=", ".join(map(str, rule)))
        case "pattern" if len(error.path) == 1 and key in ("data", "lessons"):
            yield _("“{id}” cannot be an id. Use only the letters a to z, digits, “-” and “_”.", id=found)
        case "pattern" if key == "ask":
            yield _("“{key}” is missing.", key="text")
        case "pattern":
            yield _("In “{key}”, “{code}” is not the code of a language, such as en or zh.", key=key, code=found)
        case "minLength" | "minProperties":
            yield _("“{key}” is empty.", key=key)
        case "minItems" | "uniqueItems":
            yield _("“choices” needs at least two answers, all different.")
        case "minimum":
            yield _("“{key}” must be at least {least}.", key=key, least=rule)
        case "dependentRequired":
            lacking = [(name, other) for name, [other] in rule.items() if name in found and other not in found]
            yield from (_("“{key}” needs “{other}” too.", key=name, other=other) for name, other in lacking)
        case _:
            yield _("A question can have “choices” or “number”, but not both.")
