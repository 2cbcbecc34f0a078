"""The "Segments" tab: whether the clusters are real, what they are like, their names, and the download."""

import hashlib
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from lib.data.answers import with_columns
from lib.i18n import N_, _
from lib.ml import sampling
from lib.ml.clustering import profiles, silhouette, verdict
from lib.ml.clustering.result import Clustering
from lib.ml.clustering.verdict import Verdict
from lib.ui import columns, controls, downloads, page
from lib.ui.clustering.inputs import Inputs, sample_note
from lib.ui.runtime import session
from lib.ui.runtime.compute import compute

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


def _partition(result: Clustering) -> str:
    return hashlib.sha256(result.labels.tobytes()).hexdigest()[:16]


def _given(result: Clustering) -> dict[int, str]:
    """The names that the user has typed. They belong to this very partition, and return with it."""
    kept = session.current().visit.topic("names").get(_partition(result), {})
    return {int(cluster): name for cluster, name in kept.items()}


def names(result: Clustering) -> list[str]:
    """Each cluster's number, and its name where it has one."""
    given = _given(result)
    return [
        f"{cluster + 1} {given.get(cluster, '')}".strip()
        for cluster in range(min(result.count, profiles.MOST_CLUSTERS))
    ]


def sampled_note(result: Clustering) -> str:
    if result.sampled is None:
        return ""
    return _(
        "Fitted on a sample of {count:,} rows; every other row joined the cluster nearest to it.",
        count=result.sampled,
    )


def show(inputs: Inputs, result: Clustering, own_columns: Mapping[str, np.ndarray] | None = None) -> None:
    """`own_columns` are added to the download."""
    points = inputs.points
    st.subheader(_("Are these clusters real?"), anchor=False)
    word, reason = VERDICTS[compute(verdict.judge, points, result.labels, inputs.seed)]
    st.markdown(f"**{_(word)}** {_(reason)}")
    page.note(sample_note(points.sample(verdict.ROWS)))
    if result.count:
        _describe(inputs, result)
    _offer_download(inputs, result, own_columns or {})


def _describe(inputs: Inputs, result: Clustering) -> None:
    points, titles, sizes = inputs.points, names(result), result.sizes.tolist()
    found = compute(profiles.describe, inputs.source.table, points.kinds, result.labels)
    st.subheader(_("What sets each cluster apart"), anchor=False)
    page.table(
        [
            (
                title,
                size,
                f"{size / points.total:.0%}",
                _("; ").join(map(str, traits)) or _("Close to the average"),
            )
            for title, size, traits in zip(titles, sizes, found.traits, strict=False)
        ],
        [_("Cluster"), _("Rows"), _("Share"), _("Against all rows")],
    )
    if result.count > len(titles):
        page.note(_("These are the {count} largest clusters. The download has all of them.", count=len(titles)))
    given = _given(result)

    def rename(cluster: int, name: str) -> dict[str, object]:
        session.current().visit.topic("names").setdefault(_partition(result), {})[str(cluster)] = name
        return {}

    with st.container(horizontal=True):
        for cluster in range(len(titles)):
            keywords = controls.bound(
                f"name-{_partition(result)}-{cluster}", given.get(cluster, ""), partial(rename, cluster)
            )
            st.text_input(
                _("Name of cluster {cluster}", cluster=cluster + 1), max_chars=60, width=170, live=True, **keywords
            )
    st.subheader(_("Typical values"), anchor=False)
    page.table(found.typical.itertuples(), [_("Median or commonest"), *titles, _("All rows")])
    if inputs.classes:
        st.subheader(_("Classes that the clustering did not see"), anchor=False)
        shares = compute(profiles.class_shares, inputs.source.table, inputs.classes, result.labels)
        page.table(
            [(f"{name}: {value}", *(f"{share:.0%}" for share in row)) for (name, value), *row in shares.itertuples()],
            [_("Share of the cluster"), *titles, _("All rows")],
        )
    if result.centres is not None and points.numbers:
        centres = result.centres[: len(titles)]
        st.subheader(_("Centres"), anchor=False)
        page.table(
            [(name, *map(profiles.readable, s.original(centres[:, s.index]))) for name, s in points.numbers.items()],
            [_("In the table's units"), *titles],
        )


def _offer_download(inputs: Inputs, result: Clustering, own_columns: Mapping[str, np.ndarray]) -> None:
    labels, given = result.labels, _given(result)
    values = compute(silhouette.of_every_row, inputs.points, labels, result.silhouette)
    estimated = bool(result.silhouette.error)
    notes = [
        sampled_note(result),
        columns.unanswered_note(len(inputs.source.table.unused)),
        _("Each row's silhouette is estimated against a sample of rows.") * estimated,
    ]

    def rows() -> pd.DataFrame:
        added = {_("cluster"): pd.Series(labels + 1, dtype="Int64").where(labels >= 0)}
        if any(given.values()):
            added[_("cluster name")] = pd.Series(labels).map({c: name.strip() for c, name in given.items()})
        added[_("silhouette (estimate)") if estimated else _("silhouette")] = values.round(4)
        if result.sampled:
            fitted = np.isin(np.arange(len(labels)), sampling.at_most(len(labels), result.sampled))
            added[_("assigned by")] = np.where(fitted, _("fit on a sample"), _("nearest cluster"))
        return with_columns(inputs.source.table, {**added, **own_columns})

    st.subheader(_("Take the segments away"), anchor=False)
    page.note(_("Every row and column of the table, in its own order, with the cluster and the silhouette."), *notes)
    downloads.table_buttons(rows, f"{inputs.source.stem}_segments", [note for note in notes if note])
