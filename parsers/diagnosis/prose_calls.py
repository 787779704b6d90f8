"""Calls that the parser took for content or reasoning."""

import re
from collections.abc import Iterator
from itertools import islice

from ..detection.markers import is_everyday, turn_tokens, used_markers
from ..detection.signs import tags_of
from ..readers.scalars import excerpt
from ..spelling import example
from ..stream import parse
from .call_shapes import CallText, maybe_call
from .finding import Diagnosis, model_fault
from .parsed import Parsed, Region

_MAX_REPORTED = 20
_CLOSER_NEXT = re.compile(r"[\s\]})]*+").match


def calls_in_content(parsed: Parsed) -> Iterator[Diagnosis]:
    regions = parsed.regions("content")
    found = ((region, call) for region in regions if (call := maybe_call(parsed, region)))
    for region, call in islice(found, _MAX_REPORTED):
        yield _as_content(parsed, call)
        if _lacks_its_opener(parsed, region, call):
            message = (
                f"The call to {excerpt(call.name)} has no {parsed.format.opening} before it. "
                "Parsers wait for that marker, so they send the whole call as content."
            )
            yield model_fault("missing_opener", message, call.start, call.end)
    if parsed.detected:
        yield from _unmarked_envelope(parsed)


def _as_content(parsed: Parsed, call: CallText) -> Diagnosis:
    format, opening = parsed.format, parsed.format.opening
    where = "has no marker" if opening else f"is not written as {format.name} expects"
    if call.fenced:
        where = "stands in a Markdown fence"
    elif call.tag:
        where = f"stands in {call.tag}"
    elif next(used_markers(parsed.text, max(call.start - 1, 0), call.end), None):
        where = "is not a whole call"
    needs = f", and {format.name} looks for {opening}" if opening else ""
    message = (
        f"The call to {excerpt(call.name)} reached the client as content: "
        f"{parsed.quote(call.start, call.end)} {where}{needs}."
    )
    finding = model_fault("call_as_content", message, call.start, call.end)
    if better := parsed.better_fit:
        return finding._replace(remedy=f"{finding.remedy} {better.format.name} would read it.")
    return finding


def _lacks_its_opener(parsed: Parsed, region: Region, call: CallText) -> bool:
    """The format's own markers stand in the call or right after it, but not its first one."""
    opening, own = parsed.format.opening, tags_of(parsed.format)
    if not opening or call.fenced or opening in parsed.text[region.start : call.end]:
        return False
    blanks = _CLOSER_NEXT(parsed.text, region.end)
    reach = (blanks.end() if blanks else region.end) + max(map(len, own), default=0)
    after = used_markers(parsed.text, call.start, reach, also=own)
    return any(
        found.marker in own
        and not is_everyday(found.marker)
        and found.marker not in (opening, *turn_tokens())
        for found in after
        if blanks and found.start <= blanks.end()
    )


def _unmarked_envelope(parsed: Parsed) -> Iterator[Diagnosis]:
    """Only a guess makes a format of bare JSON, and its keys say whether the guess is good."""
    format, text = parsed.format, parsed.text
    keys = format.spelling.keys
    if not (keys and parsed.message.tool_calls) or any(tag in text for tag in tags_of(format)):
        return
    usual = f'"{keys.arguments[0]}"'
    if usual not in text and any(f'"{key}"' in text for key in keys.arguments[1:]):
        message = (
            f"This call has no marker. {format.name} reads it, but its models write {usual}. "
            "If this is another model, it left out its <tool_call> or the like, and its own "
            "parser sends the call as content."
        )
        yield model_fault("missing_opener", message, 0, len(text))


def calls_in_reasoning(parsed: Parsed) -> Iterator[Diagnosis]:
    """Those that the format leaves there. The parser reports the ones that it recovers."""
    format, text = parsed.format, parsed.text
    for region in parsed.regions("reasoning")[:_MAX_REPORTED]:
        if name := _maybe_name_of_call(parsed, region):
            markers = used_markers(text, *region, also=tags_of(format))
            start = next((found.start for found in markers), region.start)
            closer = example(format.thinking.closer) if format.thinking else "its end"
            message = (
                f"The call to {excerpt(name)} lies inside the thinking block, with no {closer} "
                "before it. The client gets it as reasoning, and nothing is called."
            )
            yield model_fault("call_in_reasoning", message, start, region.end)


def _maybe_name_of_call(parsed: Parsed, region: Region) -> str | None:
    """Thinking often drafts a call in passing. One counts if it has markers, or nothing follows."""
    format, message = parsed.format, parsed.message
    markers = used_markers(parsed.text, *region, also=tags_of(format))
    if next(markers, None):
        thought = parsed.text[region.start : region.end]
        calls = parse(thought, format, tools=parsed.tools, starts_in_reasoning=False).tool_calls
        if calls:
            return calls[0].name
    elif message.tool_calls or message.content or parsed.was_cut_off:
        return None
    call = maybe_call(parsed, region)
    return call.name if call else None
