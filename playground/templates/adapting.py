"""Renders a conversation in the shape that a fussy chat template wants."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from playground.templates.prompts import content_text
from playground.templates.rendering import NULL, ChatMessage, compile_template, render
from playground.templates.template import ChatTemplate, TemplateError

Json = dict[str, Any]


class _Request(NamedTuple):
    messages: list[Json]
    tools: list[Json] | None
    variables: Json


_Adaptation = Callable[[_Request], _Request]


def render_adapted(
    template: ChatTemplate,
    messages: Sequence[ChatMessage],
    tools: Sequence[Mapping[str, Any]] | None = None,
    *,
    add_generation_prompt: bool = False,
    **variables: object,
) -> str:
    """`render` for a conversation in OpenAI's shape, reshaped as far as the template needs.

    Raises the template's first `TemplateError` if it refuses every shape.
    """
    request = _Request([*map(dict, messages)], [*map(dict, tools)] if tools else None, variables)

    def attempt(adaptations: set[_Adaptation]) -> str | TemplateError:
        return _attempt(template, request, adaptations, add_generation_prompt)

    chosen = set(_habits(template.source))
    result = refusal = attempt(chosen)
    seen = {str(result)}
    # An adaptation is kept if the template then gets further, which a new refusal shows.
    while isinstance(result, TemplateError):
        others = [chosen ^ {each} for each in _ADAPTATIONS if each not in chosen]
        outcomes = []
        for other in others:
            if isinstance(outcome := attempt(other), str):
                return outcome
            outcomes.append((other, outcome))
        further = next((pair for pair in outcomes if str(pair[1]) not in seen), None)
        if further is None:
            raise TemplateError(str(refusal))
        chosen, result = further
        seen.add(str(result))
    return result


def _attempt(
    template: ChatTemplate, request: _Request, chosen: set[_Adaptation], prompt: bool = False
) -> str | TemplateError:
    request = _with_calls(request, _with_loaded_arguments)
    for adaptation in _ADAPTATIONS:
        request = adaptation(request) if adaptation in chosen else request
    messages, tools, variables = request
    try:
        return render(template, messages, tools, add_generation_prompt=prompt, **variables)
    except TemplateError as error:
        return error


# What a template gets wrong without refusing.

_TOOL = {
    "name": "qzoffered",
    "description": "A tool.",
    "parameters": {"type": "object", "properties": {}, "required": []},
}
_CALL = {"name": "qzcalled", "arguments": {"qzkey": "qzvalue"}}
_PROBE = _Request(
    [
        {"role": "user", "content": "qzasked"},
        {
            "role": "assistant",
            "content": "",
            "tool_calls": [{"id": "qzcallida", "type": "function", "function": _CALL}],
        },
    ],
    [{"type": "function", "function": _TOOL}],
    {},
)
_WANTED = ("qzasked", "qzoffered", "qzcalled", "qzkey", "qzvalue")
# Arguments that were encoded twice, and Python's own spelling of what should have been text.
_UNWANTED = ('\\"qzkey', '\\\\"qzkey', "{'qzkey'", "'qzasked'", "None")


@lru_cache(maxsize=4)
def _habits(source: str) -> frozenset[_Adaptation]:
    """The adaptations with which the template shows the most of a conversation with a call."""
    compile_template(source)
    template = ChatTemplate(source, {"bos_token": "", "eos_token": ""})
    refusals: list[str] = []

    def merit(chosen: set[_Adaptation]) -> tuple[int, int]:
        text = _attempt(template, _PROBE, chosen)
        if isinstance(text, str):
            return 1, sum(2 * (w in text) for w in _WANTED) - sum(w in text for w in _UNWANTED)
        is_new = str(text) not in refusals
        refusals.append(str(text))
        return 0, is_new * len(chosen)

    chosen: set[_Adaptation] = set()
    best = merit(chosen)
    while best < (1, 2 * len(_WANTED)):
        trials = [(merit(chosen ^ {each}), chosen ^ {each}) for each in _ADAPTATIONS]
        # One adaptation may only bring the template to where it wants the arguments as text.
        refused = [trial ^ {_arguments_as_text} for score, trial in trials if not score[0]]
        trials += [(merit(trial), trial) for trial in refused if best[0]]
        score, trial = max(trials, key=lambda pair: pair[0])
        if score <= best:
            break
        best, chosen = score, trial
    return frozenset(chosen if best[0] else ())


# The adaptations.


def _with_messages(request: _Request, change: Callable[[Json], Json]) -> _Request:
    return request._replace(messages=[message | change(message) for message in request.messages])


def _with_calls(request: _Request, change: Callable[[Json], Json]) -> _Request:
    def changed(message: Json) -> Json:
        calls = _calls_of(message)
        return {"tool_calls": [call | change(call) for call in calls]} if calls else {}

    return _with_messages(request, changed)


def _calls_of(message: Json) -> list[Json]:
    """Nothing, unless they are all in OpenAI's shape."""
    calls = message.get("tool_calls")
    sound = isinstance(calls, list) and all(
        isinstance(call, dict) and isinstance(call.get("function"), dict) for call in calls
    )
    return list(message["tool_calls"]) if sound else []


def _with_loaded_arguments(call: Json) -> Json:
    """Servers do this for every template."""
    arguments: Any = call["function"].get("arguments") or {}
    with suppress(TypeError, ValueError, RecursionError):
        arguments = json.loads(arguments)
    return {"function": call["function"] | {"arguments": arguments}}


