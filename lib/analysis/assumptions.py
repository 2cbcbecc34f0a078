"""What every table page assumes about an upload: what a row is, and which columns are left out."""

from collections.abc import Mapping, Sequence
from typing import Self

from lib.analysis import columns, sources
from lib.analysis.blocks import Cure
from lib.analysis.result import Assumption
from lib.analysis.sources import Source
from lib.data import roles, summaries
from lib.errors import UserError
from lib.formats import joined, listed
from lib.i18n import _


class Undecided(UserError):
    """The table does not settle something that the result depends on. Any of the `choices` does."""

    choices: Sequence[Cure] = ()  # the likeliest first

    def offering(self, choices: Sequence[Cure]) -> Self:
        self.choices = choices
        return self


def of_table(source: Source, features: Sequence[str] | None = None) -> list[Assumption]:
    """Those of a page without a target. A page without features assumes only what a row is."""
    if source.id != sources.UPLOAD:
        return []
    return [row(source)] if features is None else [row(source), left_out(source, features)]


def row(source: Source) -> Assumption:
    given, by = source.given or source.table, source.summary.by if source.summary else ""
    others = [name for name in summaries.possible(given)[: columns.MOST_LISTED] if name != by]
    choices = [Cure(_("One row per “{column}”", column=name), {"per": name}) for name in others]
    if by:
        rows = len(given.frame)
        reason = _("{count:,} rows are summarised from {rows:,} lines.", count=len(source.table.frame), rows=rows)
        back = Cure(_("Line of the file"), {"per": ""})
        return Assumption("row", _("A row is"), _("One “{column}”", column=by), reason, [back, *choices])
    reason = _("Each line of the file is one row of the table.")
    if offered := summaries.repeating(given):
        reason = joined(
            reason,
            _(
                "Several lines have the same “{column}”, so you could combine them into one row each.",
                column=offered[0],
            ),
        )
    return Assumption("row", _("A row is"), _("Line of the file"), reason, choices)


def left_out(
    source: Source, features: Sequence[str], target: str | None = None, leaks: Sequence[str] = ()
) -> Assumption:
    """`leaks` are the columns that give the target away."""
    offer, used = roles.features(source.table, target, clustering=target is None), set(features)
    reasons: Mapping[str, str] = offer.reasons | dict.fromkeys(leaks, "leak")
    unused = [name for name in source.table.kinds if name not in used and name != target]
    told = [_(columns.REASONS[reasons.get(name, "chosen")], name=name) for name in unused[: columns.MOST_LISTED]]
    reason = _("Left out: {names}.", names=listed(told, len(told))) if unused else _("Every column is used.")
    value = listed(unused, 2) if unused else _("None")
    return Assumption("left_out", _("Left out"), value, reason, _other_features(source, features, unused, target))


def _other_features(source: Source, features: Sequence[str], unused: Sequence[str], target: str | None) -> list[Cure]:
    """Each column put back, and then each left out."""

    def using(name: str) -> str:
        return _("Use “{name}”", name=name)

    if len(features) > columns.MOST_LISTED:  # Too many to list in a link.
        without = source.params.get("without", []) if target else []
        return [Cure(using(name), {"without": [one for one in without if one != name] or None}) for name in without]
    offered = columns.features_on_offer(source, target)["options"].values()
    back = [name for name in unused if name in offered][: columns.MOST_LISTED]
    choices = [Cure(using(name), {"features": list(source.by_id([*features, name])), "without": None}) for name in back]
    for name in features if len(features) > 1 else ():
        rest = list(source.by_id(other for other in features if other != name))
        choices.append(Cure(_("Leave out “{name}”", name=name), {"features": rest, **columns.ANY_AXES}))
    return choices
