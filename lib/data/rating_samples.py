"""Synthetic ratings: invented viewers with a favourite genre, and invented films."""

from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from lib.data.ratings import Ratings

# A film's title is one word from each pair of lists, so that a visitor can tell what kind of film it is.
_TITLE_WORDS = {
    "sci-fi": ("Silent Last Red Frozen Distant Broken", "Orbit Android Nebula Colony Signal"),
    "romance": ("Summer Secret Second Paris Autumn Tender", "Letters Wedding Waltz Promise Kiss"),
    "horror": ("Hollow Black Crawling Buried Midnight Pale", "Cellar Curse Doll Crypt Whisper"),
    "comedy": ("Clumsy Accidental Royal Backwards Tiny Noisy", "Uncle Picnic Llama Heist Holiday"),
    "western": ("Dusty Lonesome Iron Crooked Wild Golden", "Sheriff Canyon Saddle Outlaw Trail"),
}
_NAMES = ("Ann", "Ben", "Cai", "Dev", "Eva", "Fay", "Gus")


@cache
def load(sample: str) -> Ratings:
    """The sample `tastes` or `tiny`."""
    return Ratings(sample, {"tastes": tastes, "tiny": tiny}[sample](), digest=f"ratings/{sample}")


def _films(genres: list[str], per_genre: int) -> list[str]:
    """Titles, genre after genre, in an order in which the first few share no word."""
    films = []
    for genre in genres:
        first, second = (words.split() for words in _TITLE_WORDS[genre])
        films += [f"{first[n % len(first)]} {second[n % len(second)]} ({genre})" for n in range(per_genre)]
    return films


def _stars(rng: np.random.Generator, taste: np.ndarray, noise: float) -> np.ndarray:
    """Whole stars from (users, items) tastes, with generous and strict users, and good and bad films."""
    generosity, quality = rng.normal(0, 0.35, (len(taste), 1)), rng.normal(0, 0.4, taste.shape[1])
    return np.clip(np.round(3 + generosity + quality + taste + rng.normal(0, noise, taste.shape)), 1, 5)


def _seen_ratings(users: list[str], films: list[str], stars: np.ndarray, seen: np.ndarray) -> pd.DataFrame:
    frame = pd.DataFrame(product(users, films), columns=["user", "item"]).assign(rating=stars.ravel())
    return frame[seen.ravel()].reset_index(drop=True)


def tiny() -> pd.DataFrame:
    """Seven users and eight films: few enough to check by hand. The first user has three films left."""
    rng = np.random.default_rng(20)
    favourite, genre = np.arange(len(_NAMES)) % 2, np.repeat([0, 1], 4)
    stars = _stars(rng, np.where(favourite[:, None] == genre, 1.0, -0.8), noise=0.6)
    seen = rng.random(stars.shape) < 0.85
    seen[0] = np.arange(len(genre)) % 3 != 0
    return _seen_ratings(list(_NAMES), _films(["sci-fi", "romance"], 4), stars, seen)


def tastes() -> pd.DataFrame:
    """300 users and 150 films. A user's name gives the favourite genre, which the methods are not told."""
    rng = np.random.default_rng(2)
    genres, per_genre, n_users = list(_TITLE_WORDS), 30, 300
    favourite, genre = np.arange(n_users) % len(genres), np.repeat(np.arange(len(genres)), per_genre)
    leaning = rng.normal(-0.2, 0.45, (n_users, len(genres)))
    leaning[np.arange(n_users), favourite] = 1.1
    taste = leaning[:, genre]
    # As in real data, people mostly watch what they expect to like, and a few films are far better known.
    chance = 0.16 * np.exp(0.9 * taste) * rng.lognormal(0, 0.6, len(genre)) * rng.uniform(0.6, 1.4, (n_users, 1))
    users = [f"{n + 1:03}-{genres[group]}" for n, group in enumerate(favourite)]
    seen = rng.random(taste.shape) < np.minimum(chance, 0.9)
    return _seen_ratings(users, _films(genres, per_genre), _stars(rng, taste, noise=0.55), seen)
