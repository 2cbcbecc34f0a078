"""The one error that users are meant to read."""

from functools import partial
from typing import Any

from lib.i18n import Message


class UserError(ValueError):
    """A problem with the data or the settings, as a sentence that names the cause and the way out."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.message = Message(template, **values)

    def __str__(self) -> str:
        return str(self.message)

    def __reduce__(self) -> tuple[Any, ...]:
        # The values must survive the trip back from a worker process.
        return partial(UserError, self.message.template, **self.message.values), ()
