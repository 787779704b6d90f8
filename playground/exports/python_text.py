"""Writes Python source: values as literals, and modules joined into one file."""

import ast
import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeGuard

_WIDTH = 100
# Python refuses 200 nested brackets, and indentation stops helping long before that.
_MAX_DEPTH = 24


def literal(value: Any, depth: int = 0) -> str:
    """An expression for a JSON value. `repr` escapes whatever a source file cannot hold."""
    nested = isinstance(value, dict | list)
    if (nested and depth > _MAX_DEPTH) or (isinstance(value, float) and not math.isfinite(value)):
        return f"json.loads({json.dumps(value)!r})"
    if not nested:
        return repr(value)
    if isinstance(value, dict):
        opener, closer = "{}"
        parts = [f"{key!r}: {literal(entry, depth + 1)}" for key, entry in value.items()]
    else:
        opener, closer = "[]"
        parts = [literal(entry, depth + 1) for entry in value]
    line, indent = ", ".join(parts), "    " * depth
    # A quarter of the width is left for the key or the name in front.
    if "\n" not in line and len(indent + line) < _WIDTH * 3 // 4:
        return opener + line + closer
    return f"{opener}\n" + "".join(f"{indent}    {part},\n" for part in parts) + indent + closer


def with_imported(paths: Iterable[Path]) -> list[Path]:
    """The modules and all that they import relatively: each once, after those that it needs."""
    ordered: dict[Path, None] = {}
    for path in paths:
        relative = [node for node in _imports(ast.parse(path.read_bytes())) if _is_relative(node)]
        ordered |= dict.fromkeys([*with_imported(_source(path, node) for node in relative), path])
    return list(ordered)


def split_module(path: Path) -> tuple[list[str], str]:
    """A module's absolute imports, and its body with its docstring as a comment."""
    source = path.read_text(encoding="utf-8")
    module = ast.parse(source)
    imports = _imports(module)
    heading = [f"# {line}".rstrip() for line in (ast.get_docstring(module) or "").splitlines()]
    body = "\n".join(source.split("\n")[(imports or module.body[:1])[-1].end_lineno :]).strip()
    absolute = [ast.unparse(node) for node in imports if not _is_relative(node)]
    return absolute, "\n".join([*heading, "", body])


def _imports(module: ast.Module) -> list[ast.stmt]:
    return [node for node in module.body if isinstance(node, ast.Import | ast.ImportFrom)]


def _is_relative(node: ast.stmt) -> TypeGuard[ast.ImportFrom]:
    return isinstance(node, ast.ImportFrom) and node.level > 0


def _source(importer: Path, node: ast.ImportFrom) -> Path:
    """Joined modules share one namespace, so they import names, and never a module or an alias."""
    assert node.module, ast.unparse(node)
    assert not any(name.asname for name in node.names), ast.unparse(node)
    return importer.parents[node.level - 1].joinpath(*node.module.split(".")).with_suffix(".py")
