"""What a model is, for someone who has only its file."""

from urllib.parse import parse_qsl

from lib.analysis.blocks import Text, note, say
from lib.analysis.catalogue import PAGES
from lib.analysis.saved import predictions
from lib.analysis.saved.model import Model
from lib.analysis.settings import Choice, Flag, Setting, declared
from lib.formats import listed
from lib.i18n import N_, _
from lib.ml.saved.rules import Segments


def summary(model: Model) -> list[Text]:
    by = model.reading.summary and model.reading.summary.by
    return [
        say(_purpose(model), by and _("A log is first summarised to one row per “{column}”.", column=by)),
        note(_kind(model), _reduction(model)),
    ]


def _reduction(model: Model) -> str:
    count = len(model.rule.loadings) if isinstance(model.rule, Segments) else 0
    return _("It works on the first {count} principal {count:component|components}.", count=count) if count else ""


def _purpose(model: Model) -> str:
    rule, training = model.rule, model.training
    facts = {"rows": training.rows, "names": listed([feature.name for feature in model.features])}
    if isinstance(rule, Segments):
        titles = listed(list(predictions.titles(rule).values()))
        return _("Segments made from {rows:,} rows on {names}: {titles}.", titles=titles, **facts)
    if training.learnt is None and training.tested:
        text = N_("Predicts “{target}” from {names}. It was made from {rows:,} rows, of which some were held back.")
        return _(text, target=rule.target, **facts)
    facts["rows"] = training.learnt or training.rows
    return _("Predicts “{target}” from {names}. It learnt from {rows:,} rows.", target=rule.target, **facts)


def _kind(model: Model) -> str:
    """Its page and settings. A clustering, and a file of version 1, know only those that the link names."""
    path, _mark, query = model.link.removeprefix("/").partition("?")
    if path not in PAGES:
        return ""
    own = declared(PAGES[path].analysis.settings)
    linked = {id: value for id, value in parse_qsl(query) if id in own and own[id].place in ("main", "more")}
    named = [_named(own[id], value) for id, value in (model.training.settings or linked).items() if id in own]
    if not named:
        return _("Model: {name}, with its default settings.", name=_(PAGES[path].title))
    return _("Model: {name}. {settings}", name=_(PAGES[path].title), settings=" · ".join(named))


def _named(setting: Setting, value: str) -> str:
    if isinstance(setting, Flag):
        value = _("On") if value.lower() == "true" else _("Off")
    elif isinstance(setting, Choice) and value in setting.options:
        value = _(setting.options[value])
    return _("{name}: {value}", name=_(setting.label), value=value)
