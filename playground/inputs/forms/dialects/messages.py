"""Anthropic's Messages API.

message_start
  content_block_start, content_block_delta..., content_block_stop    for each block, by index
message_delta                                                        with the stop_reason
message_stop
"""

from dataclasses import dataclass

from playground.inputs.forms.deltas import is_count, text_of
from playground.inputs.forms.dialects.stream import Fields, Stream, as_json, fields_of, objects_of

EVENTS = ("message_start", "message_delta", "message_stop", "content_block_")
_REASONS = {
    "end_turn": "stop",
    "stop_sequence": "stop",
    "pause_turn": "stop",
    "tool_use": "tool_calls",
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "content_filter",
    "schema_enforcement_failed": "content_filter",
}
# The type of block that each type of delta belongs in. Server tools' types end the same way.
_BLOCK_OF = {
    "text_delta": "text",
    "citations_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "thinking",
    "input_json_delta": "tool_use",
}


@dataclass
class _Block:
    type: str
    call: int | None = None
    # The input that it started with, which stands unless a delta brings another.
    input: str = ""
    is_open: bool = True


class Messages(Stream):
    title = "Anthropic Messages"
    first = "message_start"
    last = ("message_stop",)

    def __init__(self) -> None:
        super().__init__()
        self._blocks: dict[int, _Block] = {}
        self._latest = -1
        self._due = 0
        self._has_reason = False

    def read_whole(self, data: Fields) -> None:
        for content in objects_of(data.get("content")):
            self._close(self._begin(content))
        if data.get("stop_reason"):
            self._stop(data["stop_reason"])

    def read(self, kind: str, data: Fields) -> None:
        if kind == "message_start":
            for content in objects_of(fields_of(data.get("message")).get("content")):
                self._close(self._begin(content))
                self._due += 1
        elif kind == "content_block_start":
            self._start(self._index(kind, data), fields_of(data.get("content_block")))
        elif kind == "content_block_delta":
            self._add(self._index(kind, data), fields_of(data.get("delta")))
        elif kind == "content_block_stop":
            self._close(self._open_block(self._index(kind, data), kind, ""))
        elif kind == "message_delta":
            if reason := fields_of(data.get("delta")).get("stop_reason"):
                self._stop(reason)
        elif kind == "message_stop":
            self._end()

    def _index(self, kind: str, data: Fields) -> int:
        if is_count(index := data.get("index")):
            return int(index or 0)
        self.breach("missing_index", f"{kind} has no index, so clients cannot place it.")
        return self._due if kind == "content_block_start" else max(self._latest, 0)

    def _start(self, index: int, content: Fields) -> None:
        if index in self._blocks:
            message = f"Index {index} starts a second block, so its deltas go to the first."
            self.breach("repeated_index", message)
            self._send_input(self._blocks[index])
        elif index != self._due and (self._blocks or self.id is not None):
            message = f"A new block has index {index}, where {self._due} was due."
            self.breach("skipped_index", message, absence=index > self._due)
        self._keep(index, self._begin(content))

    def _keep(self, index: int, block: _Block) -> None:
        self._blocks[index], self._latest = block, index
        self._due = max(self._due, index + 1)

    def _begin(self, content: Fields) -> _Block:
        block = _Block(text_of(content.get("type")))
        if block.type == "text":
            self.send_text("content", text_of(content.get("text")))
        elif block.type == "thinking":
            self.send_text("reasoning", text_of(content.get("thinking")))
        elif block.type == "tool_use":
            block.call = self.open_call(text_of(content.get("id")), text_of(content.get("name")))
            block.input = as_json(content.get("input", {}))
        else:
            self.note(f"A block of type {block.type!r:.60} is no text or call for the client.")
        return block

    def _add(self, index: int, delta: Fields) -> None:
        kind = text_of(delta.get("type"))
        wanted = _BLOCK_OF.get(kind, "")
        block = self._open_block(index, kind if wanted else "content_block_delta", wanted)
        if not wanted and block.type in _BLOCK_OF.values():
            self.breach("wrong_delta_type", f"Block {index} gets a delta of type {kind!r:.40}.")
        elif not block.type.endswith(wanted):
            message = f"Block {index} is of type {block.type:.40}, so clients drop its {kind}."
            self.breach("wrong_delta_type", message)
        if kind == "text_delta":
            self.send_text("content", text_of(delta.get("text")))
        elif kind == "thinking_delta":
            self.send_text("reasoning", text_of(delta.get("thinking")))
        elif kind == "input_json_delta" and block.call is not None:
            piece = delta.get("partial_json")
            if not isinstance(piece, str):
                self.breach("wrong_delta_type", f"The partial_json of block {index} is no string.")
            elif piece:
                block.input = ""
                self.send_arguments(block.call, piece)

    def _open_block(self, index: int, event: str, type: str) -> _Block:
        """One that was never started is taken to be of `type`."""
        if (block := self._blocks.get(index)) is None:
            if self._blocks or self.id is not None:  # An excerpt may begin inside a block.
                message = f"{event} is for block {index}, which was never started."
                self.breach("unopened_block", message, absence=True)
            block = _Block(type, self.open_call("", "") if type == "tool_use" else None)
            self._keep(index, block)
        elif not block.is_open:
            self.breach("closed_block", f"{event} is for block {index}, which has stopped.")
        return block

    def _close(self, block: _Block) -> None:
        block.is_open = False
        self._send_input(block)

    def _send_input(self, block: _Block) -> None:
        if block.call is not None:
            self.send_arguments(block.call, block.input)
            block.input = ""

    def _stop(self, given: object) -> None:
        reason = self.finish_reason = _REASONS.get(text_of(given), str(given)[:40])
        if not self._has_reason:
            for block in self._blocks.values():
                self._send_input(block)
        self._has_reason = True
        if text_of(given) not in _REASONS:
            self.breach("wrong_finish_reason", f"{given!r:.40} is not one of the stop reasons.")
        elif reason == "stop" and self.calls and given != "pause_turn":
            message = f"The stop_reason is {given}, although a tool_use block was sent."
            self.breach("wrong_finish_reason", f"{message} Agents then do not run the call.")
        elif reason == "tool_calls" and not self.calls:
            message = "The stop_reason is tool_use, although no tool_use block was sent."
            self.breach("wrong_finish_reason", message, absence=True)
        elif given == "pause_turn" and self.calls:
            self.finish_reason = "tool_calls"

    def _end(self) -> None:
        if self.has_ended:
            return
        for index, block in self._blocks.items():
            if block.is_open:
                message = f"Block {index} never gets its content_block_stop."
                self.breach("unclosed_block", message, absence=True)
                self._close(block)
        if not self._has_reason:
            message = "The message stops, and no message_delta gave a stop_reason."
            self.breach("missing_finish_reason", message, absence=True)
