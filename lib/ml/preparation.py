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
from lib.ml.matrices import MISSING as MISSING
from lib.ml.matrices import Feature, matrix, on_calendar, on_circle, signed_log

RARE_SHARE, MAX_CATEGORIES = 0.01, 30
SKEWED = 1.0
MAX_CELLS = 40_000_000
# Beyond this, squared distances overflow.
MAX_MAGNITUDE = 1e100
# The kind of column that each part of the transformer takes, and its form unless it has an encoder.
PARTS = {
    "numbers": (Kind.NUMBER, "number"),
    "skewed": (Kind.NUMBER, "log"),
    "times": (Kind.TIME, "clock"),
    "dates": (Kind.DATE, "calendar"),
    "categories": (Kind.CATEGORY, ""),
}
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
    # `as_features` and `refit_per_fold` rely on every part starting with its "fill" step.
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
    """Equals `fitted.transform(rows)`, and is worked out as for a saved model."""
    return matrix(as_features(fitted), rows)


def as_features(fitted: ColumnTransformer, spans: Mapping[str, list[float]] | None = None) -> list[Feature]:
    """What the transformer has learnt, as plain numbers. `spans` has the range of each number and date."""
    places = columns_by_feature(fitted)
    offsets, units = (part.tolist() for part in terms(fitted)[1:])
    found = {}
    for part, pipeline, names in fitted.transformers_:
        encoder, fills = pipeline.named_steps.get("encode"), pipeline["fill"].statistics_.tolist()
        (kind, form), one_hot = PARTS[part], isinstance(encoder, OneHotEncoder)
        for at, name in enumerate(names):
            values, own = encoder.categories_[at].tolist() if encoder else [], places[name].tolist()
            found[name] = Feature(
                name=name,
                kind=kind,
                form="onehot" if one_hot else "code" if encoder else form,
                fill=fills[at],
                places=own,
                offsets=[offsets[place] for place in own],
                units=[units[place] for place in own],
                values=values,
                marks=_marks(values, encoder.infrequent_categories_[at]) if one_hot else [],
                span=spans.get(name, []) if spans else [],
            )
    return [found[name] for name in places]


def _marks(values: list[str], rare: np.ndarray | None) -> list[int]:
    """Rare values share the last term, and unseen values join them if there are any."""
    pooled = set() if rare is None else set(rare)
    own = {value: term for term, value in enumerate(value for value in values if value not in pooled)}
    other = len(own) if pooled else -1
    return [*(own.get(value, other) for value in values), other]


def _joined(blocks: Sequence[np.ndarray]) -> np.ndarray:
    return np.ascontiguousarray(np.hstack(blocks), dtype=float)


def refit_per_fold(
    template: ColumnTransformer, rows: pd.DataFrame, splits: Iterable[tuple[np.ndarray, np.ndarray]]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each split's training and validation matrix, as a clone fitted on its training rows would make them."""
    parts = [(pipeline, _as_array(rows[columns], part)) for part, pipeline, columns in template.transformers]
    matrices = []
    for inside, outside in splits:
        blocks = [_refit_part(pipeline, block[inside], block[outside]) for pipeline, block in parts]
        training, validation = zip(*blocks, strict=True)
        matrices.append((_joined(training), _joined(validation)))
    return matrices


def _as_array(rows: pd.DataFrame, part: str) -> np.ndarray:
    """Categories become whole numbers in the same order, which an encoder reads several times sooner than text."""
    if part != "categories":
        return rows.to_numpy()
    return np.column_stack([pd.factorize(rows[name].fillna(MISSING), sort=True)[0] for name in rows])


def _refit_part(template: Pipeline, training: np.ndarray, validation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """On bare arrays, which spares most of scikit-learn's checks. Without gaps there is nothing to fill."""
    has_gaps = pd.isna(training).any() or pd.isna(validation).any()
    pipeline = clone(template if has_gaps else template[1:])
    if not pipeline.steps:
        return training, validation
    # A frame is stored by column, and the layout decides how a mean is rounded.
    return pipeline.fit_transform(np.asfortranarray(training)), pipeline.transform(validation)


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


def terms(fitted: ColumnTransformer) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Each column of the matrix is (term - offset) / unit. Returns the terms as formulas, the offsets and the units."""
    written: list[str] = []
    offsets, units = [], []
    for part, pipeline, names in fitted.transformers_:
        encoder = pipeline.named_steps.get("encode")
        if isinstance(encoder, OneHotEncoder):
            marked = encoder.get_feature_names_out([f"{name}\0" for name in names])
            more = [f"[{one}]".replace("\0_", " = ").replace("infrequent_sklearn", "…") for one in marked]
        else:
            more = [form.format(name) for form in TERM_FORMS["codes" if encoder else part] for name in names]
        written += more
        scaler = pipeline.named_steps.get("scale")
        offsets.append(getattr(scaler, "mean_", getattr(scaler, "center_", np.zeros(len(more)))))
        units.append(getattr(scaler, "scale_", np.ones(len(more))))
    return written, np.hstack(offsets), np.hstack(units)


def scalings(fitted: ColumnTransformer) -> dict[str, Scaling]:
    """For each number column, the way back to its own units."""
    numbers = (one for one in as_features(fitted) if one.kind is Kind.NUMBER)
    return {one.name: Scaling(one.places[0], one.offsets[0], one.units[0], one.form == "log") for one in numbers}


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
