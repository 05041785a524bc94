"""The package keeps the shape that docs/helpers.md describes."""

import ast
import inspect
import re

import pytest

import helpers as hp
from tooling.pages import ROOT

LAYERS = [
    {"arrays", "results", "validation"},
    {"datasets", "tables", "processes"},
    {"models", "losses", "splits"},
    {"resampling", "plots"},
    {"estimates"},
    {"simulation"},
    {"assessment", "checking"},
]
LAYER_OF = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}


def test_imports_run_one_way():
    for path in set((ROOT / "helpers").rglob("*.py")) - {ROOT / "helpers" / "__init__.py"}:
        part = path.relative_to(ROOT / "helpers").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers."):
                assert LAYER_OF[node.module.split(".")[1]] <= LAYER_OF[part], (path, node.module)


@pytest.mark.parametrize("name", sorted(set(hp.__all__) - {"colours"}))
def test_each_public_name_has_an_example_and_a_place_in_the_reference(name):
    assert re.search(r"Examples\n-+\n.*>>> ", inspect.getdoc(getattr(hp, name)), re.DOTALL)
    assert f":: {name}\n" in (ROOT / "chapters" / "reference.md").read_text(encoding="utf-8")
