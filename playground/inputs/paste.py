"""What was found in a paste."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, Literal, NamedTuple, TypeVar

from playground.inputs.reports.report import Report
from playground.model.errors import InputError
from playground.model.messages import Delta
from playground.model.served import Served
from playground.model.trace import Cause, Trace

_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
_LONGEST_ERROR = 300
# The findings that only a paste can show.
PASTE_KINDS = (
    "damaged_capture",
    "unknown_dialect",
    "server_error",
    "partial_quote",
    "missing_index",
)
# Those about the order and shape of the events of the Messages and Responses APIs.
EVENT_KINDS = (
    "missing_start",
    "missing_end",
    "repeated_start",
    "event_after_end",
    "unopened_block",
    "closed_block",
    "unclosed_block",
    "wrong_delta_type",
    "repeated_index",
    "changed_index",
    "changed_id",
    "done_differs",
    "wrong_sequence",
    "sequence_gap",
)

Item = TypeVar("Item")


class Quote(NamedTuple):
    """What a server's error quotes of the output."""

    text: str
    lacks_start: bool = False
    lacks_end: bool = False
    # The format that the server implies, where damage would mislead detection.
    format: str | None = None
    # It is the tokens that were listed before the error, which took the place of the last one.
    is_listed: bool = False


class PasteFinding(NamedTuple):
    """A fault that shows in the paste itself, and not in the output that is taken from it."""

    kind: str
    # `None` blames the model if our parser finds fault with the output too, or else the parser.
    cause: Cause | None
    message: str
    remedy: str | None = None
    # The delta that shows it. Without one, it is about the whole paste.
    step: int | None = None
    quote: Quote | None = None
    # The output before this offset is as the model wrote it, so what is wrong there still counts.
    since: int = 0


class Paste(NamedTuple):
    """The model's output, with its chunks' end offsets if the paste recorded them."""

    text: str
    cuts: tuple[int, ...] | None = None
    notes: tuple[str, ...] = ()
    # The ids of each recorded chunk's tokens, where they are known.
    token_ids: tuple[tuple[int, ...], ...] | None = None
    # If a server has already parsed the output: its deltas. `text` is then only their content.
    deltas: tuple[Delta, ...] | None = None
    # As the paste recorded it, so it may also be `tool_calls`.
    finish_reason: str | None = None
    # The saved trace that the paste is, if it is one.
    trace: Trace | None = None
    # The paste with its Markdown fence, if that may be part of the model's output.
    fenced: str | None = None
    findings: tuple[PasteFinding, ...] = ()
    # How many replies the paste holds, of which this is one.
    captures: int = 1
    # What a chat template made of the request that the output answers.
    prompt: str | None = None
    # Why a run that finds no call cannot be called sound, if it cannot.
    doubt: str | None = None
    # For each of `deltas`, the event as it was sent, if that is no Chat Completions chunk.
    events: tuple[str, ...] = ()
    # If `text` is from the tokens that a server listed: what it sent for each of them.
    served: Served | None = None
    # `text` is what an error quotes of a call, without the markers that the model wrote around it.
    unmarked: Literal["arguments", "call"] | None = None
    # The bug report that the output was taken from.
    report: Report | None = None


def from_chunks(chunks: Sequence[str], form: str, **more: Any) -> Paste:
    chunks = _join_surrogate_pairs(chunks)
    text = "".join(chunks)
    note = f"Read {form} as {counted(len(chunks), 'recorded chunk')}."
    return Paste(text, tuple(accumulate(map(len, chunks))) if text else (), (note,), **more)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def choose(captures: Sequence[Item], number: int | None) -> Item:
    """Captures are counted from 1, and the first is the default."""
    if number is not None and not 1 <= number <= len(captures):
        held = counted(len(captures), "capture")
        raise InputError(f"There is no capture {number}: the input holds {held}.")
    return captures[(number or 1) - 1]


def damaged_capture(
    message: str,
    remedy: str = "Save the reply to a file, as with curl -o, and open that: terminals wrap lines.",
) -> PasteFinding:
    return PasteFinding("damaged_capture", "setup", message, remedy)


def unknown_dialect(message: str) -> PasteFinding:
    remedy = "Capture the reply from /v1/chat/completions, or the raw text from /v1/completions."
    return PasteFinding("unknown_dialect", "setup", message, remedy)


def server_error(said: str, cause: Cause | None = "parser") -> PasteFinding:
    quoted = " ".join(said[:_LONGEST_ERROR].split()) + "…" * (len(said) > _LONGEST_ERROR)
    message = f"The server sent an error: {quoted}{'.' * (not quoted.endswith(('.', '…')))}"
    remedy = "Look for the cause in the server's log." if cause == "parser" else None
    return PasteFinding("server_error", cause, message, remedy)


class NothingToReplayError(InputError):
    """`what` is what the input is instead."""

    what = ""


def nothing_to_replay(what: str) -> InputError:
    error = NothingToReplayError(
        f"This is {what}, with no model output to replay. To capture the output, send the "
        "rendered prompt to /v1/completions with skip_special_tokens set to false, and paste the "
        "reply (see docs/capturing.md). The raw option takes the text as it is."
    )
    error.what = what
    return error


def _join_surrogate_pairs(chunks: Sequence[str]) -> list[str]:
    """Give a character that was cut into UTF-16 halves to the chunk that completes it."""
    joined = list(chunks)
    previous = 0  # the last chunk that was not empty
    for index, chunk in enumerate(chunks):
        if not chunk:
            continue
        halves = joined[previous][-1:] + chunk[0]
        if previous < index and _SURROGATE_PAIR.fullmatch(halves):
            joined[previous] = joined[previous][:-1]
            joined[index] = halves.encode("utf-16", "surrogatepass").decode("utf-16") + chunk[1:]
        previous = index
    return joined
