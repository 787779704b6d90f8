"""Derives a model's format from its chat template, and proves it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.inspection import Format, resolve_format
from playground.templates.adapting import Json
from playground.templates.inferred import Inferred
from playground.templates.rendering import compile_template
from playground.templates.template import ChatTemplate

from . import built_ins
from .conversations import SAMPLES
from .deriving import drafts
from .described import maybe_described_definition
from .proof import Proof, Prover
from .speaker import Speaker
from .thinking import unexplained_addition
from .turns import CALLING, CONTENT, KEYS, UNKNOWN_END, VALUES, Renderer

__all__ = ["infer"]


class _Attempt(NamedTuple):
    speaker: Speaker
    definition: Json | None
    proof: Proof
    built_in: Format | None = None


def infer(template: ChatTemplate) -> Inferred:
    """Raises `TemplateError` for what is no Jinja, and `RunawayError` for what is past a limit."""
    compile_template(template.source)
    failures = []
    speakers = []
    for always_followed in (False, True):
        renderer = Renderer(template, always_followed=always_followed)
        text = renderer.history(CALLING) or ""
        if VALUES[0] not in text and KEYS[0] not in text:
            continue
        speakers.append(Speaker(renderer))
        for attempt in _attempts(speakers[-1]):
            if attempt.proof.fault is None:
                return _result(attempt)
            failures += [attempt] if attempt.built_in is None else []
    if not speakers:
        return _without_calls(Speaker(Renderer(template)))
    fault = "Its calls fit none of the call syntaxes that a definition can describe."
    nothing = _Attempt(speakers[0], None, Proof(0, [], [], fault))
    return _result(max([*failures, nothing], key=lambda attempt: attempt.proof.conversations))


def _attempts(speaker: Speaker) -> Iterator[_Attempt]:
    if not speaker.thinking and (added := unexplained_addition(speaker.renderer)):
        fault = f"The prompt ends with {added}, and nothing shows what closes it."
        yield _Attempt(speaker, None, Proof(1, [], [], fault))
        return
    prover = Prover(speaker)
    for format in built_ins.candidates(speaker):
        definition = built_ins.definition_for(format, speaker)
        is_unchanged = definition["name"] == format.name
        proof = prover.prove(format.name if is_unchanged else definition)
        yield _Attempt(speaker, definition, proof, format)
    for definition in drafts(speaker):
        if mistake := _maybe_mistake(definition):
            fault = f"What it writes breaks a rule for definitions. {mistake}"
            yield _Attempt(speaker, None, Proof(0, [], [], fault))
        else:
            yield _Attempt(speaker, definition, prover.prove(definition))


def _maybe_mistake(definition: Json) -> str | None:
    try:
        resolve_format(definition)
    except ValueError as error:
        return str(error)
    return None


def _result(attempt: _Attempt) -> Inferred:
    speaker, definition, proof, built_in = attempt
    format = built_in or built_ins.nearest(speaker)
    proven = f"{proof.conversations} fresh conversations were rendered and parsed back."
    result = _blank(speaker)
    result["definition"], result["format"] = definition, format.name
    result["conversations"] = proof.conversations
    result["losses"] = [*_unknowns(speaker, built_in), *proof.losses, *proof.blanks]
    if built_in:
        result["outcome"] = "built_in"
        result["summary"] = f"This template writes the {format.name} format. {proven}"
        result["differences"] = built_ins.prompt_difference(format, speaker)
        result["flags"] = format.server_flags(with_reasoning=bool(speaker.thinking))
        return result
    result["differences"] = built_ins.differences(format, speaker)
    if proof.fault:
        result["outcome"] = "unproven"
        result["summary"] = f"No definition was proven for this template's calls. {proof.fault}"
    else:
        result["outcome"] = "defined"
        result["summary"] = f"This is a format of its own, nearest to {format.name}. {proven}"
    return result


def _unknowns(speaker: Speaker, built_in: Format | None) -> list[str]:
    """What the template could not show, so that no proof covers it."""
    unknowns = []
    if end := speaker.unwritten_end.replace(UNKNOWN_END, "").strip():
        unknowns.append(
            f"The template writes {end} after two calls but not after one. The proof adds it."
        )
    if built_in:
        return unknowns
    if UNKNOWN_END in speaker.stops:
        unknowns.append(
            "A turn ends with the tokenizer's eos_token, which the template does not spell. "
            "Add it to the stops, or give the tokenizer_config.json."
        )
    if speaker.thinking and speaker.thinking.assumed:
        unknowns.append(f"The template never writes {speaker.thinking.assumed}, so it is a guess.")
    return unknowns


def _without_calls(speaker: Speaker) -> Inferred:
    result = _blank(speaker)
    refusal = speaker.renderer.maybe_refusal(CALLING)
    beside_content = speaker.renderer.history(CALLING._replace(content=CONTENT))
    ignores_calls = beside_content is not None and VALUES[0] not in beside_content
    draft = maybe_described_definition(speaker.template)
    if draft and _maybe_mistake(draft) is None:
        result["outcome"], result["definition"] = "unproven", draft
        result["summary"] = (
            "This template writes no tool calls. The checkpoint's response_template describes "
            "some, which gives a draft, but nothing could prove it."
        )
    elif refusal and "tool_calls" in speaker.template.source and not ignores_calls:
        result["outcome"] = "unproven"
        result["summary"] = f"No turn with a call could be rendered. {refusal}"
    return result


def _blank(speaker: Speaker) -> Inferred:
    whole = (turn for turn in SAMPLES if turn.calls[-1].name in (speaker.output(turn) or ""))
    turn = next(whole, SAMPLES[0])
    return Inferred(
        outcome="no_calls",
        summary="This template writes no tool calls, so it shows no format for them.",
        definition=None,
        format=None,
        differences=[],
        starts_in_reasoning=speaker.starts_in_reasoning,
        flags={},
        conversations=0,
        losses=[],
        sample=re.sub(r"qzcallid(\w)", r"call0000\1", speaker.output(turn) or ""),
        tools=turn.tools,
    )
