"""A note on a parser that waits for the whole of a call which could have been streamed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from parsers import StreamParser, openai_delta
from playground.model.recording import Recording
from playground.model.trace import Trace

# Fewer pieces than this are only a call's two braces and what is between them.
_STREAMED = 4


def holding_notes(trace: Trace, recording: Recording, title: str) -> list[str]:
    sent = _pieces_of_arguments(step.get("delta", {}) for step in trace["steps"])
    held = [index for index, count in sent.items() if count == 1]
    if not held:
        return []
    parser = StreamParser(
        recording.format, tools=recording.tools, starts_in_reasoning=recording.starts_in_reasoning
    )
    ours = _pieces_of_arguments(
        openai_delta(parser.feed(chunk)) or {} for chunk in recording.chunks()
    )
    return [
        f"{title} holds the whole of call {index}'s arguments back and sends them at once, where "
        f"the built-in parser streams them in {ours[index]} pieces."
        for index in held
        if ours[index] >= _STREAMED
    ][:1]


def _pieces_of_arguments(deltas: Iterable[Mapping[str, Any]]) -> Counter[int]:
    """How many of the deltas have some of each call's arguments."""
    pieces: Counter[int] = Counter()
    for delta in deltas:
        calls = delta.get("tool_calls", ())
        pieces.update({call["index"] for call in calls if call["function"].get("arguments")})
    return pieces
