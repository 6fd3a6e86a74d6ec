"""What docs/architecture.md says of every source file."""

import ast

from tests.helpers import ROOT


def test_every_module_opens_with_a_line_on_its_job():
    modules = sorted((ROOT / "spades_log").rglob("*.py"))
    without = [module for module in modules if not ast.get_docstring(ast.parse(module.read_bytes()))]
    assert modules and without == []
