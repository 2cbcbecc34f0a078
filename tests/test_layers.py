"""Imports go one way: pages -> ui -> work -> export -> analysis -> charts -> ml -> data."""

import ast
from collections import defaultdict
from functools import cache
from graphlib import CycleError, TopologicalSorter

import pytest

from lib.analysis.catalogue import MENU
from tests.shared import ROOT

LAYERS = ["ui", "work", "export", "analysis", "charts", "ml", "data"]
ABOVE = {layer: ["pages", *(f"lib.{upper}" for upper in LAYERS[:at])] for at, layer in enumerate(LAYERS)}
for layer in LAYERS[1:]:
    ABOVE[layer] += ["streamlit", "altair"] if layer in ("ml", "data") else ["streamlit"]
PUBLIC = ("streamlit.delta_generator.", "streamlit.components.", "streamlit.web.cli.")


@cache
def imported(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    return [f"{getattr(node, 'module', '')}.{alias.name}.".lstrip(".") for node in imports for alias in node.names]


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


def circle_in(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return []


@cache
def modules_imported():
    """By module, the modules that it imports, wherever in its text."""
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in (ROOT / "lib").rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items() if "templates" not in name}

    def module_of(name):
        return name if name in paths else name.rpartition(".")[0]

    return {name: {module_of(one[:-1]) for one in imported(path)} & set(paths) - {name} for name, path in paths.items()}


def test_no_modules_import_each_other_in_a_circle():
    assert circle_in({"a": {"b"}, "b": {"a"}})
    assert "lib.analysis.catalogue" in modules_imported()["lib.work.state"]
    assert circle_in(modules_imported()) == []


def test_no_folders_of_the_interface_import_each_other_in_a_circle():
    folders = defaultdict(set)
    for name, others in modules_imported().items():
        if name.startswith("lib.ui."):
            own = name.split(".")[2]
            folders[own] |= {other.split(".")[2] for other in others if other.startswith("lib.ui.")} - {own}
    assert "runtime" in folders["shell"]
    assert circle_in(folders) == []
