"""From a page's result to a model that can be kept."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from lib.analysis.clustering.segments import Segmentation
from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.analysis.saved.model import Model, Training
from lib.analysis.supervised import entrants, predictions
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.models import Classifier, Regressor
from lib.data.model import Table
from lib.data.tables.template import Template
from lib.errors import UserError
from lib.formats import as_text
from lib.i18n import _
from lib.ml import preparation, sampling
from lib.ml.clustering.dbscan import DBSCANResult
from lib.ml.clustering.points import Points
from lib.ml.matrices import Features
from lib.ml.saved import drift, features
from lib.ml.saved.drift import Distribution
from lib.ml.saved.rules import Segments
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.trees import Trees

Fitted = Classifier | Regressor | Segmentation


def of(result: Result) -> Fitted:
    fitted = result.model.winner if isinstance(result.model, Search) else result.model
    if not isinstance(fitted, Fitted):
        raise UserError("Only a model that predicts, a search's winner or one clustering can be saved as a model.")
    return fitted


def kept(result: Result, compute: Compute) -> Model:
    fitted = of(result)
    scores = {id: float(value) for id, value in result.scores.items() if math.isfinite(value)}
    if isinstance(fitted, Segmentation):
        return _of_segments(fitted, result.link, scores, compute)
    source, problem, rule = fitted.inputs.source, fitted.inputs.problem, predictions.rule_of(fitted, compute)
    answers = _counted(compute(rule.answer, problem.X[problem.testing.in_real_mix()]).given)
    columns = compute(_distributions, problem)
    settings = {id: as_text(value) for id, value in entrants.parameters(fitted.settings).items()}
    return Model(
        link=result.link,
        reading=Template.of(
            source.table, [*problem.kinds, problem.target], source.given, source.for_later_files(compute)
        ),
        features=compute(features.of_problem, problem),
        rule=rule,
        training=Training(
            len(problem.y),
            bool(problem.sampled),
            problem.tested,
            scores,
            columns,
            answers,
            len(problem.train),
            settings,
        ),
    )


def disclosure(fitted: Fitted) -> str:
    """What the file gives away of the table."""
    if not isinstance(fitted, Segmentation):
        rows = fitted.predictor.rows_held
        text = _("The file holds {count:,} of your rows, the support vectors.", count=rows)
        if not len(fitted.fit.support):
            text = _("The file holds all {count:,} training rows, with their targets.", count=rows)
        if isinstance(fitted.predictor, Trees):
            return _(
                "The file holds none of your rows. But where a tree's leaf has few rows, its rules reveal roughly "
                "what those rows are."
            )
    elif isinstance(fitted.clustering, DBSCANResult):
        rows = int(fitted.clustering.core.sum())
        text = _(
            "The file holds {count:,} of your rows: the core points, and any point within reach of two clusters.",
            count=rows,
        )
    else:
        clustering = fitted.clustering
        rows = (clustering.sampled or len(clustering.labels)) if clustering.centres is None else 0
        text = _("The file holds the {count:,} rows that were clustered.", count=rows)
    if rows:
        return _("{holds} Identifiers and unused columns stay out.", holds=text)
    return _("The file holds the model and counts of each feature's values, but no rows.")


def _distributions(problem: Problem) -> dict[str, Distribution]:
    rows = problem.among_training(np.arange(len(problem.y))).in_real_mix()
    return {name: drift.describe(values) for name, values in problem.inputs.iloc[rows].items()}


def _counted(given: np.ndarray) -> Distribution:
    return drift.describe(pd.Series(given, dtype=float if given.dtype.kind == "f" else "str"))


def _of_segments(found: Segmentation, link: str, scores: dict[str, float], compute: Compute) -> Model:
    source, points, clustering = found.inputs.source, found.inputs.points, found.clustering
    prepared, columns = compute(_of_points, points, source.table)
    rule = _segments(found, compute)
    if points.reduction:
        rule = replace(rule, mean=points.reduction.mean, loadings=points.reduction.loadings)
    return Model(
        link=link,
        reading=Template.of(source.table, points.kinds, source.given, source.for_later_files(compute)),
        features=prepared,
        rule=rule,
        training=Training(len(points), bool(clustering.sampled), False, scores, columns, _counted(clustering.labels)),
    )


def _of_points(points: Points, table: Table) -> tuple[Features, dict[str, Distribution]]:
    inputs = preparation.inputs(table.frame, points.kinds)
    columns = {name: drift.describe(values) for name, values in inputs.items()}
    return features.of_transformer(points.transformer, inputs, points.kinds), columns


def _segments(found: Segmentation, compute: Compute) -> Segments:
    points, clustering, named = found.inputs.points, found.clustering, found.names
    names = [named.get(cluster, "") for cluster in range(clustering.count)]
    if clustering.centres is not None:
        return Segments(names, "centres", clustering.centres, np.arange(len(names)), points.metric, None)
    if isinstance(clustering, DBSCANResult):
        return compute(_by_core_points, names, points, clustering.labels, clustering.core, clustering.eps)
    chosen = sampling.at_most(len(points), clustering.sampled or len(points))
    rows, first = compute(_distinct, points, chosen)
    return Segments(names, "rows", rows, clustering.labels[chosen[first]], points.metric, None)


def _by_core_points(names: list[str], points: Points, labels: np.ndarray, core: np.ndarray, eps: float) -> Segments:
    rows, first = _distinct(points, np.flatnonzero(core))
    rule = Segments(names, "core points", rows, labels[core][first], points.metric, eps)
    return rule.true_to(points[~core], labels[~core])


def _distinct(points: Points, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows and the first place of each. They are sorted, which hides where they stood in the table."""
    return np.unique(points[chosen], axis=0, return_index=True)
