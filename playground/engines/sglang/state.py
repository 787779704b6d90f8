"""Reads the state of SGLang's detectors.

They keep buffers and flags, under names that differ from one to the next, and neither a bracket
stack nor a withheld suffix. Few have a state of their own, so it is named after their flags.
"""

from enum import Enum

from ..host.worker.protocol import Locals, ParserState
from .driver import Driver

WATCHED = ()

# In the order of the input.
_BUFFERS = ("_normal_text_buffer", "_buffer", "_buf")
# A detector that keeps text after reading it marks how far it has got.
_CURSORS = ("parsed_pos", "_cursor", "_sent_normal_idx", "_tool_pos")
_STATES = ("_stream_state", "_state")
_IN_CALLS = (
    "is_inside_tool_call",
    "_in_tool_call",
    "_in_tool_calls",
    "_in_tool_block",
    "_in_tools_block",
    "_in_call",
    "_inside_call",
    "_inside_tool_group",
)


class StateReader:
    def __init__(self, driver: Driver) -> None:
        roots = driver.roots()
        self._tool, self._reasoning = roots.get("tool"), roots.get("reasoning")
        self._is_compiled = "recipe" in roots
        self._ergo = roots.get("ergo")

    def read(self, seen: Locals) -> ParserState:
        if self._is_compiled:
            return {}
        if self._ergo:
            return {"state": _ergo_state(self._ergo)}
        # The detectors of Chunkscope's own plugin read with the built-in parser.
        turns = (getattr(each, "turn", None) for each in (self._tool, self._reasoning))
        if turn := next(filter(None, turns), None):
            snapshot = turn.parser.snapshot()
            return {"state": snapshot.state, "held": snapshot.held}
        # gpt-oss's reasoning detector leaves the buffering to a parser of its own.
        owners = (self._tool, self._reasoning, getattr(self._reasoning, "parser", None))
        held = "".join(map(_unread, owners))
        return {"state": self._flagged() or ("BUFFERING" if held else "CONTENT"), "held": held}

    def _flagged(self) -> str | None:
        if self._in_reasoning():
            return "REASONING"
        inside = [getattr(self._tool, name) for name in _IN_CALLS if hasattr(self._tool, name)]
        if inside and not any(inside):
            return None
        if getattr(self._tool, "current_tool_name_sent", False):
            own = (getattr(self._tool, name, None) for name in _STATES)
            return next((state.name for state in own if isinstance(state, Enum)), "TOOL_ARGS")
        return "TOOL_CALL" if inside else None

    def _in_reasoning(self) -> bool:
        """gpt-oss's detector never clears the usual flag, and Cohere's sets another instead."""
        detector = self._reasoning
        stale = hasattr(detector, "parser") or getattr(detector, "_reasoning_done", False)
        return not stale and getattr(detector, "_in_reasoning", False)


def _ergo_state(parser: object) -> str:
    if getattr(parser, "_in_reasoning", False):
        return "REASONING"
    return "CONTENT" if getattr(parser, "_payload_ids", None) is None else "TOOL_CALL"


def _unread(owner: object) -> str:
    buffers = (getattr(owner, name, None) for name in _BUFFERS)
    cursors = (getattr(owner, name, None) for name in _CURSORS)
    start = max((cursor for cursor in cursors if isinstance(cursor, int)), default=0)
    return "".join(buffer for buffer in buffers if isinstance(buffer, str))[max(start, 0) :]
