"""The kinds of model that compete: their names, and the way from a learner to its page."""

from dataclasses import asdict
from typing import Any

from lib.analysis import columns
from lib.analysis.blocks import Cure
from lib.analysis.supervised import kernels
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.inputs import CLASSIFICATION, REGRESSION, Inputs
from lib.analysis.supervised.picture import PictureSettings
from lib.analysis.supervised.residuals import RangeSettings
from lib.formats import as_text, listed
from lib.i18n import N_, _
from lib.ml.supervised import svm, svr
from lib.ml.supervised.learner import Learner
from lib.ml.supervised.linear import Linear
from lib.ml.supervised.neighbours import Neighbours
from lib.ml.supervised.problem import Problem
from lib.ml.supervised.trees import Boosting, Forest, Tree

NAMES = {
    "linear": N_("Ridge regression"),
    "tree": N_("One tree"),
    "neighbours": N_("Nearest neighbours"),
    "svm": "SVM",
    "forest": N_("Forest"),
    "boosting": N_("Boosted trees"),
}
PATHS: dict[type, str] = {svm.Settings: "svm", svr.Settings: "svr", Linear: "linear", Neighbours: "neighbours"}
ENSEMBLES: dict[type, str] = {Tree: "single", Forest: "forest", Boosting: "boosting"}


def name(problem: Problem, kind: str) -> str:
    return _("Logistic regression") if kind == "linear" and problem.classes else _(NAMES[kind])


def parameters(learner: Learner) -> dict[str, Any]:
    """All its settings, as its page's link names them."""
    own = {id: value for id, value in asdict(learner).items() if id not in ("balanced", "log")}
    if isinstance(learner, svm.KernelLearner):
        own = learner.params() | ({"epsilon": learner.epsilon} if isinstance(learner, svr.Settings) else {})
    if type(learner) in ENSEMBLES:
        own = {"ensemble": ENSEMBLES[type(learner)], **own}
    switches = {"class_weight": learner.balanced and "balanced", "log_target": learner.log}
    return own | {id: value for id, value in switches.items() if value}


def described(learner: Learner) -> str:
    """Its main settings, in a few words."""
    match learner:
        case svm.KernelLearner():
            parts = [kernels.described(learner)]
        case Linear(alpha=alpha):
            parts = [_("regularisation {alpha}", alpha=as_text(alpha))]
        case Neighbours(k=k, weighting=weighting):
            parts = [f"k {k}", _("by distance") if weighting == "distance" else ""]
        case Forest(trees=trees, extra=extra, leaf=leaf):
            grown = _("{count} extra trees", count=trees) if extra else _("{count} trees", count=trees)
            parts = [grown, _("leaves of {count}", count=leaf)]
        case Boosting(trees=trees, depth=depth):
            parts = [_("{count} trees", count=trees), _("depth {depth}", depth=depth)]
        case Tree(depth=depth):
            parts = [_("depth {depth}", depth=depth)]
    return listed([part for part in (*parts, _("on the logarithm") if learner.log else "") if part])


def opening(label: str, inputs: Inputs, learner: Learner) -> Cure:
    """The link to the learner's own page, with the target, the split and the costs."""
    same_rows = {"fewer_rows": True} if isinstance(learner, svm.KernelLearner) and inputs.problem.sampled else {}
    return link(label, inputs, PATHS.get(type(learner), "trees"), parameters(learner) | same_rows)


def comparing(inputs: Inputs) -> Cure:
    """The link to all the kinds side by side, on the same rows."""
    balancing = {"class_weight": inputs.source.params.get("class_weight")} if inputs.problem.classes else {}
    return link(_("Compare all models"), inputs, "models", balancing)


def link(label: str, inputs: Inputs, path: str, own: dict[str, Any]) -> Cure:
    """To another page on the same rows, with `own` settings. It names the target, lest that page guess another."""
    source, problem = inputs.source, inputs.problem
    shared = (*CLASSIFICATION.settings, PictureSettings, DecisionSettings)
    if not problem.classes:
        shared = (*REGRESSION.settings, RangeSettings)
    task = None if path in ("svm", "svr") else "classification" if problem.classes else "regression"
    [target] = source.by_id([problem.target])
    return Cure(label, columns.carried(source, shared, data=source.id, task=task, target=target, **own), path)
