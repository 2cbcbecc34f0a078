"""From a table's columns to a matrix of numbers, by one scikit-learn transformer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, RobustScaler, StandardScaler

from lib.data.cells.days import as_date, days
from lib.data.columns import hours
from lib.data.model import Kind, Table
from lib.errors import UserError
from lib.formats import readable

MISSING = "(missing)"
RARE_SHARE, MAX_CATEGORIES = 0.01, 30
SKEWED = 1.0
MAX_CELLS = 40_000_000
# Beyond this, squared distances overflow.
MAX_MAGNITUDE = 1e100
# How an equation writes the columns that each part of the transformer makes of a feature.
TERM_FORMS = {
    "numbers": ["{}"],
    "skewed": ["signed_log({})"],
    "codes": ["code({})"],
    "times": ["sin(hour({}))", "cos(hour({}))"],
    "dates": [
        "years_since_1970({})",
        *(f"{wave}({cycle}({{}}))" for cycle in ("season", "weekday", "hour") for wave in ("sin", "cos")),
    ],
}


@dataclass(frozen=True)
class Recipe:
    scale: str = "standard"  # "standard", "robust" or "none"
    categories: str = "onehot"  # "onehot" or "ordinal"
    log: bool = False  # whether skewed numbers are replaced by their signed log


@dataclass(frozen=True)
class Scaling:
    """How a number column was prepared: (number - offset) / unit."""

    index: int  # its column in the matrix
    offset: float = 0.0  # the mean or median that was subtracted
    unit: float = 1.0  # the spread that it was divided by
    log: bool = False  # whether the signed log was taken first

    def original(self, prepared: Any) -> Any:
        value = np.asarray(prepared) * self.unit + self.offset
        return np.sign(value) * np.expm1(np.minimum(np.abs(value), 700)) if self.log else value

    def prepared(self, original: Any) -> Any:
        value = signed_log(original) if self.log else np.asarray(original)
        return (value - self.offset) / self.unit


def signed_log(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.log1p(np.abs(values))


def on_circle(hour: np.ndarray) -> np.ndarray:
    angle = 2 * np.pi * hour / 24
    return np.hstack([np.sin(angle), np.cos(angle)])


def on_calendar(day: np.ndarray) -> np.ndarray:
    """From days since 1970: the years elapsed, then the season, weekday and hour, each as a point on a circle."""
    angles = [2 * np.pi * (day % period) / period for period in (365.25, 7, 1)]
    return np.hstack([day / 365.25, *(wave(angle) for angle in angles for wave in (np.sin, np.cos))])


def feature_kinds(table: Table, features: Sequence[str]) -> dict[str, Kind]:
    """Number, time, date or category for each feature. A chosen identifier counts as what its cells are."""

    def kind(name: str) -> Kind:
        if table.kinds[name] != Kind.IDENTIFIER:
            return table.kinds[name]
        return Kind.NUMBER if pd.api.types.is_numeric_dtype(table.frame[name]) else Kind.CATEGORY

    if not features:
        raise UserError("There is no feature to work with. Choose at least one under Columns.")
    return {name: kind(name) for name in features}


def as_labels(values: pd.Series) -> pd.Series:
    """Text, in which the codes 2 and 2.0 are the same category."""
    if pd.api.types.is_numeric_dtype(values):
        return values.map({value: f"{value:.15g}" for value in values.dropna().unique()}).astype("str")
    return values


def inputs(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """The transformer's input: floats, times as hours, dates as days, and categories as text. It learns nothing."""
    names = [name for name, kind in kinds.items() if kind == Kind.NUMBER]
    numbers = pd.DataFrame(frame[names].to_numpy(float, na_value=np.nan), index=frame.index, columns=names)
    if len(huge := numbers.columns[(numbers.abs() > MAX_MAGNITUDE).any()]):
        raise UserError("“{name}” holds numbers too large to compute with. Leave it out.", name=huge[0])
    others = {}
    for name, kind in kinds.items():
        if kind == Kind.TIME:
            others[name] = pd.Series(hours(frame[name]), index=frame.index)
        elif kind == Kind.DATE:
            others[name] = days(frame[name])
        elif kind != Kind.NUMBER:
            others[name] = as_labels(frame[name])
    return pd.concat([numbers, pd.DataFrame(others, index=frame.index)], axis="columns")[list(kinds)]


def shown(value: float | str, kind: Kind) -> str:
    """A cell of the transformer's input, as the user would write it."""
    if pd.isna(value):
        return "–"
    if isinstance(value, str):
        return value
    if kind == Kind.DATE:
        return as_date(value)
    if kind == Kind.TIME:
        hour, minute = divmod(round(value * 60) % 1440, 60)
        return f"{hour:02}:{minute:02}"
    return readable(value)


