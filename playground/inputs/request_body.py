"""What a request body says about parsing, besides its tools."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from parsers.inspection import load_loosely
from playground.inputs.forms.markdown import maybe_unwrap
from playground.model.errors import InputError
from playground.model.messages import Tool
from playground.model.tool_choice import ToolChoice, maybe_named_tool

# Mistral's and Anthropic's APIs say "any".
_MODES = {"auto": None, "none": "none", "required": "required", "any": "required"}
_NAMING_TYPES = ("function", "tool")
# The fields that servers pass on to a chat template.
_TEMPLATE_VARIABLES = ("documents", "reasoning_effort")


class RequestFields(NamedTuple):
    """Each is `None` where the body leaves it at a server's default."""

    tool_choice: ToolChoice | None = None
    parallel_tool_calls: bool | None = None
    skip_special_tokens: bool | None = None
    notes: tuple[str, ...] = ()


def read_request_fields(text: str | None, tools: Sequence[Tool] | None) -> RequestFields:
    """`text` has been read as `tools` already, so it is well formed."""
    body = _body_in(text)
    given = body.get("tool_choice") or body.get("function_call") or "auto"
    notes = []
    try:
        choice = _checked(_read_choice(given), tools or ())
    except ValueError as error:
        choice = None
        notes.append(f"The request's tool_choice was ignored: {error}.")
    flags: dict[str, bool] = {}
    for key in ("parallel_tool_calls", "skip_special_tokens"):
        if body.get(key) is False:
            flags[key] = False
        elif not isinstance(body.get(key), bool | None):
            notes.append(f"The request's {key} was ignored: it must be true or false.")
    if isinstance(given, Mapping) and given.get("disable_parallel_tool_use"):
        flags["parallel_tool_calls"] = False
    return RequestFields(choice, notes=tuple(notes), **flags)


def read_conversation(text: str | None) -> tuple[list[dict[str, Any]], dict[str, Any], bool]:
    """For a chat template: the messages, the variables, and whether the last message goes on."""
    body = _body_in(text)
    messages = body.get("messages") or []
    if not (isinstance(messages, list) and all(isinstance(each, dict) for each in messages)):
        raise InputError("The request's messages must be a list of objects.")
    variables = {key: body[key] for key in _TEMPLATE_VARIABLES if body.get(key) is not None}
    extra = body.get("extra_body")
    for holder in (body, extra if isinstance(extra, Mapping) else {}):
        if isinstance(given := holder.get("chat_template_kwargs"), Mapping):
            variables |= given
    return messages, variables, bool(messages and body.get("continue_final_message"))


def _body_in(text: str | None) -> Mapping[str, Any]:
    fenced = maybe_unwrap(text or "")
    body = load_loosely(fenced[0] if fenced else text, "the tools")
    return body if isinstance(body, Mapping) else {}


def _read_choice(given: object) -> ToolChoice | None:
    """In the form of Chat Completions, from that or the Responses or Messages API's."""
    mode = given
    if isinstance(given, Mapping):
        mode, function = given.get("type", "function"), given.get("function", given)
        name = function.get("name") if isinstance(function, Mapping) else None
        if mode in _NAMING_TYPES and isinstance(name, str):
            return {"type": "function", "function": {"name": name}}
    if isinstance(mode, str) and mode in _MODES:
        return _MODES[mode]
    shown = json.dumps(given, default=str)
    raise ValueError(f"{shown:.60} is not auto, none, required or a named function")


def _checked(choice: ToolChoice | None, tools: Sequence[Tool]) -> ToolChoice | None:
    name = maybe_named_tool(choice)
    if name is not None and all(tool["function"]["name"] != name for tool in tools):
        raise ValueError(f"{name!r:.60} is not among its tools, and a server would refuse that")
    if choice == "required" and not tools:
        raise ValueError("it requires a call but offers no tool, and a server would refuse that")
    return choice
