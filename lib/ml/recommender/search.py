"""Finding items by a few words of their names, however these are spelled."""

import re

import numpy as np

from lib.ml.recommender.rating_matrix import RatingMatrix, folded


def find_items(matrix: RatingMatrix, words: str, n: int) -> list[str]:
    """Up to n items with all the words in their name: first any that is called just that, then the best known."""
    names = matrix.search_names
    columns = np.arange(len(names))
    for word in words.split():
        columns = columns[names[columns].str.contains(folded(word), regex=False)]
    whole = folded(words)
    if words.strip() and not whole:  # Nothing but punctuation was typed.
        columns = np.flatnonzero(matrix.items.str.contains(words.strip(), regex=False))
    # A film's name may end in its year.
    exact = names[columns].str.fullmatch(rf"{re.escape(whole)}((19|20)\d\d)?") & bool(whole)
    return list(matrix.items[columns[np.lexsort((-matrix.raters[columns], ~exact))[:n]]])
