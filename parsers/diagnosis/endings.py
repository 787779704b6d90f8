"""Outputs that end too soon, or that give the client nothing."""

import re
from collections.abc import Iterator

from ..detection.markers import owners
from ..detection.signs import tags_of
from ..readers.scalars import excerpt
from .finding import MORE_TOKENS, Diagnosis, model_fault
from .parsed import Parsed

_BEGUN_CALL = re.compile(r"""\[?\s*\{\s*"(?:name|type|parameters|arguments)"|\[?[\w.-]+\(""").match
_BEGUN_TAG = re.compile(r"[<\[][^\s<>\[\]]{4,40}\Z").search
_MORE_THAN_A_THOUGHT = (
    "Check the chat template and the stop tokens. If the prompt did not open the thinking block, "
    "this text is the answer, and its closer is stray."
)


def cut_off_as_prose(parsed: Parsed) -> Iterator[Diagnosis]:
    """The stream ended while the parser could not yet tell, so it released the text as prose."""
    message, end = parsed.message, len(parsed.text.rstrip())
    begun = _BEGUN_TAG(parsed.text, max(end - 64, 0), end)
    tail = parsed.held.strip() or (begun[0] if begun else "")
    texts = {"content": message.content, "reasoning": message.reasoning}
    channel = next((key for key, text in texts.items() if (text or "").rstrip().endswith(tail)), "")
    if not (tail and channel):
        return
    tags = (*tags_of(parsed.format), parsed.format.opening, *(owners() if begun else ()))
    marker = next((tag for tag in tags if tag.startswith(tail)), None)
    if marker and (parsed.was_cut_off or (len(tail) > 2 and tail != marker and not tail.isalpha())):
        kind, what = "cut_off_marker", f"the start of {marker}"
    elif parsed.held and (_BEGUN_CALL(tail) or (parsed.was_cut_off and not tail.isalpha())):
        kind, what = "cut_off_call", "the start of a call"
    else:
        return
    sentence = f"The output ends in {excerpt(tail)}, {what}. The client gets it as {channel}."
    finding = model_fault(kind, sentence, end - len(tail), end)
    yield finding._replace(remedy=MORE_TOKENS) if parsed.was_cut_off else finding


def maybe_nothing_sent(parsed: Parsed) -> Diagnosis | None:
    """For an output with no other finding, in which markers promise what never comes."""
    message, markers = parsed.message, parsed.regions("marker")
    if message.tool_calls or not markers:
        return None
    last = parsed.quote(*markers[-1])
    if parsed.was_cut_off and not message.content:
        sentence = f"The output ends after {last}, before any call or answer."
        return model_fault("cut_off_marker", sentence, *markers[-1])._replace(remedy=MORE_TOKENS)
    if parsed.format.layout.between:
        return _maybe_call_to_nobody(parsed)
    # The same token may open the blocks around prose too.
    opening, prose = parsed.format.opening, parsed.format.layout.content[0]
    for start, end in markers:
        if opening and opening in parsed.text[start:end] and opening not in prose:
            return model_fault("empty_wrapper", f"No call follows {opening}.", start, end)
    if message.reasoning and not message.content:
        sentence = (
            f"The output stops at {last}, so the client gets reasoning but no answer or call."
        )
        finding = model_fault("no_answer", sentence, *markers[-1])
        return finding._replace(remedy=_MORE_THAN_A_THOUGHT)
    return None


def _maybe_call_to_nobody(parsed: Parsed) -> Diagnosis | None:
    """Where a turn is a series of messages, one may end as a call and have no recipient."""
    end_of_call = str(parsed.format.spelling.between[0])
    for start, end in parsed.regions("content"):
        if parsed.text.startswith(end_of_call, end):
            sentence = (
                f"{parsed.quote(start, end)} ends in {end_of_call}, as a call does, but its header "
                "names no tool. The client gets it as content."
            )
            return model_fault("call_as_content", sentence, start, end)
    return None
