"""From bytes to text."""

import codecs
from dataclasses import dataclass

import chardet

from lib.errors import UserError

DETECTED_BYTES = 2_000_000
BLOCK = 2**15


@dataclass(frozen=True)
class Text:
    utf8: bytes  # the contents, without a byte order mark
    encoding: str  # the codec that the file was in


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    encoding = encoding or chardet.detect(data, max_bytes=DETECTED_BYTES, compat_names=False)["encoding"]
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    encoding = "utf_8" if encoding in ("ascii", "utf-8-sig") else encoding.replace("-", "_")
    try:
        utf8 = _checked_utf8(data) if encoding == "utf_8" else data.decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
    return Text(utf8.removeprefix(codecs.BOM_UTF8), encoding)


def _checked_utf8(data: bytes) -> bytes:
    """Raise UnicodeError unless the data is UTF-8. Decoding in blocks is nearly three times as fast as all at once."""
    blocks = (data[at : at + BLOCK] for at in range(0, len(data), BLOCK))
    for _text in codecs.iterdecode(blocks, "utf_8"):
        pass
    return data
