"""From bytes to text."""

import codecs
from dataclasses import dataclass

import chardet

from lib.data.limits import MAX_BYTES
from lib.errors import UserError

# Allowed any code page, a detector garbles short Western files; allowed Big5, a GBK header above numbers.
DETECTED = ("utf_8", "utf_16", "gb18030", "cp932", "cp1252")
ENCODINGS = (*DETECTED, "big5", "cp949", "cp1250", "cp1251", "mac_roman", "utf_16_le")


@dataclass(frozen=True)
class Text:
    utf8: bytes
    encoding: str


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    candidates = ("ascii", *DETECTED)
    encoding = (
        encoding
        or chardet.detect(data, include_encodings=candidates, max_bytes=MAX_BYTES, compat_names=False)["encoding"]
    )
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    try:
        utf8 = data.decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
    return Text(utf8.removeprefix(codecs.BOM_UTF8), "utf_8" if encoding == "ascii" else encoding.replace("-", "_"))
