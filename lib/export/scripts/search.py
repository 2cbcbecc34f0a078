"""The script of a search."""

from collections.abc import Sequence

from lib.analysis.result import Score
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.models import Classifier
from lib.export.scripts.bundle import Script
from lib.export.scripts.supervised import of_classifier, split_and_prepared, templates
from lib.export.scripts.writing import write
from lib.ml.supervised import grid, svr


def of_search(found: Search, scores: Sequence[Score]) -> Script:
    """A grid is searched again among the candidates that finished. Of an automatic search, the winner is fitted."""
    if isinstance(found.winner, Classifier) and found.winner.rule:
        return of_classifier(found.winner, scores)
    inputs, best = found.winner.inputs, found.best
    scaled_target = isinstance(best, svr.Settings) and inputs.problem.recipe.scale != "none"
    rows = len(inputs.problem.train)
    finished = [] if found.automatic else [one.params_for(rows) for one in grid.means(found.board, found.scoring)]
    files, given = split_and_prepared(inputs, best, None if found.automatic else found.cv)
    return write(
        templates(given, "search"),
        scores,
        files,
        **given,
        candidates=finished,
        prefix="model__regressor__" if scaled_target else "model__",
        scoring=found.scoring,
        ranks_rows=found.scoring == "auc" or (found.automatic and bool(inputs.problem.classes)),
    )
