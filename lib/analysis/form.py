"""From the parameters of a link to settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from lib.analysis.computing import Compute
from lib.analysis.settings import Params, Setting, declared
from lib.i18n import _

S = TypeVar("S")


@dataclass(frozen=True)
class Entry:
    """A setting as it applies to the data in use, and its value."""

    setting: Setting
    value: Any


@dataclass
class Form:
    """Reads one link. A bad value gives the default and a notice."""

    params: Params
    compute: Compute = field(default_factory=Compute)
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # of clusters: the one input not in a link
    # Called with the entries of each class that is read, so that a page can draw them before any long work.
    show: Callable[[Sequence[Entry]], None] = lambda entries: None
    entries: dict[str, Entry] = field(default_factory=dict)  # all that apply, by id
    notices: dict[str, str] = field(default_factory=dict)  # on each bad value, by id
    consulted: set[str] = field(default_factory=set)  # the ids of the settings that another control depends on

    def read(self, settings: type[S], data: Any = None) -> S:
        """An instance of a settings class. `data` is what its declarations adapt to."""
        context = Context(self, declared(cast(type, settings)), data)
        values = {id: context.value(id) for id in context.declarations}
        # A setting that another adapts to is read early. Entries keep the order of their declarations.
        entries = {id: self.entries.pop(id) for id in values if id in self.entries}
        self.entries |= entries
        self.show(list(entries.values()))
        return settings(**values)

    def value(self, setting: Setting) -> Any:
        if not (texts := self.params.get(setting.id)):
            return setting.default
        try:
            return setting.parse_all(texts)
        except ValueError:
            self.notices[setting.id] = _(
                "“{value}” is not a possible value of {name}, so the default is used.",
                value=" ".join(texts)[:60],
                name=setting.id,
            )
            return setting.default


@dataclass
class Context:
    """What a declaration can adapt to: the `data`, and by `context[id]` the value of another setting."""

    form: Form
    declarations: Mapping[str, Setting]
    data: Any
    _values: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, id: str) -> Any:
        self.form.consulted.add(id)
        return self.value(id)

    def value(self, id: str) -> Any:
        if id not in self._values:
            self._values[id] = self._read(self.declarations[id])
        return self._values[id]

    def _read(self, setting: Setting) -> Any:
        changes = setting.adapt(self) if setting.adapt else {}
        if changes is None:
            return setting.default
        setting = replace(setting, **changes) if changes else setting
        self.form.entries[setting.id] = entry = Entry(setting, self.form.value(setting))
        return entry.value
