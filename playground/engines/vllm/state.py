"""Finds the state of vLLM's parsers, each of which keeps it somewhere else."""

import sys
from typing import Any

from ..host.worker.protocol import Locals, ParserState

# The Python-style parsers keep nothing between chunks: their stack and suffix are locals of these.
# Each had a leading underscore while every parser had a copy.
_PYTHON_FUNCTIONS = ("make_valid_python", "compute_tool_delta")
WATCHED = (*_PYTHON_FUNCTIONS, *(f"_{name}" for name in _PYTHON_FUNCTIONS))

_BUFFERS = (
    *("_buffer", "buffered_delta_text", "_stream_buffer", "_streaming_buffer", "text_buffer"),
    "buffer.buffer",
)
# Those of the state machine that newer parsers share.
_ENGINE_BUFFERS = (
    *("_deferred_reasoning", "_deferred_content"),
    *("_engine._message_header_buffer", "_engine._args_buffer"),
    *("_engine._lexer.buffer", "_engine._scanner._deferred_post_text"),
)


class StateReader:
    def __init__(self, driver: Any) -> None:
        self._parts = parts = driver.parts
        self._parser, self._tool, self._reasoning = parts.parser, parts.tool, parts.reasoning
        self._python: ParserState = (
            {"stack": [], "withheld_suffix": ""} if _is_pythonic(self._tool) else {}
        )

    def read(self, seen: Locals) -> ParserState:
        if choice := self._maybe_our_choice():
            ours = choice.snapshot()
            suffix, stack = ours.withheld_suffix, list(ours.stack)
            return {
                "state": ours.state,
                "stack": stack,
                "held": ours.held,
                "withheld_suffix": suffix,
            }
        state: ParserState = {**self._python_state(seen)}
        if self._parser or self._tool or self._reasoning:
            state["state"] = self._state()
        # What the tool parser holds came earlier in the text than what it has yet to be given.
        parts = dict.fromkeys([self._tool, self._reasoning])
        buffers = [text for part in parts for text in _buffers(part)]
        if buffers:
            state["held"] = "".join(buffers)
        return state

    def _maybe_our_choice(self) -> Any:
        """Chunkscope's own plugin shows its state as the built-in engine does."""
        relay = self._parts.relay
        choice = relay.choices.get(0) if relay else _at(self._parser, "choice")
        return choice if hasattr(choice, "snapshot") else None

    def _state(self) -> str:
        melody = getattr(self._parser, "_streaming", None)
        if hasattr(melody, "is_reasoning"):
            return "REASONING" if melody.is_reasoning() else "NOT_REASONING"  # type: ignore[union-attr]
        in_reasoning = self._reasoning and not self._reasoning_ended()
        active = self._reasoning if in_reasoning or not self._tool else self._tool
        if name := _at(_machine(active), "_engine.state.name"):
            return str(name)
        # With no state machine, all there is to show is which parser is being given the text.
        return "REASONING_PHASE" if in_reasoning else "CONTENT_OR_TOOL_PHASE"

    def _reasoning_ended(self) -> bool:
        """Older generators keep this themselves, as the harmony library does for gpt-oss."""
        harmony = self._parts.harmony or _at(self._parser, "_parser")
        if hasattr(harmony, "current_channel"):
            return bool(_at(harmony, "current_channel") != "analysis")
        by_parser = bool(_at(self._parser, "_stream_state.reasoning_ended"))
        return by_parser or any(self._parts.reasoning_ended or ())

    def _python_state(self, seen: Locals) -> ParserState:
        if self._python:
            seen = {name.removeprefix("_"): found for name, found in seen.items()}
            stack = seen.get("make_valid_python", {}).get("bracket_stack", self._python["stack"])
            suffix = seen.get("compute_tool_delta", {}).get("withheld_suffix")
            suffix = self._python["withheld_suffix"] if suffix is None else suffix
            self._python = {"stack": list(stack), "withheld_suffix": suffix}
        return self._python


def _is_pythonic(parser: object) -> bool:
    modules = (sys.modules.get(kind.__module__) for kind in type(parser).__mro__)
    return any(hasattr(module, name) for module in modules for name in WATCHED)


def _buffers(parser: Any) -> list[str]:
    """The text that a parser has put aside, oldest first. Empty if it has nowhere to put any."""
    if adapted := _machine(parser):
        values = [_at(adapted, path) for path in _ENGINE_BUFFERS]
    else:
        values = [_at(parser, path) for path in _BUFFERS]
    return [value for value in values if isinstance(value, str)]


def _machine(parser: Any) -> Any:
    """The state machine that a parser is, or that it adapts."""
    return parser if _at(parser, "_engine._lexer") else _at(parser, "_parser_engine")


def _at(value: Any, path: str) -> Any:
    """`None` in a release that has no such attribute."""
    for name in path.split("."):
        value = getattr(value, name, None)
    return value
