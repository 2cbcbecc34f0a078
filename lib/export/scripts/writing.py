"""Python source from the objects that really ran, so that a script cannot drift from the page."""

import inspect
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from lib.data.model import Kind
from lib.export import spreadsheets
from lib.export.scripts.bundle import Script
from lib.i18n import _

WIDTH = 100


@dataclass
class Writer:
    """Collects a script's cells, and the imports, functions and files that they turn out to need."""

    cells: list[str] = field(default_factory=list)
    imports: dict[str, set[str]] = field(default_factory=dict)
    functions: dict[str, str] = field(default_factory=dict)
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)

    def cell(self, title: str, *lines: str) -> None:
        self.cells.append("\n".join([f"# %% {title}", *(line for line in lines if line)]))

    def name(self, thing: Any) -> str:
        """What the script calls a class or function. Ours are copied in, and others imported."""
        if thing.__module__.startswith("lib."):
            self.functions[thing.__name__] = inspect.getsource(thing)
        else:
            public = ".".join(thing.__module__.split(".")[:2])
            self.imports.setdefault(public, set()).add(thing.__name__)
        return thing.__name__

    def source(self, value: Any, indent: int = 0) -> str:
        """An expression for the value. Text only ever becomes a string literal."""
        inner = partial(self.source, indent=indent + 4)
        if isinstance(value, BaseEstimator):
            arguments = [
                f"{key}={self._array(key, v) if isinstance(v, np.ndarray) else inner(v)}" for key, v in _changed(value)
            ]
            return _wrapped(f"{self.name(type(value))}(", arguments, ")", indent)
        if isinstance(value, partial):
            arguments = [self.name(value.func), *(f"{key}={inner(v)}" for key, v in value.keywords.items())]
            return _wrapped(f"{self.name(partial)}(", arguments, ")", indent)
        if isinstance(value, dict):
            return _wrapped("{", [f"{key!r}: {inner(v)}" for key, v in value.items()], "}", indent)
        if isinstance(value, list | tuple):
            opening, closing = "[]" if isinstance(value, list) else "()"
            return _wrapped(opening, [inner(item) for item in value], closing, indent)
        if callable(value):
            return self.name(value)
        return repr(value.item() if isinstance(value, np.generic) else value)

    def _array(self, name: str, values: np.ndarray) -> str:
        def written() -> bytes:
            buffer = io.BytesIO()
            np.savetxt(buffer, values, delimiter=",")
            return buffer.getvalue()

        self.files[f"{name}.csv"] = written
        return f'np.loadtxt(HERE / "{name}.csv", delimiter=",", ndmin=2)'

    def load(self, rows: Callable[[], pd.DataFrame], kinds: dict[str, Kind], *comments: str) -> None:
        """The cell that reads `rows`, whose columns have these kinds, into `data`."""
        texts = [name for name, kind in kinds.items() if kind == Kind.CATEGORY]
        self.files["data.csv"] = lambda: spreadsheets.to_csv(rows())
        self.cell(
            _("Load"),
            *(f"# {comment}" for comment in comments if comment),
            f"# {_('Times of day are given in hours.')}" * (Kind.TIME in kinds.values()),
            f"columns = {self.source(list(kinds))}",
            f"texts = {self.source(texts)}" * bool(texts),
            "data = pd.read_csv(",
            '    HERE / "data.csv", header=0, names=columns, skip_blank_lines=False,',
            '    dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=[""],' * bool(texts),
            ")",
            f"# {_('In the file, an apostrophe guards text that a spreadsheet would run as a formula.')}" * bool(texts),
            """data[texts] = data[texts].replace(r"^'(?=\\s*[=+@＝＋－＠-])", "", regex=True)""" * bool(texts),
        )

    def script(self) -> Script:
        head = [
            "from pathlib import Path",
            "",
            "import altair as alt",
            "import numpy as np",
            "import pandas as pd",
        ]
        head += [f"from {module} import {', '.join(sorted(names))}" for module, names in sorted(self.imports.items())]
        head += ["", 'HERE = Path(__file__).parent if "__file__" in globals() else Path()']
        opening = "\n\n\n".join(["\n".join(["# %%", *head]), *(text.rstrip() for text in self.functions.values())])
        return Script("\n\n".join([opening + "\n" * bool(self.functions), *self.cells]) + "\n", self.files)


def printed(label: str, expression: str, form: str = ",.3f") -> str:
    """The line that prints a score as the page shows it."""
    return f'print({label + ":"!r}, format({expression}, "{form}"))'


def _changed(estimator: BaseEstimator) -> list[tuple[str, Any]]:
    defaults = inspect.signature(type(estimator).__init__).parameters
    return [
        (key, value)
        for key, value in estimator.get_params(deep=False).items()
        if isinstance(value, np.ndarray) or repr(value) != repr(defaults[key].default)
    ]


def _wrapped(opening: str, items: list[str], closing: str, indent: int) -> str:
    line = f"{opening}{', '.join(items)}{closing}"
    if len(line) + indent <= WIDTH - 12 and "\n" not in line:
        return line
    return opening + "".join(f"\n{' ' * (indent + 4)}{item}," for item in items) + f"\n{' ' * indent}{closing}"
