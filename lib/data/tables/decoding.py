"""From bytes to text."""

import codecs
from dataclasses import dataclass

import chardet

from lib.data.limits import MAX_BYTES
from lib.errors import UserError


@dataclass(frozen=True)
class Text:
    utf8: bytes  # the contents, without a byte order mark
    encoding: str  # the codec that the file was in


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    encoding = encoding or chardet.detect(data, max_bytes=MAX_BYTES, compat_names=False)["encoding"]
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    encoding = "utf_8" if encoding in ("ascii", "utf-8-sig") else encoding.replace("-", "_")
    try:
        return Text(data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), encoding)
    except (UnicodeError, LookupError):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