def width(rows: pd.DataFrame, kinds: Mapping[str, Kind], recipe: Recipe) -> int:
    """About how many columns the prepared matrix has."""
    encoded = [name for name, kind in kinds.items() if kind == Kind.CATEGORY and recipe.categories == "onehot"]
    return len(kinds) + sum(min(rows[name].nunique(), MAX_CATEGORIES) for name in encoded)


def transformer(rows: pd.DataFrame, kinds: Mapping[str, Kind], recipe: Recipe) -> ColumnTransformer:
    """The unfitted transformer for these training rows, which decide what counts as skewed."""

    def columns_of(kind: Kind) -> list[str]:
        return [name for name in kinds if kinds[name] == kind]

    def fill() -> tuple[str, Any]:
        return "fill", SimpleImputer(strategy="median", keep_empty_features=True)

    def scale() -> list[tuple[str, Any]]:
        scaler = {"standard": StandardScaler, "robust": RobustScaler}.get(recipe.scale)
        return [("scale", scaler())] if scaler else []

    def codes() -> list[tuple[str, Any]]:
        return [("encode", OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)), *scale()]

    one_hot = OneHotEncoder(
        min_frequency=RARE_SHARE,
        max_categories=MAX_CATEGORIES,
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
    )
    ordinal = recipe.categories == "ordinal"
    skewed = [name for name in columns_of(Kind.NUMBER) if recipe.log and is_skewed(rows[name])]
    label = ("fill", SimpleImputer(strategy="constant", fill_value=MISSING, keep_empty_features=True))
    time_steps = codes() if ordinal else [("circle", FunctionTransformer(on_circle)), *scale()]
    category_steps = codes() if ordinal else [("encode", one_hot)]
    # `transform` and `refit_per_fold` rely on every part starting with its "fill" step.
    parts = [
        ("numbers", [fill(), *scale()], [name for name in columns_of(Kind.NUMBER) if name not in skewed]),
        ("skewed", [fill(), ("log", FunctionTransformer(signed_log)), *scale()], skewed),
        ("times", [fill(), *time_steps], columns_of(Kind.TIME)),
        ("dates", [fill(), ("calendar", FunctionTransformer(on_calendar)), *scale()], columns_of(Kind.DATE)),
        ("categories", [label, *category_steps], columns_of(Kind.CATEGORY)),
    ]
    if len(rows) * width(rows, kinds, recipe) > MAX_CELLS:
        raise UserError(
            "These columns would make more than {limit:,} numbers. Choose fewer under Columns.",
            limit=MAX_CELLS,
        )
    return ColumnTransformer([(name, Pipeline(steps), columns) for name, steps, columns in parts if columns])


def transform(fitted: ColumnTransformer, rows: pd.DataFrame) -> np.ndarray:
    """Equals `fitted.transform(rows)`, which on a small table spends nearly all its time on checks and dispatch."""
    blocks = []
    for _part, pipeline, columns in fitted.transformers_:
        fill, *steps = pipeline.named_steps.values()
        block = rows[columns].to_numpy()
        if pd.isna(block).any():
            block = fill.transform(rows[columns])
        for step in steps:
            block = step.transform(block)
        blocks.append(block)
    return _joined(blocks)


def _joined(blocks: Sequence[np.ndarray]) -> np.ndarray:
    return np.ascontiguousarray(np.hstack(blocks), dtype=float)


