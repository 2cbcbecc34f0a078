"""DBSCAN: clusters are dense regions, and what is left over is noise."""

import numpy as np
import streamlit as st

from lib.charts import curves, density
from lib.i18n import N_, _
from lib.ml.clustering import dbscan, steps
from lib.settings import Number, rounded
from lib.ui import controls, page, run, sources
from lib.ui.clustering import inputs, overview, segments, tabs
from lib.ui.clustering.inputs import EPS
from lib.ui.runtime.compute import compute, previewed

SWEEP_FROM = Number("eps_min", N_("Sweep from"), N_("The smallest eps to try."), 0.3, EPS.low, EPS.high)
SWEEP_TO = Number("eps_max", N_("Sweep to"), N_("The largest eps to try."), 1.2, EPS.low, EPS.high)

page.start(_("DBSCAN"), columns=True)
chosen = inputs.choose(sources.table("outliers"))
with controls.main():
    eps_place = st.container()
    min_samples = controls.integer(inputs.MIN_SAMPLES)
    suggested = compute(dbscan.suggest_eps, chosen.points.sample(dbscan.SUGGEST_ROWS), min_samples)
    with eps_place:
        eps = controls.number(EPS, suggested=suggested)

shown, result = previewed(dbscan.fit, chosen.points, eps, min_samples)

noise = page.Score(_("Noise share"), f"{result.noise_share:.1%}", _("The share of points in no cluster."))
overview.show(chosen, shown, result, noise, picture=density.roles, shaped=False)

tab, place = tabs.start(_("Choose eps"))
with place, page.section():
    if tab == "tune":
        sample = chosen.points.sample(dbscan.SWEEP_ROWS)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            low = controls.box(SWEEP_FROM, default=max(rounded(suggested / 2), EPS.low))
            high = controls.box(SWEEP_TO, default=rounded(suggested * 2))
            sweep = compute(dbscan.sweep, sample, min_samples, low, high)
            marks = [(_("Chosen"), eps), (_("Suggested"), suggested)]
            controls.cure(run.Cure(_("Use the suggested eps, {eps:g}", eps=suggested), {"eps": suggested}), "suggested")
            if sweep.best is not None:
                marks.append((_("Best silhouette"), sweep.best))
                label = _("Use the eps with the best silhouette, {eps:g}", eps=sweep.best)
                controls.cure(run.Cure(label, {"eps": sweep.best}), "best")
        left, right = st.columns(2)
        with left:
            page.draw(curves.curve(sweep.eps, sweep.silhouette, ("eps", _("Silhouette")), marks=marks))
            reach = np.quantile(compute(dbscan.k_distances, sample.X, min_samples), share := np.linspace(0, 1, 101))
            titles = (_("Share of points that are core"), _("k-distance"))
            page.draw(curves.curve(share, reach, titles, marks=marks[:1], across=True, dotted=False))
        with right:
            page.table(
                zip(
                    (f"{value:g}" for value in sweep.eps),
                    sweep.count.tolist(),
                    (f"{value:.1%}" for value in sweep.noise_share),
                    sweep.silhouette.tolist(),
                    strict=True,
                ),
                ["eps", _("Clusters"), _("Noise share"), _("Silhouette")],
            )
            page.note(
                _(
                    "The suggestion lies where the number of clusters holds longest. "
                    "The silhouette favours round shapes."
                ),
                inputs.sample_note(sample),
            )
    elif tab == "segments":
        segments.show(chosen, result, {_("role"): np.array(density.role_names(), dtype=object)[result.roles]})
    elif tab == "steps":
        tabs.show_steps(chosen, steps.of_dbscan, eps, min_samples)
    elif tab == "learn":
        page.how_it_works(
            _(
                "Draw a circle of radius eps around each point. If it holds at least min_samples points, the point "
                "itself included, that point is *core*. Core points within eps of each other belong to one cluster, "
                "which can so grow into any shape. Other points in a core point's circle are the cluster's "
                "*periphery*, and the rest is *noise*. min_samples counts neighbours; it is not the least size of a "
                "cluster. A point's k-distance is the eps at which it becomes core."
            ),
            [r"\bigl|\{\, x_j : \lVert x_j - x_i \rVert \le \text{eps} \,\}\bigr| \ge \text{min\_samples}"],
            _("For clusters of any shape with gaps between them, and for finding outliers."),
            _("When clusters differ much in density, or touch, and with many features."),
        )
    else:
        tabs.show_code(chosen, result, {_("Noise share"): ("np.mean(labels < 0)", ".1%")})
