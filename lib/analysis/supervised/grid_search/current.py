"""How an automatic search's winner compares with the settings that it started from."""

from typing import cast

from lib.analysis.blocks import Cure
from lib.analysis.result import Finding, sentences
from lib.analysis.supervised import kernels, scores
from lib.analysis.supervised.models import Classifier, Regressor
from lib.formats import formatted, joined
from lib.i18n import _
from lib.ml.intervals import Estimate
from lib.ml.supervised import estimates
from lib.ml.supervised.svm import Kernel

Model = Classifier | Regressor


def findings(winner: Model, current: Model, back: Cure) -> list[Finding]:
    """Compare the two on the test rows. `back` opens the current settings on their own page."""
    problem = winner.inputs.problem
    id = estimates.main_measure(problem)
    new, old = scores.estimated(winner), scores.estimated(current)
    facts = {
        "settings": kernels.described(cast(Kernel, current.settings)),
        "score": scores.label(problem, id),
        "new": formatted(new[id].value),
        "old": formatted(old[id].value),
    }
    balancing = _on_balancing(winner, current, new, old)
    if not problem.tested or not round(new[id].value, 3) < round(old[id].value, 3):
        text = _("{score} is {new}, against {old} for the current settings, “{settings}”.", **facts)
        return sentences(text, balancing)
    text = _("The winner does worse than the current settings, “{settings}”: {score} is {new} against {old}.", **facts)
    clear = new[id].minus(old[id]).interval(estimates.blocks_of(problem))[1] < 0
    return [Finding(joined(text, not clear and _("The difference may be chance.")), True, back), *sentences(balancing)]


def _on_balancing(winner: Model, current: Model, new: dict[str, Estimate], old: dict[str, Estimate]) -> str:
    """Says how much accuracy it cost to turn balancing on. The AUC does not show that."""
    if not isinstance(winner, Classifier) or not isinstance(current, Classifier):
        return ""
    if not winner.settings.balanced or current.settings.balanced or new["accuracy"].value >= old["accuracy"].value:
        return ""
    return _(
        "Accuracy falls from {old:.3f} to {new:.3f}, and balanced accuracy goes from {before:.3f} to {after:.3f}.",
        old=old["accuracy"].value,
        new=new["accuracy"].value,
        before=old["balanced_accuracy"].value,
        after=new["balanced_accuracy"].value,
    )
