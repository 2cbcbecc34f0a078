"""From bytes to text."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

import chardet
import pyarrow as pa

from lib.errors import UserError

BLOCK = 2**15
_SAMPLED_BLOCKS = 4
_BLOCK_OF_LINES = re.compile(rb"(?s).{1,%d}[^\r\n]*" % BLOCK)
# In a code page of two bytes a character, the second is at least "@". A lone byte, such as £, shows no language.
_WORDS = re.compile(rb"[@-\xff][ @-\xff]*[@-\xff]")
_SHOWN_WORDS = 4
_SHOWN_LETTERS = 20


@dataclass(frozen=True)
class Text:
    utf8: bytes  # the contents, without a byte order mark
    encoding: str  # the codec that the file was in


def decode(data: bytes, encoding: str | None) -> Text:
    """The file as UTF-8. Its encoding is detected unless it is given."""
    encoding = encoding or _detect(data)
    if encoding is None:
        raise UserError("The file is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    encoding = "utf_8" if encoding in ("ascii", "utf-8-sig") else encoding.replace("-", "_")
    try:
        utf8 = _checked_utf8(data) if encoding == "utf_8" else data.decode(encoding).encode()
    except (UnicodeError, LookupError, pa.ArrowInvalid):
        raise UserError(
            "Part of the file is not text in the encoding {encoding}. Choose another encoding.",
            encoding=encoding.replace("_", "-").upper(),
        ) from None
    return Text(utf8.removeprefix(codecs.BOM_UTF8), encoding)


def some_words(data: bytes, encoding: str) -> list[str]:
    """A few of the file's words beyond ASCII, from which a person can tell whether the encoding is right."""
    text = _lines_beyond_ascii(decode(data, encoding).utf8).decode()
    words = dict.fromkeys(word for word in re.split(r'[\0-\x20,;|"]', text) if not word.isascii())
    return [word[:_SHOWN_LETTERS] for word in islice(words, _SHOWN_WORDS)]


def _detect(data: bytes) -> str | None:
    plain = data.isascii()
    return chardet.detect(
        _telling_part(data),
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["euc_jis_2004"],  # No spreadsheet writes it, and a few words of Big5 look like it.
        prefer_superset=not plain,
        compat_names=False,
        empty_input_encoding="utf-8" if plain else "cp1252",
    )["encoding"]


def _telling_part(data: bytes) -> bytes:
    """The words beyond ASCII, each once. chardet knows prose, so a table's digits and repeats mislead it."""
    if b"\0" in data[:BLOCK]:
        return data  # UTF-16 and binary data cannot be cut into words.
    words = dict.fromkeys([] if data.isascii() else _WORDS.findall(_lines_beyond_ascii(data)))
    return b"".join(word + b"\n" for word in words if not word.isascii())


def _lines_beyond_ascii(data: bytes) -> bytes:
    """The first few blocks of whole lines that hold more than ASCII."""
    blocks = (found[0] for found in _BLOCK_OF_LINES.finditer(data))
    return b"".join(islice((block for block in blocks if not block.isascii()), _SAMPLED_BLOCKS))


def _checked_utf8(data: bytes) -> bytes:
    """Raise ArrowInvalid unless the data is UTF-8. Arrow checks it in place, several times as fast as Python."""
    bounds = pa.array([0, len(data)], pa.int64()).buffers()[1]
    pa.LargeStringArray.from_buffers(1, bounds, pa.py_buffer(data)).validate(full=True)
    return data
