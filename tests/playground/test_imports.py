"""What is imported is declared, and a built-in trace imports nothing that a browser lacks."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]

TRACE = """
import json, sys
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import RunRequest

source, settings = "[f(s='a')]", Settings(tools=sys.argv[1] or None)
trace = operations.TRACE(RunRequest(source, settings))["trace"]
assert operations.TRACE(RunRequest(json.dumps(trace), Settings()))["trace"]["steps"]
print(*sys.modules)
"""


def names_in(requirements):
    return {re.match(r"[\w.-]*", line)[0].lower().replace("_", "-") for line in requirements} - {""}


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    sources = [ROOT / "app.py", *ROOT.glob("playground/**/*.py"), *ROOT.glob("parsers/**/*.py")]
    imported = {name for path in sources for name in imports_in(path)}
    libraries = imported - {"parsers", "playground", *sys.stdlib_module_names}
    provided_by = packages_distributions()
    needed = names_in(provided_by.get(name, [name])[0] for name in libraries)
    declared = names_in([*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["local"]])
    assert {"gradio", "tokenizers"} <= needed <= declared


def test_every_dependency_is_pinned():
    pinned = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    assert names_in(pinned) == names_in(PROJECT["dependencies"])


@pytest.mark.parametrize(
    ("schema", "needed"),
    [(None, set()), ('{"type": "string"}', set()), ('{"pattern": "a"}', {"regex"})],
    ids=["no tools", "tools", "a pattern"],
)
def test_a_built_in_trace_imports_no_heavy_library_that_it_does_not_need(schema, needed):
    tools = (
        f'[{{"name": "f", "parameters": {{"properties": {{"s": {schema}}}}}}}]' if schema else ""
    )
    printed = subprocess.check_output([sys.executable, "-c", TRACE, tools], cwd=ROOT, text=True)
    assert {"gradio", "transformers", "subprocess", "regex"} & set(printed.split()) == needed
