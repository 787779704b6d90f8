"""Runs a response template through the code of `transformers serve`.

The server gives the parser token ids, so that a marker spelled with ordinary tokens stays text.
This gives it text, so every marker counts as its token.
"""

from collections.abc import Mapping
from importlib import import_module
from queue import SimpleQueue
from types import SimpleNamespace
from typing import Any

SERVING = "transformers.cli.serving.utils"
PARSING = "transformers.utils.chat_parsing"


def load(plugin: str | None = None) -> dict[str, Any]:
    """transformers has neither parser plugins nor named parsers."""
    import_module(SERVING)
    version = import_module("transformers").__version__
    return {"version": version, "tool_parsers": [], "reasoning_parsers": []}


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming.

    The job's `template` is a response template, or `{"model_type": ...}` for one that is shipped.
    """

    def __init__(self, job: Mapping[str, Any]) -> None:
        self.finish_reason: str | None = None
        self._job = job
        self._serving = import_module(SERVING)
        parsing = import_module(PARSING)
        model_type = job["template"].get("model_type")
        self._config = SimpleNamespace(model_type=model_type)
        # All that the server asks of a tokenizer, once the output is text.
        self._tokenizer = SimpleNamespace(
            response_template=None if model_type else job["template"],
            parse_response=parsing.parse_response,
        )
        template = self._serving.get_response_template(self._tokenizer, self._config)
        # A block that the prompt has closed again leaves the parser where it started.
        self._prefix = job["prompt"] if job["thinking"] == "open" else ""
        self.parser = parsing.ResponseParser(template, prefix=self._prefix, tools=job["tools"])
        self._queue: SimpleQueue[Any] = SimpleQueue()
        self._streamer = self._serving.Detokenizer(None, self._queue, _OneCallAtATime(self.parser))
        self._calls = 0

    def roots(self) -> dict[str, object]:
        return {"parser": self.parser}

    def feed(self, text: str) -> dict[str, Any] | None:
        return self.delta_of(self.parser.feed(text))

    def delta_of(self, events: list[Any]) -> dict[str, Any] | None:
        for item in self._serving.response_events_to_chunks(_unpack(events)):
            self._queue.put(item)
        return self._take_delta()

    def finish(self) -> dict[str, Any] | None:
        self._streamer.end()
        delta = self._take_delta()
        self.finish_reason = self._ending(bool(self._calls))
        return delta

    def parse(self) -> dict[str, Any]:
        text = "".join(self._job["chunks"])
        content, reasoning, calls = self._serving.parse_assistant_message(
            self._tokenizer, self._config, text, self._prefix, tools=self._job["tools"]
        )
        return {
            "reasoning": reasoning or None,
            "content": content or None,
            "tool_calls": [
                {"id": _call_id(index), "name": call.name, "arguments": call.arguments}
                for index, call in enumerate(calls or ())
            ],
            "finish_reason": self._ending(bool(calls)),
        }

    def _take_delta(self) -> dict[str, Any] | None:
        delta: dict[str, Any] = {}
        while not self._queue.empty():
            item = self._queue.get()
            if isinstance(item, self._serving.ToolCall):
                delta.setdefault("tool_calls", []).append(self._call_delta(item))
            elif item:
                key = "reasoning" if isinstance(item, self._serving.ReasoningText) else "content"
                delta[key] = delta.get(key, "") + item
        return delta or None

    def _call_delta(self, call: Any) -> dict[str, Any]:
        index, self._calls = self._calls, self._calls + 1
        function = {"name": call.name, "arguments": call.arguments}
        return {"index": index, "id": _call_id(index), "type": "function", "function": function}

    def _ending(self, called: bool) -> str:
        """The server's own rule, for one token against a limit that it has or has not reached."""
        limit = {"max_new_tokens": 1 if self._job["finish_reason"] == "length" else None}
        reason: str = self._serving.BaseHandler._get_finish_reason(limit, 1, called)
        return reason


class _OneCallAtATime:
    """The parser, as the server's `Detokenizer` sees it."""

    def __init__(self, parser: Any) -> None:
        self.initial_events = parser.initial_events
        self._parser = parser

    def finalize(self) -> tuple[Any, list[Any]]:
        message, events = self._parser.finalize()
        return message, _unpack(events)


def _unpack(events: list[Any]) -> list[Any]:
    """The server expects one call to a region, and a `transform_each` region holds a list."""
    unpacked = []
    for event in events:
        if event["field"] == "tool_calls" and isinstance(event.get("value"), list):
            unpacked += [{**event, "value": call} for call in event["value"]]
        else:
            unpacked.append(event)
    return unpacked


def _call_id(index: int) -> str:
    return f"request_tool_call_{index}"
