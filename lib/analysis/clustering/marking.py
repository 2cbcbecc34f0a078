"""Points coloured and labelled by columns of the user's choice, and clusters counted against known classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lib.analysis.blocks import Block, Table, heading, note
from lib.analysis.clustering.inputs import Inputs
from lib.analysis.computing import Compute
from lib.charts import clusters
from lib.formats import formatted
from lib.i18n import _
from lib.ml.clustering import comparison
from lib.ml.clustering.comparison import Groups
from lib.ml.clustering.points import texts_of

MOST_CLASSES = 100


def groups(inputs: Inputs, compute: Compute, otherwise: str | None = None) -> Groups | None:
    """The rows by the column chosen under `colour`, or else by the column named `otherwise`."""
    column = inputs.columns.colour or otherwise
    return compute(comparison.groups_by, inputs.source.table, column) if column else None


def labels(inputs: Inputs, compute: Compute) -> pd.Series | None:
    """Each row's text in the column chosen under `label`."""
    column = inputs.columns.label
    return compute(texts_of, inputs.source.table, column) if column else None


def label_hint(names: pd.Series | None) -> str:
    return "" if names is None else _("Zoom in to see more.")


def label_note(names: pd.Series | None) -> str:
    return "" if names is None else _("Labels that would overlap are left out.")


def against_clusters(inputs: Inputs, known: Groups, found: np.ndarray, titles: Sequence[str]) -> list[Block]:
    """The table of the `known` groups against the clusters `found`, with what it means."""
    own = known.labels[inputs.points.rows]
    index = comparison.agreement(pd.Series(own).where(own >= 0), found)
    seen = known.column in inputs.points.kinds
    return [
        heading(_("Clusters against “{name}”", name=known.column)),
        counted(known.column, own, known.names, found, titles),
        note(
            _("Each cell counts rows."),
            agreement_note(index),
            seen and _("The clustering used this column, so some agreement is to be expected."),
        ),
    ]


def agreement_note(index: float) -> str:
    return _("The adjusted Rand index is {index}: 1 is a perfect match, and 0 is chance.", index=formatted(index))


def counted(corner: str, down: np.ndarray, names: Sequence[str], across: np.ndarray, titles: Sequence[str]) -> Table:
    """How many rows each group has in each cluster. A cell is shaded by its share of the group."""
    names = names[:MOST_CLASSES]
    counts = pd.crosstab(np.minimum(down, len(names)), np.minimum(across, len(titles)))
    # The label -1 finds the last text, and one past the named ones finds the text before that.
    left, top = [*names, _("all others"), _("missing")], [*titles, _("all others"), _("noise")]
    counts = counts.loc[sorted(counts.index, key=lambda at: at < 0), sorted(counts.columns, key=lambda at: at < 0)]
    cells = counts.to_numpy()
    return Table(
        [corner, *(top[at] for at in counts.columns), _("All rows")],
        [[left[at], *map(formatted, [*row, sum(row)])] for at, row in zip(counts.index, cells.tolist(), strict=True)],
        [["", *clusters.heat(-1.5 * row / row.sum())] for row in cells],
    )
