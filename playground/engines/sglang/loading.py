"""Imports a release's serving code, without what only a GPU server needs."""

import re
import sys
import traceback
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..host.worker.no_torch import stand_in_for

SERVING = "sglang.srt.entrypoints.openai.serving_chat"
PARSING_MODULES = re.compile(r"\.openai\.|function_call|parser|\.environ$")
# Naming those that are known saves a failed import for each.
UNUSED_LIBRARIES = ("IPython", "fastapi", "jinja2", "psutil")
# These run a model or a client, or set up a GPU. Importing them takes seconds, or fails.
UNUSED_MODULES = (
    "sglang._mps_stub",
    "sglang._platform_stubs",
    "sglang._triton_stub",
    "sglang.api",
    "sglang.lang",
    "sglang.kernels",
    "sglang.srt.arg_groups.overrides",
    "sglang.srt.configs",
    "sglang.srt.conversation",
    "sglang.srt.distributed",
    "sglang.srt.layers",
    "sglang.srt.managers",
    "sglang.srt.models",
    "sglang.srt.multimodal",
    "sglang.srt.observability",
    "sglang.srt.parser.conversation",
    "sglang.srt.server_args",
    "sglang.srt.utils",
)


def import_server() -> None:
    """Whatever else keeps it from being imported gets a stand-in too, and their use is watched."""
    _replace_modules(*UNUSED_MODULES)
    stand_in_for(*UNUSED_LIBRARIES)
    replaced = set()
    while SERVING not in sys.modules:
        try:
            import_module(SERVING)
        except Exception as error:
            obstacle = _maybe_obstacle(error)
            if not obstacle or obstacle in replaced:
                raise
            replaced.add(obstacle)
            _replace_modules(obstacle)
            _forget_orphans()
    # This is from a module with a stand-in, and a response must have a real dictionary.
    vars(serving_module())["build_endpoint_weight_version_metadata"] = lambda *_, **__: {}


def _replace_modules(*names: str) -> None:
    stand_in_for(*names)
    # Some are there, so their stand-ins have to come before Python's own finders.
    sys.meta_path.insert(0, sys.meta_path.pop())


def _forget_orphans() -> None:
    """A package whose import failed leaves its modules behind, and they would not rejoin it."""
    for name in sorted(name for name in sys.modules if name.startswith("sglang.")):
        if name.rpartition(".")[0] not in sys.modules:
            del sys.modules[name]


def _maybe_obstacle(error: Exception) -> str | None:
    """A library that SGLang lacks, or a module of its own that fails and is not about parsing."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = [
        frame.f_globals["__name__"] for frame in frames if frame.f_code.co_name == "<module>"
    ]
    if not (modules and modules[-1].partition(".")[0] == "sglang"):
        return None
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        return error.name
    is_needed = PARSING_MODULES.search(modules[-1]) or SERVING.startswith(modules[-1])
    return None if is_needed or isinstance(error, SyntaxError) else str(modules[-1])


def serving_module() -> Any:
    """It also has the parsers' classes, whose own modules have moved between releases."""
    return sys.modules[SERVING]


def sglang_folder() -> Path:
    spec = find_spec("sglang")
    if not (spec and spec.submodule_search_locations):
        raise ModuleNotFoundError("No module named 'sglang'")
    return Path(spec.submodule_search_locations[0])


def source_of(path: str) -> str:
    return (sglang_folder() / path).read_text(encoding="utf-8")


def has_source(path: str) -> bool:
    return (sglang_folder() / path).exists()
