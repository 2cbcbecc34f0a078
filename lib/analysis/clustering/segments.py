"""A clustering as segments: what the user calls them, and every row with its own."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lib.analysis import columns
from lib.analysis.clustering import naming
from lib.analysis.clustering.inputs import Inputs
from lib.analysis.computing import Compute
from lib.analysis.sources import UPLOAD
from lib.data.answers import with_columns
from lib.i18n import _
from lib.ml import sampling
from lib.ml.clustering import profiles, silhouette
from lib.ml.clustering.result import Clustering


@dataclass(frozen=True)
class Segmentation:
    """The `model` of a clustering page's result."""

    inputs: Inputs
    clustering: Clustering
    total: tuple[str, ...] = ()  # the columns of whose sum each segment's share is shown

    @property
    def subject(self) -> str:
        """A key for this table, under which the clusters' names are stored. Dragging a point does not change it."""
        source, points = self.inputs.source, self.inputs.points
        known_by = [source.table.name, *source.table.kinds] if source.id == UPLOAD else [source.id]
        return hashlib.sha256(repr([*known_by, len(points), points.total]).encode()).hexdigest()[:16]

    @property
    def total_name(self) -> str:
        return " + ".join(self.total) if len(self.total) <= 2 else _("{count} columns", count=len(self.total))

    @cached_property
    def name_keys(self) -> dict[int, str]:
        """For each cluster that has a name, the key under which that is kept."""
        return naming.heirs(self.inputs.names.get(self.subject, {}), self.clustering.labels)

    @property
    def names(self) -> dict[int, str]:
        """What the user calls each cluster that has a name."""
        typed = {cluster: self.inputs.names[self.subject][key].strip() for cluster, key in self.name_keys.items()}
        return {cluster: name for cluster, name in typed.items() if name}

    @property
    def titles(self) -> list[str]:
        """For each of the largest clusters: its number, and its name where it has one."""
        count, names = min(self.clustering.count, profiles.MOST_CLUSTERS), self.names
        return [f"{cluster + 1} {names.get(cluster, '')}".strip() for cluster in range(count)]

    def name_key(self, cluster: int) -> str:
        """The key under which this cluster's name is kept, or would be."""
        return self.name_keys.get(cluster) or naming.fingerprint(self.clustering.labels, cluster)


def sampled_note(clustering: Clustering) -> str:
    if clustering.sampled is None:
        return ""
    return _(
        "Fitted on a sample of {count:,} rows; every other row joined the cluster nearest to it.",
        count=clustering.sampled,
    )


def download_notes(found: Segmentation) -> list[str]:
    notes = [sampled_note(found.clustering), columns.unanswered_note(len(found.inputs.source.table.unused))]
    if found.clustering.silhouette.error:
        notes.append(_("Each row's silhouette is estimated against a sample of rows."))
    return [note for note in notes if note]


def rows(found: Segmentation, compute: Compute, own_columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """Every row of the table, with its cluster and its silhouette."""
    clustering, labels = found.clustering, found.clustering.labels
    values = compute(silhouette.of_every_row, found.inputs.points, labels, clustering.silhouette)
    added = {_("cluster"): pd.Series(labels + 1, dtype="Int64").where(labels >= 0)}
    if found.names:
        added[_("cluster name")] = pd.Series(labels).map(found.names)
    added[_("silhouette (estimate)") if clustering.silhouette.error else _("silhouette")] = values.round(4)
    if clustering.sampled:
        fitted = np.isin(np.arange(len(labels)), sampling.at_most(len(labels), clustering.sampled))
        added[_("assigned by")] = np.where(fitted, _("fit on a sample"), _("nearest cluster"))
    return with_columns(found.inputs.source.table, {**added, **own_columns})
