"""An output item of the Responses API: what has been streamed of it, and what it says it holds."""

from collections import defaultdict
from os.path import commonprefix

from playground.inputs.forms.deltas import text_of
from playground.inputs.forms.dialects.stream import Fields, as_json, objects_of

# For each stem of a `.delta` and `.done` event: the type of its item, and its key in `.done`.
CHANNELS = {
    "output_text": ("message", "text"),
    "refusal": ("message", "refusal"),
    "reasoning_summary_text": ("reasoning", "text"),
    "reasoning_text": ("reasoning", "text"),
    "function_call_arguments": ("function_call", "arguments"),
    "custom_tool_call_input": ("custom_tool_call", "input"),
}
CALLS = {"function_call": "function_call_arguments", "custom_tool_call": "custom_tool_call_input"}
TYPES = {type for type, _ in CHANNELS.values()}
_CONTEXT = 24


class Item:
    def __init__(self, fields: Fields, number: int, *, was_added: bool) -> None:
        self.type = text_of(fields.get("type"))
        self.identity = {key: text_of(fields.get(key)) for key in ("id", "call_id", "name")}
        self.name = f"item {number}"
        self.was_added = was_added
        self.is_open = True
        self.call: int | None = None
        # The pieces that were sent, by channel and then by part.
        self.sent: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        self.added_parts: set[str] = set()
        # The channels in which a difference has been reported.
        self.differing: set[str] = set()

    def text(self, channel: str, part: str | None) -> str:
        """What was sent of one part, or of them all."""
        parts = self.sent[channel]
        chosen = parts.values() if part is None else [parts.get(part, [])]
        return "".join(piece for pieces in chosen for piece in pieces)


def values_in(item: Fields) -> dict[str, str]:
    """The whole text of each channel that an item spells out."""
    kind = text_of(item.get("type"))
    if channel := CALLS.get(kind):
        value = item.get(CHANNELS[channel][1])
        return {} if value is None else {channel: value if type(value) is str else as_json(value)}
    lists = {
        "message": (("output_text", "content", "text"), ("refusal", "content", "refusal")),
        "reasoning": (
            ("reasoning_text", "content", "text"),
            ("reasoning_summary_text", "summary", "text"),
        ),
    }
    # A reasoning item need not repeat what was streamed of it.
    return {
        channel: "".join(text_of(part.get(key)) for part in objects_of(item[holder]))
        for channel, holder, key in lists.get(kind, ())
        if isinstance(item.get(holder), list) and (item[holder] or kind == "message")
    }


def where_they_part(left: str, right: str) -> tuple[str, str]:
    at = len(commonprefix([left, right]))  # noqa: RUF071 (these are texts, not paths)
    start, end = max(at - _CONTEXT, 0), at + _CONTEXT

    def shown(text: str) -> str:
        return "…" * (start > 0) + repr(text[start:end]) + "…" * (end < len(text))

    return shown(left), shown(right)
