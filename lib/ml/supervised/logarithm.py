"""Whether a target can be fitted on its logarithm, and whether that is likely to help."""

import numpy as np
import pandas as pd

from lib.ml.supervised.problem import Problem

# The skewness from which a tail counts as long.
LONG_TAIL = 0.75


def is_possible(problem: Problem) -> bool:
    return not problem.classes and bool(problem.y[problem.train].min() > 0)


def is_promising(problem: Problem) -> bool:
    return is_possible(problem) and bool(np.greater(pd.Series(problem.y[problem.train]).skew(), LONG_TAIL))