def refit_per_fold(
    template: ColumnTransformer, rows: pd.DataFrame, splits: Iterable[tuple[np.ndarray, np.ndarray]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each split's training and validation matrix, as a clone fitted on its training rows would make them."""
    parts = [(pipeline, _as_array(rows[columns], part)) for part, pipeline, columns in template.transformers]
    matrices = []
    for inside, outside in splits:
        blocks = [_refit_steps(pipeline, block[inside], block[outside]) for pipeline, block in parts]
        training, validation = zip(*blocks, strict=True)
        matrices.append((_joined(training), _joined(validation)))
    return matrices


def _as_array(rows: pd.DataFrame, part: str) -> np.ndarray:
    """Categories become whole numbers in the same order, which an encoder reads several times sooner than text."""
    if part != "categories":
        return rows.to_numpy()
    return np.column_stack([pd.factorize(rows[name].fillna(MISSING), sort=True)[0] for name in rows])


def _refit_steps(pipeline: Pipeline, training: np.ndarray, validation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Run the steps on bare arrays. Without gaps there is nothing to fill, so that step is skipped."""
    has_gaps = pd.isna(training).any() or pd.isna(validation).any()
    # A frame is stored by column, and the layout decides how a mean is rounded.
    training = np.asfortranarray(training)
    for name, template in pipeline.steps:
        if has_gaps or name != "fill":
            step = clone(template)
            training = step.fit_transform(training)
            validation = step.transform(validation)
    return training, validation


def is_skewed(values: pd.Series) -> bool:
    return bool(values.nunique() > 2 and values.skew() > SKEWED)


def columns_by_feature(fitted: ColumnTransformer) -> dict[str, np.ndarray]:
    """For each feature, the columns of the matrix that are made from it."""
    found: dict[str, np.ndarray] = {}
    for part, pipeline, names in fitted.transformers_:
        span = np.arange(fitted.output_indices_[part].start, fitted.output_indices_[part].stop)
        encoder = pipeline.named_steps.get("encode")
        if isinstance(encoder, OneHotEncoder):
            rare = [0 if values is None else len(values) - 1 for values in encoder.infrequent_categories_]
            widths = np.subtract([len(values) for values in encoder.categories_], rare)
            found |= dict(zip(names, np.split(span, np.cumsum(widths)[:-1]), strict=True))
        else:  # Each wave of a circle holds all the part's features in turn.
            found |= {name: span[place :: len(names)] for place, name in enumerate(names)}
    return {name: found[name] for name in fitted.feature_names_in_}


def _offsets_and_units(pipeline: Pipeline, count: int) -> tuple[np.ndarray, np.ndarray]:
    """What a part's scaler subtracts from each of its columns, and then divides it by."""
    scaler = pipeline.named_steps.get("scale")
    offsets = getattr(scaler, "mean_", getattr(scaler, "center_", np.zeros(count)))
    return offsets, getattr(scaler, "scale_", np.ones(count))


def terms(fitted: ColumnTransformer) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each column of the matrix is (term - offset) / unit. Returns the terms as formulas, the offsets and the units."""
    written: list[str] = []
    scales = []
    for part, pipeline, names in fitted.transformers_:
        encoder = pipeline.named_steps.get("encode")
        if isinstance(encoder, OneHotEncoder):
            marked = encoder.get_feature_names_out([f"{name}\0" for name in names])
            more = [f"[{one}]".replace("\0_", " = ").replace("infrequent_sklearn", "…") for one in marked]
        else:
            more = [form.format(name) for form in TERM_FORMS["codes" if encoder else part] for name in names]
        written += more
        scales.append(_offsets_and_units(pipeline, len(more)))
    offsets, units = np.hstack(scales)
    return written, offsets, units


def scalings(fitted: ColumnTransformer) -> dict[str, Scaling]:
    """For each number column, the way back to its own units."""
    found = {}
    for part, pipeline, columns in fitted.transformers_:
        if part in ("numbers", "skewed"):
            offsets, units = _offsets_and_units(pipeline, len(columns))
            for place, name in enumerate(columns):
                index = fitted.output_indices_[part].start + place
                found[name] = Scaling(index, float(offsets[place]), float(units[place]), part == "skewed")
    return {name: found[name] for name in fitted.feature_names_in_ if name in found}


def typical_row(rows: pd.DataFrame, kinds: Mapping[str, Kind]) -> pd.DataFrame:
    """One row of medians and commonest categories."""

    def typical(name: str) -> Any:
        values = rows[name].dropna()
        if values.empty:
            return np.nan
        if kinds[name] == Kind.CATEGORY:
            return values.mode().iloc[0]
        return values.quantile(0.5, interpolation="lower")

    # All numbers at once, since there may be thousands.
    medians = rows[[name for name in kinds if kinds[name] == Kind.NUMBER]].median().to_dict()
    row = pd.DataFrame({name: [medians[name] if name in medians else typical(name)] for name in kinds})
    return row.astype({name: rows[name].dtype for name in kinds if name not in medians})


def spread_ratio(X: np.ndarray, numbers: Mapping[str, Scaling]) -> tuple[float, str, str]:
    """How many times more the widest number column varies than the narrowest, and their names."""
    deviations = X.std(axis=0)
    spreads = {name: float(deviations[scaling.index]) for name, scaling in numbers.items()}
    spreads = {name: spread for name, spread in spreads.items() if spread > 0}
    if not spreads:
        return 1.0, "", ""
    widest, narrowest = max(spreads, key=spreads.__getitem__), min(spreads, key=spreads.__getitem__)
    return spreads[widest] / spreads[narrowest], widest, narrowest
