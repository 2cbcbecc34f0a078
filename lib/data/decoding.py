"""From bytes to text."""

import codecs
import re
from dataclasses import dataclass

import charset_normalizer
import numpy as np
import pyarrow as pa

from lib.errors import UserError
from lib.i18n import Message

# The likeliest first. Allowed any code page, the detector garbles short Western files.
DETECTED = ("utf_8", "utf_16", "gb18030", "big5", "cp932", "cp1252")
ENCODINGS = (*DETECTED, "cp949", "cp1250", "cp1251", "mac_roman", "utf_16_le")

# No byte below "0" is part of a longer character in any of the detected encodings but UTF-16.
_BETWEEN_WORDS = re.compile(rb"[\x00-\x2f;]")
_BLOCK = 4096


@dataclass(frozen=True)
class Text:
    utf8: bytes
    encoding: str
    notes: tuple[Message, ...] = ()


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    notes: tuple[Message, ...] = ()
    if encoding is None:
        encoding, notes = _detect(_excerpt(data))
    try:
        if encoding == "utf_8":
            # Checks the bytes many times faster than decoding them and encoding them again.
            bounds = pa.py_buffer(np.array([0, len(data)], np.int32))
            pa.StringArray.from_buffers(1, bounds, pa.py_buffer(data)).validate(full=True)
        else:
            data = data.decode(encoding).encode()
    except (UnicodeError, LookupError, pa.ArrowInvalid):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
    if data[:_BLOCK].count(0) > 0.3 * len(data[:_BLOCK]):
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    return Text(data.removeprefix(codecs.BOM_UTF8), encoding, notes)


def _excerpt(data: bytes) -> bytes:
    """Words beyond ASCII, from all over the file. Among a table's digits the detector would overlook them."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data
    starts = range(0, len(data), _BLOCK)
    lowest = np.minimum.reduceat(np.frombuffer(data, np.int8), starts)
    telling = np.flatnonzero(lowest < 0)
    words: dict[bytes, None] = {}
    for block in telling[:: len(telling) // 8 + 1].tolist():
        # Out to the next word's end on either side, so that no character is cut in two.
        start = max(data.rfind(b"\n", 0, starts[block]), 0)
        end = _BETWEEN_WORDS.search(data, starts[block] + _BLOCK)
        found = _BETWEEN_WORDS.split(data[start : end.start() if end else None])
        words |= dict.fromkeys(
            [word for word in found if not word.isascii() and len(word) < 4 * _BLOCK][:100]
        )
    return b" ".join(words)


def _detect(excerpt: bytes) -> tuple[str, tuple[Message, ...]]:
    # The high threshold keeps every encoding that fits the bytes, however odd the words look in it.
    matches = charset_normalizer.from_bytes(
        excerpt, cp_isolation=list(DETECTED), threshold=10, preemptive_behaviour=False
    )
    # Bytes are hardly ever valid UTF-8 by chance.
    ranked = sorted(
        matches, key=lambda m: (m.encoding != "utf_8", round(m.chaos, 1), DETECTED.index(m.encoding))
    )
    if not ranked:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    best = ranked[0]
    if best.encoding.startswith("utf") or all(other.chaos > best.chaos + 0.1 for other in ranked[1:]):
        return best.encoding, ()
    note = Message(
        "The file fits more than one encoding. If “{text}” is not what it says, choose another encoding.",
        text=str(best)[:20],
    )
    return best.encoding, (note,)
