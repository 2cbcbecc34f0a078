"""Choosing a table's target and features, how they are prepared, and which of them a chart shows."""

from collections.abc import Mapping, Sequence

import streamlit as st

from lib.data import roles
from lib.data.model import Kind
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.preparation import Recipe
from lib.settings import Choice, Flag, Setting
from lib.ui import controls, link, run, sources
from lib.ui.runtime import session
from lib.ui.sources import Source

TARGET = Setting("target", N_("Target"), N_("The column to predict."))
FEATURES = Setting("features", N_("Features"), N_("The columns that the model may use."))
X_AXIS = Setting("x", N_("Across the chart"), N_("The feature on the horizontal axis."))
Y_AXIS = Setting("y", N_("Up the chart"), N_("The feature on the vertical axis."))
SCALE = Choice(
    "scale",
    N_("Scaling"),
    N_("Puts features on one footing: by mean and deviation, or robustly by median and quartiles."),
    "standard",
    {"standard": N_("Standard"), "robust": N_("Robust"), "none": N_("None")},
)
CATEGORIES = Choice(
    "categories",
    N_("Categories and times"),
    N_("One-hot gives each category a column and puts times on a circle. Ordinal codes invent an order."),
    "onehot",
    {"onehot": N_("One-hot"), "ordinal": N_("Ordinal")},
)
LOG = Flag("log", N_("Log of skewed columns"), N_("Tames columns with a long tail, such as spending."), False)
REASONS = {
    "identifier": N_("{name} (identifier)"),
    "date": N_("{name} (date)"),
    "constant": N_("{name} (constant)"),
    "class": N_("{name} (looks like a class)"),
}
UNSCALED_RATIO = 10
AUTOMATIC = ""


def one(setting: Setting, source: Source, options: Sequence[str], default: str, blank: str = "") -> str:
    """One of these columns. With `blank`, an empty name is on offer too, under that label."""
    ids = {source.ids.get(name, name): name for name in options}
    labels = {**({AUTOMATIC: blank} if blank else {}), **ids}
    return ids.get(controls.pick(setting, list(labels), source.ids.get(default, default), labels), AUTOMATIC)


def target(source: Source, options: Sequence[str], default: str | None) -> str:
    """The column to predict; empty if there is no default and none has been chosen."""
    with controls.fold("columns"):
        return one(TARGET, source, options, default or AUTOMATIC, "" if default else _("None chosen"))


def features(source: Source, target: str | None = None, truth: str = "") -> tuple[tuple[str, ...], str]:
    """The chosen features, and a sentence on what is left out. Without a target, they are for clustering.

    The target, the `truth` and columns that the user has marked as identifiers or dates are never among them.
    """
    offer = roles.features(source.table, target, clustering=target is None)
    marked = (
        sources.kinds_in(session.current().visit.topic("reading").get("table", {})) if source.id == "upload" else {}
    )
    barred = {truth, *(name for name, kind in marked.items() if kind in (Kind.IDENTIFIER, Kind.DATE))}
    default = [name for name in ("x", "y") if name in offer.options] if source.flat else offer.default
    ids = {source.ids.get(name, name): name for name in offer.options if name not in barred}
    known = [source.ids.get(name, name) for name in source.table.kinds]
    with controls.fold("columns"):
        picked = controls.picks(FEATURES, list(ids), [source.ids.get(name, name) for name in default], ids, known)
    chosen = tuple(ids[name] for name in picked)
    left_out = [_(REASONS[why], name=name) for name, why in offer.reasons.items() if name not in chosen]
    return chosen, _("Left out: {names}.", names=listed(left_out)) if left_out and not source.flat else ""


def recipe(source: Source) -> Recipe:
    with controls.more():
        scale = controls.choice(SCALE, default="none" if source.flat else "standard")
        return Recipe(scale, controls.choice(CATEGORIES), controls.flag(LOG))


def course_button() -> None:
    path = run.current.get().path
    changes: dict[str, object] = {"seed": 5, "scale": "none", "categories": "ordinal", "log": None}
    if path in ("svm", "svr", "grid_search"):
        changes |= {"stratify": False, "test_size": None, "coef0": 0}
    if path == "grid_search":
        changes["scoring"] = "accuracy"
    if path == "dbscan":
        changes |= {"eps_min": 0.3, "eps_max": 1.2}
    why = _("Splits, prepares and scores as the course does, so that its files give its numbers.")
    with controls.more():
        controls.draw(lambda: st.button(_("Course settings"), help=why, on_click=link.write, args=(changes,)))


def numbers_among(source: Source, features: Sequence[str]) -> list[str]:
    return [name for name, kind in preparation.feature_kinds(source.table, features).items() if kind == Kind.NUMBER]


def axes(source: Source, numbers: Sequence[str]) -> tuple[str, str]:
    """Two different ones of these columns; either is empty where the choice is left to the page."""
    with controls.fold("columns"):
        across = one(X_AXIS, source, numbers, AUTOMATIC, _("Automatic"))
        up = one(Y_AXIS, source, numbers, AUTOMATIC, _("Automatic"))
    return across, AUTOMATIC if up == across else up


def listed(names: Sequence[str], most: int = 6) -> str:
    shown = _(", ").join(names[:most])
    return shown if len(names) <= most else _("{names} and {count} more", names=shown, count=len(names) - most)


def log_note(numbers: Mapping[str, preparation.Scaling]) -> str:
    logged = [name for name, scaling in numbers.items() if scaling.log]
    return _("On a log scale: {names}.", names=listed(logged)) if logged else ""


def filled_note(count: int) -> str:
    return _("Missing cells filled in: {count:,}.", count=count) if count else ""


def unanswered_note(count: int) -> str:
    return _("Lines with a reason in place of a result: {count:,}.", count=count) if count else ""


def unscaled(spread: tuple[float, str, str], chosen: Recipe) -> str:
    """A sentence if one feature drowns another for want of scaling, else nothing."""
    ratio, widest, narrowest = spread
    if chosen.scale != "none" or ratio < UNSCALED_RATIO:
        return ""
    return _(
        "The features are not scaled: “{widest}” varies {ratio:,.0f} times as much as “{narrowest}”, and drowns it.",
        widest=widest,
        narrowest=narrowest,
        ratio=ratio,
    )


def scaling_cure() -> run.Cure:
    return run.Cure(_("Scale the features"), {SCALE.id: "standard"})


def carried() -> Mapping[str, list[str]]:
    """The part of the link that says which data is used and how, for a link to another page."""
    names = (
        "data",
        "file",
        "seed",
        "n_samples",
        "noise",
        "features",
        "target",
        "x",
        "y",
        "scale",
        "categories",
        "log",
    )
    return link.only(*names, *sources.TABLES.reading, "test_size", "stratify", "class_weight", "cv")
