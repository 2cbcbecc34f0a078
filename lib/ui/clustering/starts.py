"""Where K-means starts in its "Steps" tab: spread out, at random, or where the user says."""

import numpy as np
import streamlit as st

from lib.charts import layers, scene
from lib.charts.base import NOISE
from lib.errors import UserError
from lib.i18n import N_, _
from lib.ml.clustering import steps
from lib.settings import Choice
from lib.ui import controls, link, page
from lib.ui.clustering.inputs import Inputs
from lib.ui.runtime.compute import compute

INIT = Choice(
    "init",
    N_("Start"),
    N_("K-means only ever improves on its start, so a bad start can end badly."),
    "k-means++",
    {"k-means++": "k-means++", "random": N_("At random"), "placed": N_("Place them yourself")},
)


def choose(inputs: Inputs, count: int) -> np.ndarray:
    """The starting centres, in prepared units."""
    sample, init = inputs.points.sample(steps.ROWS), controls.choice(INIT)
    if init != "placed":
        return compute(steps.starting_centres, sample, count, init, inputs.seed)
    plane, placed = sample.plane, link.positions("start")[:count]
    st.button(_("Place them again"), on_click=link.write, args=({"start": None},), disabled=not len(placed))
    if len(placed) == count:
        return plane.lift(placed)
    dots = layers.dots(plane.place(sample.X, sample.rows), fill=NOISE)
    figure = scene.figure(plane, dots, *layers.badges(placed, np.arange(len(placed))), clickable=True)
    page.draw(figure, key="starts", on_click=lambda x, y: link.write_positions("start", [*placed, (x, y)]))
    raise UserError("Click on the chart to place centre {number} of {count}.", number=len(placed) + 1, count=count)
