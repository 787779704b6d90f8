"""Runs SGLang's parsers as its Chat Completions server does, in `serving_chat.py`.

The request offers the job's tools, and leaves `tool_choice` and `separate_reasoning` at their
defaults.
"""

import json
import uuid
from collections.abc import Mapping
from importlib import import_module
from importlib.metadata import version
from typing import Any

PROTOCOL = "sglang.srt.entrypoints.openai.protocol"
TOOL_PARSERS = "sglang.srt.function_call.function_call_parser"
TOOL_TYPES = "sglang.srt.function_call.core_types"
REASONING_PARSERS = "sglang.srt.parser.reasoning_parser"

HARMONY_CALL = "<|call|>"
# These models open their own thinking block, so a prompt only does by continuing their message.
SELF_OPENING = ("mistral", "apertus2509")


def load(plugin: str | None = None) -> dict[str, Any]:
    """SGLang has no parser plugins."""
    tool_parsers = import_module(TOOL_PARSERS).FunctionCallParser.ToolCallParserEnum
    reasoning_parsers = import_module(REASONING_PARSERS).ReasoningParser.DetectorMap
    return {
        "version": version("sglang"),
        "tool_parsers": sorted(tool_parsers),
        "reasoning_parsers": sorted(reasoning_parsers),
    }


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        self.finish_reason: str | None = None
        self._job = job
        self._request = _request(job)
        self._called = False
        self._chunks_left = len(job["chunks"])
        self.tool = self._tool_parser()
        self.reasoning = self._reasoning_parser(stream=True)

    def roots(self) -> dict[str, object]:
        parsers = {"reasoning": self.reasoning, "tool": self.tool}
        return {name: parser.detector for name, parser in parsers.items() if parser}

    def feed(self, text: str) -> dict[str, Any] | None:
        """A length limit is reported with the last chunk."""
        self._chunks_left -= 1
        return self._stream(text, last=self._cut_off() and not self._chunks_left)

    def finish(self) -> dict[str, Any] | None:
        """A stop token comes as a chunk of its own."""
        delta = None if self._cut_off() else self._stream(self._kept_stop(), last=True)
        self.finish_reason = self._ending(self._called and not self._incomplete_calls())
        return delta

    def parse(self) -> dict[str, Any]:
        reasoning, text = None, "".join(self._job["chunks"]) + self._kept_stop()
        if splitter := self._reasoning_parser(stream=False):
            reasoning, text = splitter.parse_non_stream(text)
        text, calls = self._whole_calls(text)
        return {
            "reasoning": reasoning or None,
            "content": text or None,
            "tool_calls": [
                {"id": self._call_id(call), "name": call.name, "arguments": call.parameters}
                for call in calls
            ],
            "finish_reason": self._ending(bool(calls)),
        }

    def _tool_parser(self) -> Any:
        if not (name := self._job["tool_parser"]):
            return None
        tools = self._request.tools or []
        parser = import_module(TOOL_PARSERS).FunctionCallParser(tools, name)
        return parser if tools or parser.detector.parses_without_tools() else None

    def _reasoning_parser(self, *, stream: bool) -> Any:
        if not (name := self._job["reasoning_parser"]):
            return None
        return import_module(REASONING_PARSERS).ReasoningParser(
            name,
            stream_reasoning=stream,
            force_reasoning=_thinks(self._job),
            request=self._request,
            tool_call_parser_active=self.tool is not None,
        )

    def _stream(self, text: str, *, last: bool) -> dict[str, Any] | None:
        reasoning, text = self._stream_reasoning(text, last)
        text, calls = self._stream_calls(text, last)
        delta = {"reasoning": reasoning, "content": text, "tool_calls": calls}
        return {key: value for key, value in delta.items() if value} or None

    def _stream_reasoning(self, text: str, last: bool) -> tuple[str, str]:
        if not self.reasoning:
            return "", text
        pairs = [self.reasoning.parse_stream_chunk(text)]
        if last:
            pairs.append(self.reasoning.parse_stream_end())
        return "".join(pair[0] or "" for pair in pairs), "".join(pair[1] or "" for pair in pairs)

    def _stream_calls(self, text: str, last: bool) -> tuple[str, list[dict[str, Any]]]:
        if not self.tool:
            return text, []
        reason = {"type": self._job["finish_reason"]} if last else None
        segments = self.tool.parse_stream_segments(text, finished=last, finish_reason=reason)
        calls = [self._call_delta(call) for _, found in segments for call in found]
        self._called |= bool(calls)
        if last:
            calls += self._unstreamed_arguments()
        return "".join(content or "" for content, _ in segments), calls

    def _call_delta(self, call: Any) -> dict[str, Any]:
        if not call.name:
            return {"index": call.tool_index, "function": {"arguments": call.parameters}}
        return {
            "index": call.tool_index,
            "id": self._call_id(call),
            "type": "function",
            "function": {"name": call.name, "arguments": call.parameters},
        }

    def _unstreamed_arguments(self) -> list[dict[str, Any]]:
        """The server sends what the detector has parsed of the last call and not yet sent."""
        parsed = getattr(self.tool.detector, "prev_tool_call_arr", None) or []
        sent = getattr(self.tool.detector, "streamed_args_for_tool", None) or []
        index = len(parsed) - 1
        if not 0 <= index < len(sent) or index in self._incomplete_calls():
            return []
        full = parsed[index].get("arguments", {})
        full = full if isinstance(full, str) else json.dumps(full, ensure_ascii=False)
        rest = full.removeprefix(sent[index]) if full.startswith(sent[index]) else ""
        return [{"index": index, "function": {"arguments": rest}}] if rest else []

    def _incomplete_calls(self) -> Any:
        return getattr(self.tool.detector, "incomplete_tool_call_indices", ())

    def _whole_calls(self, text: str) -> tuple[str, list[Any]]:
        parser = self._tool_parser()
        if not (parser and parser.has_tool_call(text)):
            return text, []
        try:
            text, calls = parser.parse_non_stream(text)
            parser.raise_for_unparsed_call({"type": self._job["finish_reason"]})
        except import_module(TOOL_TYPES).ToolCallParseError:
            raise
        except Exception:  # noqa: BLE001 - the server answers any other error with the text
            return text, []
        return text, calls

    def _call_id(self, call: Any) -> str:
        if self._job["tool_parser"] == "kimi_k2":
            return f"functions.{call.name}:{call.tool_index}"
        return f"call_{uuid.uuid4().hex[:24]}"

    def _cut_off(self) -> bool:
        return bool(self._job["finish_reason"] == "length")

    def _ending(self, called: bool) -> str:
        reason: str = self._job["finish_reason"]
        return "tool_calls" if called and reason == "stop" else reason

    def _kept_stop(self) -> str:
        """The detokenizer takes off the stop token, except the one that ends a gpt-oss call."""
        job = self._job
        if job["tool_parser"] != "gpt-oss" or self._cut_off():
            return ""
        last_message = "".join(job["chunks"]).rpartition("<|start|>")[2]
        is_call = "to=" in last_message.partition("<|message|>")[0]
        return HARMONY_CALL if is_call and job["stop"] == HARMONY_CALL else ""


def _thinks(job: Mapping[str, Any]) -> bool:
    """SGLang goes by whether the request has thinking on, not by what the prompt ends with."""
    return job["thinking"] in ("open", "model")


def _request(job: Mapping[str, Any]) -> Any:
    switches = dict.fromkeys(("thinking", "enable_thinking"), _thinks(job))
    messages = [{"role": "user", "content": "Hello"}]
    continues = job["thinking"] == "open" and job["reasoning_parser"] in SELF_OPENING
    if continues:
        messages.append({"role": "assistant", "content": job["prompt"]})
    return import_module(PROTOCOL).ChatCompletionRequest(
        messages=messages,
        continue_final_message=continues,
        tools=job["tools"],
        chat_template_kwargs=switches if job["thinking"] else None,
    )
