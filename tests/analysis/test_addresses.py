import random
from urllib.parse import parse_qs

import numpy as np
import pandas as pd
import pytest

from lib import read_table, run
from lib.analysis import own_data
from lib.analysis.addresses import address, lengthened
from lib.analysis.form import Form
from lib.data.files import File

HEADINGS = [f"第{number}题：您对本次服务的各个方面是否感到满意" for number in range(95)]
SURVEY = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (40, 95)), columns=HEADINGS).to_csv(index=False).encode()


def params_of(link):
    return parse_qs(link.partition("?")[2], keep_blank_values=True)


def test_a_short_link_spells_its_names():
    assert address("kmeans", {"features": ["a", "b c"]}) == "/kmeans?features=a&features=b+c"


def test_ninety_chinese_headings_make_a_short_link_with_the_same_result():
    kinds = [f"category:{name}" for name in HEADINGS[:80]]
    link = address("kmeans", {"features": HEADINGS[3:93], "kind": kinds, "keep": HEADINGS})
    assert len(link) < 4000 and "%E7" * 40 not in link
    table = own_data.read("table", Form(params_of(link)), {"table": File.of("survey.csv", SURVEY)})
    assert list(table.kinds.values()).count("category") >= 80
    found = run(link, read_table(SURVEY, "survey.csv"))
    assert found.origin.form.entries["features"].value == tuple(HEADINGS[3:93])
    assert not found.origin.form.notices


@pytest.mark.parametrize("seed", range(20))
def test_any_choice_of_columns_stays_under_4000_characters_and_its_own_tab_knows_it_whole(seed):
    rng = random.Random(seed)
    names = ["".join(rng.choices("名~a &:", k=rng.choice([1, 20, 300]))) for _ in range(rng.choice([5, 100, 3000]))]
    params = {
        name: rng.sample(names, rng.randint(1, len(names))) for name in ("features", "without", "keep", "missing")
    }
    params |= {"target": names[:1], "kind": [f"number:{name}" for name in names], "C": ["5"]}
    link = address("svm", params)
    assert len(link) < 4000
    assert lengthened(params_of(link), params) == params
