"""A request's `tool_choice` and `parallel_tool_calls`, and what a server does about them.

Servers differ, so an engine's driver names the rules that its server applies. Our own parse then
follows the same rules, and no engine is blamed for obeying the request.
"""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from parsers import Message, parse

# As in Chat Completions: "none", "required", or an object that names one function.
ToolChoice = str | Mapping[str, Any]

CALLS_AS_CONTENT = "calls_as_content"
CALLS_DROPPED = "calls_dropped"
FIRST_CALL_ONLY = "first_call_only"
JSON_CALLS = "json_calls"
JSON_ARGUMENTS = "json_arguments"
NOT_JSON = "not_json"
STOP_AFTER_CALL = "stop_after_call"

# What the server does under each rule.
RULES = {
    CALLS_AS_CONTENT: "runs no tool parser, so a call stays in the content",
    CALLS_DROPPED: "drops any call that it finds",
    FIRST_CALL_ONLY: "sends only the first call",
    JSON_CALLS: "makes the model write a bare JSON array of calls, and reads only that",
    JSON_ARGUMENTS: "makes the model write only the arguments, and reads all content as those",
    NOT_JSON: "makes the model write bare JSON and reads only that, which this output is not",
    STOP_AFTER_CALL: "ends a call to the named tool with the finish reason stop",
}

_JSON_STARTS = {JSON_CALLS: '[{"', JSON_ARGUMENTS: "{"}
# This format reads a bare JSON array of calls.
_ARRAY_FORMAT = "xlam"


def maybe_named_tool(choice: ToolChoice | None) -> str | None:
    return choice["function"]["name"] if isinstance(choice, Mapping) else None


def fitted(rules: Collection[str], content: str | None) -> tuple[str, ...]:
    """The rules, with `NOT_JSON` in place of one that asks for JSON which `content` is not."""
    start = "".join((content or "").split())[:3]

    def fits(rule: str) -> bool:
        due = _JSON_STARTS.get(rule, "")
        return due.startswith(start[: len(due)])

    return tuple(rule if fits(rule) else NOT_JSON for rule in rules)


def obeying(
    rules: Collection[str], choice: ToolChoice | None, text: str, read: Callable[..., Message]
) -> Message:
    """What a server that has these rules should make of `text`, which `read` parses."""
    is_json = JSON_CALLS in rules or JSON_ARGUMENTS in rules
    message = read(parse_calls=not (is_json or CALLS_AS_CONTENT in rules))
    if is_json:
        name = maybe_named_tool(choice) if JSON_ARGUMENTS in rules else None
        message = _content_as_calls(message, text, name)
    if CALLS_DROPPED in rules:
        message = replace(message, tool_calls=[], unfinished=[])
    if FIRST_CALL_ONLY in rules and message.tool_calls:
        message = replace(message, tool_calls=message.tool_calls[:1], unfinished=[])
    stops = STOP_AFTER_CALL in rules or not message.tool_calls
    if stops and message.finish_reason == "tool_calls":
        message = replace(message, finish_reason="stop")
    return message


def _content_as_calls(message: Message, text: str, name: str | None) -> Message:
    """The content is an array of calls, or the arguments of one call to `name`."""
    content = (message.content or "").strip()
    if not content:
        return message
    before = f'[{{"name": {json.dumps(name)}, "parameters": ' if name else ""
    after = "}]" if name and message.finish_reason == "stop" else ""
    calls = parse(
        before + content + after, _ARRAY_FORMAT, finish_reason=message.finish_reason, id_seed=0
    )
    start = max(text.rfind(content), 0)

    def in_text(offset: int) -> int:
        return start + min(max(offset - len(before), 0), len(content))

    found = [d._replace(start=in_text(d.start), end=in_text(d.end)) for d in calls.diagnostics]
    return replace(calls, reasoning=message.reasoning, diagnostics=message.diagnostics + found)
