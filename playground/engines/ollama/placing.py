"""Finds the token at which each event of a stream was sent.

Log probabilities say so, where a reply has them for every token. Old releases have none, and the
parser of a template's thinking block drops some. Then the same reply is asked for again with fewer
tokens allowed: the events that still come were sent within those.
"""

from collections.abc import Callable, Sequence

from playground.engines.ollama.replies import Event


def tokens_in(events: Sequence[Event]) -> list[str]:
    return [each["token"] for event in events for each in event.get("logprobs", ())]


def by_logprobs(events: Sequence[Event]) -> list[int]:
    """An event with none is an error, which the next token caused, or the final flush."""
    places, seen = [], 0
    for event in events:
        count = len(event.get("logprobs", ()))
        places.append(seen + max(count - 1, 0))
        seen += count
    return places


def by_cutting(events: int, tokens: int, sent_within: Callable[[int], int | None]) -> list[int]:
    """A token sends one event at most, so only a stretch where some do needs to be cut again.

    Once `sent_within` gives `None`, a stretch's events are put at its end.
    """
    places: list[int] = []

    def place(start: int, before: int, end: int, after: int) -> None:
        if after - before == end - start:
            places.extend(range(start, end))
            return
        middle = (start + end) // 2
        sent = sent_within(middle) if after > before and middle > start else None
        if sent is None:
            places.extend([end - 1] * (after - before))
            return
        sent = min(max(sent, before), after)
        place(start, before, middle, sent)
        place(middle, sent, end, after)

    place(0, 0, tokens, events)
    return places
