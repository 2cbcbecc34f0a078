"""The model file: JSON that holds names and numbers. data/model.schema.json describes it."""

import hashlib
import json
import math
from dataclasses import is_dataclass, replace
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jsonschema import Draft202012Validator
from jsonschema.validators import extend

from lib.analysis.computing import Compute
from lib.analysis.result import Result
from lib.analysis.saved import fitted
from lib.analysis.saved.model import Model, Training
from lib.data import files, limits
from lib.data.model import Kind, Notation
from lib.data.periods import Period
from lib.data.shaping import Formula, Shaping
from lib.data.summaries import Summary
from lib.data.tables.reading import ColumnReading, FileReading
from lib.data.tables.template import Template
from lib.errors import UserError
from lib.export import model_predictors
from lib.export.model_parts import array, damaged, made, require
from lib.ml.matrices import Feature
from lib.ml.saved import features, new_rows, rules
from lib.ml.saved.drift import Distribution
from lib.ml.saved.rules import Amounts, Classes, Rule, Segments
from lib.ml.supervised.predictors import Predictor
from lib.ml.supervised.ranges import Ranges, Sizes

FORMAT, VERSION = "fitscope-model", 2
SCHEMA = Path(__file__).parents[2] / "data" / "model.schema.json"
RULES = {Classes: "classes", Amounts: "amounts", Segments: "segments"}
CHECK_ROWS = 5
# The kinds of column that each form is for, and how many terms it makes. One-hot makes any number.
FORMS = {
    "number": ([Kind.NUMBER], 1),
    "log": ([Kind.NUMBER], 1),
    "clock": ([Kind.TIME], 2),
    "calendar": ([Kind.DATE], 7),
    "code": ([Kind.CATEGORY, Kind.TIME], 1),
    "onehot": ([Kind.CATEGORY], None),
}


def save_model(result: Result) -> bytes:
    """The model file of a result from a page that predicts or clusters."""
    return to_bytes(fitted.kept(result, Compute()))


def to_bytes(model: Model) -> bytes:
    rows = features.made_up(model.features, CHECK_ROWS)
    parts = vars(model) | {
        "rule": {"type": RULES[type(model.rule)], **vars(model.rule)},
        "check": {"rows": rows, "answers": _evidence(model, rows).ravel()},
    }
    data = sealed(json.loads(json.dumps({"format": FORMAT, "version": VERSION, **parts}, default=_plain)))
    if len(data) > limits.MAX_BYTES:
        raise UserError(
            "This model is so large that its file would pass the limit of {limit} MB. "
            "Fit it on fewer rows or columns, or with fewer trees.",
            limit=limits.MAX_BYTES // limits.MEGABYTE,
        )
    return data


def _plain(value: Any) -> Any:
    if isinstance(value, Predictor):
        return model_predictors.written(value)
    return vars(value) if is_dataclass(value) else value.tolist()


def sealed(document: dict[str, Any]) -> bytes:
    """The document with its checksum, one part to a line."""
    parts = (document | {"checksum": _checksum(document)}).items()
    lines = [json.dumps({key: part}, ensure_ascii=False, separators=(",", ":"))[1:-1] for key, part in parts]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _checksum(document: dict[str, Any]) -> str:
    """A hash of the contents and not the bytes, so that a file may be indented or get other line ends."""
    contents = {key: part for key, part in document.items() if key != "checksum"}
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()


def _evidence(model: Model, rows: dict[str, list[Any]]) -> np.ndarray:
    return rules.answer(model.rule, new_rows.from_inputs(model.features, pd.DataFrame(rows))).evidence


def load_model(data: bytes | str | PathLike[str]) -> Model:
    """The model in a file, given as its path or its contents. Nothing in it is run.

    Raises UserError unless it is whole and passes its self-check.
    """
    if isinstance(data, str | PathLike):
        data = files.contents(data, limits.MAX_BYTES)
    document = _parsed(data)
    if fault := next(_validator().iter_errors(document), None):
        raise damaged(fault.json_path[:80])
    if document["checksum"] != _checksum(document):
        raise damaged("$.checksum")
    prepared = [_feature(one) for one in document["features"]]
    places = sorted(place for feature in prepared for place in feature.places)
    names = features.kinds(prepared)
    require(places == list(range(len(places))) and len(names) == len(prepared), "$.features")
    rule, training = _rule(document["rule"], len(places)), _training(document["training"], names)
    model = Model(document["link"], _template(document["reading"], names), prepared, rule, training)
    _check_answers(model, **document["check"])
    return model


