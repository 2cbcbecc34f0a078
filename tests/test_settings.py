import pickle
from dataclasses import replace

import numpy as np
import pytest

from lib.analysis.settings import Choice, Number, Numbers
from lib.errors import UserError
from lib.formats import as_text

C = Number(default=1, low=0.001, high=1000)


@pytest.mark.parametrize("text", ["0", "1001", "nan", "inf", "ten", "", "1,5"])
def test_a_value_out_of_range_is_refused(text):
    with pytest.raises(ValueError):
        C.parse(text)


def test_every_value_survives_the_link():
    for value in [*map(float, C.stops()), *(10 ** np.random.default_rng(0).uniform(-3, 3, 200)).tolist()]:
        assert C.parse(as_text(value)) == value
    assert as_text(600.0) == "600"


def test_stops():
    assert Number(default=1, low=1, high=4, step=1, whole=True).stops() == ["1", "2", "3", "4"]
    assert (C.stops()[:3], C.stops()[-1]) == (["0.001", "0.0012", "0.0015"], "1000")
    near = replace(C, around=3).stops()
    assert (near[0], near[-1]) == ("0.5", "18")
    assert Number(default="scale", low=1, high=3, step=1, worth=1.5).stops(2.5) == ["1", "scale", "2", "2.5", "3"]


def test_words_lists_and_choices():
    assert Number(default="scale", low=0.1, high=9).parse("scale") == "scale"
    assert Numbers(low=1, high=100).parse("10, 1 100，10") == (1, 10, 100)
    assert Choice(options={"rbf": ""}).parse("RBF") == "rbf"


def test_an_error_keeps_its_values_across_processes():
    assert str(pickle.loads(pickle.dumps(UserError("No “{name}”.", name="{x}")))) == "No “{x}”."
