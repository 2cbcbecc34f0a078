"""Fills in templates with the objects that really ran, so that a script cannot drift from the page.

In a template:
- `given.name` becomes Python source for that value, and `if given.name:` leaves only the branch that applies;
- `scores = {id: expression}` becomes a `print` for each score on the screen;
- comments are translated, and imports that end up unused are dropped.
"""

import ast
import inspect
import io
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from lib.analysis.result import Score
from lib.export.scripts.bundle import Script
from lib.export.scripts.charts import save_chart
from lib.i18n import _

TEMPLATES = Path(__file__).with_name("templates")
COMMENT = re.compile(r"(# (?:%% )?)(.+)")
GIVEN = re.compile(r"\bgiven\.(\w+)")
SCORES = re.compile(r"^scores = (\{\n.*?^\})", re.MULTILINE | re.DOTALL)
HERE = 'HERE = Path(__file__).parent if "__file__" in globals() else Path()'
WIDTH = 88


class Remark(str):
    """A sentence of our own, which becomes a comment. All other text becomes a string literal."""


@dataclass(frozen=True)
class Code:
    """Lines of our own making, with the functions that they call."""

    text: str
    helpers: Sequence[Callable[..., Any]]


def write(
    templates: Sequence[str], scores: Sequence[Score], files: Mapping[str, Callable[[], bytes]], **given: Any
) -> Script:
    """One script from these templates, in their order."""
    writer, cells = _Writer(files), []
    given["save_chart"] = save_chart
    for name in templates:
        head, mark, body = (TEMPLATES / f"{name}.py").read_text(encoding="utf-8").partition("# %%")
        writer.note_imports(head)
        cells.append(mark + body)
    text = COMMENT.sub(lambda found: found[1] + _(found[2]), _branches_chosen("\n".join(cells), given))

    def filled(code: str) -> str:
        return GIVEN.sub(lambda found: writer.source(given[found[1]]), code)

    # Each part is filled in one pass, so a user's text is never searched for placeholders.
    before, table, after = SCORES.split(text)
    expressions = dict(re.findall(r'^    "(\w+)": (.+),$', table, re.MULTILINE))
    prints = [_printed(score, score.code or filled(expressions[score.id])) for score in scores]
    return writer.script(filled(before) + "\n".join(prints) + filled(after))


def _branches_chosen(text: str, given: Mapping[str, Any]) -> str:
    """The text with each `if given.name:` replaced by the branch that applies."""
    lines = text.splitlines(keepends=True)  # A dropped line is emptied, so that the others keep their numbers.
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.If) and (found := GIVEN.fullmatch(ast.unparse(node.test))) and lines[node.lineno - 1]:
            end_of_if, end = node.body[-1].end_lineno or 0, node.end_lineno or 0
            if not given[found[1]] and node.orelse and lines[end_of_if].lstrip().startswith("elif"):
                lines[end_of_if] = lines[end_of_if].replace("elif", "if", 1)
                kept, indent = range(end_of_if, end), ""
            else:
                kept, indent = range(node.lineno, end_of_if) if given[found[1]] else range(end_of_if + 1, end), "    "
            for at in range(node.lineno - 1, end):
                lines[at] = lines[at].removeprefix(indent) if at in kept else ""
    return "".join(lines)


def _printed(score: Score, expression: str) -> str:
    """The line that prints a score as the page shows it."""
    if score.instead or math.isnan(score.value):
        return f"print({score.label + ':'!r}, {score.text!r})"
    if score.places is not None and score.places < 0:
        expression = f"round({expression}, {score.places})"
    shown = f"format({expression}, {score.form if isinstance(score.value, float) else ','!r})"
    if math.isinf(score.value):
        shown += ".replace('inf', '∞')"
    return f"print({score.label + ':'!r}, {shown})"


