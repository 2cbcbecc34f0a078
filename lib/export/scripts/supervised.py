"""The scripts of the SVM, grid search and SVR pages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.metrics import accuracy_score, balanced_accuracy_score, get_scorer, mean_absolute_error, r2_score
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline

from lib.data.model import Kind, Table
from lib.export.scripts.bundle import Script
from lib.export.scripts.writing import Writer, printed
from lib.i18n import _
from lib.ml.supervised import search, svm, svr
from lib.ml.supervised.problem import Problem


def _opening(table: Table, problem: Problem, estimator: Any) -> Writer:
    """Load, split and build `pipeline`."""
    writer, target = Writer(), table.frame[problem.target].iloc[problem.rows].reset_index(drop=True)
    numeric = pd.api.types.is_numeric_dtype(target)
    if problem.classes and numeric and (target % 1 != 0).any():
        target = pd.Series(problem.y)  # scikit-learn takes fractions for amounts.
    kinds = {**problem.kinds, problem.target: Kind.NUMBER if numeric else Kind.CATEGORY}
    writer.load(
        lambda: pd.concat([problem.inputs, target.rename(problem.target)], axis=1),
        kinds,
        str(problem.sampled or ""),
    )
    split = problem.split
    writer.cell(
        _("Split"),
        "X, y = data[columns[:-1]], data[columns[-1]]",
        f"X_train, X_test, y_train, y_test = {writer.name(train_test_split)}(",
        f"    X, y, test_size={split.test_size}, stratify={'y' if split.stratify else None}, random_state={split.seed}",
        ")",
    )
    writer.cell(
        _("Prepare"),
        f"prepare = {writer.source(problem.transformer)}",
        f"model = {writer.source(estimator)}",
        f'pipeline = {writer.name(Pipeline)}([("prepare", prepare), ("model", model)])',
    )
    return writer


def _searched(problem: Problem) -> str:
    return (
        "X_train, y_train" if len(problem.train) <= search.ROWS else f"X_train[:{search.ROWS}], y_train[:{search.ROWS}]"
    )


def _fit(writer: Writer, *first: str) -> None:
    writer.cell(_("Fit"), *first, "pipeline.fit(X_train, y_train)", "predicted = pipeline.predict(X_test)")


def _plot(writer: Writer, *chart: str) -> Script:
    writer.cell(
        _("Plot"),
        'results = pd.DataFrame({"actual": y_test, "predicted": predicted})',
        "chart = alt.Chart(results[:5000])" + chart[0],
        *chart[1:],
        'chart.save(HERE / "chart.html")',
    )
    return writer.script()


def _plot_confusion(writer: Writer) -> Script:
    return _plot(writer, '.mark_rect().encode(x="predicted:N", y="actual:N", color="count()")')


def _majority(writer: Writer) -> str:
    return printed(
        _("Majority baseline"),
        f"{writer.source(DummyClassifier())}.fit(X_train, y_train).score(X_test, y_test)",
    )


def classification(table: Table, problem: Problem, settings: svm.Settings, folds: int | None) -> Script:
    writer = _opening(table, problem, settings.estimator())
    _fit(writer)
    validated = f"{writer.name(cross_val_score)}(pipeline, {_searched(problem)}, cv={folds}).mean()"
    writer.cell(
        _("Score"),
        printed(_("Test accuracy"), f"{writer.name(accuracy_score)}(y_test, predicted)"),
        printed(_("Balanced accuracy"), f"{writer.name(balanced_accuracy_score)}(y_test, predicted)"),
        _majority(writer),
        printed(_("Cross-validated accuracy"), validated) if folds else "",
    )
    return _plot_confusion(writer)


def grid_search(
    table: Table,
    problem: Problem,
    candidates: Sequence[svm.Settings],
    ranking: search.Ranking,
    folds: int,
    scoring: str,
) -> Script:
    """Candidates that did not finish on the page are left out."""
    writer = _opening(table, problem, svm.Settings(balanced=candidates[0].balanced).estimator())
    finished = [
        settings.params() for settings, mean in zip(candidates, ranking.means, strict=True) if np.isfinite(mean)
    ]
    _fit(
        writer,
        f"candidates = {writer.source(finished)}",
        'grid = [{f"model__{name}": [value] for name, value in one.items()} for one in candidates]',
        f"search = {writer.name(GridSearchCV)}(pipeline, grid, cv={folds}, scoring={scoring!r}, refit=False)",
        f"search.fit({_searched(problem)})",
        "pipeline.set_params(**search.best_params_)",
    )
    writer.cell(
        _("Score"),
        "print(candidates[search.best_index_])",
        printed(_("Best cross-validated score"), "search.best_score_"),
        printed(
            _("Its score on the test rows"),
            f"{writer.name(get_scorer)}({scoring!r})(pipeline, X_test, y_test)",
        ),
        printed(_("Test accuracy"), f"{writer.name(accuracy_score)}(y_test, predicted)"),
    )
    return _plot_confusion(writer)


def regression(table: Table, problem: Problem, settings: svr.Settings) -> Script:
    writer = _opening(table, problem, settings.estimator(scaled=problem.recipe.scale != "none"))
    _fit(writer, f"guessed = {writer.source(DummyRegressor())}.fit(X_train, y_train).predict(X_test)")
    r2, mae = writer.name(r2_score), writer.name(mean_absolute_error)
    writer.cell(
        _("Score"),
        printed(_("Test R²"), f"{r2}(y_test, predicted)"),
        printed(_("R² of guessing the mean"), f"{r2}(y_test, guessed)"),
        printed(_("Test MAE"), f"{mae}(y_test, predicted)"),
        printed(_("MAE of guessing the mean"), f"{mae}(y_test, guessed)"),
    )
    return _plot(writer, '.mark_circle().encode(x="actual:Q", y="predicted:Q")')
