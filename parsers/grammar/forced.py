"""A structural tag for a whole turn that must be calls, or an answer that fits a schema."""

from typing import Any

from ..format import Format
from ..schema import Schema
from ..spelling import text_of
from ..tools import read_tools
from ..writing import spell_turn
from .calls import MAX_OPEN_CALLS, call_tags, runs_to_the_end
from .nodes import (
    BLANKS,
    Node,
    either,
    json_schema,
    optional,
    separated,
    sequence,
    triggered,
    whitespace,
)
from .python import call_list
from .schemas import Definitions


def forced_tag(
    format: Format,
    tools: object,
    *,
    answer: Schema | None = None,
    one_call: bool = False,
    thinking: str = "closed",
) -> dict[str, Any]:
    """`thinking` says where the grammar starts: in an `open` block, where the `model` may open
    one, or after one that is `closed`. Arguments that xgrammar has no style for are left free.
    """
    if format.needs_token_ids:
        raise ValueError(f"No grammar can force a call in {format.name}: its markers have no text.")
    offered = [tool["function"] for tool in read_tools(tools) or ()]
    options = [_calls(format, offered, one_call)] if offered else []
    if answer is not None:
        options.append(_answer(format, answer))
    if not options:
        raise ValueError("A call cannot be forced, since no function is offered.")
    turn = sequence(*_thinking(format, thinking), whitespace(), either(options))
    return {"type": "structural_tag", "format": turn}


def _calls(format: Format, tools: list[dict[str, Any]], one_call: bool) -> Node:
    spelling, layout = format.spelling, format.layout
    if spelling.dialect.python:
        begin, end = (text_of(part).strip(BLANKS) for part in (spelling.begin, spelling.end))
        return {"type": "grammar", "grammar": call_list(format, tools, begin, end, one=one_call)}
    if layout.between:
        message = either([_message(format, tool) for tool in tools])
        return separated(message, text_of(spelling.between), 1 if one_call else MAX_OPEN_CALLS)
    tags = call_tags(format, tools, one=one_call, loosely=True)
    calls = triggered(tags, at_least_one=True, stop_after_first=one_call or runs_to_the_end(format))
    opener, closer = _stripped(format)
    if layout.calls_in_content:
        return sequence(_maybe(opener), whitespace(), calls, whitespace(), _maybe(closer))
    if layout.always_content:
        calls = sequence(optional(sequence(opener, whitespace(), closer)), whitespace(), calls)
    return sequence(calls, _maybe(text_of(layout.end).strip(BLANKS)))


def _message(format: Format, tool: dict[str, Any]) -> Node:
    """A call that is a message of its own, whose header may name the tool before the call does."""
    [tag] = call_tags(format, [tool], loosely=True)
    written = spell_turn(format, "", [{"name": tool["name"], "arguments": {}}])
    header = written[: max(written.find(tag.begin), 0)]
    return sequence(_maybe(header), tag.begin, tag.content, tag.end)


def _answer(format: Format, schema: Schema) -> Node:
    definitions = Definitions()
    answer = json_schema(definitions.attached_to(definitions.adopt(schema, "the answer")))
    opener, closer = _stripped(format)
    end = _maybe(text_of(format.layout.end).strip(BLANKS))
    return sequence(opener, whitespace(), answer, whitespace(), closer, end)


def _thinking(format: Format, thinking: str) -> list[Node]:
    layout = format.layout
    if thinking == "closed" or not layout.reasoning:
        return []
    opener, closer = (text_of(marker).strip(BLANKS) for marker in layout.reasoning)
    closer += text_of(layout.between)
    pairs = format.thinking.spellings if format.thinking and not layout.between else []
    blocks = [
        {"type": "tag", "begin": begin, "content": {"type": "any_text"}, "end": end}
        for begin, end in pairs or [(opener, closer)]
    ]
    if thinking == "open":
        return [{**blocks[0], "begin": "", "end": [block["end"] for block in blocks]}]
    return [optional(sequence(whitespace(), either(blocks)))]


def _stripped(format: Format) -> list[str]:
    return [text_of(marker).strip(BLANKS) for marker in format.layout.content]


def _maybe(text: str) -> Node | str:
    return text and optional(sequence(text))
