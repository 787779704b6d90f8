"""The prompt that a request renders to, as a server would render it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os.path import commonprefix
from typing import Any, NamedTuple

from parsers.inspection import Format, load, spell
from playground.templates.rendering import ChatMessage, render
from playground.templates.template import ChatTemplate, TemplateError

# What `render` is told itself, and a request's variables must not replace.
_RESERVED = ("template", "messages", "tools", "add_generation_prompt")
_LOOPS_OVER_CONTENT = re.compile(r"\bfor \w+ in [^%]{0,40}content").search


class ChatRequest(NamedTuple):
    messages: Sequence[ChatMessage]
    tools: Sequence[Mapping[str, Any]] | None = None
    # Its `chat_template_kwargs`, such as `enable_thinking`.
    variables: Mapping[str, Any] = {}
    # The model goes on with the last message, and starts no new one.
    continues: bool = False


class Prompt(NamedTuple):
    text: str
    # The end of it that belongs to the model's own turn.
    turn_so_far: str


def render_prompt(template: ChatTemplate, request: ChatRequest) -> Prompt:
    if request.continues:
        text = render_request(template, request, add_generation_prompt=False)
        content = content_text(request.messages[-1]).strip()
        if content and content in text:
            return Prompt(text[: text.rindex(content) + len(content)], content)
    text = render_request(template, request)
    unasked = render_request(template, request, add_generation_prompt=False)
    shared = commonprefix([text, unasked])  # noqa: RUF071 - these are texts, and not paths
    # Some templates start the model's turn whether or not they are asked to.
    last = content_text(request.messages[-1]).strip()
    start = len(shared) if shared != text else text.rfind(last) + len(last)
    return Prompt(text, text[max(start, 0) :])


def render_request(
    template: ChatTemplate, request: ChatRequest, *, add_generation_prompt: bool = True
) -> str:
    """Servers hand a template a call's arguments as an object. A few take only the API's text."""
    variables = {key: value for key, value in request.variables.items() if key not in _RESERVED}
    # A bare file names no tokens, and many templates join these two to a string.
    template = template._replace(
        named_tokens={"bos_token": "", "eos_token": "", **template.named_tokens}
    )
    refusals = []
    for messages in _ways_to_pass(template.source, request.messages):
        try:
            return render(
                template,
                messages,
                request.tools,
                add_generation_prompt=add_generation_prompt,
                **variables,
            )
        except TemplateError as refusal:
            refusals.append(refusal)
    raise refusals[0]


def opens_reasoning(turn_so_far: str, formats: Iterable[Format]) -> bool:
    """Whether it leaves the thinking block of one of `formats` open."""
    blocks = {(spell(f.thinking.opener), spell(f.thinking.closer)) for f in formats if f.thinking}
    opened = max((turn_so_far.rfind(opener.strip()) for opener, _ in blocks), default=-1)
    closed = max((turn_so_far.rfind(closer.strip()) for _, closer in blocks), default=-1)
    return opened > closed


def with_arguments_read(message: ChatMessage) -> ChatMessage:
    calls = message.get("tool_calls")
    if not isinstance(calls, list):
        return message
    return {**message, "tool_calls": list(map(_call_with_arguments_read, calls))}


def content_text(message: ChatMessage) -> str:
    content = message.get("content")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        return "\n".join(part for part in parts if isinstance(part, str))
    return content if isinstance(content, str) else ""


def _ways_to_pass(source: str, messages: Sequence[ChatMessage]) -> Iterable[Sequence[ChatMessage]]:
    """Only what servers do. Any other change could hide a refusal that the user's server gives."""
    histories = [[{**each, "content": content_text(each)} for each in messages]]
    if _LOOPS_OVER_CONTENT(source):
        histories.append(
            [{**m, "content": [{"type": "text", "text": m["content"]}]} for m in histories[0]]
        )
    for history in histories:
        yield list(map(with_arguments_read, history))
        yield history


def _call_with_arguments_read(call: object) -> object:
    if not isinstance(call, dict):
        return call
    if "function" in call:
        return {**call, "function": _call_with_arguments_read(call["function"])}
    with suppress(ValueError):  # The broken call may be what the user is looking into.
        arguments = load(call.get("arguments"), "the arguments")
        return {**call, "arguments": {} if arguments is None else arguments}
    return call
