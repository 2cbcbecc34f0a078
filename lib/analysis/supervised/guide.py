"""What one page adds to the views that all models share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lib.analysis.blocks import Block, Cure
from lib.analysis.result import Tab


@dataclass(frozen=True)
class Guide:
    name: str  # of the model, as a table of several would list it
    reset: Cure | None = None  # goes back to the usual settings, unless they are in use
    smoother: Cure | None = None  # for a model that memorises, unless it is smooth already
    memorises: bool = False  # whether it does so by design, and is none the worse for it
    search: Cure | None = None  # looks for better settings
    sentence: Callable[[Any], str] = lambda model: ""  # what else the headline says of the model
    # From the page's `Classifier` or `Regressor` and the shared tabs, the tabs that the page shows.
    tabs: Callable[[Any, dict[str, Tab]], dict[str, Tab]] = lambda model, shared: shared


def drawn_by(tabs: dict[str, Tab], **views: Callable[[], Sequence[Block]]) -> dict[str, Tab]:
    """The tabs, with other blocks in those that are named."""
    return tabs | {id: Tab(tabs[id].label, blocks) for id, blocks in views.items()}


def extended(tab: Tab, more: Callable[[], Sequence[Block]]) -> Tab:
    return Tab(tab.label, lambda: [*tab.blocks(), *more()])
