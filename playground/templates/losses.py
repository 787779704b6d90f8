"""What a template does wrong with a request: the tools or calls that it drops or encodes twice.

Each tool or call is given a mark of its own, and the marks are looked for in the prompt. So nothing
needs to be known of the template's format.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from playground.templates.prompts import ChatRequest, render_request, with_arguments_read
from playground.templates.rendering import ChatMessage
from playground.templates.template import ChatTemplate, TemplateError

_MOST_NAMED = 3
_KEY = "zqkey"
# Mistral's templates take only ids of nine letters and digits.
_ID = "zqid00000"
_USE_ANOTHER = "Serve the model with a chat template that is written for tools."


class Loss(NamedTuple):
    kind: str
    message: str
    remedy: str


def losses_in(template: ChatTemplate, request: ChatRequest) -> list[Loss]:
    """A request with no earlier call is given one, as its next turn would have."""
    found: list[Loss] = []
    for check in (_dropped_tools, _damaged_calls):
        with suppress(TemplateError):  # It refuses the marks, which shows nothing of the request.
            found += check(template, request)
    return found


def _dropped_tools(template: ChatTemplate, request: ChatRequest) -> Iterator[Loss]:
    if not (functions := [tool["function"] for tool in request.tools or ()]):
        return
    marked = [
        {"type": "function", "function": {**function, "name": _mark(number)}}
        for number, function in enumerate(functions)
    ]
    prompt = render_request(template, request._replace(tools=marked))
    lost = [each["name"] for number, each in enumerate(functions) if _mark(number) not in prompt]
    if lost:
        what = "the tools" if len(lost) == len(functions) else "some of the tools"
        message = f"The chat template drops {what}, so the model never sees {_listed(lost)}."
        yield Loss("template_drops_tools", message, _USE_ANOTHER)


def _damaged_calls(template: ChatTemplate, request: ChatRequest) -> Iterator[Loss]:
    messages = list(request.messages)
    is_made_up = not any(map(_calls_in, messages))
    if is_made_up:
        messages += _one_more_turn(
            request.tools[0]["function"]["name"] if request.tools else "tide"
        )
    calls = [call for each in messages for call in _calls_in(with_arguments_read(each))]
    prompt = render_request(template, request._replace(messages=_with_marked_calls(messages)))
    lost = [_name_of(call) for number, call in enumerate(calls) if _mark(number) not in prompt]
    # A template need not write calls for a request that could not lead to one.
    if lost and (request.tools or not is_made_up):
        which = "its calls" if is_made_up else f"its call to {_listed(lost)}"
        message = (
            "The chat template drops earlier calls from the conversation, so the model does not "
            f"see {which} or their arguments again."
        )
        yield Loss("template_drops_calls", message, _USE_ANOTHER)
    if f'\\"{_KEY}\\"' in prompt:
        message = (
            "The chat template encodes the arguments of earlier calls twice, so the model sees "
            "them as a quoted string, and learns to write that."
        )
        yield Loss("template_encodes_twice", message, "Have the template apply tojson only once.")
    elif twice := [_name_of(call) for call in calls if _has_quoted_arguments(call)]:
        message = (
            f"In the request, the arguments of the earlier call to {_listed(twice)} are encoded "
            "twice, so the template gets a string and not an object."
        )
        remedy = "Send a call back with its arguments just as they were received."
        yield Loss("template_encodes_twice", message, remedy)


def _one_more_turn(name: str) -> list[ChatMessage]:
    call = {"id": _ID, "type": "function", "function": {"name": name, "arguments": "{}"}}
    return [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": _ID, "name": name, "content": "Done."},
    ]


def _with_marked_calls(messages: list[ChatMessage]) -> list[ChatMessage]:
    marked, count = [], 0
    for message in messages:
        calls = []
        for call in _calls_in(message):
            arguments = {"arguments": json.dumps({_KEY: _mark(count)})}
            calls.append({**call, "function": {**_function_of(call), **arguments}})
            count += 1
        marked.append({**message, "tool_calls": calls} if calls else message)
    return marked


def _calls_in(message: ChatMessage) -> list[Mapping[str, Any]]:
    calls = message.get("tool_calls")
    return [call for call in calls if isinstance(call, Mapping)] if isinstance(calls, list) else []


def _function_of(call: Mapping[str, Any]) -> Mapping[str, Any]:
    function = call.get("function")
    return function if isinstance(function, Mapping) else call


def _name_of(call: Mapping[str, Any]) -> str:
    return str(_function_of(call).get("name"))


def _has_quoted_arguments(call: Mapping[str, Any]) -> bool:
    """Its arguments have been read once already."""
    arguments = _function_of(call).get("arguments")
    with suppress(ValueError, RecursionError):
        return isinstance(arguments, str) and isinstance(json.loads(arguments), dict)
    return False


def _mark(number: int) -> str:
    return f"zqmark{number}x"


def _listed(names: list[str]) -> str:
    distinct = [f"{name!r:.60}" for name in dict.fromkeys(names)]
    more = len(distinct) - _MOST_NAMED
    return ", ".join(distinct[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
