"""Runs a job through a release's own Chat Completions server, in `serving_chat.py`.

Only the model is made up. What differs between releases is found by looking, not by version.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

from .caveats import job_notes, maybe_known_stand_in
from .doubts import forget_doubts, maybe_doubt, watch_imports
from .loading import import_server, serving_module
from .opening import open_stream
from .outputs import ModelOutput
from .plugins import load_plugin_file
from .responses import whole_response
from .server import ChatServer

# Reasoning parsers that could not be turned off in their first releases.
RELEASE_DEPENDENT = ("kimi_k2",)


def load(plugin: str | None = None) -> dict[str, Any]:
    import_server()
    if plugin:
        load_plugin_file(Path(plugin))
    watch_imports()
    return {
        "version": import_module("sglang").__version__,
        "tool_parsers": sorted(serving_module().FunctionCallParser.ToolCallParserEnum),
        "reasoning_parsers": sorted(serving_module().ReasoningParser.DetectorMap),
        "always_thinking": [name for name in RELEASE_DEPENDENT if _always_thinks(name)],
    }


def _always_thinks(name: str) -> bool:
    """Whether a reasoning parser takes plain text for reasoning even with thinking turned off."""
    parser = serving_module().ReasoningParser
    if name not in parser.DetectorMap:
        return False
    return bool(parser(name, force_reasoning=False).parse_non_stream("Hello")[0])


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        forget_doubts()
        self.finish_reason: str | None = None
        self._ending: str = job["finish_reason"]
        self._server = ChatServer(job)
        scheduled, request = self._server.accept(stream=True)
        skips = scheduled.sampling_params["skip_special_tokens"]
        self._output = ModelOutput(job, self._server, skips)
        self._fed = 0
        self._response, self.parsers = open_stream(self._server, scheduled, request)
        self._known_stand_in = maybe_known_stand_in(job, self._server, self._output, self.roots())
        self.stripped = self._output.stripped
        self.notes = job_notes(job, self._server.objection)
        reads_json = type(self.parsers.get("tool")).__name__ == "JsonArrayParser"
        self.call_rules = ["json_calls"] * reads_json
        if job["tool_parser"] and job["tool_choice"] == "none":
            self.call_rules.append("calls_as_content")

    @property
    def stand_in(self) -> str | None:
        return self._known_stand_in or maybe_doubt()

    def roots(self) -> dict[str, object]:
        if self._server.reads_ids:
            return {"ergo" if self._server.is_ergo else "recipe": self.parsers.get("tool")}
        # The parser of bare JSON is a detector itself.
        return {kind: getattr(each, "detector", each) for kind, each in self.parsers.items()}

    def feed(self, text: str) -> dict[str, Any] | None:
        """A length limit is reported with the last chunk."""
        text, ids = self._output.pieces[self._fed]
        self._fed += 1
        is_last = self._ending == "length" and self._fed == len(self._output.pieces)
        return _merged_delta(self._response.send((text, ids, self._ending if is_last else None)))

    def finish(self) -> dict[str, Any] | None:
        """A stop token comes as a chunk of its own."""
        has_ended = self._ending == "length" and self._fed
        deltas = [] if has_ended else self._response.send((self._output.stop, [], self._ending))
        self.finish_reason = self._response.finish_reason
        return _merged_delta(deltas)

    def parse(self) -> dict[str, Any]:
        text = "".join(text for text, _ in self._output.pieces) + self._output.stop
        ids = [token for _, ids in self._output.pieces for token in ids]
        choice = whole_response(self._server, text, ids, self._ending)
        return {
            "reasoning": choice.message.reasoning_content or None,
            "content": choice.message.content or None,
            "tool_calls": [
                {"id": call.id, "name": call.function.name, "arguments": call.function.arguments}
                for call in choice.message.tool_calls or ()
            ],
            "finish_reason": choice.finish_reason,
        }


def _merged_delta(deltas: Iterable[Mapping[str, Any]]) -> dict[str, Any] | None:
    merged: dict[str, Any] = {"reasoning": "", "content": "", "tool_calls": []}
    for delta in deltas:
        merged["reasoning"] += delta.get("reasoning_content") or ""
        merged["content"] += delta.get("content") or ""
        merged["tool_calls"] += map(_call_delta, delta.get("tool_calls") or ())
    return {key: value for key, value in merged.items() if value} or None


def _call_delta(call: Mapping[str, Any]) -> dict[str, Any]:
    """Without the fields that are null, and the type that the server repeats in every delta."""
    function = {key: value for key, value in call["function"].items() if value is not None}
    opening = {"id": call["id"], "type": call["type"]} if call.get("id") else {}
    return {"index": call["index"], **opening, "function": function}
