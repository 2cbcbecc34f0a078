"""The rules that read a table are many, so each is kept short enough to take in at a glance."""

import ast

from tests.shared import ROOT


def test_no_function_that_reads_data_is_over_40_lines():
    lengths = {
        f"{path.relative_to(ROOT)}: {node.name}": node.end_lineno - node.lineno + 1
        for path in (ROOT / "lib" / "data").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.FunctionDef)
    }
    assert lengths
    assert {name: lines for name, lines in lengths.items() if lines > 40} == {}
