"""What the app and the library need to know of one page's analysis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lib.analysis import linked_data
from lib.analysis.computing import Compute
from lib.analysis.form import Form
from lib.analysis.result import Finding, Result
from lib.analysis.settings import Setting, declared


@dataclass(frozen=True)
class Family:
    """The steps from data to inputs, which the pages of one family share."""

    id: str  # pages with the same id work on the same columns
    data: str  # what they take: "table", "image" or "ratings"
    settings: Sequence[type]  # the classes that `prepare` reads
    prepare: Callable[[Form, Any, str], Any]  # from the link, the user's data if any, and the default sample


@dataclass(frozen=True)
class Analysis:
    family: Family
    sample: str  # the id of the sample on which the page opens
    settings: type
    analyse: Callable[[Any, Any, Compute], Result]  # from inputs and settings
    preview: Callable[[Any], Any] = lambda inputs: None  # smaller inputs to show first, if these are large
    when_slow: Callable[[Any, Any], Finding] | None = None  # the likely cause, from inputs and settings
    card: str = ""  # the link's parameters for the picture on the home page
    card_figure: int = 0  # which of the result's figures that is

    @cached_property
    def parameters(self) -> dict[str, Setting]:
        return {
            id: one for settings in (*self.family.settings, self.settings) for id, one in declared(settings).items()
        }

    def read(self, form: Form, data: Any) -> tuple[Any, Any]:
        """The inputs and the settings that a link gives, on the user's `data` or else on a sample."""
        if data is None:
            data = linked_data.find(form.params, self.family.data)
        inputs = self.family.prepare(form, data, self.sample)
        return inputs, form.read(self.settings, inputs)
