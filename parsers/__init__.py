"""Streaming parsers for the reasoning and tool calls that language models write.

Everything in `__all__` is supported for good. The submodules are not public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .events import (
    Arguments,
    CallEnd,
    CallStart,
    Citation,
    Content,
    Diagnostic,
    Event,
    Reasoning,
    openai_delta,
)
from .formats import format_names
from .message import Message, ToolCall
from .stream import Snapshot, StreamParser, parse

if TYPE_CHECKING:
    from .detection import Detection, detect
    from .grammar import ebnf, structural_tag
    from .writing import write
else:
    # Parsing needs none of these, so a short-lived process does not wait for them.
    _ON_DEMAND = {
        "Detection": "detection",
        "detect": "detection",
        "ebnf": "grammar",
        "structural_tag": "grammar",
        "write": "writing",
    }

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_ON_DEMAND[name]}", __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_ON_DEMAND})


__version__ = "0.1.0"

__all__ = [
    "Arguments",
    "CallEnd",
    "CallStart",
    "Citation",
    "Content",
    "Detection",
    "Diagnostic",
    "Event",
    "Message",
    "Reasoning",
    "Snapshot",
    "StreamParser",
    "ToolCall",
    "detect",
    "ebnf",
    "format_names",
    "openai_delta",
    "parse",
    "structural_tag",
    "write",
]
