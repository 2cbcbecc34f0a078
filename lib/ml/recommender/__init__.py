"""Collaborative filtering: lists, predicted ratings and the reasons for both."""

from lib.ml.recommender.advice import Advice, advise, predict, recommend
from lib.ml.recommender.everyone import recommend_all
from lib.ml.recommender.explanations import neighbour_table, parts, reasons, similar_items
from lib.ml.recommender.model import Model, fit

__all__ = [
    "Advice",
    "Model",
    "advise",
    "fit",
    "neighbour_table",
    "parts",
    "predict",
    "reasons",
    "recommend",
    "recommend_all",
    "similar_items",
]
