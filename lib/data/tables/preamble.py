"""Long remarks above a text file's table, which would be taken for the table if they filled the sample."""

import re
from collections import Counter
from itertools import islice

LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|$)")

_REMARK = re.compile(rb"\s*(?:#|%|//|!|/\*|\* )")
_SEPARATORS = (b",", b";", b"\t", b"|")
_MOST_LINES = 2000
_MOST_BYTES = 500_000
# Fewer lines without a mark are left to the search for the header.
_LONG = 10


def length(text: bytes) -> int:
    """How many of the first lines are surely not the table. The last remark does not count: it may be the header."""
    if _starts_as_table(text):
        return 0
    lines = [line[0] for line in islice(LINE.finditer(text, 0, _MOST_BYTES), _MOST_LINES)]
    filled = [at for at, line in enumerate(lines) if line.strip()]
    marked = next((count for count, at in enumerate(filled) if not _REMARK.match(lines[at])), 0)
    # Rows may start with a sign too, as colours do. Then few lines or none are left.
    if marked > 1 and len(filled) - marked > 1 and not any(_REMARK.match(lines[at]) for at in filled[marked:][:5]):
        count = marked
    else:
        count = _prose([lines[at] for at in filled])
    # A quoted cell over several lines is one row, which would put the count out.
    if not count or any(lines[at].count(b'"') % 2 and not _REMARK.match(lines[at]) for at in filled[:count]):
        return 0
    return filled[count - 1]


def _starts_as_table(text: bytes) -> bool:
    """Whether the first lines have three fields or more, equally many. Most files do, and need no further look."""
    lines = [_unquoted(line[0]) for line in islice(LINE.finditer(text, 0, _MOST_BYTES), _LONG)]
    counts = ({line.count(separator) for line in lines} for separator in _SEPARATORS)
    return not _REMARK.match(text) and any(len(found) == 1 and min(found) >= 2 for found in counts)


def _unquoted(line: bytes) -> bytes:
    return b"".join(line.split(b'"')[::2])


def _prose(lines: list[bytes]) -> int:
    """How many lines of words with few separators stand above a run of lines that all have more, equally many."""
    bare = list(map(_unquoted, lines))
    counts = {separator: [line.count(separator) for line in bare] for separator in _SEPARATORS}
    tally = Counter(
        {(sign, count): times for sign in counts for count, times in Counter(counts[sign]).items() if count}
    )
    if not tally:
        return 0
    (separator, usual), _times = tally.most_common(1)[0]
    found = counts[separator]
    start = next((at for at in range(len(found)) if found[at : at + 5] == [usual] * 5), 0)
    prose = sum(2 * found[at] <= usual and bool(re.search(rb"[^\d\s.,;|+-]", lines[at])) for at in range(start))
    return start if start > _LONG and found[0] < usual and prose >= 0.8 * start else 0
