"""Who moved between two periods, who is new and who is gone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lib.analysis import blocks
from lib.analysis.blocks import Block, heading, hint, note, say
from lib.analysis.saved import predictions
from lib.analysis.saved.changes import Applied
from lib.analysis.saved.model import Model
from lib.analysis.saved.predictions import Predictions
from lib.charts.clusters import heat
from lib.data import roles
from lib.data.cells.labels import unpadded
from lib.data.cells.text import as_cells
from lib.data.columns import unique_names
from lib.data.model import Kind, Table
from lib.data.periods import Period
from lib.data.tables import matching
from lib.errors import UserError
from lib.formats import formatted, listed
from lib.i18n import N_, _
from lib.ml.saved.rules import Classes, Segments

# Beside the numbers of segments and classes, and -1 for noise.
ABSENT, UNANSWERED = -2, -3
EVENTS = {"stayed": N_("stayed"), "moved": N_("moved"), "new": N_("new"), "gone": N_("gone"), "": N_("no result")}
MOST_SHOWN, MOST_MOVES, MOST_NAMES = 12, 30, 10


@dataclass(frozen=True, eq=False)
class Moves:
    by: str  # the column that says who a row is
    frame: pd.DataFrame  # by id, the later file's first: the answer `before` and `now`, and the `event`
    then: Period | None  # of the earlier log; see `Model.period`
    now: Period | None


def identifiers(earlier: Table, later: Table) -> list[str]:
    """The columns that both tables have and that could say who a row is, the likeliest first."""
    shared, counts = matching(later.kinds, earlier.kinds), roles.distinct(later)
    unique = [name for name in shared if counts[name] == later.frame[name].count() > 0]
    whole = [name for name in unique if later.kinds[name] != Kind.NUMBER or not (later.frame[name] % 1).any()]
    named = sorted((name for name in roles.identifiers(later) if name in shared), key=lambda name: name not in unique)
    if not named and not whole:
        raise UserError("The two files have no identifier in common, so their rows cannot be paired.")
    return list(dict.fromkeys([*named, *whole]))


def between(earlier: Applied, later: Applied, by: str) -> Moves:
    _require_comparable(earlier, later)
    now = _by_id(later.table, later.found, by)
    before = _by_id(earlier.table, earlier.found, matching([by], earlier.table.kinds)[by])
    before.index = _spelled_as(before.index, now.index)
    ids = now.index.union(before.index, sort=False)
    old, new = (answers.reindex(ids, fill_value=ABSENT) for answers in (before, now))
    cases = [old == ABSENT, new == ABSENT, (old == UNANSWERED) | (new == UNANSWERED), old == new]
    events = np.select(cases, ["new", "gone", "", "stayed"], "moved")
    return Moves(by, pd.DataFrame({"before": old, "now": new, "event": events}), earlier.period, later.period)


def _require_comparable(earlier: Applied, later: Applied) -> None:
    """Two logs must be about as long, unless the later one is the earlier one continued."""
    then, now = earlier.period, later.period
    if then and now and not then.is_as_long_as(now) and not (now.first == then.first and now.last > then.last):
        raise UserError(
            "“{earlier}” covers {then}, and “{later}” covers {now}. Counts and sums grow with time, so rows would "
            "seem to move that have not. Compare two logs that are equally long.",
            earlier=earlier.table.name,
            then=then,
            later=later.table.name,
            now=now,
        )


def _spelled_as(ids: pd.Index, others: pd.Index) -> pd.Index:
    """Respell ids such as 007 or 7.0 as the other file's 7, if each file has just one such id without a partner."""

    def unpaired(own: pd.Index, partners: pd.Index) -> pd.Series:
        alone = own.difference(partners, sort=False)
        by_number = pd.Series(alone, index=unpadded(alone))
        return by_number[~by_number.index.duplicated(keep=False)]

    old, new = unpaired(ids, others).align(unpaired(others, ids), join="inner")
    partners = pd.Series(new.array, index=old.array).reindex(ids)
    return ids.where(partners.isna().to_numpy(), partners.array)


