"""Mean shift: windows climb to the peaks of the density, and each peak is a cluster."""

import streamlit as st

from lib.charts import curves, density
from lib.i18n import N_, _
from lib.ml.clustering import mean_shift, steps
from lib.settings import Number
from lib.ui import controls, page, run, sources
from lib.ui.clustering import inputs, overview, segments, tabs
from lib.ui.runtime import compute

BANDWIDTH = Number(
    "bandwidth",
    N_("Bandwidth"),
    N_("The window's radius. Leave it empty to estimate it from the quantile."),
    "",
    low=1e-9,
    high=1e102,
)

page.start(_("Mean shift"), columns=True)
chosen = inputs.choose(sources.table("blobs"))
with controls.main():
    quantile = controls.number(inputs.QUANTILE, overrides=BANDWIDTH)
    bandwidth = controls.optional(BANDWIDTH, _("From the quantile"))

compute.when_slow(
    _("A narrow bandwidth starts many windows, and each must climb."),
    run.Cure(_("Use a wider window"), {"quantile": 0.3, "bandwidth": None}),
)
shown, result = compute.previewed(mean_shift.fit, chosen.points, quantile, bandwidth)

radius = page.Score(_("Bandwidth"), result.bandwidth, _("The window's radius, after preparation."))
overview.show(chosen, shown, result, radius, picture=density.modes)

tab, place = tabs.start(_("Choose the quantile"))
with place, page.section():
    if tab == "tune":
        sample = chosen.points.sample(mean_shift.SWEEP_ROWS)
        sweep = compute.compute(mean_shift.sweep, sample)
        page.say(_("A number of clusters that holds over many quantiles is more likely to be real."))
        marks = [] if bandwidth else [(_("Chosen"), quantile)]
        left, right = st.columns(2)
        with left:
            page.draw(curves.curve(sweep.quantile, sweep.count, (_("Quantile"), _("Clusters")), marks=marks))
        with right:
            page.draw(curves.curve(sweep.quantile, sweep.silhouette, (_("Quantile"), _("Silhouette")), marks=marks))
        page.note(inputs.sample_note(sample))
    elif tab == "segments":
        segments.show(chosen, result)
    elif tab == "steps":
        tabs.show_steps(chosen, steps.of_mean_shift, result.bandwidth)
    elif tab == "learn":
        page.how_it_works(
            _(
                "Mean shift lays round windows over the data, and moves each to the mean of the points inside it, "
                "again and again. That is always a step uphill in density, so the windows gather at the peaks, or "
                "*modes*. Each point then joins its nearest mode. The bandwidth *h* is the window's radius. It is "
                "estimated as the mean radius that reaches a given share of the points, the quantile. Nothing is "
                "random, and nobody has to choose the number of clusters."
            ),
            [r"m \leftarrow \operatorname{mean}\{\, x_i : \lVert x_i - m \rVert \le h \,\}"],
            _("When the data has density peaks of similar width, and you do not know how many."),
            _(
                "For flat or curved shapes, which have no peaks, and with many features, "
                "where all points are far apart."
            ),
        )
    else:
        tabs.show_code(chosen, result, {_("Bandwidth"): ("model.bandwidth", ",.3f")})
