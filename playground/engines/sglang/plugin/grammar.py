"""Holds the model to calls in its own format, with our structural tags."""

from typing import Any, NamedTuple

from parsers import structural_tag
from parsers.inspection import forced_tag
from playground.plugins.runtime.model import Model

from .choice import Facts


class _Tag(NamedTuple):
    """The server only ever dumps its own kind of tag, to send it to the scheduler."""

    tag: dict[str, Any]

    def model_dump(self, **_: object) -> dict[str, Any]:
        return self.tag


def constrain(result: Any, model: Model, facts: Facts, tool_choice: Any, can_wait: bool) -> None:
    """Replace the constraint in the server's `result`.

    With `can_wait`, the scheduler has a reasoning parser, and can start a grammar at its closer.
    """
    format = model.format
    if tool_choice == "auto":
        # The server has one only if a tool is strict.
        if result.tool_call_constraint:
            tag = structural_tag(format, tools=facts.tools)
            result.tool_call_constraint = tag and ("structural_tag", _Tag(tag))
        return
    named = None if tool_choice == "required" else tool_choice.function.name
    tools = [tool for tool in facts.tools if named in (None, tool.function.name)]
    has_one_closer = len(model.spellings) == 1 and not format.layout.between
    # A model that may not think at all would never reach the closer, nor so the grammar.
    waits = result.require_reasoning = can_wait and facts.thinking == "open" and has_one_closer
    thinking = "closed" if waits else facts.thinking or "model"
    tag = forced_tag(format, tools, one_call=facts.one_call or bool(named), thinking=thinking)
    result.tool_call_constraint = ("structural_tag", _Tag(tag))
