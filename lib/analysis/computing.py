"""How an analysis asks for work that may take long."""

from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeVar

from lib.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")


class Compute:
    """Simply makes each call. The app passes a subclass that caches, and can show progress and stop the work.

    So the function must be importable and pure, and its result must never be changed.
    """

    def __call__(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return function(*args, **kwargs)

    def each(self, calls: Sequence[Callable[[], T]]) -> list[T | UserError]:
        """The result of each call. One call's refusal is its result, and does not stop the others."""
        results: list[T | UserError] = []
        for call in calls:
            try:
                results.append(self(call))
            except UserError as refusal:
                results.append(refusal)
        return results
