"""What a search is asked: the task, the grid, and what its candidates compete on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from lib.analysis.definition import Family
from lib.analysis.form import Context, Form
from lib.analysis.settings import Choice, Flag, Number, Numbers, Setting, declared, setting
from lib.analysis.supervised import classes, inputs, kernels, svr
from lib.analysis.supervised.deciding import DecisionSettings
from lib.analysis.supervised.grid_search.rounds import is_large
from lib.analysis.supervised.inputs import CLASSIFICATION, Inputs
from lib.analysis.supervised.picture import PictureSettings
from lib.analysis.supervised.residuals import RangeSettings
from lib.analysis.supervised.scores import MEASURES
from lib.i18n import N_
from lib.ml.supervised.grid import Grid

SCORINGS = {id: MEASURES[id] for id in ("f1_macro", "accuracy", "balanced_accuracy", "auc")}
LIST_HELP = N_("The values to try, with commas between them. Leave it empty to skip this kernel.")


@dataclass(frozen=True)
class Task:
    task: str = setting(inputs.TASK)


def _prepare(form: Form, data: Any, default: str) -> Inputs:
    return inputs.prepare(form, data, default, classify=form.read(Task).task == "classification")


EITHER_TASK = Family(CLASSIFICATION.id, "table", (Task, *CLASSIFICATION.settings), _prepare)


@dataclass(frozen=True, kw_only=True)
class Gammas(Numbers):
    """A list that may also hold the word "scale", which stands in it where its `worth` does."""

    def parse(self, text: str) -> tuple[Any, ...]:
        words = text.lower().replace(",", " ").replace("，", " ").split()
        numbers = super().parse(" ".join(word for word in words if word != "scale"))
        if "scale" not in words:
            return numbers
        if len(numbers) == self.most:
            raise ValueError(text)
        return tuple(
            sorted((*numbers, "scale"), key=lambda value: self.worth if value == "scale" else cast(float, value))
        )


def _for_grid(context: Context) -> Mapping[str, Any] | None:
    return {"worth": context.data.problem.scale_gamma} if context["search"] == "grid" else None


def _for_grid_of_classes(context: Context) -> Mapping[str, Any] | None:
    return {} if context["search"] == "grid" and context.data.problem.classes else None


def _for_large_grid(context: Context) -> Mapping[str, Any] | None:
    return {} if context["search"] == "grid" and is_large(context.data.problem) else None


def _decision(id: str) -> Any:
    """As it was on the SVM's page. It decides an automatic winner's classes, and goes back with any winner."""
    return setting(declared(DecisionSettings)[id], place="")


def _current(id: str) -> Any:
    """One of the settings that an automatic search starts from. It has no control."""
    declaration = declared(kernels.KernelSettings)[id]
    return setting(declaration, place="", adapt=lambda context: {} if context["search"] == "auto" else None)


def _for_either(context: Context) -> Mapping[str, Any]:
    """The grid's candidates share it. An automatic search only starts from it."""
    return {} if context["search"] == "grid" else {"place": ""}


def _for_either_of_classes(context: Context) -> Mapping[str, Any] | None:
    return _for_either(context) if context.data.problem.classes else None


def _values(id: str, label: str, one: Number, place: str = "main", kind: type[Numbers] = Numbers) -> Any:
    declaration = kind(label, LIST_HELP, getattr(Grid, id), low=one.low, high=one.high, whole=one.whole, place=place)
    return setting(declaration, adapt=_for_grid)


@dataclass(frozen=True)
class Settings(RangeSettings, PictureSettings):
    search: str = setting(
        Choice(
            N_("Search"),
            N_("Tries every combination of your values, or finds good settings by itself in a second or two."),
            "grid",
            options={"grid": N_("Grid"), "auto": N_("Automatic")},
        ),
        cookbook="grid",
    )
    scoring: str = setting(
        Choice(
            N_("Scoring"),
            N_(
                "The score by which the best candidate is chosen. Macro F1 and balanced accuracy count every class "
                "the same."
            ),
            "f1_macro",
            options=SCORINGS,
            in_a_row=False,
        ),
        cookbook="accuracy",
        adapt=_for_grid_of_classes,
    )
    rbf_C: tuple[float, ...] = _values("rbf_C", N_("RBF: C"), kernels.C)
    rbf_gamma: tuple[float | str, ...] = _values("rbf_gamma", N_("RBF: gamma"), kernels.GAMMA, kind=Gammas)
    linear_C: tuple[float, ...] = _values("linear_C", N_("Linear: C"), kernels.C)
    poly_C: tuple[float, ...] = _values("poly_C", N_("Poly: C"), kernels.C, "more")
    poly_degree: tuple[float, ...] = _values("poly_degree", N_("Poly: degree"), kernels.DEGREE, "more")
    coef0: float = setting(kernels.COEF0, adapt=_for_either)
    cv: int = setting(classes.CV, place="more", adapt=_for_grid)
    class_weight: str = setting(classes.CLASS_WEIGHT, place="more", adapt=_for_either_of_classes)
    epsilon: float = setting(declared(svr.Settings)["epsilon"], place="more", adapt=inputs.if_amounts)
    drop: bool = setting(
        Flag(
            N_("Drop hopeless candidates"),
            N_("Tries the candidates on a sample first, and gives only the promising ones all the rows."),
            True,
        ),
        place="more",
        adapt=_for_large_grid,
    )
    kernel: str = _current("kernel")
    C: float = _current("C")
    gamma: float | str = _current("gamma")
    degree: int = _current("degree")
    positive: str = _decision("positive")
    cost_miss: float | None = _decision("cost_miss")
    cost_false: float | None = _decision("cost_false")
    threshold: float | str = _decision("threshold")
    vary: str = setting(Setting(default="C"), place="")

    @property
    def decision(self) -> DecisionSettings:
        return DecisionSettings(self.positive, self.cost_miss, self.cost_false, self.threshold)

    @property
    def grid(self) -> Grid:
        return Grid(self.linear_C, self.poly_C, self.poly_degree, self.rbf_C, self.rbf_gamma)
