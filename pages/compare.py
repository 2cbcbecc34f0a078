"""The four clusterers on the same data."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lib.charts import clusters
from lib.data import roles
from lib.i18n import N_, _
from lib.ml.clustering import agglomerative, comparison, dbscan, kmeans, mean_shift
from lib.settings import Setting
from lib.ui import columns, controls, link, page, sources
from lib.ui.clustering import inputs, overview
from lib.ui.runtime.compute import compute, each

TRUTH = Setting("truth", N_("True labels"), N_("A column of known groups to judge the clusters against."))

page.start(_("Compare clusterers"), columns=True)
source = sources.table("moons")
table = source.table
labelled = roles.true_labels(table) if len(table.kinds) > 1 else None
with controls.fold("columns"):
    truth = columns.one(TRUTH, source, list(table.kinds), labelled or "", _("None chosen"))
chosen = inputs.choose(source, truth)
sample = chosen.points.sample(comparison.ROWS)
known = min(roles.distinct(table)[truth], int(inputs.N_CLUSTERS.high)) if truth else inputs.N_CLUSTERS.default
with controls.main():
    k = controls.integer(replace(inputs.N_CLUSTERS, default=known or 1))
    quantile = controls.number(inputs.QUANTILE)
    linkage = controls.choice(inputs.LINKAGE)
    min_samples = controls.integer(inputs.MIN_SAMPLES)
    suggested = compute(dbscan.suggest_eps, chosen.points.sample(dbscan.SUGGEST_ROWS), min_samples)
    eps = controls.number(inputs.EPS, suggested=suggested)

entrants: dict[str, tuple[str, partial]] = {
    "kmeans": (_("K-means"), partial(kmeans.fit, n_clusters=k, seed=chosen.seed)),
    "mean_shift": (_("Mean shift"), partial(mean_shift.fit, quantile=quantile)),
    "agglomerative": (
        _("Agglomerative clustering"),
        partial(agglomerative.fit, n_clusters=k, linkage=linkage),
    ),
    "dbscan": (_("DBSCAN"), partial(dbscan.fit, eps=eps, min_samples=min_samples)),
}
results = each(comparison.run, [fit for title, fit in entrants.values()], sample)

rows, ranking = [], {}
for column, (path, (title, fit)), result in zip(st.columns(4), entrants.items(), results, strict=True):
    with column:
        link.to(
            path,
            title,
            {
                **columns.carried(),
                "data": chosen.source.id,
                "features": [source.ids.get(name, name) for name in sample.kinds],
                **fit.keywords,
            },
        )
        if result is None:
            page.note(_("Not finished"))
            continue
        page.draw(clusters.scatter(sample, result, height=290))
    row = [title, result.count, f"{result.noise_share:.1%}", overview.silhouette_score(result).value]
    row.append(f"{1000 * result.seconds:,.0f} ms")
    if truth:
        row.append(agreement := comparison.agreement(table.frame[truth].iloc[sample.rows], result.labels))
        ranking[title] = round(agreement, 3)
    elif not result.silhouette.reason:
        ranking[title] = round(result.silhouette.mean, 3)
    rows.append(row)

header = [_("Algorithm"), _("Clusters"), _("Noise share"), _("Silhouette"), _("Time")]
page.table(rows, [*header, _("Adjusted Rand index")] if truth else header)
if leaders := columns.listed([title for title, score in ranking.items() if score == max(ranking.values())]):
    page.say(
        _(
            "Closest to “{truth}”: {names}. An index of 1 is a perfect match, and 0 is chance.",
            truth=truth,
            names=leaders,
        )
        if truth
        else _(
            "Best silhouette: {names}. That score favours round clusters, so look at the pictures too.",
            names=leaders,
        )
    )
if chosen.unscaled:
    page.advice(chosen.unscaled, columns.scaling_cure())
page.note(*chosen.notes, inputs.sample_note(sample), *overview.picture_notes(sample))
