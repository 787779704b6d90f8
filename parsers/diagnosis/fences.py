"""Whose is a Markdown fence around a whole output: the paste's, or the model's?"""

from typing import Any

from ..detection import maybe_best_fit
from ..detection.damage import maybe_residue
from ..detection.markers import owners, used_markers
from ..format import Format
from ..formats import all_formats
from .call_shapes import maybe_call
from .parsed import Parsed, Region


def is_the_models_fence(
    inside: str, format: Format | None, tools: list[dict[str, Any]] | None
) -> bool:
    """It is if it holds a call that lacks the format's markers. No `format` means any."""
    if any(found.marker in owners() for found in used_markers(inside)):
        return False
    best = None if format else maybe_best_fit(inside, tools)
    if best and best.damage:
        return False
    reader = format or (best.format if best else all_formats()[0])
    parsed = Parsed(inside, reader, tools, False, "stop", detected=format is None)
    if parsed.message.tool_calls or parsed.message.unfinished:
        return format is None and _is_a_guess(inside, reader)
    if maybe_residue(inside, reader, tools):
        return False
    return maybe_call(parsed, Region(0, len(inside))) is not None


def _is_a_guess(inside: str, format: Format) -> bool:
    """Any model may write bare JSON, but only Llama's has the keys of its own format."""
    keys = format.spelling.keys
    return bool(keys and (format.spelling.array or f'"{keys.arguments[0]}"' not in inside))