class _Writer:
    """Collects the imports, functions and files that a script turns out to need."""

    def __init__(self, files: Mapping[str, Callable[[], bytes]]) -> None:
        self.files = dict(files)
        # The import of each whole module, by its name in the script.
        self.modules = {"np": "import numpy as np", "json": "import json"}
        self.origins = {"Path": "pathlib"}  # the module of every other imported name
        self.functions: dict[str, str] = {}

    def note_imports(self, head: str) -> None:
        """Relative imports only tell the linter what earlier cells define, so they are skipped."""
        for node in ast.parse(head).body:
            if isinstance(node, ast.Import):
                self.modules[node.names[0].asname or node.names[0].name] = ast.unparse(node)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                self.origins.update({alias.name: str(node.module) for alias in node.names})

    def source(self, value: Any, indent: int = 0) -> str:
        """An expression for the value."""
        inner = partial(self.source, indent=indent + 4)
        if isinstance(value, Remark):
            return "# " + " ".join(value.split())
        if isinstance(value, Code):
            for helper in value.helpers:
                self._name(helper)
            return value.text
        if isinstance(value, BaseEstimator):
            arguments = [f"{key}={self._argument(key, v, indent + 4)}" for key, v in _changed(value)]
            return _wrapped(f"{self._name(type(value))}(", arguments, ")", indent)
        if isinstance(value, partial):
            arguments = [self._name(value.func), *(f"{key}={inner(v)}" for key, v in value.keywords.items())]
            return _wrapped(f"{self._name(partial)}(", arguments, ")", indent)
        if isinstance(value, dict):
            return _wrapped("{", [f"{key!r}: {inner(v)}" for key, v in value.items()], "}", indent)
        if isinstance(value, list | tuple):
            opening, closing = "[]" if isinstance(value, list) else "()"
            return _wrapped(opening, [inner(item) for item in value], closing, indent)
        if callable(value):
            return self._name(value)
        return repr(value.item() if isinstance(value, np.generic) else value)

    def _name(self, thing: Any) -> str:
        """What the script calls a class or function. Ours are copied in with their helpers, and others imported."""
        path = thing.__module__.split(".")
        if path[0] == __name__.split(".")[0]:
            self.functions[thing.__name__] = inspect.getsource(thing)
            for name, helper in inspect.getmembers(sys.modules[thing.__module__], inspect.isfunction):
                is_called = re.search(rf"\b{name}\(", self.functions[thing.__name__])
                if is_called and helper.__module__ == thing.__module__ and name not in self.functions:
                    self._name(helper)
            for name, used in vars(sys.modules[thing.__module__]).items():
                if getattr(used, "__module__", "").startswith("sklearn.") and name in self.functions[thing.__name__]:
                    self._name(used)
        else:
            self.origins[thing.__name__] = ".".join(path[:2])
        return thing.__name__

    def _argument(self, name: str, value: Any, indent: int) -> str:
        """An array goes in a file of its own."""
        if not isinstance(value, np.ndarray):
            return self.source(value, indent)
        self.files[f"{name}.csv"] = partial(_array_csv, value)
        return f'np.loadtxt(HERE / "{name}.csv", delimiter=",", ndmin=2)'

    def script(self, cells: str) -> Script:
        body = "\n\n".join([HERE + "\n", *self.functions.values(), cells])
        used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
        lines = [line for name, line in sorted(self.modules.items()) if name in used]
        for module in sorted(set(self.origins.values())):
            if names := sorted(name for name in used if self.origins.get(name) == module):
                lines.append(f"from {module} import {', '.join(names)}")
        standard = [line for line in lines if line.split()[1] in sys.stdlib_module_names]
        others = [line for line in lines if line not in standard]
        return Script("\n".join(["# %%", *standard, "", *others, "", body]), self.files)


def _array_csv(values: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, values, delimiter=",")
    return buffer.getvalue()


def _changed(estimator: BaseEstimator) -> list[tuple[str, Any]]:
    """The settings that are not at their defaults. No default is a list, and a list of steps is slow to spell."""
    defaults = inspect.signature(type(estimator).__init__).parameters
    return [
        (key, value)
        for key, value in estimator.get_params(deep=False).items()
        if isinstance(value, np.ndarray | list) or repr(value) != repr(defaults[key].default)
    ]


def _wrapped(opening: str, items: list[str], closing: str, indent: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) + indent <= WIDTH and "\n" not in line:
        return line
    return opening + "".join(f"\n{' ' * (indent + 4)}{item}," for item in items) + f"\n{' ' * indent}{closing}"
