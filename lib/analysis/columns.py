"""Choosing a table's features, how they are prepared, and which of them a chart shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lib.analysis.blocks import Cure
from lib.analysis.logs import Ahead
from lib.analysis.result import Finding
from lib.analysis.settings import Choice, Flag, Name, Names, Params, changed, declared, setting
from lib.analysis.shaping import Steps
from lib.analysis.sources import ReadingOptions, Sampling, Source
from lib.data import roles
from lib.data.model import Kind
from lib.formats import joined, listed
from lib.i18n import N_, _
from lib.ml import preparation
from lib.ml.preparation import Recipe, Scaling

UNSCALED_RATIO = 10
# With more features than this a flat picture says little, so the page opens on another tab.
MOST_PICTURED = 4
# More features than this are too many to list in the sidebar, or in a link.
MOST_LISTED = 100
REASONS = {
    "identifier": N_("{name} (identifier)"),
    "date": N_("{name} (date)"),
    "constant": N_("{name} (constant)"),
    "class": N_("{name} (looks like a class)"),
    "leak": N_("{name} (gives the target away)"),
    "copy": N_("{name} (repeats another column)"),
    "future": N_("{name} (not known until later)"),
    "chosen": N_("{name} (your choice)"),
}
# The changes to a link that let go of the chart's axes, since a feature that is dropped may be on one.
ANY_AXES = {"x": None, "y": None, "along": None}
FEATURES = Names(N_("Features"), N_("The columns that the model may use."), place="columns")
X_AXIS = Name(N_("Across the chart"), N_("The feature on the horizontal axis."), place="columns", blank=N_("Automatic"))
Y_AXIS = Name(N_("Up the chart"), N_("The feature on the vertical axis."), place="columns", blank=N_("Automatic"))


@dataclass(frozen=True)
class Preparation:
    """Adapts to a `Source`."""

    scale: str = setting(
        Choice(
            N_("Scaling"),
            N_(
                "Brings all features to a similar size. Standard uses the mean and standard deviation. Robust uses "
                "the median and quartiles, which outliers sway less."
            ),
            Recipe.scale,
            options={"standard": N_("Standard"), "robust": N_("Robust"), "none": N_("None")},
        ),
        place="more",
        cookbook="none",
        adapt=lambda context: {"default": "none"} if context.data.flat else {},
    )
    categories: str = setting(
        Choice(
            N_("Categories and times"),
            N_(
                "How categories become numbers. One-hot gives each its own column, and treats a time of day like a "
                "clock face. Ordinal numbers them 0, 1, 2, as if they had an order."
            ),
            Recipe.categories,
            options={"onehot": N_("One-hot"), "ordinal": N_("Ordinal")},
        ),
        place="more",
        cookbook="ordinal",
    )
    log: bool = setting(
        Flag(
            N_("Log of skewed columns"),
            N_(
                "Takes the logarithm of columns with a few very large values, such as spending, so that those values "
                "do not dominate."
            ),
            Recipe.log,
        ),
        place="more",
        cookbook=False,
    )

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.scale, self.categories, self.log)


TABLE_SETTINGS = (ReadingOptions, Sampling, Steps, Ahead, Preparation)


def features_on_offer(
    source: Source, target: str | None = None, truth: str = "", leaks: Sequence[str] = ()
) -> dict[str, Any]:
    """Adapts FEATURES. The target, the true labels, and what the user marked as an identifier are never one.

    `leaks` are on offer, but not chosen at first.
    """
    offer = roles.features(source.table, target, clustering=target is None)
    barred = {truth, *(name for name, kind in source.marked.items() if kind == Kind.IDENTIFIER)}
    options = [name for name in offer.options if name not in barred]
    flat = {"x", "y", *(formula.name for formula in source.shaping.derive)}
    usual = {source.shaping.new_names.get(name, name) for name in flat} if source.flat else set(offer.default)
    usual -= set(leaks)
    default = [name for name in options if name in usual]
    offered = {"options": source.by_id(options), "default": tuple(default), "barred": source.by_id(source.table.kinds)}
    return offered | {"place": ""} if len(default) > MOST_LISTED else offered


def numbers_among(source: Source, features: Sequence[str]) -> list[str]:
    kinds = preparation.feature_kinds(source.table, features) if features else {}
    return [name for name, kind in kinds.items() if kind == Kind.NUMBER]


def left_out(source: Source, features: Sequence[str], target: str | None = None) -> str:
    reasons = roles.features(source.table, target, clustering=target is None).reasons
    names = [_(REASONS[why], name=name) for name, why in reasons.items() if name not in features]
    return _("Left out: {names}.", names=listed(names)) if names and not source.flat else ""


def log_note(numbers: Mapping[str, Scaling]) -> str:
    logged = [name for name, scaling in numbers.items() if scaling.log]
    return _("On a log scale: {names}.", names=listed(logged)) if logged else ""


def filled_note(count: int) -> str:
    return _("Missing cells filled in: {count:,}.", count=count) if count else ""


def sample_note(count: int, total: int) -> str:
    if count == total:
        return ""
    return _("The picture shows a sample of {count:,} of the {total:,} rows.", count=count, total=total)


def scaling_cure() -> Cure:
    return Cure(_("Scale the features"), {"scale": "standard"})


def unscaled(spread: tuple[float, str, str], recipe: Recipe) -> list[Finding]:
    """Advice if one feature drowns another for want of scaling."""
    ratio, widest, narrowest = spread
    if recipe.scale != "none" or ratio < UNSCALED_RATIO:
        return []
    text = _(
        "The features are not scaled: “{widest}” varies {ratio:,.0f} times as much as “{narrowest}”, which therefore "
        "hardly counts.",
        widest=widest,
        narrowest=narrowest,
        ratio=ratio,
    )
    return [Finding(text, advice=True, cure=scaling_cure())]


def carried(source: Source, settings: Sequence[type], **changes: object) -> Params:
    """For a link to another page: the parameters that name the data, those of these classes, and `changes`."""
    names = {"data", "file", "lang", *(id for one in settings for id in declared(one))}
    return changed({name: values for name, values in source.params.items() if name in names}, changes)


def unanswered_note(count: int) -> str:
    if not count:
        return ""
    return joined(_("Rows that got no result: {count:,}.", count=count), _("The download says why for each."))