def _by_id(table: Table, found: Predictions, by: str) -> pd.Series:
    """Each row's answer, indexed by its identifier as it was written. Rows without one are left out."""
    given = np.full(len(table.frame), UNANSWERED)
    given[found.rows.positions] = found.answers.given
    ids = pd.Index(as_cells(table.written[by]).to_pandas(), dtype="str")
    answers = pd.Series(given, index=ids)[table.frame[by].notna().to_numpy()]
    if answers.index.has_duplicates:
        raise UserError(
            "In “{file}”, “{column}” has “{value}” more than once. Choose a column that names each row once.",
            file=table.name,
            column=by,
            value=answers.index[answers.index.duplicated()][0],
        )
    return answers


def _titles(model: Model) -> dict[int, str]:
    assert isinstance(model.rule, Classes | Segments)
    return predictions.titles(model.rule) | {UNANSWERED: _("no result")}


def rows(model: Model, found: Moves) -> pd.DataFrame:
    """The table to download: each identifier, its answer before and now, and what happened."""
    moves = found.frame
    titles, events = _titles(model), {event: _(text) for event, text in EVENTS.items()}
    columns = [moves.index, moves["before"].map(titles), moves["now"].map(titles), moves["event"].map(events)]
    names = unique_names([found.by, _("before"), _("now"), _("change")])
    return pd.DataFrame({name: pd.array(values, dtype="str") for name, values in zip(names, columns, strict=True)})


def describe(model: Model, found: Moves) -> list[Block]:
    moves = found.frame
    events = moves["event"].value_counts()
    counts = {event: int(events.get(event, 0)) for event in ("stayed", "moved", "new", "gone")}
    titles, sizes = _titles(model), pd.concat([moves["before"], moves["now"]]).value_counts()
    present = [label for label in titles if label in sizes.index]
    largest = sizes[present].nlargest(MOST_SHOWN).index
    order = [*(label for label in present if label in largest), ABSENT]
    grid = pd.crosstab(moves["before"], moves["now"]).reindex(index=order, columns=order, fill_value=0).to_numpy()
    names = [titles[label] for label in order[:-1]]
    changed = grid * (1 - np.eye(len(grid)))
    return [
        say(
            _("{stayed:,} stayed, {moved:,} moved, {new:,} {new:is|are} new and {gone:,} {gone:is|are} gone.", **counts)
        ),
        blocks.Table(
            [f"{_('Before')} ↓ {_('Now')} →", *names, _("gone")],
            [[name, *map(formatted, line)] for name, line in zip([*names, _("new")], grid.tolist(), strict=True)],
            [["", *heat(-1.5 * line / max(changed.max(), 1))] for line in changed],
        ),
        note(
            _("Each cell counts the rows that went from the group on its left to the group above it."),
            _("The same model was applied to both files. Rows without an identifier are left out."),
            found.then and found.now and _("This compares {then} with {now}.", then=found.then, now=found.now),
            len(names) < len(present) and _("The table has the {count} largest groups.", count=len(names)),
        ),
        *_by_name(model, found),
    ]


def _by_name(model: Model, found: Moves) -> list[Block]:
    """One line for each kind of move, the commonest first, with the names of those who made it."""
    changed = found.frame[found.frame["event"].isin(["moved", "new", "gone"])]
    if changed.empty:
        return []
    groups = sorted(changed.groupby(["before", "now"]), key=lambda group: -len(group[1]))
    before, now = (_titles(model) | {ABSENT: absent} for absent in (_("new"), _("gone")))
    lines = [
        (before[old], now[new], len(who), listed(who.index.tolist(), MOST_NAMES))
        for (old, new), who in groups[:MOST_MOVES]
    ]
    return [
        heading(_("Who they are")),
        blocks.table([_("Before"), _("Now"), _("Rows"), found.by], lines),
        note(
            len(groups) > MOST_MOVES
            and _("These are the first {count} of {all} lines.", count=MOST_MOVES, all=len(groups))
        ),
        hint(_("The download has all of them.")),
    ]
