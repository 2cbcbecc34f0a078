"""The lift: points that no line separates are raised until a plane does."""

import numpy as np
from scipy.linalg import block_diag, null_space

from lib.analysis.blocks import note, say
from lib.analysis.computing import Compute
from lib.analysis.supervised.picture import Picture, View
from lib.analysis.supervised.why.settings import WhySettings
from lib.charts import clusters, layers, models, space
from lib.charts.base import ALERT, COLOURS, NOISE, Key, colours, shapes
from lib.charts.layers import Layer
from lib.i18n import _
from lib.ml.supervised import equations, lifting, svm

PLANE_COLOUR = COLOURS[2]


def view(picture: Picture, settings: WhySettings, compute: Compute) -> View:
    problem = picture.problem
    assert isinstance(picture.learner, svm.Settings)
    found = compute(lifting.lifted, problem, picture.learner, settings.lift)
    camera = space.Camera(settings.turn, settings.tilt, level=0.5)
    points, y = found.points @ _as_pictured(picture), problem.y[found.rows]
    xy, size = camera.see(points), clusters.dot_size(len(y))
    tips = [_("Row {row}", row=number) for number in problem.numbering.of(problem.rows[found.rows]).tolist()]
    plane = _plane(camera, found.weights @ _as_pictured(picture), found.intercept)
    keys = [Key("▰", PLANE_COLOUR, _("the SVM's plane")), Key("▰", NOISE, _("floor")), Key("✕", ALERT, _("mistake"))]
    figure = space.figure(
        camera.floor(),
        *plane,
        layers.rings(camera.see(points * (1, 1, 0)), 4),
        layers.dots(xy, fill=colours(y), shape=shapes(y), size=size, tip=tips),
        layers.marks(xy[found.wrong], shape=layers.CROSS, stroke=ALERT, size=1.5 * size),
        legend=[*models.class_keys(problem), *keys],
        description=_("The lift"),
    )
    counts = {"count": len(y), "wrong": int(found.wrong.sum())}
    if counts["wrong"]:
        verdict = _("The plane leaves {wrong:,} of the {count:,} training points on the wrong side.", **counts)
    else:
        verdict = _("The plane separates all {count:,} training points.", count=len(y))
    how = _(
        "Each point is raised to the height Lift × r², where r is its distance from the middle of all points, and "
        "the farthest has r = 1. A linear SVM with your C then looks for a plane. "
        "The scores above are without the lift."
    )
    trick = _("A kernel gives the SVM such features without ever computing them. Poly with degree 2 includes this one.")
    return View(figure, [say(verdict), note(how), note(trick)], [])


def _as_pictured(picture: Picture) -> np.ndarray:
    """Turns the two features and the height into across, up and height."""
    return block_diag(picture.plane.basis.T, 1)


def _plane(camera: space.Camera, weights: np.ndarray, intercept: float) -> list[Layer]:
    """The part of the SVM's plane that is nearest to the points. Where all weights are 0 there is no plane."""
    if np.linalg.norm(weights) < equations.TOLERANCE:
        return []
    middle = np.array([0, 0, camera.level])
    centre = middle - (weights @ middle + intercept) / (weights @ weights) * weights
    return [camera.sheet(centre, null_space(weights[None]).T, PLANE_COLOUR)]
