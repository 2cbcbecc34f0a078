"""The steps that shape a table, as plain values."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from lib.data.shaping.evaluating import Fixed
from lib.data.shaping.parsing import definition, parse
from lib.data.summaries import Summary
from lib.data.summaries.outlook import Outlook

# Of each kind: formulas, filters and new names.
MOST_STEPS = 20


@dataclass(frozen=True)
class Formula:
    """A filter's condition, or `NAME = FORMULA`."""

    text: str
    fixed: Fixed | None = None  # its medians, edges and the like, once it has been worked out
    texts: tuple[str, ...] = ()  # by then, which of the table's columns it took as text
    on_log: bool = False  # whether it was worked out before the summary
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)  # by column; see `with_labels`

    @property
    def name(self) -> str:
        return definition(self.text)[0]

    @property
    def reads(self) -> list[str]:
        """The columns behind a new one."""
        return definition(self.text)[1].columns


@dataclass(frozen=True)
class Shaping:
    """What is done to a table. `shape` gives it back settled, and that does just the same to any later table."""

    join: str = ""  # the key, or "rows"
    derive: tuple[Formula, ...] = ()
    per: str = ""  # the identifier to summarise by
    summary: Summary | None = None  # once it has been planned
    outlook: Outlook | None = None  # if the summary ends on some day, and has targets from the days after it
    where: tuple[Formula, ...] = ()
    omit: tuple[int, ...] = ()  # counting from 1, before any filter
    rename: tuple[str, ...] = ()  # each `NEW = OLD`

    @property
    def new_names(self) -> dict[str, str]:
        return {node.value: name for name, node in map(definition, self.rename)}

    @property
    def filtered_by(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.where for name in parse(one.text).columns))

    def old_names(self, names: Iterable[str]) -> list[str]:
        old = {new: name for name, new in self.new_names.items()}
        return [old.get(name, name) for name in names]

    def behind(self, names: Iterable[str]) -> list[str]:
        """These columns, and all from which formulas make them."""
        found = dict.fromkeys(names)
        for formula in reversed(self.derive):
            if formula.name in found:
                found |= dict.fromkeys(formula.reads)
        return list(found)

    def given(self, names: Iterable[str]) -> list[str]:
        """The columns that a table must have for these to be made."""
        made = {formula.name for formula in self.derive}
        return [name for name in self.behind(names) if name not in made]

    def part(self, *, on_log: bool) -> Self:
        """With only the formulas and filters before the summary, or only those after it."""
        derive, where = (tuple(one for one in steps if one.on_log == on_log) for steps in (self.derive, self.where))
        return replace(self, derive=derive, where=where)

    def within(self, names: Collection[str]) -> Self:
        """Only the formulas and new names of these columns."""
        derive = tuple(formula for formula in self.derive if formula.name in names)
        return replace(self, derive=derive, rename=tuple(one for one in self.rename if Formula(one).reads[0] in names))

    def tied_to(self, target: str, names: Collection[str]) -> list[str]:
        """Among a shaped table's names, those that the target is made from, and all that are made from those or it."""
        old = dict(zip(names, self.old_names(names), strict=True))
        sources = self._origins(old[target])
        # Any other column is tied only by being a source itself, so a wide table takes no longer.
        made = {*(formula.name for formula in self.derive), *(self.summary.made if self.summary else ())}
        tied = sources | {name for name in made if not sources.isdisjoint(self._origins(name))}
        return [name for name in names if name != target and old[name] in tied]

    def _origins(self, name: str) -> set[str]:
        """The column and all behind it. A summary's columns count as the log's only by way of its formulas."""
        found = set(self.behind([name]))
        if self.summary:
            on_log = [one.name for one in self.derive if one.on_log and self.summary.feeds(one.name, found)]
            read = self.behind(on_log)
            found |= {made for one in read for made in self.summary.made_from(one)}
        return found
