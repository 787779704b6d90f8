"""A grammar as text, for the page and the command line."""

import json
from collections.abc import Mapping

import parsers
from parsers.inspection import constrains_answer, load_loosely, resolve_format
from playground.inputs.forms.markdown import maybe_unwrap
from playground.inputs.recordings import offer_of
from playground.model import limits
from playground.model.errors import InputError

# Any of these marks a request body rather than a lone tool.
_REQUEST_KEYS = {"tools", "functions", "messages", "model", "response_format", "structured_outputs"}


def grammar_text(
    format: str,
    tools: str | None,
    *,
    response_format: str | None = None,
    structured_outputs: str | None = None,
    architecture: str | None = None,
    ebnf: bool = False,
) -> str:
    """A structural tag as JSON, or EBNF. The inputs are JSON text.

    If `tools` is a whole request body, its `response_format` and `structured_outputs` stand in
    for those that are not given.
    """
    for text, what in (
        (format, "The format's definition"),
        (tools, "The tools' JSON"),
        (response_format, "The response format"),
        (structured_outputs, "The structured outputs' JSON"),
    ):
        limits.check_size(text or "", what)
    fenced = maybe_unwrap(tools or "")
    try:
        body = _as_request(load_loosely(fenced[0] if fenced else tools, "the tools"))
        answer = {
            key: text if text and text.strip() else body.get(key)
            for key, text in [
                ("response_format", response_format),
                ("structured_outputs", structured_outputs),
            ]
        }
        if ebnf:
            return _ebnf(format, body, answer, architecture)
        return _tag(format, body, answer, architecture)
    except ValueError as error:
        raise InputError(str(error)) from error


def notes_on(tools: str | None) -> list[str]:
    """What of the tools was left out of their grammar."""
    return list(offer_of(tools)[1])


def architectures(format: str) -> list[str]:
    """The architectures that the format's tag depends on, the default first. Most have none."""
    try:
        return [entry.name for entry in resolve_format(format).architectures]
    except ValueError as error:
        raise InputError(str(error)) from error


def _as_request(tools: object) -> dict[str, object]:
    return tools if isinstance(tools, dict) and tools.keys() & _REQUEST_KEYS else {"tools": tools}


def _ebnf(
    format: str, tools: object, answer: Mapping[str, object], architecture: str | None
) -> str:
    grammar = parsers.ebnf(format, tools)
    if architecture is not None:
        raise ValueError("An EBNF grammar takes no architecture.")
    if constrains_answer(**answer):
        raise ValueError(
            "An EBNF grammar covers only calls. Leave out response_format and structured_outputs."
        )
    return grammar


def _tag(format: str, tools: object, answer: Mapping[str, object], architecture: str | None) -> str:
    tag = parsers.structural_tag(format, tools, architecture=architecture, **answer)
    if tag is None:
        raise ValueError(
            "There is nothing to constrain. Give tools, or a response_format or "
            "structured_outputs that asks for JSON."
        )
    text = json.dumps(tag, indent=2, ensure_ascii=False)
    # A lone surrogate becomes its JSON escape, so the text can always be sent as UTF-8.
    return text.encode(errors="backslashreplace").decode()
