"""Renders one turn of the assistant, and the prompt that would come before it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from parsers.inspection import TYPE_OF_VALUE
from playground.templates.adapting import Json, render_adapted
from playground.templates.template import ChatTemplate, TemplateError

from .lexemes import length_in_common

# Words that no template holds. They have no digits, so that a call's position stands out.
QUESTION, FOLLOW_UP, REASONING, CONTENT = "qzquestion", "qzfollowup", "qzreasoning", "qzcontent"
NAMES = ("qznamea", "qznameb", "qznamec")
KEYS = ("qzkeya", "qzkeyb")
VALUES = ("qzvaluea", "qzvalueb")
# Nine letters or digits satisfy every known rule for ids.
IDS = ("qzcallida", "qzcallidb", "qzcallidc")
# Stands for `eos_token` when only the template is known.
UNKNOWN_END = "<qzend>"
# In place of a key: the reasoning is a part of the message's content.
AS_PART = ""


class Call(NamedTuple):
    name: str
    arguments: Json


class Turn(NamedTuple):
    reasoning: str = ""
    content: str = ""
    calls: tuple[Call, ...] = ()

    @property
    def tools(self) -> list[Json]:
        return [_tool(*call) for call in {call.name: call for call in self.calls}.values()]

    @property
    def offered(self) -> list[Json]:
        """Some templates need a tool, and some recurse without end on the type `null`."""
        calls = [
            Call(name, {key: "" if value is None else value for key, value in arguments.items()})
            for name, arguments in self.calls or (Call("get_time", {"zone": ""}),)
        ]
        return Turn(calls=tuple(calls)).tools


ONE_CALL = Call(NAMES[0], {KEYS[0]: VALUES[0]})
ANSWER = Turn(content=CONTENT)
CALLING = Turn(calls=(ONE_CALL,))


def _tool(name: str, arguments: Json) -> Json:
    properties = {key: _schema(v) | {"description": "A value."} for key, v in arguments.items()}
    parameters = {"type": "object", "properties": properties, "required": []}
    function = {"name": name, "description": "A tool.", "parameters": parameters}
    return {"type": "function", "function": function}


def _schema(value: object) -> Json:
    schema: Json = {"type": TYPE_OF_VALUE[type(value)]}
    if isinstance(value, list):
        schema["items"] = _schema(value[0] if value else "")
    if isinstance(value, dict):
        schema["properties"] = {key: _schema(item) for key, item in value.items()}
    return schema


class Renderer(NamedTuple):
    """Every text that it returns starts after the user's question. A refusal gives `None`."""

    template: ChatTemplate
    variables: Mapping[str, object] = {}
    reasoning_key: str = "reasoning_content"
    # Some templates leave the last turn open, to be continued.
    always_followed: bool = False

    def prompt(self, turn: Turn = ANSWER, *, generating: bool = True) -> str:
        return self._render([], turn, generating) or ""

    def header(self) -> str:
        """What asking for a generation adds to the prompt."""
        prompt = self.prompt()
        return prompt[length_in_common(prompt, self.prompt(generating=False)) :].strip()

    def history(self, turn: Turn, *, followed: bool = False) -> str | None:
        """If it is `followed`, the text goes up to the tool's result or the user's next words."""
        messages = [self._message(turn)]
        if followed or self.always_followed:
            results = [
                {"role": "tool", "tool_call_id": call_id, "name": call.name, "content": FOLLOW_UP}
                for call_id, call in zip(IDS, turn.calls, strict=False)
            ]
            messages += results or [{"role": "user", "content": FOLLOW_UP}]
        text = self._render(messages, turn)
        return text and text.partition(FOLLOW_UP)[0]

    def maybe_refusal(self, turn: Turn) -> str | None:
        try:
            self._render_or_raise([self._message(turn)], turn, False)
        except TemplateError as error:
            return str(error)
        return None

    def _render(self, messages: list[Json], turn: Turn, generating: bool = False) -> str | None:
        try:
            return self._render_or_raise(messages, turn, generating).rpartition(QUESTION)[2]
        except TemplateError:
            return None

    def _render_or_raise(self, messages: list[Json], turn: Turn, generating: bool) -> str:
        tokens = {"bos_token": "", "eos_token": UNKNOWN_END, **self.template.named_tokens}
        return render_adapted(
            self.template._replace(named_tokens=tokens),
            [{"role": "user", "content": QUESTION}, *messages],
            turn.offered,
            add_generation_prompt=generating,
            **self.variables,
        )

    def _message(self, turn: Turn) -> Json:
        message: dict[str, Any] = {"role": "assistant", "content": turn.content}
        if turn.reasoning and self.reasoning_key == AS_PART:
            message["content"] = [
                {"type": "thinking", "thinking": turn.reasoning},
                {"type": "text", "text": turn.content},
            ]
        elif turn.reasoning:
            message[self.reasoning_key] = turn.reasoning
        if turn.calls:
            message["tool_calls"] = [
                {"id": call_id, "type": "function", "function": call._asdict()}
                for call_id, call in zip(IDS, turn.calls, strict=False)
            ]
        return message