def _parsed(data: bytes) -> dict[str, Any]:
    if len(data) > limits.MAX_BYTES:
        raise UserError("No model file is larger than {limit} MB.", limit=limits.MAX_BYTES // limits.MEGABYTE)
    try:
        document = json.loads(data, parse_int=_whole, parse_float=_finite, parse_constant=_finite)
        json.dumps(document, ensure_ascii=False).encode()  # JSON can spell halves of characters.
    except (ValueError, RecursionError):
        if FORMAT.encode() in data[:200]:
            raise damaged("$") from None
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UserError("This is not a Fitscope model. “Save model” makes one, as a .json file.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise UserError(
            "This model was saved by a newer Fitscope, in format {version}. Update Fitscope to use it.", version=version
        )
    return document


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _whole(text: str) -> int | float:
    return int(text) if len(text) < 16 else _finite(text)


@cache
def _validator() -> Any:
    # To the standard, 1.0 is an integer too. It could not index a list.
    strict = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _checker, value: type(value) is int)
    return extend(Draft202012Validator, type_checker=strict)(json.loads(SCHEMA.read_bytes()))


def _feature(part: dict[str, Any]) -> Feature:
    feature, place = made(Feature, part, kind=Kind(part["kind"])), "$.features"
    (kinds, terms), count, values = FORMS[feature.form], len(feature.places), feature.values
    require(feature.kind in kinds and count == (terms or count) == len(feature.offsets) == len(feature.units), place)
    require(all(isinstance(one, str) == (feature.kind == Kind.CATEGORY) for one in (feature.fill, *values)), place)
    require(bool(values) == (feature.form in ("code", "onehot")) and len(set(values)) == len(values), place)
    require(feature.form != "onehot" or len(feature.marks) == len(values) + 1, place)
    require(len(feature.span) in ((0, 2) if feature.kind in (Kind.NUMBER, Kind.DATE) else (0,)), place)
    return feature


def _rule(part: dict[str, Any], width: int) -> Rule:
    given, place = {key: value for key, value in part.items() if key != "type"}, "$.rule"
    if part["type"] == "amounts":
        ranges = _ranges(part["ranges"], width) if part.get("ranges") else None
        return made(Amounts, given, machine=model_predictors.read(part["machine"], 0, width), ranges=ranges)
    if part["type"] == "classes":
        count = len(part["names"])
        require(part["positive"] < count and (part["threshold"] is None or count == 2), place)
        require(len(part.get("offsets", ())) in (0, count), place)
        return made(Classes, given, machine=model_predictors.read(part["machine"], count, width))
    return _segments(given, width)


def _segments(part: dict[str, Any], features: int) -> Segments:
    place, count, weights = "$.rule", len(part["names"]), part.get("loadings", [])
    loadings = array(weights, (len(weights), features), place)
    mean = array(part.get("mean", []), (features if weights else 0,), place)
    width = len(loadings) or features
    points = array(part["points"], (len(part["points"]), width), place)
    labels = array(part["labels"], (len(points),), place, "i")
    require(((labels >= 0) & (labels < count)).all() and (len(points) or part["radius"] is not None), place)
    rows, own = part.get("exceptions", []), part.get("exception_labels", [])
    exceptions, own = array(rows, (len(rows), width), place), array(own, (len(rows),), place, "i")
    require(((own >= -1) & (own < count)).all() and (not rows or part["radius"] is not None), place)
    return made(
        Segments,
        part,
        points=points,
        labels=labels,
        exceptions=exceptions,
        exception_labels=own,
        mean=mean,
        loadings=loadings,
    )


