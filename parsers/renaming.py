"""A format that is another with its markers renamed."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from .format import Format
from .readers.dialects import Dialect
from .spelling import Keys, Slot
from .states import Edge, State
from .terminals import Capture, Pattern

# The fields that hold names and facts rather than markers.
_NOT_MARKERS = {
    Format: {"name", "summary", "models", "start", "start_in_reasoning", "ids", "residue"}
    | {"vllm", "sglang", "vllm_reasoning", "sglang_reasoning"},
    State: {"name", "broken"},
    Capture: {"name", "escapes"},
    Dialect: {"name", "quotes", "written_as", "objects"},
}
_FORGOTTEN: dict[str, Any] = {
    "vllm": (),
    "sglang": (),
    "vllm_reasoning": None,
    "sglang_reasoning": None,
    "residue": None,
}


def renamed(base: Format, name: str, markers: Mapping[str, str], **facts: Any) -> Format:
    """`markers` maps old to new. A single token is also renamed inside the markers that hold it."""
    tokens = sorted((old for old in markers if old in base.tokens), key=len, reverse=True)
    inside = re.compile("|".join(map(re.escape, tokens)) or "(?!)")

    def walk(value: Any) -> Any:
        if isinstance(value, str):
            return markers.get(value) or inside.sub(lambda match: markers[match[0]], value)
        if isinstance(value, Edge):
            return value._replace(terminal=walk(value.terminal))
        if isinstance(value, Pattern | Slot | Keys):
            return value
        if isinstance(value, tuple | frozenset):
            return getattr(value, "_make", type(value))(map(walk, value))
        if not is_dataclass(value) or isinstance(value, type):
            return value
        kept = _NOT_MARKERS.get(type(value), ())
        names = [field.name for field in fields(value) if field.name not in kept]
        return replace(value, **{name: walk(getattr(value, name)) for name in names})

    format: Format = walk(base)
    return replace(format, name=name, **(_FORGOTTEN | facts))
