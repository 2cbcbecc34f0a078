"""Fitscope as a library: `read_table` reads a table, `run` gives a link's result, and `report` writes results up."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lib.analysis.links import run
    from lib.data.tables import read_table
    from lib.export.report import report

__all__ = ["read_table", "report", "run"]
_HOMES = {"read_table": ".data.tables", "report": ".export.report", "run": ".analysis.links"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker or a reader does not load the charts too."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
