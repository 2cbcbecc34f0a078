"""The way from an SVM's page to the automatic search."""

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.settings import declared
from lib.analysis.supervised import kernels
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.inputs import CLASSIFICATION, REGRESSION, Inputs
from lib.i18n import _

# The settings that an automatic search starts from.
CURRENT = (*kernels.DEFAULTS, "class_weight", "epsilon", "level", *declared(DecisionSettings))


def search_cure(inputs: Inputs) -> Cure:
    """The link to the automatic search, on the same rows and with the current settings."""
    current = {name: inputs.source.params.get(name) for name in CURRENT}
    if inputs.problem.classes:
        params = columns.carried(inputs.source, CLASSIFICATION.settings, search="auto", **current)
    else:
        params = columns.carried(inputs.source, REGRESSION.settings, search="auto", task="regression", **current)
    return Cure(_("Find good settings"), params, "grid_search")
