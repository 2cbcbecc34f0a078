import pickle

import numpy as np
import pytest

from lib.errors import UserError
from lib.settings import Choice, Number, Numbers, as_text

C = Number("C", "", "", 1, low=0.001, high=1000)


@pytest.mark.parametrize("text", ["0", "1001", "nan", "inf", "ten", "", "1,5"])
def test_a_value_out_of_range_is_refused(text):
    with pytest.raises(ValueError):
        C.parse(text)


def test_every_value_survives_the_link():
    for value in [*C.stops(), *(10 ** np.random.default_rng(0).uniform(-3, 3, 200)).tolist()]:
        assert C.parse(as_text(value)) == value
    assert as_text(600.0) == "600"


def test_stops():
    assert Number("k", "", "", 1, 1, 4, step=1, whole=True).stops() == [1, 2, 3, 4]
    assert (C.stops()[:3], C.stops()[-1]) == ([0.001, 0.0012, 0.0015], 1000)
    assert (min(C.stops(around=3)), max(C.stops(around=3))) == (0.5, 18)


def test_words_lists_and_choices():
    assert Number("gamma", "", "", "scale", 0.1, 9).parse("scale") == "scale"
    assert Numbers("Cs", "", "", (), 1, 100).parse("10, 1 100，10") == (1, 10, 100)
    assert Choice("kernel", "", "", "rbf", {"rbf": ""}).parse("RBF") == "rbf"


def test_an_error_keeps_its_values_across_processes():
    assert str(pickle.loads(pickle.dumps(UserError("No “{name}”.", name="{x}")))) == "No “{x}”."
