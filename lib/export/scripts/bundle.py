"""An exported script and the files that it reads."""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Script:
    """`files` maps a name to a function that writes the file on download. It must pickle, to run in a worker."""

    text: str
    files: Mapping[str, Callable[[], bytes]]


def as_zip(script: Script) -> bytes:
    """A zip of `script.py` and its data."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("script.py", script.text)
        for name, write in script.files.items():
            archive.writestr(name, write())
    return buffer.getvalue()
