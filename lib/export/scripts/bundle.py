"""An exported script and the files that it reads."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from lib.data.files import zipped


@dataclass(frozen=True)
class Script:
    """`files` maps a name to a function that writes the file on download. It must pickle, to run in a worker."""

    text: str
    files: Mapping[str, Callable[[], bytes]]


def as_zip(script: Script) -> bytes:
    """A zip of `script.py` and its data."""
    return zipped({"script.py": script.text.encode(), **{name: write() for name, write in script.files.items()}})
