"""Names as a search compares them."""

import unicodedata

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ʼ": ""})


def folded(name: str) -> str:
    """The letters and digits alone, without case or accents, so that "Spider-Man" and "spiderman" are equal."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN)))