def _arguments_as_text(request: _Request) -> _Request:
    def as_text(call: Json) -> Json:
        given = call["function"]["arguments"]
        text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
        return {"function": call["function"] | {"arguments": text}}

    return _with_calls(request, as_text)


def _flat_calls(request: _Request) -> _Request:
    return _with_calls(request, lambda call: dict(call["function"]))


def _with_ids(request: _Request, make: Callable[[int, Json], str]) -> _Request:
    calls = [call for message in request.messages for call in _calls_of(message)]
    ids = {str(call.get("id")): make(index, call) for index, call in enumerate(calls)}

    def answering(message: Json) -> Json:
        new = ids.get(str(message.get("tool_call_id")))
        return {"tool_call_id": new} if new and message.get("role") == "tool" else {}

    renamed = _with_calls(request, lambda call: {"id": ids[str(call.get("id"))]})
    return _with_messages(renamed, answering)


def _ids_of_nine_characters(request: _Request) -> _Request:
    return _with_ids(request, lambda index, _: f"call{index:05}")


def _ids_that_name_the_tool(request: _Request) -> _Request:
    """For a template that writes a call's id, and its name nowhere else."""
    return _with_ids(request, lambda n, call: f"functions.{call['function'].get('name')}:{n}")


def _results_that_name_the_tool(request: _Request) -> _Request:
    calls = [call for message in request.messages for call in _calls_of(message)]
    names = {str(call.get("id")): call["function"].get("name") for call in calls}

    def named(message: Json) -> Json:
        name = message.get("name") or names.get(str(message.get("tool_call_id")))
        return {"name": name} if message.get("role") == "tool" else {}

    return _with_messages(request, named)


def _content_as_text(request: _Request) -> _Request:
    return _with_messages(request, lambda message: {"content": content_text(message)})


def _content_as_parts(request: _Request) -> _Request:
    def as_parts(message: Json) -> Json:
        if isinstance(message.get("content"), list):
            return {}
        return {"content": [{"type": "text", "text": content_text(message)}]}

    return _with_messages(request, as_parts)


def _null_content_beside_calls(request: _Request) -> _Request:
    return _with_messages(
        request, lambda m: {"content": NULL} if _calls_of(m) and not content_text(m) else {}
    )


def _reasoning_even_if_empty(request: _Request) -> _Request:
    def filled(message: Json) -> Json:
        given = any(map(message.get, ("reasoning_content", "thinking", "reasoning")))
        return {} if given or message.get("role") != "assistant" else {"reasoning_content": ""}

    return _with_messages(request, filled)


def _system_message_first(request: _Request) -> _Request:
    if any(message.get("role") == "system" for message in request.messages):
        return request
    return request._replace(messages=[{"role": "system", "content": ""}, *request.messages])


def _developer_as_system(request: _Request) -> _Request:
    return _with_messages(
        request, lambda message: {"role": "system"} if message.get("role") == "developer" else {}
    )


def _alternating_roles(request: _Request) -> _Request:
    """Neighbours with one role are joined."""
    joined: list[Json] = []
    for message in request.messages:
        last = joined[-1] if joined else {}
        if last and last.get("role") == message.get("role") != "tool" and not _calls_of(last):
            text = "\n\n".join(filter(None, map(content_text, (last, message))))
            joined[-1] = last | message | {"content": text}
        else:
            joined.append(message)
    return request._replace(messages=joined)


def _system_as_user(request: _Request) -> _Request:
    as_user = _with_messages(
        request, lambda message: {"role": "user"} if message.get("role") == "system" else {}
    )
    return _alternating_roles(as_user)


def _functions_of(request: _Request) -> list[Json]:
    return [tool.get("function", tool) for tool in request.tools or ()]


def _tools_even_if_none(request: _Request) -> _Request:
    return request._replace(tools=request.tools or [])


def _flat_tools(request: _Request) -> _Request:
    return request._replace(tools=request.tools and _functions_of(request))


def _tools_under_other_names(request: _Request) -> _Request:
    functions = _functions_of(request)
    others = {
        "xml_tools": request.tools,
        "available_tools": request.tools,
        "functions": json.dumps(functions, ensure_ascii=False, indent=4) if functions else "",
        # The one template known to want `functions` wants this too.
        "datetime": "",
    }
    return request._replace(variables=others | request.variables)


def _tools_in_a_system_message(request: _Request) -> _Request:
    tools = json.dumps(_functions_of(request), ensure_ascii=False)
    return _with_messages(
        _system_message_first(request) if request.tools else request,
        lambda m: {"tools": tools} if request.tools and m.get("role") == "system" else {},
    )


def _no_tools(request: _Request) -> _Request:
    return request._replace(tools=None)


# In the order in which they are applied and tried. Those that lose something come last.
_ADAPTATIONS: tuple[_Adaptation, ...] = (
    _arguments_as_text,
    _content_as_text,
    _null_content_beside_calls,
    _reasoning_even_if_empty,
    _results_that_name_the_tool,
    _flat_calls,
    _ids_of_nine_characters,
    _ids_that_name_the_tool,
    _tools_even_if_none,
    _tools_under_other_names,
    _tools_in_a_system_message,
    _flat_tools,
    _developer_as_system,
    _system_message_first,
    _alternating_roles,
    _system_as_user,
    _content_as_parts,
    _no_tools,
)
