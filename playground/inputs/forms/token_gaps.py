"""Whether a server's list of tokens is all that the model wrote.

Some servers drop the tokens of each chunk that their parser holds back. Taken for the output, such
a list would blame the model for the markers that it lacks, and hide a call that the server lost.
"""

from collections.abc import Iterable
from typing import NamedTuple

from parsers import parse
from parsers.inspection import diagnose, get_format, maybe_best_detection
from playground.inputs.paste import counted
from playground.model.messages import TEXT_FIELDS, AssistantMessage

# Enough of a text's start to tell whether the tokens have it.
_START = 20


class Evidence(NamedTuple):
    text: str
    sent: AssistantMessage
    # How many tokens the server counts beyond those that it lists, and one that ends the turn.
    unlisted: int | None
    # It listed tokens for which it sent nothing, or listed them all at once.
    lists_held_tokens: bool
    # A token before the last is blank, as a special token is when a server strips it.
    has_blanks: bool


def maybe_gap(evidence: Evidence) -> str | None:
    """What shows that tokens are missing, as a clause."""
    text, sent, unlisted, lists_held_tokens, has_blanks = evidence
    texts = [(field, "".join((sent[field] or "").split())) for field in TEXT_FIELDS]
    all_sent = "".join([*(t for _, t in texts), *(c["arguments"] for c in sent["tool_calls"])])
    if unlisted:
        return f"the server counts {counted(unlisted, 'token')} more than it lists"
    if "\ufffd" in text and "\ufffd" not in all_sent and not all_sent.isascii():
        return "it has lost the bytes of a character that is split over tokens"
    if unlisted == 0 and not has_blanks:
        return None
    written = "".join(text.split())
    for field, said in texts:
        if not (said[:_START] in written if lists_held_tokens else _is_within(said, written)):
            return f"the server sent {field} that is not in it"
    if not _is_within("".join(call["name"] or "" for call in sent["tool_calls"]), text):
        return "the server sent a call that is not in it"
    if (has_blanks or not lists_held_tokens) and _lacks_parts_of_calls(text, sent):
        return "it lacks tokens that the server's parser held back or stripped"
    return None


def is_proven(evidence: Evidence) -> bool:
    """Without a gap in sight, a whole call may still have been held back and lost."""
    has_calls = bool(evidence.sent["tool_calls"])
    return evidence.unlisted == 0 or evidence.lists_held_tokens or has_calls


def _lacks_parts_of_calls(text: str, sent: AssistantMessage) -> bool:
    best = maybe_best_detection(text)
    if best is None:
        return bool(sent["tool_calls"] or sent["reasoning"])
    format, ending = (
        get_format(best.format),
        "length" if sent["finish_reason"] == "length" else "stop",
    )
    found = diagnose(text, format, finish_reason=ending, detected=True).findings
    if any(each.kind not in ("no_schema", "cut_off_call") for each in found):
        return True
    ours = parse(text, format, finish_reason=ending)
    read = [*ours.tool_calls, *ours.unfinished]
    pairs = (
        ("".join(one.arguments.split()), "".join(other["arguments"].split()))
        for one, other in zip(read, sent["tool_calls"], strict=False)
    )
    return len(read) < len(sent["tool_calls"]) or any(
        a != b and _is_within(a, b) and not b.startswith(a) for a, b in pairs
    )


def _is_within(part: Iterable[str], whole: str) -> bool:
    """Its characters are there in the same order, perhaps with others between them."""
    rest = iter(whole)
    return all(character in rest for character in part)
