"""Fitscope as a library: `run` gives the result of any link, and `read_table` reads a table as people save it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lib.analysis.links import run
    from lib.data.tables import read_table

__all__ = ["read_table", "run"]
_HOMES = {"read_table": ".data.tables", "run": ".analysis.links"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker or a reader does not load the charts too."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
