"""A generated message, and the well-formed text and tools that a format makes of it."""

import json
from typing import Any, NamedTuple, cast

from parsers import write
from parsers.inspection import Format, schema_for
from playground.model.json_values import same_value
from playground.model.messages import Expected, Tool
from playground.model.recording import Recording


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Turn(NamedTuple):
    calls: tuple[Call, ...] = ()
    reasoning: str = ""
    # The content before the calls, and after them.
    before: str = ""
    after: str = ""


class Chunking(NamedTuple):
    """A token is one of the format's single-token markers, or else so many characters."""

    characters: int
    # How many tokens a chunk holds. `None` is all of them.
    tokens: int | None = 1


FINEST, USUAL, WHOLE = Chunking(1), Chunking(4), Chunking(4, None)
PLAIN_TEXT = "Brest"
PLAIN_CALL = Call("tide", {"port": PLAIN_TEXT})


class Case(NamedTuple):
    turn: Turn
    text: str
    tools: list[Tool]
    starts_in_reasoning: bool
    chunking: Chunking = USUAL

    @property
    def key(self) -> str:
        """The same for two cases only if an engine is given the same."""
        return json.dumps([self.text, self.tools, self.starts_in_reasoning, self.chunking])

    @property
    def expected(self) -> Expected:
        turn = self.turn
        return {
            "reasoning": turn.reasoning or None,
            "content": turn.before + turn.after or None,
            "tool_calls": [{"name": name, "arguments": values} for name, values in turn.calls],
        }


class Writer(NamedTuple):
    format: Format
    # Whether every prompt opens the thinking block. `None` is as is usual for the format.
    starts_in_reasoning: bool | None = None

    def maybe_case(self, turn: Turn, chunking: Chunking) -> Case | None:
        """Nothing, unless the text has one right parse and no fault that is the model's."""
        format, opened = self.format, self.starts_in_reasoning
        if opened is None:
            opened = format.starts_in_reasoning
        opened = opened and bool(format.thinking)
        if turn.after and not self._has_room_after(turn):
            return None
        try:
            text = write(
                format.definition or format.name,
                reasoning=turn.reasoning,
                content=turn.before,
                tool_calls=[call._asdict() for call in turn.calls],
                starts_in_reasoning=opened,
            )
        except ValueError:
            return None
        case = Case(turn, text + turn.after, _tools(turn), opened, chunking)
        return case if case.text and self._reads_back(case) else None

    def _has_room_after(self, turn: Turn) -> bool:
        """Bare text cannot follow calls where content has markers, or the turn has been closed."""
        layout = self.format.layout
        is_marked = any(layout.content) or layout.between or layout.end
        # Servers differ on whether a template's blanks stay between two pieces of content.
        return bool(turn.calls) and not is_marked and not (turn.before and layout.gap)

    def _reads_back(self, case: Case) -> bool:
        whole = (len(case.text),)
        recording = Recording(
            case.text,
            whole,
            self.format,
            case.tools,
            case.starts_in_reasoning,
            "stop",
            "",
            None,
            (),
        )
        message = recording.reference_parse()
        calls = [{"name": c.name, "arguments": json.loads(c.arguments)} for c in message.tool_calls]
        read = {"reasoning": message.reasoning, "content": message.content, "tool_calls": calls}
        return same_value(read, case.expected) and not recording.diagnosis().findings


def _tools(turn: Turn) -> list[Tool]:
    """A server runs no tool parser for a request without tools, so there is always one."""
    by_name: dict[str, list[dict[str, Any]]] = {}
    for name, arguments in turn.calls or [PLAIN_CALL]:
        by_name.setdefault(name, []).append(arguments)
    tools = [
        {"name": name, "parameters": {"type": "object", "properties": {}, **schema_for(seen)}}
        for name, seen in by_name.items()
    ]
    return cast(list[Tool], [{"type": "function", "function": tool} for tool in tools])
