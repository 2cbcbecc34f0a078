"""What one page adds to the views that all models share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from lib.analysis.blocks import Block, Cure

View = Callable[[Any], Sequence[Block]]


@dataclass(frozen=True)
class Guide:
    name: str  # of the model, as a table of several would list it
    reset: Cure | None = None  # goes back to the usual settings, unless they are in use
    smoother: Cure | None = None  # for a model that memorises, unless it is smooth already
    memorises: bool = False  # whether it does so by design, and is none the worse for it
    search: Cure | None = None  # looks for better settings
    # Each of these is given the page's `Classifier` or `Regressor`.
    sentence: Callable[[Any], str] = lambda model: ""  # what else the headline says of the model
    picture: View = lambda model: ()  # the Picture tab
    variants: View = lambda model: ()  # the model with other settings, on the Compare tab
    equation: View = lambda model: ()  # the model written out, below "What matters"
