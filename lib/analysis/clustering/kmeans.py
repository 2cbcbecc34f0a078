"""K-means: every point belongs to the nearest of k centres."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lib.analysis import gestures
from lib.analysis.blocks import Block, Buttons, Cure, Hint, hint, note, row, say
from lib.analysis.clustering import presenting
from lib.analysis.clustering.inputs import FAMILY, N_CLUSTERS, Inputs, Inspection, sample_note
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.result import Result, Score, Tab
from lib.analysis.settings import Choice, Places, setting, spelled_places
from lib.charts import curves, film, layers, scene
from lib.charts.base import NOISE
from lib.formats import significant
from lib.i18n import N_, _
from lib.ml.clustering import kmeans, steps
from lib.ml.clustering.points import Points
from lib.ml.clustering.result import by_silhouette

# Up to so many cells, the whole fit takes no longer than making and drawing a preview.
QUICK_CELLS = 400_000


@dataclass(frozen=True)
class Settings(Inspection):
    n_clusters: int = setting(N_CLUSTERS)
    init: str = setting(
        Choice(
            N_("Start"),
            N_("K-means only ever improves on its start, so a bad start can end badly."),
            "k-means++",
            options={"k-means++": "k-means++", "random": N_("At random"), "placed": N_("Place them yourself")},
        ),
        place="steps",
    )
    start: tuple[tuple[float, float], ...] = setting(Places())


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    found = compute(kmeans.fit, inputs.points, settings.n_clusters, inputs.source.seed)
    meaning = _("The sum of squared distances from each point to its centre.")
    return presenting.result(
        inputs,
        found,
        settings,
        compute,
        scores=[Score("inertia", _("Inertia"), found.inertia, meaning, code="model.inertia_").as_amount()],
        tune=Tab(_("Choose k"), partial(_choose_k, inputs, found.count, compute)),
        steps=partial(_steps, inputs, settings, found.count, compute),
    )


def _choose_k(inputs: Inputs, chosen: int, compute: Compute) -> list[Block]:
    sample = inputs.points.sample(kmeans.SWEEP_ROWS)
    counts = compute(kmeans.counts_to_try, sample)
    # One call for each k, so that on a small table the slider finds these fits in the cache.
    fits = [compute(kmeans.fit, sample, k, inputs.source.seed) for k in counts]
    advice = say()
    if len(ranking := by_silhouette(fits)) > 1:
        best, second = ranking[:2]
        advice = say(
            _("The silhouette suggests k = {k} ({score:.3f}).", k=best.count, score=best.silhouette.mean),
            _("The runner-up is k = {k} ({score:.3f}).", k=second.count, score=second.silhouette.mean),
            _("Inertia always falls as k grows, so the bend in its curve, the elbow, is only a weak guide."),
        )
    marks = [(_("Chosen"), chosen)]
    silhouettes = curves.curve(counts, [one.silhouette.mean for one in fits], ("k", _("Silhouette")), marks=marks)
    inertias = curves.curve(counts, [one.inertia for one in fits], ("k", _("Inertia")), marks=marks)
    reach = _("Every k up to 10 is tried. From there to 30, only those that look promising in a quick trial are.")
    return [advice, row([silhouettes], [inertias]), note(reach, sample_note(sample))]


def _steps(inputs: Inputs, settings: Settings, count: int, compute: Compute) -> list[Block]:
    sample, seed, placed = inputs.points.sample(steps.ROWS), inputs.source.seed, settings.start[:count]
    again = Buttons([Cure(_("Place them again"), {"start": None})] if settings.init == "placed" and placed else [])
    if settings.init != "placed":
        start = compute(steps.starting_centres, sample, count, settings.init, seed)
    elif len(placed) < count:
        return [*_placing(sample, placed, count), again]
    else:
        start = sample.plane.lift(np.array(placed))
    made = compute(steps.of_kmeans, sample, start)
    outcome = _(
        "This start ends at inertia {end}. The best of {count} starts reaches {best}.",
        end=significant(made.frames[-1].level),
        count=kmeans.RESTARTS,
        best=significant(compute(kmeans.fit, sample, settings.n_clusters, seed).inertia),
    )
    figure = gestures.taking(film.figure(sample, made), starts=spelled_places(sample.plane.place(start).tolist()))
    return [
        figure,
        say(outcome),
        again,
        hint(_("Drag a ring to start that centre elsewhere.")),
        note(sample_note(sample)),
    ]


def _placing(sample: Points, placed: tuple[tuple[float, float], ...], count: int) -> list[Block]:
    numbers = np.arange(len(placed))
    badges = layers.badges(np.reshape(placed, (-1, 2)), numbers, handles=[f"start:{number}" for number in numbers])
    figure = scene.figure(sample.plane, layers.dots(sample.place(), fill=NOISE), *badges)
    return [
        Hint(
            _("Click on the chart to place centre {number} of {count}.", number=len(placed) + 1, count=count),
            "sentence",
        ),
        gestures.taking(figure, click="start", starts=spelled_places(placed)),
    ]


def _preview(inputs: Inputs) -> Inputs | None:
    return inputs.preview() if len(inputs.points) * len(inputs.points.titles) > QUICK_CELLS else None


ANALYSIS = Analysis(FAMILY, "blobs", Settings, analyse, _preview)
