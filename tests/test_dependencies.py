"""pyproject.toml names exactly the libraries that the package imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]


def normalized(name):
    return name.lower().replace("_", "-")


def imported_modules():
    for path in (ROOT / "svmviz").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_each_imported_library_is_declared_and_each_declared_one_is_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {normalized(re.match(r"[\w-]+", line)[0]) for line in project["dependencies"]}
    modules = {name.partition(".")[0] for name in imported_modules()}
    modules -= {"svmviz", *sys.stdlib_module_names}
    installed = packages_distributions()
    providers = {module: set(map(normalized, installed[module])) for module in modules}
    assert [module for module in modules if not providers[module] & declared] == []
    assert declared - set().union(*providers.values()) == set()
