"""K-means: every point belongs to the nearest of k centres."""

import streamlit as st

from lib.charts import curves
from lib.i18n import _
from lib.ml.clustering import kmeans, steps
from lib.ui import controls, page, sources
from lib.ui.clustering import inputs, overview, segments, starts, tabs
from lib.ui.runtime.compute import compute, previewed

page.start(_("K-means"), columns=True)
chosen = inputs.choose(sources.table("blobs"))
with controls.main():
    k = controls.integer(inputs.N_CLUSTERS)

shown, result = previewed(kmeans.fit, chosen.points, k, chosen.seed)

inertia = page.Score(_("Inertia"), result.inertia, _("The sum of squared distances from each point to its centre."))
overview.show(chosen, shown, result, inertia)

tab, place = tabs.start(_("Choose k"))
with place, page.section():
    if tab == "tune":
        sample = chosen.points.sample(kmeans.SWEEP_ROWS)
        # One call for each k, so that on a small table the slider finds these fits in the cache.
        sweep = kmeans.sweep([compute(kmeans.fit, sample, n, chosen.seed) for n in kmeans.counts_to_try(sample)])
        if len(sweep.ranking) > 1:
            best, second = sweep.ranking[:2]
            page.say(
                _("The silhouette suggests k = {k} ({score:.3f}).", k=best, score=sweep.silhouette[best - 1]),
                _("The runner-up is k = {k} ({score:.3f}).", k=second, score=sweep.silhouette[second - 1]),
                _("Inertia always falls as k grows, so its elbow is only a weak guide."),
            )
        marks = [(_("Chosen"), result.count)]
        left, right = st.columns(2)
        with left:
            page.draw(curves.curve(sweep.k, sweep.silhouette, ("k", _("Silhouette")), marks=marks))
        with right:
            page.draw(curves.curve(sweep.k, sweep.inertia, ("k", _("Inertia")), marks=marks))
        page.note(inputs.sample_note(sample))
    elif tab == "segments":
        segments.show(chosen, result)
    elif tab == "steps":
        film = tabs.show_steps(chosen, steps.of_kmeans, starts.choose(chosen, result.count))
        best_of_ten = compute(kmeans.fit, chosen.points.sample(steps.ROWS), k, chosen.seed)
        page.say(
            _(
                "This start ends at inertia {end:,.1f}. The best of {count} starts reaches {best:,.1f}.",
                end=film.frames[-1].level,
                count=kmeans.RESTARTS,
                best=best_of_ten.inertia,
            )
        )
    elif tab == "learn":
        page.how_it_works(
            _(
                "K-means repeats two steps until nothing changes: give each point to its nearest centre, then move "
                "each centre to the mean of its points. Both steps lower the inertia, but where they end depends on "
                "the start, so the page keeps the best of ten well-spread starts. Clustering has no right answer, "
                "only better and worse ones. The silhouette judges each point by *a*, its mean distance within its "
                "cluster, and *b*, its mean distance to the nearest other cluster."
            ),
            [r"J = \sum_i \lVert x_i - c_{k(i)} \rVert^2", r"s = \frac{b - a}{\max(a, b)}"],
            _("For round groups of similar spread, for large tables, and when you need centres to place new points."),
            _("For curved or stretched shapes, with strong outliers, or when you have no idea of k."),
        )
    else:
        tabs.show_code(chosen, result, {_("Inertia"): ("model.inertia_", ",.3f")})
