"""Starts a worker: `python boot.py SOURCE edited|fixed ENGINE TORCH [PLUGIN]`.

It imports the folder of engines as a package, without putting anything on the engine's path.
SOURCE, unless it is empty, is the folder of a release or a checkout, and goes first on that path.
"""

import importlib
import importlib.util
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

PACKAGE = "chunkscope_engines"


def boot(source: str, kind: str, *arguments: str) -> None:
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    if source:
        sys.path.insert(0, source)
    plugins = arguments[2:]
    if kind == "edited" or plugins:
        _notice_quick_edits(source if kind == "edited" else None, [Path(p).parent for p in plugins])
    spec = importlib.util.spec_from_file_location(PACKAGE, folder.parents[1] / "__init__.py")
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{PACKAGE}.host.worker.main").main(*arguments)


def _notice_quick_edits(checkout: str | None, plugin_folders: list[Path]) -> None:
    """Cached bytecode is dated in whole seconds, which hides an edit that keeps a file's size."""

    def path_stats(_: SourceFileLoader, path: str) -> dict[str, Any]:
        state = os.stat(path)  # noqa: PTH116
        is_in_checkout = checkout and path.startswith(checkout) and "site-packages" not in path
        is_edited = is_in_checkout or Path(path).parent in plugin_folders
        return {"mtime": state.st_mtime_ns if is_edited else state.st_mtime, "size": state.st_size}

    SourceFileLoader.path_stats = path_stats  # type: ignore[method-assign, assignment]


if __name__ == "__main__":
    boot(*sys.argv[1:])
