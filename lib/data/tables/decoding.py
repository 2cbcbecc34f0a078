"""From bytes to text."""

import codecs
import struct
from dataclasses import dataclass

import chardet
import pyarrow as pa

from lib.errors import UserError

# Allowed any code page, a detector garbles short Western files; allowed Big5, a GBK header above numbers.
DETECTED = ("utf_8", "utf_16", "gb18030", "cp932", "cp1252")
ENCODINGS = (*DETECTED, "big5", "cp949", "cp1250", "cp1251", "mac_roman", "utf_16_le")
BLOCK = 2**15


@dataclass(frozen=True)
class Text:
    utf8: bytes
    encoding: str


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    candidates = ("ascii", *DETECTED)
    encoding = encoding or chardet.detect(_telling(data), include_encodings=candidates, compat_names=False)["encoding"]
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    encoding = "utf_8" if encoding == "ascii" else encoding.replace("-", "_")
    try:
        utf8 = data if encoding == "utf_8" else data.decode(encoding).encode()
        # Arrow checks UTF-8 in place, in a tenth of the time that decoding takes.
        pa.StringArray.from_buffers(1, pa.py_buffer(struct.pack("=ii", 0, len(utf8))), pa.py_buffer(utf8)).validate(
            full=True
        )
    except (UnicodeError, LookupError, pa.ArrowInvalid):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
    return Text(utf8.removeprefix(codecs.BOM_UTF8), encoding)


def _telling(data: bytes) -> bytes:
    """The detector reads only a beginning, so begin shortly before the first byte that is not ASCII."""
    block = next((at for at in range(0, len(data), BLOCK) if not data[at : at + BLOCK].isascii()), 0)
    first = next((at for at in range(block, min(block + BLOCK, len(data))) if data[at] > 127), 0)
    start = max(0, first // 256 - 1) * 256
    return data[start : start + 16 * BLOCK]
