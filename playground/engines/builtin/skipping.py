"""Our own parser on an output whose special tokens are skipped.

It reads what is left, and its offsets are then moved back into the whole text.
"""

from collections.abc import Iterator
from typing import Any

from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.stripping import Stripping, skippable_markers, stripped_note
from playground.model.trace import Span, Trace


def maybe_stripping(recording: Recording) -> Stripping | None:
    """It skips only when it is told to. It takes an end-of-turn token off by itself."""
    if not recording.skip_special_tokens:
        return None
    stripping = Stripping(recording.text, skippable_markers(recording.format))
    return stripping if stripping.tokens else None


def what_is_left(recording: Recording, stripping: Stripping) -> Recording:
    return recording._replace(
        text=stripping.kept,
        cuts=tuple(map(stripping.in_kept, recording.cuts)),
        notes=(*recording.notes, stripped_note(stripping.tokens, forced=True)),
    )


def restore_trace(trace: Trace, recording: Recording, stripping: Stripping) -> None:
    """Make a trace of what was left into one of `recording`."""
    for step, end in zip(trace["steps"], (*recording.cuts, len(recording.text)), strict=True):
        step["end"] = end
        if (held := step.get("held_from")) is not None:
            step["held_from"] = stripping.in_whole(held, held + 1)[0]
        for source in step.get("sources", ()):
            source[1:] = stripping.in_whole(*source[1:])
    _restore_ranges(trace["findings"], stripping)
    if trace["result"]:
        restore_result(trace["result"], stripping)
    trace["text"] = recording.text
    trace["spans"] = list(_restored_spans(trace["spans"], stripping))
    trace["stripped"] = list(stripping.tokens)


def restore_result(result: ParseResult, stripping: Stripping) -> None:
    _restore_ranges([*result["diagnostics"], *result["citations"]], stripping)


def _restore_ranges(items: list[Any], stripping: Stripping) -> None:
    for item in items:
        item["start"], item["end"] = stripping.in_whole(item["start"], item["end"])


def _restored_spans(spans: list[Span], stripping: Stripping) -> Iterator[Span]:
    """The same spans, parted by a `dropped` one for each token."""
    pending = stripping.ranges[::-1]
    done = 0
    for kept_end, fate in spans:
        end = stripping.in_whole(kept_end, kept_end)[1]
        while pending and pending[-1][0] < end:
            if pending[-1][0] > done:
                yield [pending[-1][0], fate]
            done = pending.pop()[1]
            yield [done, "dropped"]
        done = end
        yield [end, fate]
    yield from ([end, "dropped"] for _, end in reversed(pending))
