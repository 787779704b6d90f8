"""What a Chat Completions or Responses request asks of a parser, and the grammar for that."""

import json
from contextlib import suppress
from typing import Any

from parsers.inspection import Format, forced_tag, read_tools
from playground.plugins.runtime.model import Thinking

from .release import part

Tool = dict[str, Any]


def wants_calls(request: Any) -> bool:
    return bool(request.tools) and request.tool_choice not in (None, "none")


def forces_call(request: Any) -> bool:
    choice = request.tool_choice
    is_required = getattr(choice, "mode", choice) == "required"
    return bool(request.tools) and (is_required or bool(maybe_named_tool(request)))


def maybe_named_tool(request: Any) -> str | None:
    choice = request.tool_choice
    return getattr(getattr(choice, "function", choice), "name", None)


def wants_one_call(request: Any) -> bool:
    """Some releases have `False` as the default, and ignore it."""
    return (
        request.parallel_tool_calls is False and "parallel_tool_calls" in request.model_fields_set
    )


def functions_of(request: Any) -> list[Tool]:
    """A schema that the core refuses costs its tool the types of its values, and no more."""
    tools = (part("get_function_tools") or list)(request.tools or ())
    functions: list[Tool] = []
    for tool in tools:
        function = getattr(tool, "function", tool)
        if name := getattr(function, "name", None):
            fields = {key: getattr(function, key, None) for key in ("parameters", "strict")}
            try:
                functions += read_tools([{"name": name, **fields}]) or ()
            except ValueError:
                functions.append({"type": "function", "function": {"name": name}})
    return functions


def keep_special_tokens(request: Any, tokenizer: Any) -> None:
    """Mistral's own tokenizer refuses this. Markers are then put back from their ids."""
    if "Mistral" not in tokenizer.__class__.__name__:
        request.skip_special_tokens = False
    if hasattr(request, "spaces_between_special_tokens"):
        request.spaces_between_special_tokens = False


def constrain_calls(request: Any, format: Format, thinking: Thinking | None) -> None:
    """With no `thinking`, the server starts the grammar once a reasoning parser says so."""
    tools = functions_of(request)
    if forces_call(request):
        name = maybe_named_tool(request)
        tools = [tool for tool in tools if name in (None, tool["function"]["name"])]
        one_call = bool(name) or wants_one_call(request)
        tag = forced_tag(format, tools, one_call=one_call, thinking=thinking or "closed")
        _set_tag(request, tag, covers_thinking=bool(thinking))
    elif any(tool["function"].get("strict") for tool in tools) and not _maybe_constraint(request):
        from parsers import structural_tag

        with suppress(ValueError):  # The format has no grammar, so its calls stay free.
            _set_tag(request, structural_tag(format, tools), covers_thinking=bool(thinking))


def constrain_answer(request: Any, format: Format, thinking: Thinking) -> None:
    """Make the request's own grammar hold whether or not the model thinks.

    The server waits for the end of reasoning, which a model that skips it never writes. Without
    `include_reasoning` it does not wait at all, and the answer would land in the open block.
    """
    is_at_risk = thinking == "model" or (thinking == "open" and not request.include_reasoning)
    if not is_at_risk or request._grammar_from_parser or not (own := _maybe_constraint(request)):
        return
    schema = {"type": "object"} if own.json_object else own.json
    with suppress(ValueError):
        if schema is not None:
            answer = json.loads(schema) if isinstance(schema, str) else schema
            tag = forced_tag(format, None, answer=answer, thinking=thinking)
            _set_tag(request, tag, covers_thinking=True)
    if thinking == "model":
        request._grammar_from_parser = True


def _maybe_constraint(request: Any) -> Any:
    if hasattr(request, "extract_structured_outputs"):
        return request.extract_structured_outputs()
    asked = getattr(request, "response_format", getattr(getattr(request, "text", 0), "format", 0))
    return request.structured_outputs or getattr(asked, "type", "text") != "text"


def _set_tag(request: Any, tag: object, *, covers_thinking: bool) -> None:
    params = part("StructuredOutputsParams")(structural_tag=json.dumps(tag))
    if hasattr(request, "_parser_structured_outputs"):
        request._parser_structured_outputs = params
    else:
        request.structured_outputs = params
        setattr(request, "response_format" if hasattr(request, "messages") else "text", None)
    if covers_thinking:
        request._grammar_from_parser = True
