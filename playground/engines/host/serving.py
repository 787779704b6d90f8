"""Puts into a trace what an engine's server did with a request, besides parsing it."""

from collections.abc import Sequence

from playground.model.builder import TraceBuilder
from playground.model.recording import Recording
from playground.model.stripping import stripped_note
from playground.model.tool_choice import CALLS_AS_CONTENT, RULES, fitted


def note_stand_in(builder: TraceBuilder, sentence: str | None) -> None:
    if sentence:
        builder.stand_in = sentence
        builder.notes += [sentence] * (sentence not in builder.notes)


def note_stripped(
    builder: TraceBuilder, recording: Recording, tokens: Sequence[str], *, forced: bool
) -> None:
    if tokens:
        builder.stripped = [token for token in tokens if token not in recording.format.stops]
        builder.notes.append(stripped_note(tokens, forced=forced))


def note_call_rules(
    builder: TraceBuilder, recording: Recording, rules: Sequence[str], title: str
) -> None:
    if rules:
        prose = recording._replace(call_rules=(CALLS_AS_CONTENT,)).reference_parse()
        builder.call_rules = fitted(rules, prose.content)
        does = ". It ".join(RULES[rule] for rule in builder.call_rules)
        fields = " and ".join(recording.tool_fields)
        builder.notes.append(f"Given the request's {fields}, {title} {does}.")
