"""Which of Ollama's parsers a run has, and how the request sets it up.

A model has one parser, for calls and reasoning alike: a built-in one that its Modelfile names, or
the one that Ollama makes from its Go template.
"""

from collections.abc import Callable

from parsers.inspection import all_formats, text_of
from playground.engines.host.jobs import Plan, make_plan, prompt_notes, without_special_tokens
from playground.engines.host.parser_names import NO_PARSER, no_such_parser
from playground.engines.host.worker.protocol import Job
from playground.engines.ollama.modelfile import maybe_go_template
from playground.engines.ollama.templates import (
    call_tag,
    maybe_opener_in,
    maybe_usual_opener,
    openers_of,
    tag_in,
)
from playground.model.engine import Inventory
from playground.model.errors import InputError, MissingParserError, UndrivableError
from playground.model.recording import Recording

# Our name for the parser that is made from a template.
TEMPLATE = "template"
# These read a thinking block although they do not say so.
_READ_THINKING_ANYWAY = ("ministral",)
# These wait for the model to open the thinking block. The rest start inside it.
_WAIT_FOR_THE_OPENER = ("gemma4", "harmony", "ministral", "laguna", "poolside-v1", TEMPLATE)
# These start inside it, but skip an opener that the model writes all the same.
_SKIP_THE_OPENER = ("qwen3-thinking", "qwen3.5", "ornith", "nemotron-3-nano", "nemotron-3.5-nano")

# These have the parser, but no name for it.
_HARMONY_BY_MODEL = ("0.11.", "0.12.0")

# What a parser of this name can read, of `tools` and `thinking`. Nothing if there is no such one.
Abilities = Callable[[str], frozenset[str]]


def formats_read() -> list[str]:
    return [f.name for f in all_formats() if f.parsers_in("ollama").tool_parsers or openers_of(f)]


def plan_for(recording: Recording, inventory: Inventory, abilities: Abilities) -> Plan:
    job, input_notes, *_ = make_plan(recording)
    has_reasoning = job["thinking"] in ("open", "model")
    parser = _choose(recording, inventory, abilities, has_reasoning=has_reasoning)
    can_think = parser in (TEMPLATE, *_READ_THINKING_ANYWAY) or "thinking" in abilities(parser)
    thinks = has_reasoning and can_think and recording.reasoning_parser != NO_PARSER
    job["tool_parser"] = None if recording.tool_parser == NO_PARSER else parser
    job["reasoning_parser"] = parser if thinks else None
    notes: list[str] = []
    doubt = None
    if thinks:
        notes, doubt = _fit_the_start(job, recording, parser)
    elif has_reasoning and recording.reasoning_parser != NO_PARSER:
        notes.append(f"The {parser} parser reads no reasoning, so that stays in the content.")
    if parser == TEMPLATE:
        notes.append(_template_note(recording))
        doubt = _maybe_other_tag(recording)
    notes += (f"Ollama ignores {field}." for field in recording.tool_fields)
    plan = Plan(job, (*notes, *input_notes), doubt=doubt)
    # It gives its parsers every token.
    return without_special_tokens(plan) if job["force_skipping"] else plan


def _choose(
    recording: Recording, inventory: Inventory, abilities: Abilities, *, has_reasoning: bool
) -> str:
    format, given = recording.format, maybe_go_template(recording)
    release = f"Ollama {inventory['version']}"
    named = {recording.tool_parser, recording.reasoning_parser} - {None, NO_PARSER}
    if len(named) > 1:
        raise InputError("An Ollama model has one parser for calls and reasoning, so name one.")
    if name := next(iter(named), None) or (given and given.parser):
        if name != TEMPLATE and not abilities(name):
            raise no_such_parser(release, "tool", name, inventory["tool_parsers"])
        if name == TEMPLATE and not (given or openers_of(format)):
            raise InputError(f"No Go template can be written for {format.name}. Give its model's.")
        return name
    usual = format.parsers_in("ollama")
    # A model that has a built-in parser has a template as well, which does not write calls.
    has_own = given and (".ToolCalls" in given.source or not usual.tool_parsers)
    if (has_own and "harmony" not in usual.tool_parsers) or _is_read_by_a_template(recording):
        return TEMPLATE
    if not usual.tool_parsers:
        raise InputError(
            f"Ollama has no parser for {format.name}. It has: {', '.join(formats_read())}."
        )
    if "harmony" in usual.tool_parsers and inventory["version"].startswith(_HARMONY_BY_MODEL):
        raise UndrivableError(
            f"{release} gives its harmony parser only to real gpt-oss weights, so it cannot run."
        )
    wanted = (has_reasoning and usual.reasoning_parser) or usual.tool_parsers[0]
    if not abilities(wanted):
        raise MissingParserError(f"{release} has no parser for {format.name}: {wanted} is missing.")
    return wanted


def _is_read_by_a_template(recording: Recording) -> bool:
    """Mistral's format has calls of both kinds. Its built-in parser is for those with a header."""
    format = recording.format
    if not openers_of(format):
        return False
    return maybe_usual_opener(format) is not None or bool(maybe_opener_in(recording.text, format))


def _fit_the_start(job: Job, recording: Recording, parser: str) -> tuple[list[str], str | None]:
    """Notes, and a doubt. A built-in parser is written for its own prompt, and never reads it."""
    assert recording.format.layout.reasoning
    opener = text_of(recording.format.layout.reasoning[0]).strip()
    is_ours = parser == TEMPLATE and not maybe_go_template(recording)
    if is_ours:
        return prompt_notes(job), None
    if job["thinking"] == "open" and parser in _WAIT_FOR_THE_OPENER and parser != TEMPLATE:
        return [], (
            f"Ollama's prompt for the {parser} parser leaves it to the model to open the thinking "
            f"block, but this output starts inside it. Put {opener} before it."
        )
    if parser == "cogito":
        return [], "Ollama's cogito parser expects no reasoning when the request has tools."
    takes_it = parser in (*_WAIT_FOR_THE_OPENER, *_SKIP_THE_OPENER)
    if takes_it or not recording.text.lstrip().startswith(opener):
        return [], None
    prompt = f"Ollama's prompt for the {parser} parser ends with {opener}"
    if job["thinking"] == "open":
        return [], f"{prompt}, and the output has it again. If that is the prompt's, take it out."
    job["chunks"] = _without_start(job["chunks"], recording.text.index(opener) + len(opener))
    return [f"{prompt}, so the model does not write it. It was left out of the recital."], None


def _without_start(chunks: list[str], length: int) -> list[str]:
    kept = []
    for chunk in chunks:
        kept.append(chunk[length:])
        length = max(length - len(chunk), 0)
    return kept


def _maybe_other_tag(recording: Recording) -> str | None:
    given = maybe_go_template(recording)
    if not (given and openers_of(recording.format) and recording.reference_parse().tool_calls):
        return None
    tag, own = tag_in(given.source), call_tag(recording.text, recording.format)
    if tag == own or (tag not in "{[" and tag in recording.text):
        return None
    return (
        f"In this template a call begins with {tag}, so that is what Ollama looks for, and the "
        "output's calls begin otherwise. Check that the template is that of the output's model."
    )


def _template_note(recording: Recording) -> str:
    if maybe_go_template(recording):
        return "Ollama made its parser from the Go template that was given."
    return (
        "Ollama makes this parser from the model's Go template. None was given, so it had a "
        f"minimal one whose calls begin with {call_tag(recording.text, recording.format)}. "
        "The model's own may behave differently."
    )
