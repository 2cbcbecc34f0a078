"""An RBF boundary as a sum of bumps, one support vector at a time."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import binary_dilation

from lib.analysis.blocks import Block, formula, note, say
from lib.analysis.computing import Compute
from lib.analysis.supervised.picture import Picture, View
from lib.analysis.supervised.why.price import amount
from lib.analysis.supervised.why.settings import WhySettings
from lib.charts import layers, models, space
from lib.charts.base import COLOURS, INK, Figure, Key
from lib.i18n import _
from lib.ml import regions
from lib.ml.supervised import lifting
from lib.ml.supervised.machines import Solved

# The landscape is a net of this many threads each way.
THREADS = 29
LANDSCAPE_HEIGHT = 190


def view(picture: Picture, settings: WhySettings, compute: Compute) -> View:
    problem, plane, fit = picture.problem, picture.plane, picture.fit
    vectors = lifting.in_turn(picture.svm)[: settings.bumps]
    model, rows = lifting.with_only(picture.svm, vectors), fit.support[vectors]
    so_far = replace(fit, model=model, support=rows, predicted=model.predict(problem.X[fit.shown]))
    # At this distance a bump has half its height.
    ring = layers.circles(plane, problem.X[rows[-1:]], np.sqrt(np.log(2) / model.machine.gamma))
    newest = [layers.lines(ring, INK, 1.5), models.diamond(plane.place(problem.X[rows[-1:]]))]
    figure = replace(picture, fit=so_far, regions=compute(regions.of_model, model, plane)).figure(*newest)
    figure = replace(figure, legend=[*figure.legend, Key("◇", INK, _("newest bump, ringed at half its height"))])
    weight = model.machine.weights[0, vectors[-1]]
    step = _(
        "Bump {number:,} of {count:,}: row {row} adds {shape} with α = {alpha}.",
        number=len(vectors),
        count=len(fit.support),
        row=problem.numbering.of(problem.rows[rows[-1]]),
        shape=_("a hill") if weight > 0 else _("a hollow"),
        alpha=amount(abs(weight)),
    )
    is_whole = len(vectors) == len(fit.support)
    beside: list[Block] = [_landscape(picture, model, settings), say(step, is_whole and _("This is the whole model."))]
    symbols = _(
        "f(x) is the height of the landscape at a point x, and the boundary is where it crosses 0. It starts level at "
        "b = {b}. Each support vector s adds a bump of height α, its weight: a hill for “{second}”, whose y is 1, and "
        "a hollow for “{first}”, whose y is −1. ‖x − s‖ is the distance from s, and a larger gamma (γ = {gamma}) makes "
        "every bump narrower. The scores above are the whole model's.",
        b=amount(model.machine.intercepts[0]),
        gamma=amount(model.machine.gamma),
        first=problem.classes[0],
        second=problem.classes[1],
    )
    return View(figure, beside, [formula("f(x) = b + Σ y α exp(−γ ‖x − s‖²)"), note(symbols)])


def _landscape(picture: Picture, model: Solved, settings: WhySettings) -> Figure:
    """f(x) over the picture, as a net that has each class's colour on its side of 0."""
    plane, ticks = picture.plane, np.linspace(-1, 1, THREADS)
    floor = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    u = (plane.x.middle, plane.y.middle) + floor * max(plane.x.half, plane.y.half)
    heights = model.decision_function(plane.origin + u @ plane.basis)
    camera = space.Camera(settings.turn, settings.tilt)
    points = np.column_stack([floor, 0.8 * heights / max(1, np.abs(heights).max())])
    nets = []
    for colour, side in zip(COLOURS, (heights < 0, heights >= 0), strict=False):
        # One knot more all round, so that the two colours meet.
        reached = binary_dilation(side.reshape(THREADS, THREADS))
        knots = np.where(reached[..., None], camera.see(points).reshape(THREADS, THREADS, 2), np.nan)
        nets.append(layers.lines([*knots, *knots.transpose(1, 0, 2)], colour, 0.7))
    return space.figure(camera.floor(), *nets, description=_("A sum of bumps"), height=LANDSCAPE_HEIGHT)
