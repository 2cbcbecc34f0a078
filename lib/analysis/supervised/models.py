"""A learner with its fit and all that it was fitted from. Every view of a page reads from one of these."""

from dataclasses import dataclass, field

import numpy as np

from lib.analysis.computing import Compute
from lib.analysis.supervised.inputs import Inputs
from lib.ml.supervised import calibration, decision, fits, ranges, search
from lib.ml.supervised.calibration import Calibration
from lib.ml.supervised.decision import Costs, Rule
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.ranges import LEVEL, Ranges


@dataclass(frozen=True)
class Fitted:
    inputs: Inputs
    settings: Learner
    fit: fits.Fit

    @property
    def predictor(self) -> Predictor:
        return self.fit.model.predictor


@dataclass(frozen=True)
class Regressor(Fitted):
    """The `model` of a result that predicts amounts."""

    fit: fits.AmountFit
    level: float = LEVEL

    @property
    def learnt(self) -> str:
        """What the predictor's values are, as an equation writes it."""
        target = self.inputs.problem.target
        return f"ln({target})" if self.settings.log else target

    def ranges(self, compute: Compute) -> Ranges:
        """The ranges around its predictions, which take further fits. Raises UserError if the rows are too few."""
        return compute(ranges.held_out, self.inputs.problem, self.settings).ranges(self.level)


@dataclass(frozen=True)
class Classifier(Fitted):
    """The `model` of a result that predicts classes."""

    fit: fits.ClassFit
    folds: int | None = None  # how many folds cross-validation used, once it is done
    cv: int = 5  # how many it is asked for
    held: search.HeldOut | None = None  # what it found, once it is done
    positive: int = 1  # the class to be found
    costs: Costs = field(default_factory=Costs)  # of missing it, and of a false alarm
    rule: Rule | None = None  # decides between two classes in the model's place, if there is a cost or a threshold

    def held_out(self, compute: Compute) -> search.HeldOut:
        return self.held or compute(search.held_out, self.inputs.problem, self.settings, self.cv)

    @property
    def own_calibration(self) -> Calibration | None:
        """What gives the estimator's own probabilities. An SVM has none, and balancing distorts them."""
        if self.settings.balanced:
            return None
        return calibration.own(self.predictor.gives, len(self.inputs.problem.classes))

    def calibration(self, compute: Compute) -> Calibration:
        """What turns decision values into probabilities."""
        if known := self.rule.calibration if self.rule else self.own_calibration:
            return known
        return compute(calibration.calibrate, self.inputs.problem, self.held_out(compute), self.settings.balanced)

    def decided(self) -> fits.ClassFit:
        """The fit, scored by the classes that are really given."""
        return decision.applied(self.inputs.problem, self.fit, self.rule) if self.rule else self.fit

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The class that is really given to each prepared row."""
        classes, decisions = self.fit.model.judge(X)
        return self.rule.classes(decisions) if self.rule else classes

    def tested(self) -> np.ndarray:
        """The class that is really given to each test row."""
        return self.rule.classes(self.fit.decisions[self.inputs.problem.test]) if self.rule else self.fit.on_test
