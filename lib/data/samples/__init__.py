"""The tables that come with the app: generated ones, and those that scikit-learn bundles."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn import datasets

from lib.data.columns import from_frame
from lib.data.model import Kind, Table
from lib.data.samples import people, schedules, shapes
from lib.i18n import N_, _, language

CLASS = N_("class")


@dataclass(frozen=True)
class Sample:
    """A table that comes with the app."""

    label: str  # translated when shown
    make: Callable[[int, float, int], pd.DataFrame]  # takes size, noise and seed
    size: int = 0  # the default number of rows; 0 if `make` ignores size and noise
    noise: float = 0.0  # the default noise
    flat: bool = False  # points in a plane, whose axes share a unit and so need no scaling
    own_names: bool = True  # whether the column names are ours, and so have translations
    seeded: bool = True  # whether another seed gives other rows


def plane_frame(points: np.ndarray, classes: np.ndarray | None) -> pd.DataFrame:
    frame = pd.DataFrame({"x": points[:, 0], "y": points[:, 1]})
    return frame if classes is None else frame.assign(**{CLASS: [str(label) for label in classes]})


def _flat(label: str, shape: Callable[[int, float, int], shapes.Shape], size: int, noise: float) -> Sample:
    return Sample(label, lambda *settings: plane_frame(*shape(*settings)), size, noise, flat=True)


def _synthetic(label: str, make: Callable[[int], pd.DataFrame]) -> Sample:
    return Sample(label, lambda size, noise, seed: make(seed))


def _real(label: str, load: Callable[..., dict]) -> Sample:
    def make(size: int, noise: float, seed: int) -> pd.DataFrame:
        bunch = load(as_frame=True)
        names = bunch.get("target_names")
        return bunch["frame"] if names is None else bunch["frame"].assign(target=names.astype(str)[bunch["target"]])

    return Sample(label, make, own_names=False, seeded=False)


SAMPLES = {
    "centre": _flat(N_("A blob among three others"), shapes.centre, 300, 0.9),
    "imbalanced": _flat(N_("An imbalanced pair"), shapes.imbalanced, 400, 1.0),
    "moons": _flat(N_("Moons"), shapes.moons, 300, 0.08),
    "circles": _flat(N_("Circles"), shapes.circles, 300, 0.05),
    "blobs": _flat(N_("Four blobs"), shapes.blobs, 300, 0.7),
    "outliers": _flat(N_("Blobs with outliers"), shapes.outliers, 300, 0.7),
    "sine": _flat(N_("A noisy sine"), shapes.sine, 500, 0.3),
    "stretched": _flat(N_("Stretched blobs"), shapes.stretched, 300, 0.55),
    "uniform": _flat(N_("No structure at all"), shapes.uniform, 300, 0.0),
    "make_blobs": Sample(
        N_("scikit-learn's silhouette example"),
        lambda *settings: plane_frame(*datasets.make_blobs(500, centers=4, random_state=1)),
        flat=True,
        seeded=False,
    ),
    "entrance": _synthetic(N_("Building entrance (synthetic)"), schedules.entrance),
    "entrance_events": _synthetic(N_("Three kinds of event (synthetic)"), schedules.entrance_events),
    "stadium": _synthetic(N_("Stadium traffic (synthetic)"), schedules.stadium),
    "visits": _synthetic(N_("Patients' visits (synthetic)"), people.visits),
    "iris": _real(N_("Iris flowers (real)"), datasets.load_iris),
    "wine": _real(N_("Wines (real)"), datasets.load_wine),
    "breast_cancer": _real(N_("Breast cancer (real)"), datasets.load_breast_cancer),
    "digits": _real(N_("Handwritten digits (real)"), datasets.load_digits),
    "diabetes": _real(N_("Diabetes progression (real)"), partial(datasets.load_diabetes, scaled=False)),
}


@lru_cache(maxsize=24)
def load(name: str, size: int | None = None, noise: float | None = None, seed: int = 0) -> Table:
    """A sample by its id, with its own size and noise unless they are given."""
    sample = SAMPLES[name]
    frame = sample.make(size or sample.size, sample.noise if noise is None else noise, seed)
    return from_frame(frame, name, kinds_of(frame))


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    """The kinds of a table of our own making, which need no guessing."""
    kinds = {name: Kind.NUMBER if is_numeric_dtype(frame[name]) else Kind.CATEGORY for name in frame}
    special = {schedules.DATE: Kind.DATE, schedules.TIME: Kind.TIME, people.PATIENT: Kind.IDENTIFIER}
    return {name: special.get(name, kind) for name, kind in kinds.items()}


def translated(table: Table, ordinal: bool = False) -> tuple[Table, dict[str, str]]:
    """A table of our own making in the visitor's language, and the English for each of its names and categories.

    Splits and ordinal codes follow the alphabet, so a link gives the same scores in every language only if categories
    sort alike. Their translations are chosen to. Weekdays cannot, so for `ordinal` codes they stay English.
    """
    names = {column: _(column) for column in table.kinds}
    categories = [column for column, kind in table.kinds.items() if kind == Kind.CATEGORY]
    if ordinal and schedules.WEEKDAY in categories:
        categories.remove(schedules.WEEKDAY)
    values = {value: _(value) for column in categories for value in table.frame[column].unique()}
    frame = table.frame.assign(**{column: table.frame[column].map(values) for column in categories})
    frame = frame.rename(columns=names)
    kinds = {names[column]: kind for column, kind in table.kinds.items()}
    digest = f"{table.digest}/{language.get()}/{len(categories)}"
    english = {shown: original for original, shown in (values | names).items()}
    return Table(table.name, frame, frame, kinds, digest), english
