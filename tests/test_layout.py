"""The package's imports point one way, as docs/contributing.md says."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "famex_scrapy"


def imports(path):
    nodes = list(ast.walk(ast.parse(path.read_bytes())))
    return {node.module for node in nodes if isinstance(node, ast.ImportFrom)} | {
        alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names
    }


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def test_no_parts_import_each_other_in_a_cycle():
    needs = {}
    for path in PACKAGE.rglob("*.py"):
        parts = {name.split(".")[1] for name in imports(path) if name.startswith("famex_scrapy.")}
        needs.setdefault(part_of(path), set()).update(parts - {part_of(path)})
    order = list(TopologicalSorter(needs).static_order())  # raises at a cycle
    assert order.index("page") < order.index("template") < order.index("engine")


def test_only_page_imports_the_parser():
    users = [p for p in PACKAGE.rglob("*.py") if any("turbohtml" in name for name in imports(p))]
    assert set(map(part_of, users)) == {"page"}
