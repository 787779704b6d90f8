"""Loads a file as SGLang loads the entry point of a plugin, in the group `sglang.srt.plugins`."""

import ast
import inspect
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from .loading import SERVING, UNUSED_MODULES, import_server

HOOKS = "sglang.srt.plugins.hook_registry"
PLUGIN_MODULE = "sglang_plugin"
NO_HOOKS = "This release has no sglang.srt.plugins. Patch a class by assigning to its attribute."
# A file does not say which function its entry point names, so these are tried first.
ENTRY_NAMES = ("register", "register_plugin", "plugin", "load_plugin")


def load_plugin_file(path: Path) -> None:
    """SGLang logs a plugin's failure and goes on without it. Here that is an error."""
    # The server loads plugins before this module, which so sees a class that one has replaced.
    del sys.modules[SERVING]
    delattr(sys.modules[SERVING.rpartition(".")[0]], "serving_chat")
    tree = ast.parse(path.read_bytes(), str(path))
    module = sys.modules[PLUGIN_MODULE] = ModuleType(PLUGIN_MODULE)
    # As a package, so that it can import the files beside it relatively.
    vars(module).update(__file__=str(path), __path__=[str(path.parent)], __package__=PLUGIN_MODULE)
    try:
        exec(compile(tree, path, "exec"), vars(module))
        if entry := _maybe_entry_function(module, tree):
            entry()
    except ModuleNotFoundError as error:
        if error.name == HOOKS.rpartition(".")[0]:
            raise ValueError(NO_HOOKS) from error
        raise
    if hooks := sys.modules.get(HOOKS):
        _apply_hooks(hooks.HookRegistry)
    import_server()


def _maybe_entry_function(module: ModuleType, tree: ast.Module) -> Any:
    """A public function that needs no argument, and that the file itself does not call."""
    nodes = list(ast.walk(tree))
    scripts = [node for node in nodes if isinstance(node, ast.If) and _is_main_check(node.test)]
    as_script = {id(node) for script in scripts for node in ast.walk(script)}
    used = {node.id for node in nodes if isinstance(node, ast.Name) and id(node) not in as_script}
    names = [
        node.name
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and not node.name.startswith(("_", "test_", "main"))
        and node.name not in used
        and (node.name in ENTRY_NAMES or not node.decorator_list)
        and _needs_no_argument(vars(module).get(node.name))
    ]
    names = [name for name in ENTRY_NAMES if name in names][:1] or names
    if len(names) > 1:
        raise ValueError(
            "It has several functions that its entry point might name: "
            f"{', '.join(names)}. Name the right one register."
        )
    return getattr(module, names[0]) if names else None


def _is_main_check(test: ast.expr) -> bool:
    return ast.unparse(test) == "__name__ == '__main__'"


def _needs_no_argument(function: Any) -> bool:
    try:
        inspect.signature(function).bind()
    except TypeError:
        return False
    return True


def _apply_hooks(registry: Any) -> None:
    """Hooks on the parts of the server that do not run here have nothing to apply to."""
    for target in list(registry._hooks):
        if target.startswith(tuple(f"{module}." for module in UNUSED_MODULES)):
            del registry._hooks[target]
    failures: list[tuple[object, BaseException | None]] = []
    logger = import_module(HOOKS).logger
    logger.exception = lambda _, target=None, *__: failures.append((target, sys.exc_info()[1]))
    try:
        registry.apply_hooks()
    finally:
        del logger.exception
    if failures:
        target, error = failures[0]
        raise ValueError(f"The hook on {target} cannot be applied: {error}")
