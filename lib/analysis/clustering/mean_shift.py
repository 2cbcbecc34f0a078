"""Mean shift: windows climb to the peaks of the density, and each peak is a cluster."""

from dataclasses import dataclass
from functools import partial

from lib.analysis.blocks import Block, Cure, note, row, say
from lib.analysis.clustering import presenting
from lib.analysis.clustering.inputs import FAMILY, Inputs, Inspection, sample_note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Finding, Result, Score, Tab
from lib.analysis.settings import Number, setting
from lib.charts import curves, density
from lib.i18n import N_, _
from lib.ml.clustering import mean_shift, steps

QUANTILE = Number(
    N_("Quantile"),
    N_("The share of the points that a window should reach. It sets the bandwidth."),
    0.2,
    low=0.01,
    high=1,
    only=(*(percent / 100 for percent in range(1, 41)), 0.45, 0.5, 0.6, 0.8, 1),
)


@dataclass(frozen=True)
class Settings(Inspection):
    quantile: float = setting(QUANTILE, resets=("bandwidth",))
    bandwidth: float | None = setting(
        Number(
            N_("Bandwidth"),
            N_("The window's radius. Leave it empty to estimate it from the quantile."),
            low=1e-9,
            high=1e102,
            slider=False,
            blank=N_("From the quantile"),
        ),
        scope="units",
    )


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    found = compute(mean_shift.fit, inputs.points, settings.quantile, settings.bandwidth)
    meaning = _("The window's radius, measured after any scaling.")
    return presenting.result(
        inputs,
        found,
        settings,
        compute,
        scores=[Score("bandwidth", _("Bandwidth"), found.bandwidth, meaning, code="model.bandwidth")],
        tune=Tab(_("Choose the quantile"), partial(_choose_quantile, inputs, settings, compute)),
        steps=partial(presenting.show_steps, inputs, compute, steps.of_mean_shift, found.bandwidth),
        picture=density.modes,
    )


def _choose_quantile(inputs: Inputs, settings: Settings, compute: Compute) -> list[Block]:
    sample = inputs.points.sample(mean_shift.SWEEP_ROWS)
    tried, fits = mean_shift.QUANTILES, compute(mean_shift.sweep, sample)
    marks = [] if settings.bandwidth else [(_("Chosen"), settings.quantile)]
    return [
        say(_("A number of clusters that stays the same over many quantiles is more likely to be real.")),
        row(
            [curves.curve(tried, [one.count for one in fits], (_("Quantile"), _("Clusters")), marks=marks)],
            [curves.curve(tried, [one.silhouette.mean for one in fits], (_("Quantile"), _("Silhouette")), marks=marks)],
        ),
        note(sample_note(sample)),
    ]


def when_slow(inputs: Inputs, settings: Settings) -> Finding:
    cure = Cure(_("Use a wider window"), {"quantile": max(0.3, settings.quantile), "bandwidth": None})
    return Finding(_("A small bandwidth is slow, because many windows have to climb to their peaks."), cure=cure)


ANALYSIS = Analysis(FAMILY, "blobs", Settings, analyse, Inputs.preview, when_slow, card="data=outliers&quantile=0.3")
