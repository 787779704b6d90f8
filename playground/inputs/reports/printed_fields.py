"""A reply as a client's script prints it, with a field to a line."""

import json
import re

from playground.inputs.reports.loose_values import maybe_value_at

_FIELD = re.compile(
    r"(?im)^[ \t]*+(?:\w+\.){0,4}(reasoning(?:[_ ]content)?|content|tool[_ ]calls) ?[:=][ \t]*+"
)
_NOTHING = ("", "None", "null", "[]", "''", '""')


def maybe_printed_reply(text: str) -> str | None:
    """As a response. One field alone may be the model's own words."""
    before, *parts = _FIELD.split(text, maxsplit=4)
    fields = {
        name.lower().replace(" ", "_"): value.strip()
        for name, value in zip(parts[::2], parts[1::2], strict=True)
    }
    if before.strip() or len(fields) < 2:
        return None
    message: dict[str, object] = {k: v for k, v in fields.items() if v not in _NOTHING}
    if "tool_calls" in message:
        calls = maybe_value_at(fields["tool_calls"], 0)
        if not isinstance(calls, list):
            return None
        message["tool_calls"] = calls
    ended = "tool_calls" if "tool_calls" in message else "stop"
    choice = {"message": {"role": "assistant", **message}, "finish_reason": ended}
    return json.dumps({"choices": [choice]}, ensure_ascii=False)
