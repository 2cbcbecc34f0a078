"""Which views are on offer, and their controls. A control shows only with its view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from lib.analysis.blocks import Buttons, Cure
from lib.analysis.form import Context
from lib.analysis.settings import Choice, Number, Places, decades, declared, setting
from lib.analysis.supervised.matters import RowSettings
from lib.i18n import N_, _
from lib.ml.supervised.problem import Problem

VIEWS = {
    "boundary": N_("Boundary"),
    "line": N_("Your own line"),
    "price": N_("Slack"),
    "lift": N_("Lift"),
    "bumps": N_("Bumps"),
}
# These views need two number features, and this kernel.
KERNELS = {"line": "linear", "lift": "linear", "bumps": "rbf"}


def _is_flat(problem: Problem, view: str) -> bool:
    """Whether the model in the picture has just two features, both numbers."""
    return len(problem.numbers) == problem.X.shape[1] == 2 or view == "separate"


def offered(problem: Problem, kernel: str, view: str) -> list[str]:
    if len(problem.classes) != 2:
        return ["boundary"]
    return [id for id in VIEWS if id not in KERNELS or (_is_flat(problem, view) and KERNELS[id] == kernel)]


def buttons(problem: Problem, view: str, ids: list[str], chosen: str) -> list[Buttons]:
    """One for each view on offer, and one for the separate model if that would bring more."""
    cures = [Cure(_(VIEWS[id]), {"why": None if id == "boundary" else id}) for id in ids]
    if len(problem.numbers) >= 2 and not _is_flat(problem, view):
        cures.append(Cure(_("More views, on just two features"), {"view": "separate"}))
    return [Buttons(cures, chosen=ids.index(chosen))] if len(ids) > 1 else []


def only_in(*views: str) -> Callable[[Context], dict[str, Any] | None]:
    """For a setting that applies in these views alone. One that is not on offer gives way to the boundary."""

    def adapt(context: Context) -> dict[str, Any] | None:
        is_offered = context["why"] in offered(context.data.problem, context["kernel"], context["view"])
        return {} if (context["why"] if is_offered else "boundary") in views else None

    return adapt


def _bumps(context: Context) -> dict[str, Any] | None:
    rows = len(context.data.problem.train)
    stops = (*range(1, min(rows, 20)), *decades(20, max(rows, 20)), rows)
    return None if only_in("bumps")(context) is None else {"only": [stop for stop in stops if stop <= rows]}


def _in_degrees(label: str, help: str, default: int, high: int, step: int) -> Number:
    return Number(label, help, default, low=0, high=high, step=step, whole=True, place="picture", refits=False)


@dataclass(frozen=True)
class WhySettings:
    """They adapt to `Inputs`, and to the settings `kernel` and `view`."""

    why: str = setting(Choice(default="boundary", options=VIEWS), place="")
    line: tuple[tuple[float, float], ...] = setting(Places(N_("Your line runs through")), adapt=only_in("line"))
    point: int | None = setting(
        declared(RowSettings)["row"],
        help=N_("A row of the table, counting from 1. A click on a point chooses it too."),
        place="main",
        adapt=only_in("price"),
    )
    lift: float = setting(
        Number(N_("Lift"), N_("How high the points are raised. At 0 they lie flat."), 1.0, low=0, high=1.2, step=0.02),
        place="picture",
        adapt=only_in("lift"),
    )
    bumps: int = setting(
        Number(N_("Bumps"), N_("How many support vectors are added up."), 1, low=1, high=10**9, whole=True),
        place="picture",
        refits=False,
        adapt=_bumps,
    )
    turn: int = setting(
        _in_degrees(N_("Turn"), N_("Turns the 3D view, in degrees."), 30, high=360, step=10),
        adapt=only_in("lift", "bumps"),
    )
    tilt: int = setting(
        _in_degrees(N_("Tilt"), N_("In degrees: 0 looks from the side, and 90 from above."), 15, high=90, step=5),
        adapt=only_in("lift", "bumps"),
    )
