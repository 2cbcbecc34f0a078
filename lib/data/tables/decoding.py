"""From bytes to text."""

import codecs
from dataclasses import dataclass

import chardet

from lib.errors import UserError

# Detection is limited to these. With more, short Western files are garbled and GBK headers are taken for Big5.
DETECTED = ("utf_8", "utf_16", "gb18030", "cp932", "cp1252")
ENCODINGS = (*DETECTED, "big5", "cp949", "cp1250", "cp1251", "mac_roman", "utf_16_le")
BLOCK = 2**15


@dataclass(frozen=True)
class Text:
    utf8: bytes  # the contents, without a byte order mark
    encoding: str  # the codec that the file was in


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    if not encoding:
        found = chardet.detect(_part_to_detect(data), include_encodings=("ascii", *DETECTED), compat_names=False)
        encoding = found["encoding"]
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    encoding = "utf_8" if encoding == "ascii" else encoding.replace("-", "_")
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


def _part_to_detect(data: bytes) -> bytes:
    """The detector reads only a beginning, so begin shortly before the first byte that is not ASCII."""
    block = next((at for at in range(0, len(data), BLOCK) if not data[at : at + BLOCK].isascii()), 0)
    first = next((at for at in range(block, min(block + BLOCK, len(data))) if data[at] > 127), 0)
    start = max(0, first // 256 - 1) * 256
    return data[start : start + 16 * BLOCK]
