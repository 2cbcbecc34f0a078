"""Imports go one way: pages -> ui -> charts -> ml, data."""

import ast

import pytest

from tests.shared import ROOT

ABOVE = {
    "ui": ["pages"],
    "charts": ["pages", "lib.ui", "lib.scripts", "streamlit"],
    "scripts": ["pages", "lib.ui", "lib.charts", "streamlit"],
    "ml": ["pages", "lib.ui", "lib.charts", "lib.scripts", "streamlit", "altair"],
    "data": ["pages", "lib.ui", "lib.charts", "lib.scripts", "lib.ml", "streamlit", "altair"],
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(".") for alias in node.names)


@pytest.mark.parametrize("layer", ABOVE)
def test_no_layer_imports_from_above(layer):
    files, forbidden = list((ROOT / "lib" / layer).rglob("*.py")), tuple(f"{name}." for name in ABOVE[layer])
    assert files
    assert not [(path.name, name) for path in files for name in imported(path) if name.startswith(forbidden)]
