"""Numbers with units, from the file to the chart and to a saved model."""

import json
import runpy

import pandas as pd
import pytest

from lib import load_model, read_table, run, save_model
from lib.export.scripts import script
from tests.export.test_scripts import on_screen, unzip

AREAS = range(40, 100)
HOMES = pd.DataFrame(
    {
        "area": [f"{area}.5㎡" for area in AREAS],
        "views": [f"{area % 7 + 1}.2k" if area % 3 else "950" for area in AREAS],
        "price": [f"{area * 4 + area % 5}万元" for area in AREAS],
    }
)


def read_homes():
    return read_table(HOMES.to_csv(index=False).encode(), "homes.csv")


@pytest.mark.parametrize(
    ("link", "titles"),
    [
        ("/svr?target=price&features=area", ["area (㎡)", "price (元)"]),
        ("/svr?target=price", ["Predicted price (元)"]),
        ("/kmeans?features=area&features=views", ["area (㎡)"]),
    ],
)
def test_an_axis_names_its_unit(link, titles):
    specs = json.dumps([figure.spec for figure in run(link, read_homes()).figures], ensure_ascii=False)
    assert all(title in specs for title in titles)


def test_a_saved_model_gets_the_same_numbers_by_every_route(tmp_path):
    model = load_model(save_model(run("/svr?target=price", read_homes())))
    expected = model.apply(pd.DataFrame({"area": [50.5, 80], "views": [2200, 1_000_000]}))["predicted"].tolist()
    later = pd.DataFrame({"area": ["50.5 m²", "80㎡"], "views": ["2.2K", "1m"]})
    later.to_csv(tmp_path / "later.csv", index=False)
    for rows in (later, tmp_path / "later.csv", read_table((tmp_path / "later.csv").read_bytes(), "later.csv")):
        assert model.apply(rows)["predicted"].tolist() == expected


def test_the_script_prints_the_scores_on_the_screen(tmp_path, capsys):
    result = run("/svr?target=price", read_homes())
    runpy.run_path(str(unzip(script(result), tmp_path)))
    assert set(on_screen(result)) <= set(capsys.readouterr().out.splitlines())
