"""The parser's own diagnostics, with the text that each is about and what to do."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from ..detection.markers import owners
from ..detection.signs import tags_of
from ..events import Diagnostic
from ..format import Format
from ..message import ToolCall
from ..spelling import spell
from ..writing import spell_call
from .finding import MORE_TOKENS, Diagnosis, model_fault
from .parsed import Parsed

_CUT_OFF = ("cut_off_call", "cut_off_marker", "unclosed", "empty_wrapper")
_QUOTING = ("stray_text", "dropped", "broken_header", "built_in_tool", "empty_wrapper")
_CONSEQUENCES = {
    "missing_opener": "A parser that waits for that marker sends the whole call as content.",
    "call_in_reasoning": (
        "A parser that waits for the block's closer sends the whole call as reasoning."
    ),
}
# How much text to show before and after the place where a call breaks.
_BEFORE, _AFTER = 24, 36
_SHORTEST_STEM = 8


def reported(parsed: Parsed) -> Iterator[Diagnosis]:
    seen: set[str] = set()
    for diagnostic in parsed.message.diagnostics:
        kind, _, start, end = diagnostic
        if not (_is_only_a_note(parsed, diagnostic) or _follows_from(parsed, diagnostic, seen)):
            finding = model_fault(kind, _sentence(parsed, diagnostic), start, end)
            is_cut_off = parsed.was_cut_off and kind in _CUT_OFF
            yield finding._replace(remedy=MORE_TOKENS) if is_cut_off else finding
        seen.add(kind)


def notes(parsed: Parsed) -> list[str]:
    untyped = any(
        d.kind == "no_schema" and _is_only_a_note(parsed, d) for d in parsed.message.diagnostics
    )
    name, sentences = parsed.format.name, []
    if untyped:
        why = "Some values have no type in a schema" if parsed.tools else "No tools were given"
        sentences.append(f"{why}, and {name} does not write types, so those values stay strings.")
    is_bare_array = parsed.format.spelling.array and parsed.text.lstrip().startswith("[{")
    if parsed.detected and parsed.message.tool_calls and is_bare_array:
        sentences.append(
            f"{name} needs no marker before its calls. If this is Mistral's or Granite's output, "
            "its marker was stripped: decode with skip_special_tokens=False."
        )
    return sentences


def _is_only_a_note(parsed: Parsed, diagnostic: Diagnostic) -> bool:
    """A value's type is unknown through no fault of the model, unless it made the key up."""
    if diagnostic.kind != "no_schema":
        return False
    key = parsed.text[diagnostic.start : diagnostic.end]
    return not parsed.schemas or any(schema.declares(key) for schema in parsed.schemas.values())


def _follows_from(parsed: Parsed, diagnostic: Diagnostic, earlier: set[str]) -> bool:
    """The closer of a block that a call ended, or of a wrapper that never opened, is no news."""
    if diagnostic.kind != "stray_closer":
        return False
    closer = parsed.text[diagnostic.start : diagnostic.end].strip()
    if closer in [spell(block.closer).strip() for block in parsed.format.thinking_blocks]:
        return "call_in_reasoning" in earlier
    return "missing_opener" in earlier


def _sentence(parsed: Parsed, diagnostic: Diagnostic) -> str:
    kind, message, start, end = diagnostic
    if kind in _CONSEQUENCES:
        return f"{message} {_CONSEQUENCES[kind]}"
    if kind == "malformed_call":
        near = max(end - _BEFORE, 0), end + _AFTER
        return f"{message} The text there is {parsed.quote(*near)}.{_resemblance(parsed, *near)}"
    if kind == "stray_text" and message.startswith("This text"):
        return (
            f"{parsed.quote(start, end)} is part of no call or argument, so it was dropped. "
            f"{parsed.format.name} writes a call as {_sample_call(parsed.format)!r}."
            f"{_resemblance(parsed, start, min(end, start + _AFTER))}"
        )
    if kind in _QUOTING and message.startswith(("This", "The rest", "No call")):
        shown = parsed.quote(start, end if end > start else start + _AFTER)
        return f"{message} The text there is {shown}." if shown != "''" else message
    return message


@lru_cache(maxsize=64)
def _sample_call(format: Format) -> str:
    return spell_call(format, ToolCall("0", "get_time", '{"city": "Brest"}'))


def _resemblance(parsed: Parsed, start: int, end: int) -> str:
    """Models mix formats, and then write another's tag without its bracket."""
    near, own = parsed.text[start:end], tags_of(parsed.format)
    for stem, tag in _stems().items():
        if stem in near and tag not in near and not any(stem in marker for marker in own):
            return f" {stem!r} looks like part of {tag}, a marker of {owners()[tag][0]}."
    return ""


@cache
def _stems() -> dict[str, str]:
    stems = {re.sub(r"^\W+", "", tag): tag for tag in reversed(owners())}
    return {s: tag for s, tag in stems.items() if len(s) >= _SHORTEST_STEM and not s.isalpha()}
