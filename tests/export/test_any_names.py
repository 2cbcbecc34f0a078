"""Any Unicode in the names of columns, classes and rows, through all that shows or saves a result.

`NAMES_SEEDS=200` runs it for longer.
"""

import base64
import csv
import io
import json
import os
import random
import re
import runpy
import zipfile
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from lib import load_model, read_table, report, run, save_model
from lib.analysis.catalogue import PAGES
from lib.analysis.computing import Compute
from lib.analysis.saved import changes
from lib.charts import distributions
from lib.charts.base import Figure, as_svg
from lib.data.ratings import read_ratings
from lib.data.tables import Options
from lib.export import frames, scripts, spreadsheets
from lib.export.report import paper
from lib.export.scripts.bundle import as_zip
from tests.shared import shared

pytestmark = pytest.mark.usefixtures("few_trees")

SEEDS = range(int(os.environ.get("NAMES_SEEDS", "1")))
TABLE_PAGES = [
    path for path, page in PAGES.items() if getattr(page, "analysis", None) and page.analysis.family.data == "table"
]
QUICK = {"grid_search": {"linear_C": 1, "rbf_C": 1, "rbf_gamma": 0.1, "cv": 2}}
# What some format on the way forbids, or reads as its own syntax.
TROUBLE = [
    *"\x01\x08\t\n\x0b\x0c\r\x1b\x1f\x7f\x85\xa0\u2028\u2029\u200b\u202e\u0301\ufeff\ufffe\uffff\U0001f600\U0010ffff",
    *"\\'\"`<>&{}[]().,;:=+-@#$%*/|?",
    *(
        "\r\n",
        "</script>",
        "]]>",
        "<!--",
        "{0}",
        "%s",
        "\\u",
        "_x000D_",
        "__proto__",
        "datum.x",
        "windowSize()[0]",
        '"""',
    ),
]


def names(rng, count):
    """Each has letters of its own somewhere, so that no two are alike and none is a number."""

    def piece():
        anything = chr(rng.choice([rng.randrange(1, 0x300), rng.randrange(0xD800), rng.randrange(0xE000, 0x110000)]))
        return anything if rng.random() < 0.25 else rng.choice(TROUBLE)

    def pieces():
        return "".join(piece() for _ in range(rng.choice([0, 1, 2, 4, 30])))

    return [f"{pieces()}q{chr(97 + at // 26)}{chr(97 + at % 26)}{pieces()}" for at in range(count)]


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue().encode()


