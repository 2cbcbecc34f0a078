"""Fitscope as a library: read a table, run a link, keep the model that it gives, and write results up."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lib.analysis.links import run
    from lib.data.tables import read_table
    from lib.export.model_file import load_model, save_model
    from lib.export.report import report

__all__ = ["load_model", "read_table", "report", "run", "save_model"]
_HOMES = {
    "load_model": ".export.model_file",
    "save_model": ".export.model_file",
    "read_table": ".data.tables",
    "report": ".export.report",
    "run": ".analysis.links",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that a worker or a reader does not load the charts too."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
