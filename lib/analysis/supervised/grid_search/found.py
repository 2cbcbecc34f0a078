"""What a search found."""

from dataclasses import dataclass
from typing import cast

from lib.analysis.supervised.models import Classifier, Regressor
from lib.ml.supervised.grid import Board
from lib.ml.supervised.search import Candidate


@dataclass(frozen=True)
class Search:
    """The `model` of this page's result."""

    winner: Classifier | Regressor  # trained on all training rows
    board: Board  # every candidate, with what is known of it
    scoring: str  # the id of the measure that they competed on
    cv: int  # the folds that were asked for
    automatic: bool  # whether the app chose the candidates
    current: Candidate | None = None  # the settings that an automatic search started from
    on_costs: str = ""  # a sentence on the winner's threshold, if it has one

    @property
    def best(self) -> Candidate:
        """The winner's settings."""
        return cast(Candidate, self.winner.settings)

    @property
    def score(self) -> float:
        """The winner's mean over the folds."""
        return self.board[self.best].mean(self.scoring)

    @property
    def folds(self) -> int:
        """How many there were."""
        return len(self.board[self.best].scores[self.scoring])