def table_rows(rng):
    """A row's name, three numbers, a category and a class."""
    texts = names(rng, 48)
    header, classes, levels, labels = texts[:6], texts[6:9], texts[9:12], texts[12:]
    numbers = np.random.default_rng(0).normal(size=(36, 3)) + 3 * (np.arange(36) % 3)[:, None]
    count = rng.choice([2, 3])
    rows = [
        [labels[at], *row, levels[at // 2 % 3], classes[at % 3 % count]]
        for at, row in enumerate(numbers.round(2).tolist())
    ]
    return header, rows


def as_table(header, rows):
    return read_table(as_csv([header, *rows]), "names.csv", Options(separator=","))


def check_tabs_and_report(result):
    """The report draws every chart with the Vega that the page uses."""
    result = replace(result, tabs={id: replace(tab, blocks=cache(tab.blocks)) for id, tab in result.tabs.items()})
    for tab in result.tabs.values():
        json.dumps(frames.panel(tab.blocks()).outline, ensure_ascii=False).encode()
    page = report(result, tabs=list(result.tabs))
    assert "<script" not in page.encode().decode()
    for drawing in re.findall(r'image/svg\+xml;base64,([^"]+)"', page):
        assert ElementTree.fromstring(base64.b64decode(drawing)).find(".//{*}path") is not None


def check_script(result, folder):
    zipfile.ZipFile(io.BytesIO(as_zip(scripts.script(result)))).extractall(folder)
    with redirect_stdout(io.StringIO()) as output:
        chart = runpy.run_path(str(folder / "script.py"))["chart"]
    assert (folder / "chart.html").read_text(encoding="utf-8").count("</script>") == 4
    spec = chart.to_dict(validate=False)  # Saving has validated it.
    assert "<path" in as_svg(Figure(spec, {name: pd.DataFrame(rows) for name, rows in spec["datasets"].items()}))
    assert all(f"{score.label}: {score.text}\n" in output.getvalue() for score in result.headline)


def check_downloads(rows):
    """Every text comes back, in a CSV perhaps behind the mark that keeps it from running."""
    written = [list(rows.columns), *rows.to_numpy().tolist()]
    from_csv = csv.reader(io.StringIO(spreadsheets.to_csv(rows).decode("utf-8-sig"), newline=""))
    sheet = openpyxl.load_workbook(io.BytesIO(spreadsheets.to_xlsx(rows))).active
    for ours, in_csv, in_sheet in zip(written, from_csv, sheet.values, strict=True):
        for text, cell, other in zip(ours, in_csv, in_sheet, strict=True):
            if isinstance(text, str):
                assert cell in (text, f"'{text}")
                assert openpyxl.utils.escape.unescape(other or "") == text


def check_saved_model(result, table):
    """The table has drifted, so its columns are drawn."""
    saved = load_model(save_model(result))
    check_downloads(saved.apply(table))
    applied = changes.examine(saved, table, {})
    assert "<img" in paper.still(changes.describe(saved, applied), Compute())


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("path", TABLE_PAGES)
def test_in_a_table(path, seed, tmp_path):
    header, rows = table_rows(random.Random(f"{path}{seed}"))
    table = as_table(header, rows)
    columns = list(table.kinds)
    assert len(columns) == 6
    params = {"point": 1, "confidence": "true", "probe": "0,0", **QUICK.get(path, {})}
    if PAGES[path].analysis.family.id != "clustering":
        params["target"] = columns[5 if PAGES[path].analysis.family.id == "classification" else 3]
    elif path in ("pca", "agglomerative", "compare"):
        params |= {"colour": columns[5], "label": columns[5]}
    result = run(f"/{path}?{urlencode(params)}", table)
    check_tabs_and_report(result)
    if result.make_rows:
        check_downloads(result.rows)
    if path not in ("table", "compare"):
        check_script(result, tmp_path)
    if path not in ("table", "compare", "pca"):
        check_saved_model(result, as_table(header, rows[::6] * 9))


@pytest.mark.parametrize("seed", SEEDS)
def test_in_ratings(seed, tmp_path):
    rng = random.Random(seed)
    texts = names(rng, 20)
    rows = [[user, item, rng.randint(1, 5)] for user in texts[:8] for item in rng.sample(texts[8:], 7)]
    result = run("/recommender", read_ratings(as_csv([["user", "item", "rating"], *rows]), "names.csv"))
    check_tabs_and_report(result)
    check_downloads(result.rows)
    check_script(result, tmp_path)


@pytest.mark.parametrize("name", ["constructor", "__proto__", "a\0b", "a\\", "a\nb", "😀" * 80, "𠮷" * 80])
def test_as_a_whole_name_in_a_data_frame(name):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.normal(size=20), "y": rng.normal(size=20), "kind": [name, "other"] * 10})
    check_tabs_and_report(run("/svm?target=kind", frame))


def test_a_drawing_has_the_names_as_text():
    figure = distributions.bars(pd.DataFrame({"label": ["a\x01", "a\x02", "😀\ue000"], "count": [3, 2, 1]}), used=True)
    assert list(ElementTree.fromstring(as_svg(figure)).itertext()) == ["a␁", "a␂", "😀\ue000"]


@pytest.mark.parametrize(
    ("link", "name"), [("/svm", "class_control_character.csv"), ("/svr", "header_line_break.xlsx")]
)
def test_in_the_shared_cases(link, name):
    check_tabs_and_report(run(link, read_table(shared(f"../cases/{name}").read_bytes(), name)))
