"""A typed row's new columns follow from what is typed."""

import numpy as np
import pandas as pd
import pytest

from lib import load_model, save_model
from lib.analysis.saved import typed
from tests.analysis.reading import result_of

FORMULAS = ["each = rooms / homes", "big = each > median(each)", 'north = town == "Oslo"', "twice = 2 * age"]


@pytest.fixture(scope="module")
def model():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.uniform(1, 50, (80, 4)), columns=["rooms", "homes", "age", "price"])
    table["town"] = rng.choice(["Oslo", "Bergen"], 80)
    features = ["rooms", "flats", "town", "ratio", "big", "north", "twice"]
    steps = {"derive": FORMULAS, "rename": ["flats = homes", "ratio = each"]}
    return load_model(save_model(result_of("linear", table, target="price", features=features, **steps)))


@pytest.mark.parametrize(("rooms", "town", "ratio"), [(40.0, "Oslo", 10), (1.0, "Bergen", 0.25), (None, "Oslo", None)])
def test_a_typed_row_is_answered_as_the_same_row_in_a_file(model, rooms, town, ratio):
    row = typed.usual_row(model) | {"rooms": rooms, "flats": 4.0, "town": town, "twice": 20.0}
    made = typed.by_formulas(model.features, row, model.reading.shaping)
    assert list(made) == ["ratio", "big", "north"] and made["ratio"] == ratio
    in_a_file = model.apply(pd.DataFrame({"rooms": [rooms], "homes": 4, "age": 10, "town": town}))
    assert typed.predicted(model, row | made).answers.given[0] == pytest.approx(in_a_file["predicted"][0])
