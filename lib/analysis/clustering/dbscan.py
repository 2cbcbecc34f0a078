"""DBSCAN: clusters are dense regions, and what is left over is noise."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lib.analysis.blocks import Block, Buttons, Cure, note, row, table
from lib.analysis.clustering import presenting
from lib.analysis.clustering.inputs import FAMILY, Inputs, Inspection, sample_note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Result, Score, Tab
from lib.analysis.settings import Number, setting
from lib.charts import curves, density
from lib.formats import rounded
from lib.i18n import N_, _
from lib.ml.clustering import dbscan, shared_dbscan, steps
from lib.ml.clustering.result import by_silhouette

LEAST_EPS, MOST_EPS = 1e-9, 1e102
SPRAYS_IN_EPS, SCALED_EPS = 1.5, 0.3


def suggested_eps(inputs: Inputs, min_samples: int, compute: Compute) -> float:
    return compute(dbscan.suggest_eps, inputs.points.sample(dbscan.SUGGEST_ROWS), min_samples)


def default_eps(context: Context) -> float:
    """The default. A drawing's comes from its canvas, so that it stays put while points are added."""
    if reach := context.data.source.reach:
        return rounded(SPRAYS_IN_EPS * reach) if context.data.recipe.scale == "none" else SCALED_EPS
    return suggested_eps(context.data, context["min_samples"], context.form.compute)


def _sweep_end(label: str, help: str, factor: float, cookbook: float) -> Any:
    return setting(
        Number(label, help, low=LEAST_EPS, high=MOST_EPS, slider=False, place="tune", scope="units", cookbook=cookbook),
        adapt=lambda context: {"default": max(rounded(factor * default_eps(context)), LEAST_EPS)},
    )


EPS = Number(
    N_("Radius (eps)"),
    N_("Points within this distance are neighbours."),
    low=LEAST_EPS,
    high=MOST_EPS,
    scope="units",
    adapt=lambda context: dict.fromkeys(["default", "around"], default_eps(context)),
)
MIN_SAMPLES = Number(
    "min_samples",
    N_("A core point has at least this many points within eps, itself included."),
    5,
    low=1,
    high=100,
    only=(*range(1, 21), 25, 30, 40, 50, 75, 100),
    whole=True,
)


@dataclass(frozen=True)
class Settings(Inspection):
    eps: float = setting(EPS)
    min_samples: int = setting(MIN_SAMPLES)
    eps_min: float = _sweep_end(N_("Sweep from"), N_("The smallest eps to try."), factor=0.5, cookbook=0.3)
    eps_max: float = _sweep_end(N_("Sweep to"), N_("The largest eps to try."), factor=2, cookbook=1.2)


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    # The neighbours do not depend on eps, so moving that slider does not search for them again.
    count = shared_dbscan.neighbours_needed(inputs.points, settings.min_samples)
    nearest = compute(shared_dbscan.search, inputs.points, count) if count else None
    found = compute(dbscan.fit, inputs.points, settings.eps, settings.min_samples, nearest)
    meaning = _("The share of points in no cluster.")
    return presenting.result(
        inputs,
        found,
        settings,
        compute,
        scores=[Score("noise", _("Noise share"), found.noise_share, meaning, form=".1%", code="np.mean(labels < 0)")],
        tune=Tab(_("Choose eps"), partial(_choose_eps, inputs, settings, compute)),
        steps=partial(presenting.show_steps, inputs, compute, steps.of_dbscan, settings.eps, settings.min_samples),
        picture=density.roles,
        own_columns=lambda: {_("role"): np.array(density.role_names(), dtype=object)[found.roles]},
    )


def _choose_eps(inputs: Inputs, settings: Settings, compute: Compute) -> list[Block]:
    sample, min_samples = inputs.points.sample(dbscan.SWEEP_ROWS), settings.min_samples
    fits = compute(dbscan.sweep, sample, min_samples, settings.eps_min, settings.eps_max)
    suggested = suggested_eps(inputs, min_samples, compute)
    marks = [(_("Chosen"), settings.eps), (_("Suggested"), suggested)]
    cures = [Cure(_("Use the suggested eps, {eps:g}", eps=suggested), {"eps": suggested})]
    if ranking := by_silhouette(fits):
        best = ranking[0].eps
        marks.append((_("Best silhouette"), best))
        cures.append(Cure(_("Use the eps with the best silhouette, {eps:g}", eps=best), {"eps": best}))
    shares = np.linspace(0, 1, 101)
    reach = np.quantile(compute(dbscan.k_distances, sample.X, min_samples), shares)
    titles = (_("Share of points that are core"), _("k-distance"))
    tried, silhouettes = [one.eps for one in fits], [one.silhouette.mean for one in fits]
    rows = [(f"{one.eps:g}", one.count, f"{one.noise_share:.1%}", one.silhouette.mean) for one in fits]
    return [
        Buttons(cures),
        row(
            [curves.curve(tried, silhouettes, ("eps", _("Silhouette")), marks=marks)],
            [curves.curve(shares, reach, titles, marks=marks[:1], across=True, dotted=False)],
        ),
        note(
            _(
                "The suggested eps lies where the number of clusters changes least. The silhouette is a poor guide "
                "here, as it favours round clusters."
            ),
            sample_note(sample),
        ),
        table(["eps", _("Clusters"), _("Noise share"), _("Silhouette")], rows),
    ]


ANALYSIS = Analysis(FAMILY, "outliers", Settings, analyse, Inputs.preview, card="data=moons&eps=0.22")
