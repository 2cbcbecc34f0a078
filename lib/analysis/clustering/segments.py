"""The "Segments" tab: whether the clusters are real, what they are like, and every row with its cluster."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lib.analysis import columns
from lib.analysis.blocks import Block, heading, note, say, table
from lib.analysis.clustering.inputs import Inputs, sample_note
from lib.analysis.computing import Compute
from lib.data import roles
from lib.data.answers import with_columns
from lib.formats import readable
from lib.i18n import N_, _
from lib.ml import sampling
from lib.ml.clustering import profiles, silhouette, verdict
from lib.ml.clustering.result import Clustering
from lib.ml.clustering.verdict import Verdict

VERDICTS = {
    Verdict.SEPARATED: (
        N_("Separated."),
        N_("Each sizeable cluster is parted from the others by a clear gap."),
    ),
    Verdict.GROUPS: (
        N_("Groups without clear gaps."),
        N_("The division is tighter than chance gives, so it may be useful, but the groups run into each other."),
    ),
    Verdict.NO_EVIDENCE: (
        N_("No evidence."),
        N_("Data without any clusters would divide about as well, or there are not two sizeable clusters."),
    ),
}


@dataclass(frozen=True)
class Segmentation:
    """The `model` of a clustering page's result."""

    inputs: Inputs
    clustering: Clustering

    @cached_property
    def partition(self) -> str:
        """Stands for these very labels. Names belong to it, and return with it."""
        return hashlib.sha256(self.clustering.labels.tobytes()).hexdigest()[:16]

    @property
    def names(self) -> dict[int, str]:
        """What the user calls each cluster that has a name."""
        given = self.inputs.names.get(self.partition, {}) if self.inputs.names else {}
        return {int(cluster): name.strip() for cluster, name in given.items() if name.strip()}

    @property
    def titles(self) -> list[str]:
        """For each of the largest clusters: its number, and its name where it has one."""
        count, names = min(self.clustering.count, profiles.MOST_CLUSTERS), self.names
        return [f"{cluster + 1} {names.get(cluster, '')}".strip() for cluster in range(count)]


def sampled_note(clustering: Clustering) -> str:
    if clustering.sampled is None:
        return ""
    return _(
        "Fitted on a sample of {count:,} rows; every other row joined the cluster nearest to it.",
        count=clustering.sampled,
    )


def judge(found: Segmentation, compute: Compute) -> Verdict:
    return compute(verdict.judge, found.inputs.points, found.clustering.labels, found.inputs.source.seed)


def describe(found: Segmentation, compute: Compute) -> list[Block]:
    word, reason = VERDICTS[judge(found, compute)]
    sample = found.inputs.points.sample(verdict.ROWS)
    blocks: list[Block] = [heading(_("Are these clusters real?")), say(_(word), _(reason)), note(sample_note(sample))]
    if found.clustering.count:
        blocks += [*_profiles(found, compute), *_unseen_classes(found, compute), *_centres(found)]
    return blocks


def _profiles(found: Segmentation, compute: Compute) -> list[Block]:
    points, clustering, titles = found.inputs.points, found.clustering, found.titles
    described = compute(profiles.describe, found.inputs.source.table, points.kinds, clustering.labels)
    rows = [
        (title, size, f"{size / points.total:.0%}", _("; ").join(map(str, traits)) or _("Close to the average"))
        for title, size, traits in zip(titles, clustering.sizes.tolist(), described.traits, strict=False)
    ]
    largest = _("These are the {count} largest clusters. The download has all of them.", count=len(titles))
    return [
        heading(_("What sets each cluster apart")),
        table([_("Cluster"), _("Rows"), _("Share"), _("Against all rows")], rows),
        note(clustering.count > len(titles) and largest),
        heading(_("Typical values")),
        table([_("Median or commonest"), *titles, _("All rows")], described.typical.itertuples()),
    ]


def _unseen_classes(found: Segmentation, compute: Compute) -> list[Block]:
    source = found.inputs.source.table
    reasons = roles.features(source, clustering=True).reasons
    classes = [name for name in source.kinds if reasons.get(name) == "class" and name not in found.inputs.points.kinds]
    if not classes:
        return []
    shares = compute(profiles.class_shares, source, classes, found.clustering.labels)
    rows = [(f"{name}: {value}", *(f"{share:.0%}" for share in row)) for (name, value), *row in shares.itertuples()]
    header = [_("Share of the cluster"), *found.titles, _("All rows")]
    return [heading(_("Classes that the clustering did not see")), table(header, rows)]


def _centres(found: Segmentation) -> list[Block]:
    numbers, titles = found.inputs.points.numbers, found.titles
    if found.clustering.centres is None or not numbers:
        return []
    centres = found.clustering.centres[: len(titles)]
    rows = [(name, *map(readable, scaling.original(centres[:, scaling.index]))) for name, scaling in numbers.items()]
    return [heading(_("Centres")), table([_("In the table's units"), *titles], rows)]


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
