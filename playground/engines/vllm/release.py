"""Imports whichever release of vLLM is on the path, and finds its parts by looking for them."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ..host.worker.no_torch import is_stand_in, stand_in_for

CHAT = "entrypoints.openai.chat_completion"
# The modules that each part has lived in, newest first.
HOMES = {
    "OpenAIServingChat": (f"{CHAT}.serving", "entrypoints.openai.serving_chat"),
    "ChatCompletionRequest": (f"{CHAT}.protocol", "entrypoints.openai.protocol"),
    "ToolParserManager": ("tool_parsers", "entrypoints.openai.tool_parsers"),
    "ToolParser": ("tool_parsers", "entrypoints.openai.tool_parsers"),
    "ReasoningParserManager": ("reasoning",),
    "ReasoningParser": ("reasoning",),
    "Parser": ("parser.abstract_parser",),
    "BaseRenderer": ("renderers",),
    "OnlineRenderer": ("renderers.online_renderer",),
    "OpenAIServingRender": ("entrypoints.serve.render.serving",),
    "ModelConfig": ("config",),
    "RequestOutput": ("outputs",),
    "CompletionOutput": ("outputs",),
    "MistralTokenizer": ("tokenizers.mistral", "transformers_utils.tokenizer"),
    "get_encoding": ("entrypoints.openai.parser.harmony_utils", "entrypoints.harmony_utils"),
}


def load_release(plugin: str | None) -> dict[str, Any]:
    import_server()
    part("OpenAIServingChat")
    if plugin:
        load_plugin(Path(plugin))
    return {
        "version": importlib.import_module("vllm.version").__version__,
        "tool_parsers": registered(part("ToolParserManager"), "tool_parsers"),
        "reasoning_parsers": registered(part("ReasoningParserManager"), "reasoning_parsers"),
    }


def import_server() -> None:
    if is_own_environment() or not importlib.util.find_spec("vllm"):
        importlib.import_module("vllm")
        return
    # Old releases register models that the pinned transformers has since taken in.
    from_transformers("AutoConfig").register = lambda *_, **__: None
    import_with_stand_ins(import_without_platform)
    import_with_stand_ins(lambda: part("OpenAIServingChat"))


def is_own_environment() -> bool:
    """Where PyTorch is real, vLLM was installed with all that it needs."""
    return not is_stand_in(sys.modules.get("torch"))


def import_with_stand_ins(attempt: Callable[[], object]) -> Any:
    """Each release imports other libraries. A run that calls one of them is marked as in doubt."""
    while True:
        try:
            return attempt()
        except ModuleNotFoundError as error:
            library = (error.name or "vllm").partition(".")[0]
            if is_own_environment() or importlib.util.find_spec(library):
                raise
            stand_in_for(library)


def import_without_platform() -> None:
    """vLLM must not find the machine's GPU, or it loads code for it that needs PyTorch."""
    spec: Any = importlib.util.find_spec("vllm")
    package = sys.modules.setdefault("vllm", importlib.util.module_from_spec(spec))
    platforms: Any = importlib.import_module("vllm.platforms")
    platforms._current_platform = platforms.interface.UnspecifiedPlatform()
    spec.loader.exec_module(package)


def registered(manager: Any, table: str) -> list[str]:
    lists_them = hasattr(manager, "list_registered")
    return sorted(manager.list_registered() if lists_them else getattr(manager, table))


def parser_class(kind: str, name: str) -> Any:
    """`kind` is `tool` or `reasoning`. Newer releases import a parser on first use."""
    manager = part(f"{kind.capitalize()}ParserManager")
    return import_with_stand_ins(lambda: getattr(manager, f"get_{kind}_parser")(name))


def load_plugin(path: Path) -> None:
    """vLLM's own loader only logs a failure, and its cached bytecode can hide a quick edit."""
    module = sys.modules["parser_plugin"] = ModuleType("parser_plugin")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))


def from_transformers(name: str) -> Any:
    return getattr(importlib.import_module("transformers"), name)


def part(name: str) -> Any:
    if (found := maybe_part(name)) is None:
        raise ImportError(f"This release has no {name} in any place where Chunkscope knows it.")
    return found


@cache
def maybe_part(name: str) -> Any:
    """A home that exists and fails to import is an error, and not a part that the release lacks."""
    root = Path(sys.modules["vllm"].__path__[0])
    for home in HOMES[name]:
        path = root.joinpath(*home.split("."))
        if path.with_suffix(".py").exists() or (path / "__init__.py").exists():
            found = getattr(importlib.import_module(f"vllm.{home}"), name, None)
            if found is not None:
                return found
    return None
