"""One message, as several formats write it."""

import json
from collections.abc import Sequence
from typing import Any, TypedDict

from parsers import write
from parsers.inspection import Format, get_format, load, tools_for
from playground.inputs.tokenizers import token_ends
from playground.model import limits
from playground.model.errors import InputError

_NAMING_KEYS = ("id", "call_id", "type", "index", "name", "function", "arguments")


class PageInput(TypedDict):
    """What the page needs to step through a text."""

    source: str
    format: str
    tools: str | None
    raw: bool


def translate(
    formats: Sequence[str],
    reasoning: str = "",
    content: str = "",
    calls: str = "",
    tokenizer: str | None = None,
) -> list[dict[str, object]]:
    """`calls` is JSON text. A format that cannot hold the message gives its reason as `error`."""
    limits.check_size(reasoning + content + calls, "The message")
    try:
        chosen = dict.fromkeys(map(get_format, formats))
        tool_calls = _read_calls(calls)
    except ValueError as error:
        raise InputError(str(error)) from error
    return [_written(format, reasoning, content, tool_calls, tokenizer) for format in chosen]


def _read_calls(text: str) -> list[Any]:
    calls = load(text, "the calls", exact=True) or []
    if not (isinstance(calls, list) and all(isinstance(call, dict) for call in calls)):
        raise ValueError('The calls must be a list, as in [{"name": "moon", "arguments": {}}].')
    for index, call in enumerate(calls):
        fields = call | call["function"] if isinstance(call.get("function"), dict) else call
        others = [key for key in fields if fields[key] and key not in _NAMING_KEYS]
        has_arguments = tools_for([call])[0]["parameters"]["properties"]
        if not has_arguments and others:
            raise ValueError(
                f'Call {index} has {others[0]!r:.40}, which is not read. Use "arguments".'
            )
    return calls


def _written(
    format: Format, reasoning: str, content: str, calls: list[Any], tokenizer: str | None
) -> dict[str, object]:
    try:
        text = write(
            format,
            reasoning=reasoning if format.thinking else None,
            content=content,
            tool_calls=calls,
        )
    except ValueError as error:
        return {"format": format.name, "error": str(error)}
    return {
        "format": format.name,
        "work": page_input(format, text, calls),
        "tokens": len(token_ends(text, tokenizer)) if tokenizer and text else None,
        "note": "It has no thinking block, so the reasoning is left out."
        if reasoning and not format.thinking
        else None,
    }


def page_input(format: Format, text: str, calls: list[Any]) -> PageInput:
    tools = json.dumps(tools_for(calls, format), indent=2) if calls else None
    return {"source": text, "format": format.name, "tools": tools, "raw": True}
