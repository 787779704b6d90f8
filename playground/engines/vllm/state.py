"""Finds the state of vLLM's parsers, each of which keeps it somewhere else."""

import sys
from typing import Any

from ..host.worker.protocol import Locals, ParserState

# The Python-style parsers keep nothing between chunks: their stack and suffix are locals of these.
WATCHED = ("make_valid_python", "compute_tool_delta")

_BUFFERS = ("_buffer", "buffered_delta_text", "_stream_buffer", "_streaming_buffer", "text_buffer")


class StateReader:
    def __init__(self, driver: Any) -> None:
        self._parser = driver.parser
        self._tool = getattr(driver.parser, "tool_parser", None)
        self._reasoning = getattr(driver.parser, "reasoning_parser", None)
        self._python: ParserState = (
            {"stack": [], "withheld_suffix": ""} if _is_pythonic(self._tool) else {}
        )

    def read(self, seen: Locals) -> ParserState:
        state: ParserState = {**self._python_state(seen)}
        if self._parser is not None:
            state["state"] = self._state()
        # What the tool parser holds came earlier in the text than what it has yet to be given.
        buffers = [text for part in (self._tool, self._reasoning) for text in _buffers(part)]
        if buffers:
            state["held"] = "".join(buffers)
        return state

    def _state(self) -> str:
        melody = getattr(self._parser, "_streaming", None)
        if hasattr(melody, "is_reasoning"):
            return "REASONING" if melody.is_reasoning() else "NOT_REASONING"  # type: ignore[union-attr]
        in_reasoning = self._reasoning and not self._parser._stream_state.reasoning_ended
        active = self._reasoning if in_reasoning or not self._tool else self._tool
        if adapted := getattr(active, "_parser_engine", None):
            return str(adapted._engine.state.name)
        # With no state machine, all there is to show is which parser is being given the text.
        return "REASONING_PHASE" if in_reasoning else "CONTENT_OR_TOOL_PHASE"

    def _python_state(self, seen: Locals) -> ParserState:
        if self._python:
            stack = seen.get("make_valid_python", {}).get("bracket_stack", self._python["stack"])
            suffix = seen.get("compute_tool_delta", {}).get("withheld_suffix")
            suffix = self._python["withheld_suffix"] if suffix is None else suffix
            self._python = {"stack": list(stack), "withheld_suffix": suffix}
        return self._python


def _is_pythonic(parser: object) -> bool:
    modules = (sys.modules.get(kind.__module__) for kind in type(parser).__mro__)
    return any(hasattr(module, "make_valid_python") for module in modules)


def _buffers(parser: Any) -> list[str]:
    """The text that a parser has put aside, oldest first. Empty if it has nowhere to put any."""
    if adapted := getattr(parser, "_parser_engine", None):
        engine = adapted._engine
        return [
            adapted._deferred_reasoning,
            adapted._deferred_content,
            engine._message_header_buffer,
            engine._args_buffer,
            engine._lexer.buffer,
            engine._scanner._deferred_post_text,
        ]
    values = [getattr(parser, name, None) for name in _BUFFERS]
    values.append(getattr(getattr(parser, "buffer", None), "buffer", None))  # olmo3
    return [value for value in values if isinstance(value, str)]
