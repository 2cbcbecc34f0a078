"""The canvas of a drawing to which no model can be fitted yet."""

import numpy as np

from lib.analysis import gestures
from lib.analysis.blocks import row
from lib.analysis.result import Finding, Result, Score, Tab
from lib.charts import layers, scene
from lib.charts.base import Key, colours, glyph, shapes
from lib.data.drawing import CLASSES, Drawing
from lib.errors import UserError
from lib.i18n import _
from lib.ml import plane
from lib.ml.preparation import Scaling


def bare_canvas(current: Drawing, problem: UserError, family: str) -> Result:
    """Laid out like a result of this family of pages, so that the canvas does not jump."""
    corners = np.array(current.box).reshape(2, 2).T
    bare = plane.through_columns(corners, {"x": Scaling(0), "y": Scaling(1)}, ["x", "y"], np.zeros(2))
    groups = np.array([CLASSES.index(point[2]) for point in current.points], dtype=int)
    dots = layers.dots(current.xy, fill=colours(groups), shape=shapes(groups), row=np.arange(len(groups)))
    legend = [Key(glyph(group), str(colours(group)), name) for group, name in enumerate(CLASSES)]
    canvas = gestures.taking(scene.figure(plane.framed(bare, current.box), dots, legend=legend), columns=[0, 1])
    return Result(
        headline=[Score("points", _("Points"), len(groups))],
        findings=[Finding(str(problem))],
        tabs={
            "picture": Tab(
                _("Picture"), lambda: [row([canvas], [], widths=(3, 2)) if family == "clustering" else canvas]
            )
        },
        model=None,
    )
