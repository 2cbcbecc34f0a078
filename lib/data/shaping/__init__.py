"""Shaping a table: a join, formulas, a summary, filters, omitted rows and new names."""

from lib.data.shaping.applying import Shaped, shape
from lib.data.shaping.joining import beside
from lib.data.shaping.steps import Formula, Shaping

__all__ = ["Formula", "Shaped", "Shaping", "beside", "shape"]
