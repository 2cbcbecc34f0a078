"""A winner on the grid's edge, and the grid that looks beyond it."""

from collections.abc import Sequence
from typing import Any, cast

from lib.analysis.blocks import Cure
from lib.analysis.result import Finding
from lib.analysis.settings import Numbers, declared
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.grid_search.settings import Settings
from lib.formats import as_text, listed, rounded
from lib.i18n import _
from lib.ml.supervised import grid
from lib.ml.supervised.search import Candidate

LISTED = ("C", "gamma", "degree")


def findings(found: Search, settings: Settings) -> list[Finding]:
    """Offer a larger grid, unless the score is perfect or a candidate inside the grid ties with the winner."""
    scores, scale_gamma = grid.means(found.board, found.scoring), found.winner.inputs.problem.scale_gamma
    tied = [candidate for candidate, rank in grid.ranks(scores).items() if rank == 1]
    if scores[found.best] > 1 - grid.TIE or not all(_extended(one, settings, scale_gamma) for one in tied):
        return []
    lists = _extended(found.best, settings, scale_gamma)
    names = listed([id.partition("_")[2] for id in lists])
    text = _(
        "The winner has the smallest or largest {names} that was tried, so a value beyond the grid may be better.",
        names=names,
    )
    changes = {id: ",".join(map(as_text, values)) for id, values in lists.items()}
    return [Finding(text, cure=Cure(_("Extend the grid"), changes))]


def _extended(candidate: Candidate, settings: Settings, scale_gamma: float) -> dict[str, Sequence[Any]]:
    """By id, each list that ends at the candidate's value, with one more value. A full list loses its far end."""
    lists: dict[str, Sequence[Any]] = {}
    for name in LISTED:
        id = f"{candidate.kernel}_{name}"
        values: Sequence[Any] = getattr(settings, id, ())
        own = getattr(candidate, name)
        if len(values) < 2 or own not in (values[0], values[-1]):
            continue
        declaration, step = cast(Numbers, declared(Settings)[id]), 1 if own == values[-1] else -1
        further = own + step if name == "degree" else rounded((scale_gamma if own == "scale" else own) * 10.0**step)
        if declaration.low <= further <= declaration.high:
            most = declaration.most
            lists[id] = (*values, further)[-most:] if step > 0 else (further, *values)[:most]
    return lists
