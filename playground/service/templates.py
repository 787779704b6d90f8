"""What a chat template says about a run: its format, its prompt, and its own faults."""

import json
from dataclasses import replace
from typing import NamedTuple

from parsers.inspection import Format, all_formats, definition_of, resolve_format
from playground.analysis.template import disagreements
from playground.engines import registry
from playground.inputs.chat_templates import given_template, read_template, template_text_of_model
from playground.inputs.format_selection import named_format
from playground.inputs.paste import PasteFinding
from playground.inputs.recordings import tools_of
from playground.inputs.request_body import read_conversation
from playground.model.errors import InputError
from playground.model.settings import AUTO, Settings
from playground.service.replies import InferReply
from playground.service.template_worker import study_in_a_worker
from playground.templates.inferred import Inferred
from playground.templates.prompts import ChatRequest, Prompt, opens_reasoning

_STAND_IN = [{"role": "user", "content": "Hello."}]
_NO_MESSAGES = (
    "The prompt is for one short question. Give the whole request as the tools to see its own."
)
_GO_TEMPLATE = Inferred(
    outcome="go",
    summary="This is a Go template, so no format is derived from it. An engine that makes its "
    "parser from one uses it as it is.",
    definition=None,
    format=None,
    differences=[],
    starts_in_reasoning=False,
    flags={},
    conversations=0,
    losses=[],
    sample="",
    tools=[],
)


class Applied(NamedTuple):
    """A template, applied to a run's settings."""

    # With the template's format and start, where the user left those open.
    settings: Settings
    inferred: Inferred
    prompt: str | None
    notes: tuple[str, ...]
    findings: tuple[PasteFinding, ...]


def apply_template(settings: Settings) -> Applied:
    if given_template(settings.chat_template or "")["language"] == "go":
        return Applied(settings, _GO_TEMPLATE, None, (), ())
    template = read_template(settings.chat_template or "")
    chosen = None if settings.format == AUTO else named_format(settings.format)
    tools = tools_of(settings)
    messages, variables, continues = read_conversation(settings.tools)
    request = ChatRequest(messages or _STAND_IN, tools, variables, continues)
    study, inferred = study_in_a_worker(template, request)
    prompt = study["prompt"] and Prompt(*study["prompt"])
    own = maybe_format_of(inferred)
    opened = inferred["starts_in_reasoning"]
    if prompt:
        opened = opens_reasoning(prompt.turn_so_far, _candidates(own, chosen))
    engine = registry.get(settings.engine)
    faults = [
        *(
            ("template_mismatch", *each)
            for each in disagreements(inferred, opened, chosen, settings, engine)
        ),
        # A stand-in that is refused says nothing about the user's request.
        *(loss for loss in study["losses"] if prompt or messages),
    ]
    return Applied(
        replace(
            settings,
            format=settings.format if chosen else own or AUTO,
            starts_in_reasoning=opened
            if settings.starts_in_reasoning is None
            else settings.starts_in_reasoning,
        ),
        inferred,
        prompt.text if prompt else None,
        (_note(inferred, opened), *[_NO_MESSAGES] * bool(prompt and not messages)),
        tuple(PasteFinding(kind, "setup", message, remedy) for kind, message, remedy in faults),
    )


def maybe_format_of(inferred: Inferred) -> str | None:
    """A name, or a definition as JSON text. A definition that was not proven is never used."""
    name, definition = inferred["format"], inferred["definition"]
    if not (name and definition and inferred["outcome"] in ("built_in", "defined")):
        return None
    # A run's settings can say all else in which a template departs from its built-in format.
    has_usual_stops = definition.get("stops") == definition_of(name).get("stops")
    return name if inferred["outcome"] == "built_in" and has_usual_stops else json.dumps(definition)


def infer_format(text: str, model: str | None, tools: str | None) -> InferReply:
    if model and model.strip():
        text = template_text_of_model(model.strip())
    if not text.strip():
        raise InputError("The chat template is empty.")
    applied = apply_template(Settings(tools=tools, chat_template=text))
    return {
        "chat_template": text,
        "inferred": applied.inferred,
        "prompt": applied.prompt,
        "starts_in_reasoning": bool(applied.settings.starts_in_reasoning),
        "findings": [
            {"kind": each.kind, "message": each.message, "remedy": each.remedy}
            for each in applied.findings
        ],
        "notes": list(applied.notes[1:]),
    }


def _candidates(own: str | None, chosen: Format | None) -> list[Format]:
    """The formats whose thinking block the prompt may open."""
    known = [resolve_format(own)] if own else list(all_formats())
    return [*known, chosen] if chosen else known


def _note(inferred: Inferred, opened: bool) -> str:
    start = f"Its prompt {'opens' if opened else 'does not open'} the thinking block."
    if inferred["outcome"] == "built_in":
        return f"The chat template writes the {inferred['format']} format. {start}"
    if inferred["outcome"] == "defined":
        return f"The chat template writes a format of its own, which was derived from it. {start}"
    return f"{inferred['summary']} So the format is not taken from the template. {start}"
