"""Labels that differ only in how they were typed: Yes, yes and YES."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from lib.data.cells.text import loosely

# With more single letters than this, they are an alphabet or a code, in which a and A differ.
_MOST_LETTERS = 6


def essence(label: str) -> str:
    """The same for all spellings of one label."""
    return loosely(unicodedata.normalize("NFKC", label)).rstrip(".。") or label


def usual(counts: Mapping[str, int]) -> dict[str, str]:
    """For each label that has a commoner spelling, that spelling. `counts` says how often each occurs."""
    groups = defaultdict(list)
    for label in counts:
        groups[essence(label)].append(label)
    alphabet = sum(len(key) == 1 for key in groups) > _MOST_LETTERS
    changes: dict[str, str] = {}
    for key, labels in groups.items():
        if len(labels) > 1 and not (alphabet and len(key) == 1) and not _are_genotypes(key, labels):
            best = max(labels, key=counts.__getitem__)
            changes |= {label: best for label in labels if label != best}
    return changes


def _are_genotypes(key: str, labels: list[str]) -> bool:
    """Such as AA, Aa and aa, where the case is the meaning."""
    return bool(re.fullmatch(r"(?:([a-z])/?\1)+", key)) and not all(x.isupper() or x.islower() for x in labels)