def _ranges(part: dict[str, Any], width: int) -> Ranges:
    sizes, place = Sizes(**part["sizes"]), "$.rule.ranges"
    require(len(sizes.knots) == len(sizes.heights) and sizes.knots == sorted(sizes.knots), place)
    require(2 * len(sizes.columns) == 2 * len(sizes.centres) == len(sizes.slopes), place)
    require(all(column < width for column in sizes.columns) and 0 <= sizes.bounds[0] <= sizes.bounds[1], place)
    return made(Ranges, part, sizes=sizes)


def _training(part: dict[str, Any], names: dict[str, Kind]) -> Training:
    def distribution(given: dict[str, Any]) -> Distribution:
        one = Distribution(**given)
        bins = len(one.edges) + 1 if one.edges else len(one.labels)
        require(len(one.counts) == bins and sum(one.counts) + one.missing and one.edges == sorted(one.edges), place)
        return one

    place = "$.training"
    columns = {name: distribution(given) for name, given in part["columns"].items()}
    require(columns.keys() == names.keys(), place)
    require(not any(columns[name].edges for name in names if names[name] == Kind.CATEGORY), place)
    return made(Training, part, columns=columns, answers=distribution(part["answers"]))


def _template(part: dict[str, Any], names: dict[str, Kind]) -> Template:
    def readings(given: dict[str, Any]) -> dict[str, ColumnReading]:
        return {
            name: ColumnReading(
                **one | {"kind": Kind(one["kind"]), "notation": one["notation"] and Notation(one["notation"])}
            )
            for name, one in given.items()
        }

    place, file, summary = "$.reading", part["file"] and FileReading(**part["file"]), None
    if part["summary"]:
        given: dict[str, Any] = {key: tuple(one) if type(one) is list else one for key, one in part["summary"].items()}
        summary = Summary(**given)
        require(len(summary.made) == len(replace(summary, titles={}).made), place)
        require(summary.made.keys().isdisjoint([summary.by, *summary.fixed]), place)
        require(set(summary.columns) <= part["log"].keys(), place)
    require(names.keys() <= part["columns"].keys(), place)
    try:
        "a".encode((file and file.encoding) or "utf_8")
    except (LookupError, ValueError):
        raise damaged(place) from None
    period = Period(**part["period"]) if part.get("period") else None
    require(not period or period.length > 0, place)
    return Template(readings(part["columns"]), file, summary, readings(part["log"]), period, *_steps(part))


def _steps(part: dict[str, Any]) -> tuple[tuple[Formula, ...], tuple[Formula, ...], tuple[str, ...]]:
    """The formulas, filters and new names. They are parsed as a link's are, and may name only the file's columns."""

    def formula(given: dict[str, Any]) -> Formula:
        labels = {name: tuple(some) for name, some in given.get("labels", {}).items()}
        return made(Formula, given, fixed=tuple(map(tuple, given["fixed"])), texts=tuple(given["texts"]), labels=labels)

    derive, where = (tuple(map(formula, part.get(step, ()))) for step in ("derive", "where"))
    steps, place = Shaping(derive=derive, where=where, rename=tuple(part.get("rename", ()))), "$.reading"
    try:
        named = [(name, one.on_log) for one in derive for name in (one.name, *one.reads)]
        named += [(name, on_log) for on_log in (True, False) for name in steps.part(on_log=on_log).filtered_by]
        named += [(name, False) for name in steps.new_names]
    except UserError:
        raise damaged(place) from None
    require(all(name in part["log" if on_log else "columns"] for name, on_log in named), place)
    return derive, where, steps.rename


def _check_answers(model: Model, rows: dict[str, list[Any]], answers: list[float]) -> None:
    place, kinds = "$.check", features.kinds(model.features)
    require(rows.keys() == kinds.keys() and len({len(cells) for cells in rows.values()}) == 1, place)
    for name, cells in rows.items():
        require(all(one is None or isinstance(one, str) == (kinds[name] == Kind.CATEGORY) for one in cells), place)
    try:
        with np.errstate(over="raise", invalid="raise"):
            found = _evidence(model, rows).ravel()
    except FloatingPointError:
        raise damaged(place) from None
    if len(found) != len(answers) or not np.allclose(found, answers, rtol=1e-6, atol=1e-6):
        raise UserError("The model fails its self-check: it does not give the answers that it gave when it was saved.")
