"""Finds the parts of the release that loaded the plugin, and what that release can do."""

import inspect
import re
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Any

OLDEST = (0, 8, 5)
_OPENAI = "entrypoints.openai"
_PROTOCOLS = ("entrypoints.generate.base", f"{_OPENAI}.engine", _OPENAI)
# The modules that each part has lived in, newest first. Any other is a class of the protocol.
_HOMES = {
    "OpenAIServingChat": (f"{_OPENAI}.chat_completion.serving", f"{_OPENAI}.serving_chat"),
    "ChatStreamProcessor": (f"{_OPENAI}.chat_completion.stream_processor",),
    "ToolParser": ("tool_parsers", f"{_OPENAI}.tool_parsers"),
    "ToolParserManager": ("tool_parsers", f"{_OPENAI}.tool_parsers"),
    "get_function_tools": ("tool_parsers.utils",),
    "ReasoningParser": ("reasoning",),
    "ReasoningParserManager": ("reasoning",),
    "ReasoningEnd": ("parser.engine.parser_engine",),
    "DelegatingParser": ("parser.abstract_parser",),
    "ParserManager": ("parser.parser_manager",),
    "StructuredOutputsParams": ("sampling_params",),
}
GENERATORS = ("chat_completion_stream_generator", "chat_completion_full_generator")
NO_HARMONY = "vLLM reads gpt-oss with its own Harmony code. Start it without Chunkscope's parsers."


@cache
def part(name: str) -> Any:
    """`None` if the release has no such part."""
    for home in _HOMES.get(name) or [f"{package}.protocol" for package in _PROTOCOLS]:
        try:
            module = import_module(f"vllm.{home}")
        except ModuleNotFoundError as error:
            if not f"vllm.{home}.".startswith(f"{error.name}."):
                raise
        else:
            if hasattr(module, name):
                return getattr(module, name)
    return None


def takes(owner: object, method: str, *parameters: str) -> bool:
    function = getattr(owner, method, None)
    return bool(function) and set(parameters) <= inspect.signature(function).parameters.keys()  # type: ignore[arg-type]


# One object reads a reply for every route, and is given its token ids and told when it ends.
HAS_ONE_PARSER = (
    takes(part("DelegatingParser"), "parse_delta", "delta_token_ids", "finished")
    and takes(part("DelegatingParser"), "parse", "model_output_token_ids")
    and takes(part("ParserManager"), "get_parser", "tool_parser_name", "reasoning_parser_name")
)
# That object is also shown the prompt, and the chat route reports a cut as `length`.
HAS_STREAM_PROCESSOR = (
    HAS_ONE_PARSER
    and takes(part("DelegatingParser"), "set_prompt_token_ids")
    and takes(part("ChatStreamProcessor"), "step", "finish_reason")
)


def check() -> None:
    version = import_module("vllm.version").__version__
    number = tuple(map(int, re.findall(r"\d+", version)[:3]))
    # A build from a checkout with no tags calls itself 0.1.dev, or just dev.
    is_too_old = "dev" not in version and number < OLDEST
    chat = part("OpenAIServingChat")
    can_relay = all(takes(chat, g, "request", "result_generator", "tokenizer") for g in GENERATORS)
    has_parts = all(map(part, ("ToolParser", "ReasoningParser", "DeltaMessage", "FunctionCall")))
    if is_too_old or not (has_parts and (HAS_STREAM_PROCESSOR or can_relay)):
        raise RuntimeError(
            f"Chunkscope's plugin cannot serve vLLM {version}, whose server it does not know, so "
            f"it registers no parser. It needs {'.'.join(map(str, OLDEST))} or later; for a "
            "release that is newer than the plugin, write it again with a newer Chunkscope."
        )


def wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` is given the method as it was, and then its arguments. Doing it twice is safe."""
    mark = f"_{__name__.partition('.')[0]}_{name}"
    if hasattr(owner, mark):
        return
    setattr(owner, mark, True)
    method = inspect.getattr_static(owner, name)
    is_class_method = isinstance(method, classmethod)
    original = method.__func__ if is_class_method else method

    @wraps(original)
    def wrapped(*args: Any, **kwargs: Any) -> Any:
        return wrapper(original, *args, **kwargs)

    setattr(owner, name, classmethod(wrapped) if is_class_method else wrapped)
