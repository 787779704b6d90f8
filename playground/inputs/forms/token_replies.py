"""A reply that lists its tokens: the model's raw output, beside what the server made of it."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from parsers.inspection import all_formats
from playground.inputs.forms.dialects.replies import shown
from playground.inputs.forms.events import ServerEvent
from playground.inputs.forms.token_gaps import Evidence, is_proven, maybe_gap
from playground.inputs.forms.tokens import maybe_spelled
from playground.inputs.paste import Paste, counted
from playground.model.messages import Delta, assemble
from playground.model.served import Served, ServedStep

_NEEDS_A_TOKENIZER = (
    "The reply lists the ids of the model's tokens. Name the tokenizer that they come from, "
    "to check the server against what the model wrote."
)
_UNPROVEN = (
    "The server sent what its tokens spell, but nothing shows that it lists those that its parser "
    "holds back. Ask for stream_options.include_usage too, so that they can be counted."
)


def with_tokens(paste: Paste, events: list[ServerEvent], tokenizer: str | None) -> Paste:
    """`paste` is what the events give without their tokens."""
    events_with_steps = [each for each in events if each.has_output or each.typed]
    spelled = maybe_spelled([each.listed for each in events_with_steps], tokenizer)
    if spelled is None:
        return paste if paste.deltas is None else _unchecked(paste, _NEEDS_A_TOKENIZER)
    listed = sum(map(len, spelled))
    has_blanks = b"" in [t.spelling for e in events for t in e.listed.tokens][:-1] and not tokenizer
    sent = assemble(paste.deltas or [{"content": paste.text}], paste.finish_reason)
    if paste.deltas == ():
        sent["content"] = None
    last = next(texts for texts in reversed(spelled) if texts)
    stop = last[-1] if is_a_stop(last[-1], sent["content"] or "") else ""
    last[-1] = last[-1].removesuffix(stop)
    pairs = list(zip(events_with_steps, spelled, strict=True))
    steps = [step for event, texts in pairs for step in steps_of(event, texts)]
    text = "".join(step.chunk for step in steps)
    may_end_unlisted = not stop and paste.finish_reason != "length"
    total = max((each.listed.total or 0 for each in events), default=0)
    lists_held_tokens = any(
        e.listed.tokens and (e.whole or e.listed.are_ids or not (e.delta or e.text)) for e in events
    )
    unlisted = max(total - listed - may_end_unlisted, 0) if total else None
    evidence = Evidence(text, sent, unlisted, lists_held_tokens, has_blanks)
    if paste.deltas is None:
        return _as_raw_completion(paste, steps, evidence)
    if gap := maybe_gap(evidence):
        return _unchecked(paste, _incomplete(gap))
    notes = [f"Read the model's output from {counted(listed, 'listed token')}, beside the deltas."]
    notes += [f"The last token, {stop}, ends the turn, so no parser is given it."] * bool(stop)
    # The last of an event's steps has its delta, and so its findings.
    ends = accumulate(sum(1 for _ in steps_of(*pair)) for pair in pairs)
    moved = [
        end - 1 for end, (e, _) in zip(ends, pairs, strict=True) if e.delta or e.text or e.typed
    ]
    return _cut(paste, steps)._replace(
        deltas=None,
        events=(),
        served=Served(tuple(steps), None if is_proven(evidence) else _UNPROVEN),
        notes=(*(note for note in paste.notes if "had already parsed" not in note), *notes),
        findings=tuple(
            each if each.step is None else each._replace(step=moved[each.step])
            for each in paste.findings
        ),
    )


def steps_of(event: ServerEvent, texts: list[str]) -> Iterator[ServedStep]:
    """A step for each token, the last of which has the event's delta."""
    tokens = event.listed.tokens
    ids: list[tuple[int, ...]] = [() if token.id is None else (token.id,) for token in tokens]
    if not tokens or (event.listed.are_ids and not event.whole):
        texts, ids = ["".join(texts)], [tuple(id for each in ids for id in each)]
    delta: Delta = event.delta or ({"content": event.text} if event.text else {})
    sent = shown(event.typed) if event.typed and not event.whole else ""
    yield from map(ServedStep, texts[:-1], ids)
    yield ServedStep(texts[-1], ids[-1], delta, sent)


def is_a_stop(token: str, content: str) -> bool:
    return token in _stops() and token not in content


@cache
def _stops() -> frozenset[str]:
    return frozenset(stop for format in all_formats() for stop in format.stops)


def _cut(paste: Paste, steps: list[ServedStep]) -> Paste:
    chunks = [step for step in steps if step.chunk or step.token_ids]
    text, ids = "".join(step.chunk for step in chunks), tuple(step.token_ids for step in chunks)
    cuts = tuple(accumulate(len(step.chunk) for step in chunks)) if text else ()
    return paste._replace(text=text, cuts=cuts, token_ids=ids if any(ids) else None)


def _as_raw_completion(paste: Paste, steps: list[ServedStep], evidence: Evidence) -> Paste:
    """No parser ran, so the tokens only add their cuts, and any markers that were stripped."""
    rest = iter(evidence.text)
    if not all(character in rest for character in paste.text):
        return paste._replace(notes=(*paste.notes, "Its tokens spell less, so they are not used."))
    if evidence.text == paste.text and paste.cuts is not None:
        return paste
    note = "The output and its cuts are those of its listed tokens."
    return _cut(paste, steps)._replace(notes=(*paste.notes, note))


def _incomplete(gap: str) -> str:
    return (
        f"The list of tokens is incomplete, since {gap}, so the server is not checked against it. "
        "Ask again without streaming, or on vLLM with return_token_ids."
    )


def _unchecked(paste: Paste, why: str) -> Paste:
    return paste._replace(notes=(*paste.notes, why), doubt=why)
