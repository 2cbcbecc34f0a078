"""How an analysis asks for work that may take long."""

from collections.abc import Callable, Sequence
from typing import ParamSpec, TypeAlias, TypeVar

from lib.analysis.blocks import Block
from lib.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")
# Of one call among several: its result, its refusal, or None while it has not ended.
Outcome: TypeAlias = T | UserError | None
# From the outcomes so far, what to show while the others are computed. It may be nothing.
Meanwhile = Callable[[Sequence[Outcome[T]]], Sequence[Block]]


class Compute:
    """Simply makes each call. The app passes a subclass that caches, and can show progress and stop the work.

    So the function must be importable and pure, and its result must never be changed.
    """

    def __call__(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return function(*args, **kwargs)

    def each(self, calls: Sequence[Callable[[], T]], meanwhile: Meanwhile[T] | None = None) -> list[T | UserError]:
        """The result of each call. One call's refusal is its result, and does not stop the others.

        The app starts them in this order, and shows `meanwhile` in place of the tabs if they take long.
        """
        results: list[T | UserError] = []
        for call in calls:
            try:
                results.append(self(call))
            except UserError as refusal:
                results.append(refusal)
        return results
