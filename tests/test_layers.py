"""Imports go one way: pages -> ui -> export -> analysis -> charts -> ml -> data."""

import ast

import pytest

from lib.analysis.catalogue import MENU
from tests.shared import ROOT

LAYERS = ["ui", "export", "analysis", "charts", "ml", "data"]
ABOVE = {layer: ["pages", *(f"lib.{upper}" for upper in LAYERS[:at])] for at, layer in enumerate(LAYERS)}
for layer in LAYERS[1:]:
    ABOVE[layer] += ["streamlit", "altair"] if layer in ("ml", "data") else ["streamlit"]
PUBLIC = ("streamlit.delta_generator.", "streamlit.components.", "streamlit.web.cli.")


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(".") for alias in node.names)


@pytest.mark.parametrize("layer", ABOVE)
def test_no_layer_imports_from_above(layer):
    files, forbidden = list((ROOT / "lib" / layer).rglob("*.py")), tuple(f"{name}." for name in ABOVE[layer])
    assert files
    assert not [(path.name, name) for path in files for name in imported(path) if name.startswith(forbidden)]


def test_one_module_reaches_into_streamlit():
    def reaches(name):
        return name.startswith("streamlit.") and name != "streamlit." and not name.startswith(PUBLIC)

    assert [path.name for path in (ROOT / "lib").rglob("*.py") if any(map(reaches, imported(path)))] == ["internals.py"]


def test_every_page_is_short_and_in_the_catalogue():
    scripts = list((ROOT / "pages").glob("*.py"))
    assert {script.stem for script in scripts} == {"home", *MENU}
    assert max(len(script.read_text(encoding="utf-8").splitlines()) for script in scripts) <= 60
