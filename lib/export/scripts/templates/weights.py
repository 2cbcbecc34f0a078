import numpy as np
import pandas as pd
from sklearn.base import clone

from .split import pipeline, y, y_test
from .table import given

# %% Weigh
# The sample holds a larger share of the rare classes than the table does. These weights make up for that.
weights = pd.Series(given.weights, np.unique(y))
fold_weights = pd.Series(given.fold_weights, np.unique(y))
test_weights = y_test.map(weights)
fold_pipeline = clone(pipeline)
if given.unbalanced:
    if given.by_number:
        pipeline.set_params(model__class_weight=dict(enumerate(weights / weights.min())))
        fold_pipeline.set_params(model__class_weight=dict(enumerate(fold_weights / fold_weights.min())))
    else:
        pipeline.set_params(model__class_weight=(weights / weights.min()).to_dict())
        fold_pipeline.set_params(model__class_weight=(fold_weights / fold_weights.min()).to_dict())


def weighted(scorer, by_class):
    return lambda fitted, X, y: scorer(fitted, X, y, sample_weight=y.map(by_class))
