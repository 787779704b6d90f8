"""Runs SGLang's parsers as its Chat Completions server does, in `serving_chat.py`.

The request has the job's tools and its choices about them, and leaves `separate_reasoning` on.
"""

import json
import re
import sys
import uuid
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec
from types import ModuleType, SimpleNamespace
from typing import Any

PROTOCOL = "sglang.srt.entrypoints.openai.protocol"
TOOL_PARSERS = "sglang.srt.function_call.function_call_parser"
TOOL_TYPES = "sglang.srt.function_call.core_types"
REASONING_PARSERS = "sglang.srt.parser.reasoning_parser"
JSON_ARRAYS = "sglang.srt.function_call.json_array_parser"
RECIPE_OUTPUT = "sglang.srt.parser.deepseek_recipe_output"
RECIPE_RENDERER = "sglang.srt.parser.deepseek_recipe_renderer"
ERGO_SERVER = "sglang.srt.entrypoints.openai.serving_ergo"

# K2 Horizon names its thinking block after the request's effort.
K2_EFFORTS = {"ifm|think_fast>": "medium", "ifm|think_faster>": "low"}
HARMONY_CALL = "<|call|>"
BEAM_START = "<|start|>assistant"
BEAM_NOTE = (
    "SGLang's server usually holds Beam to a grammar. Any output can be pasted here, so it is "
    "parsed as it is with that grammar off."
)
INKLING_START = "<|message_model|>"
INKLING_STAND_IN = (
    "SGLang's server parses this model from token ids with the tml-renderers library, which "
    "Chunkscope does not run. SGLang's text detectors ran in its place, so the server's result "
    "may differ."
)
# Ergo's control tokens, by the server's names for their ids.
ERGO_TOKENS = {
    "open_id": "<ctrl0>",
    "reasoning_open_id": "<ctrl1>",
    "reasoning_close_id": "<ctrl2>",
    "function_open_id": "<ctrl3>",
    "function_close_id": "<ctrl4>",
    "close_id": "<ctrl100>",
    "eos_id": "</s>",
}
# These models open their own thinking block, so a prompt only does by continuing their message.
SELF_OPENING = ("mistral", "apertus2509")

# The server reads these models with the deepseek-recipe library, in place of its own detectors.
# For each: its format, and the tool and reasoning parsers that turn the library on.
RECIPES = {
    "dsv4": ("deepseek_v4", "deepseekv4", "deepseek-v4"),
    "dsv41": ("deepseek_v41", "deepseekv41", "deepseek-v41"),
}
RECIPE_BUILD = "sgl-deepseek-recipe"
RECIPE_TOKENS = ("<think>", "</think>", "｜DSML｜", "<｜end▁of▁sentence｜>")


def load(plugin: str | None = None) -> dict[str, Any]:
    """SGLang has no parser plugins."""
    tool_parsers = import_module(TOOL_PARSERS).FunctionCallParser.ToolCallParserEnum
    reasoning_parsers = import_module(REASONING_PARSERS).ReasoningParser.DetectorMap
    return {
        "version": version("sglang"),
        "tool_parsers": sorted(tool_parsers),
        "reasoning_parsers": sorted(reasoning_parsers),
    }


class TokenReader:
    """A parser of token ids, which the server runs in place of its detectors."""

    def __init__(self, job: Mapping[str, Any], tokens: list[tuple[int, int]]) -> None:
        """Each of the `tokens` is where it ends in the text, and its id."""
        self._job = job
        self._tokens = tokens
        self._read = 0
        self.parser = self._new_parser()

    def stream(self, text: str, *, last: bool) -> Any:
        """A token comes with the chunk that completes it."""
        self._read += len(text)
        count = bisect_right(self._tokens, self._read, key=lambda token: token[0])
        ids = [token for _, token in self._tokens[self.parser.num_consumed_tokens : count]]
        return self._finish(self.parser, ids) if last else self.parser.feed(ids)

    def parse(self) -> tuple[str, str, list[Any]]:
        whole = self._finish(self._new_parser(), [token for _, token in self._tokens])
        return whole.reasoning, whole.content, _call_items(self._whole_calls(whole))

    def _finish(self, parser: Any, ids: list[int]) -> Any:
        return parser.finish(ids, {"type": self._job["finish_reason"]})

    def _parses_calls(self) -> bool:
        return bool(self._job["tool_parser"]) and self._job["tool_choice"] != "none"

    def _whole_calls(self, whole: Any) -> Any:
        return whole.tool_calls

    def _new_parser(self) -> Any:
        raise NotImplementedError


class Recipe(TokenReader):
    """DeepSeek's own parser, as `serving_deepseek_recipe.py` runs it."""

    def __init__(self, spec: str, job: Mapping[str, Any]) -> None:
        tokenizer = _byte_tokenizer()
        self._recipe = import_module(RECIPE_RENDERER).DeepSeekRecipe(spec, tokenizer)
        # Tokenizers refuse lone surrogates. One stand-in for each keeps the offsets true.
        text = re.sub("[\ud800-\udfff]", "\ufffd", "".join(job["chunks"]))
        encoded = tokenizer.encode(text, add_special_tokens=False)
        # The server's prompt always ends with the opener, so the parser never gets one.
        opener = re.match(r"\s*<think>", text) if _thinks(job) else None
        start = opener.end() if opener else 0
        tokens = zip(encoded.offsets, encoded.ids, strict=True)
        super().__init__(job, [(end, token) for (_, end), token in tokens if end > start])

    def _whole_calls(self, whole: Any) -> Any:
        return import_module(RECIPE_OUTPUT).whole_tool_calls(whole)

    def _new_parser(self) -> Any:
        return import_module(RECIPE_OUTPUT).DeepSeekRecipeOutputParser(
            self._recipe,
            thinking_stage=self._recipe.parse_start(thinking=_thinks(self._job)),
            parse_tool_calls=self._parses_calls(),
            separate_reasoning=bool(self._job["reasoning_parser"]),
        )


class Ergo(TokenReader):
    """Ergo's parser, as `serving_ergo.py` runs it. Each character is a token with its own code."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        if job["reasoning_parser"] not in (None, "ergo"):
            raise ValueError("its server runs ergo with no other parser.")
        ids = {name: sys.maxunicode + n for n, name in enumerate(ERGO_TOKENS, 1)}
        control = {ERGO_TOKENS[name]: number for name, number in ids.items()}
        self._tokenizer = SimpleNamespace(
            control_protocol=SimpleNamespace(**ids),
            eos_token_id=ids["eos_id"],
            decode=lambda ids: "".join(chr(token) for token in ids if token <= sys.maxunicode),
        )
        pieces = re.finditer(f"(?s){'|'.join(control)}|.", "".join(job["chunks"]))
        super().__init__(
            job, [(each.end(), control.get(each[0]) or ord(each[0])) for each in pieces]
        )

    def _new_parser(self) -> Any:
        return _ergo_server().ErgoOutputParser(
            self._tokenizer,
            starts_in_reasoning=_thinks(self._job),
            parse_tool_calls=self._parses_calls(),
            separate_reasoning=bool(self._job["reasoning_parser"]),
            track_spans=False,
        )


@cache
def _ergo_server() -> Any:
    """It imports FastAPI only for an HTTP error, which its parser never raises."""
    if find_spec("fastapi"):
        return import_module(ERGO_SERVER)
    stand_in = sys.modules["fastapi"] = ModuleType("fastapi")
    vars(stand_in)["HTTPException"] = Exception
    try:
        return import_module(ERGO_SERVER)
    finally:
        del sys.modules["fastapi"]


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        self.finish_reason: str | None = None
        self._job = job
        self._request = _request(job)
        self._called = False
        self._chunks_left = len(job["chunks"])
        spec = _maybe_recipe_spec(job)
        self.stand_in = _maybe_recipe_stand_in() if spec else None
        self.reader = _maybe_token_reader(spec, job)
        # What the detectors need before the output, which this model's other prompts have written.
        self._lead = ""
        if {job["tool_parser"], job["reasoning_parser"]} & {"inkling", "inkling2"}:
            self.stand_in = INKLING_STAND_IN
            self._lead = INKLING_START * _starts_in_inklings_header(job)
        self.tool: Any = None if self.reader else self._tool_parser()
        self.reasoning = None if self.reader else self._reasoning_parser(stream=True)
        self._reads_json = bool(self.tool) and not hasattr(self.tool, "detector")
        self.call_rules = ["json_calls"] * self._reads_json
        if job["tool_parser"] and job["tool_choice"] == "none":
            self.call_rules.append("calls_as_content")
        self.notes = [BEAM_NOTE] * ("beam" in (job["tool_parser"], job["reasoning_parser"]))
        if job["parallel_tool_calls"] is False:
            self.notes.append(
                "SGLang uses parallel_tool_calls only to constrain what the model writes, so its "
                "parser sends every call."
            )

    def roots(self) -> dict[str, object]:
        if self.reader:
            return {"recipe" if isinstance(self.reader, Recipe) else "ergo": self.reader.parser}
        parsers = {"reasoning": self.reasoning, "tool": self.tool}
        return {name: _detector(parser) for name, parser in parsers.items() if parser}

    def feed(self, text: str) -> dict[str, Any] | None:
        """A length limit is reported with the last chunk."""
        is_first = self._chunks_left == len(self._job["chunks"])
        text = self._lead * is_first + text
        self._chunks_left -= 1
        return self._stream(text, last=self._cut_off() and not self._chunks_left)

    def finish(self) -> dict[str, Any] | None:
        """A stop token comes as a chunk of its own."""
        delta = None if self._cut_off() else self._stream(self._kept_stop(), last=True)
        self.finish_reason = self._ending(self._called and not self._incomplete_calls())
        return delta

    def parse(self) -> dict[str, Any]:
        reasoning, text, calls = self.reader.parse() if self.reader else self._whole()
        return {
            "reasoning": reasoning or None,
            "content": text or None,
            "tool_calls": [
                {"id": self._call_id(call), "name": call.name, "arguments": call.parameters}
                for call in calls
            ],
            "finish_reason": self._ending(bool(calls)),
        }

    def _whole(self) -> tuple[str | None, str, list[Any]]:
        reasoning, text = None, self._lead + "".join(self._job["chunks"]) + self._kept_stop()
        if splitter := self._reasoning_parser(stream=False):
            reasoning, text = splitter.parse_non_stream(text)
        return reasoning, *(_json_calls(text) if self._reads_json else self._whole_calls(text))

    def _tool_parser(self) -> Any:
        """For a forced call, a parser with no grammar of its own gives way to one for bare JSON."""
        name, choice = self._job["tool_parser"], self._job["tool_choice"]
        if not name or choice == "none":
            return None
        tools = self._request.tools or []
        parser = import_module(TOOL_PARSERS).FunctionCallParser(
            tools,
            name,
            _maybe_tokenizer(name, self._job),
            tool_choice=self._request.tool_choice,
            **_prompt_for(name, self._job),
        )
        if choice and not parser.owns_tool_format():
            return import_module(JSON_ARRAYS).JsonArrayParser()
        return parser if tools or parser.detector.parses_without_tools() else None

    def _reasoning_parser(self, *, stream: bool) -> Any:
        if not (name := self._job["reasoning_parser"]):
            return None
        return import_module(REASONING_PARSERS).ReasoningParser(
            name,
            stream_reasoning=stream,
            force_reasoning=_forces_reasoning(self._job),
            request=self._request,
            tokenizer=_maybe_tokenizer(name, self._job),
            tool_call_parser_active=self.tool is not None,
            **_prompt_for(name, self._job),
        )

    def _stream(self, text: str, *, last: bool) -> dict[str, Any] | None:
        if self.reader:
            sent = self.reader.stream(text, last=last)
            reasoning, text = sent.reasoning, sent.content
            calls = [self._call_delta(call) for call in _call_items(sent.tool_calls)]
            self._called |= bool(calls)
        else:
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
        segments = self._segments(text, last)
        calls = [self._call_delta(call) for _, found in segments for call in found]
        self._called |= bool(calls)
        if last:
            calls += self._unstreamed_arguments()
        return "".join(content or "" for content, _ in segments), calls

    def _segments(self, text: str, last: bool) -> Any:
        if not self._reads_json:
            reason = {"type": self._job["finish_reason"]} if last else None
            return self.tool.parse_stream_segments(text, finished=last, finish_reason=reason)
        results = self.tool.parse_streaming_segments(text, self._request.tools)
        if last:
            results.append(self.tool.finish(self._request.tools))
        return [(result.normal_text, result.calls) for result in results]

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
        parsed = getattr(_detector(self.tool), "prev_tool_call_arr", None) or []
        sent = getattr(_detector(self.tool), "streamed_args_for_tool", None) or []
        index = len(parsed) - 1
        if not 0 <= index < len(sent) or index in self._incomplete_calls():
            return []
        full = parsed[index].get("arguments", {})
        full = full if isinstance(full, str) else json.dumps(full, ensure_ascii=False)
        rest = full.removeprefix(sent[index]) if full.startswith(sent[index]) else ""
        return [{"index": index, "function": {"arguments": rest}}] if rest else []

    def _incomplete_calls(self) -> Any:
        return getattr(_detector(self.tool), "incomplete_tool_call_indices", ())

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
        """The detokenizer takes off the stop token, unless it ends a gpt-oss or Beam call."""
        job = self._job
        if (
            job["tool_parser"] not in ("gpt-oss", "beam")
            or self._cut_off()
            or job["force_skipping"]
        ):
            return ""
        last_message = "".join(job["chunks"]).rpartition("<|start|>")[2]
        is_call = "to=" in last_message.partition("<|message|>")[0]
        return HARMONY_CALL if is_call and job["stop"] == HARMONY_CALL else ""


def _maybe_tokenizer(parser: str, job: Mapping[str, Any]) -> object:
    """Hunyuan's detectors read their tags' suffix, and the model's version, off the vocabulary."""
    vocabulary = {token: number for number, token in enumerate(job["tokens"])}
    return SimpleNamespace(get_vocab=vocabulary.copy) if parser == "hunyuan" else None


def _detector(parser: Any) -> Any:
    """The parser of bare JSON is a detector itself."""
    return getattr(parser, "detector", parser)


def _call_items(calls: Iterable[Any]) -> list[Any]:
    """A token reader's calls, as a detector gives them."""
    item = import_module(TOOL_TYPES).ToolCallItem
    return [item(tool_index=c.index, name=c.name, parameters=c.arguments) for c in calls]


def _json_calls(text: str) -> tuple[str, list[Any]]:
    """The content and the calls of a forced call's whole output."""
    item = import_module(TOOL_TYPES).ToolCallItem
    try:
        found = import_module("meteorjson").loads(text)
        return "", [
            item(
                tool_index=index,
                name=call["name"],
                parameters=json.dumps(call.get("parameters", {}), ensure_ascii=False),
            )
            for index, call in enumerate([found] if isinstance(found, dict) else found)
        ]
    except Exception:  # noqa: BLE001 - the server answers any error with the text
        return text, []


def _prompt_for(parser: str, job: Mapping[str, Any]) -> dict[str, str]:
    """Only Beam's detectors read the end of the prompt."""
    return {"prefix": BEAM_START + job["prompt"]} if parser == "beam" else {}


def _starts_in_inklings_header(job: Mapping[str, Any]) -> bool:
    """SGLang's prompts leave the first token to the model, and the chat template's write it."""
    header = r"[\w.:/@-]*<\|content_"
    return job["thinking"] != "open" and bool(re.match(header, "".join(job["chunks"])))


def _maybe_token_reader(spec: str | None, job: Mapping[str, Any]) -> TokenReader | None:
    if job["tool_parser"] == "ergo" or (job["tool_parser"], job["reasoning_parser"]) == (
        None,
        "ergo",
    ):
        return Ergo(job)
    return Recipe(spec, job) if spec and find_spec("deepseek_recipe") else None


def _maybe_recipe_spec(job: Mapping[str, Any]) -> str | None:
    """The server goes by the tool parser, and then by the model, for which the format stands."""
    tool, reasoning = job["tool_parser"], job["reasoning_parser"]
    specs = [spec for spec, names in RECIPES.items() if tool == names[1]]
    if tool not in ("deepseekv32", "kimi_k3"):
        specs += [s for s, names in RECIPES.items() if (job["format"], reasoning) == names[::2]]
    if not specs:
        return None
    _, own_tool, own_reasoning = RECIPES[specs[0]]
    if tool not in (None, own_tool) or reasoning not in (None, own_reasoning):
        raise ValueError(f"its server runs {own_tool} and {own_reasoning} with no other parser.")
    return specs[0]


@cache
def _maybe_recipe_stand_in() -> str | None:
    builds = packages_distributions().get("deepseek_recipe", [])
    if RECIPE_BUILD in (build.replace("_", "-") for build in builds):
        return None
    ran = (
        f"DeepSeek's own build of it, {builds[0]} {version(builds[0])}, ran in its place"
        if builds
        else "SGLang's text detectors, which the server does not use for it, ran in its place"
    )
    return (
        f"SGLang's server parses this model with {RECIPE_BUILD}, which this environment lacks. "
        f"{ran}, so the server's result may differ."
    )


def _byte_tokenizer() -> Any:
    """One token for each of DeepSeek's markers, and one for each byte of any other text."""
    tokenizers = import_module("tokenizers")
    byte_level = tokenizers.pre_tokenizers.ByteLevel
    vocabulary = {piece: number for number, piece in enumerate(sorted(byte_level.alphabet()))}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, []))
    tokenizer.pre_tokenizer = byte_level(add_prefix_space=False)
    tokenizer.decoder = tokenizers.decoders.ByteLevel()
    tokenizer.add_tokens(list(RECIPE_TOKENS))
    return tokenizer


def _thinks(job: Mapping[str, Any]) -> bool:
    """SGLang goes by whether the request has thinking on, not by what the prompt ends with."""
    return job["thinking"] in ("open", "model")


def _forces_reasoning(job: Mapping[str, Any]) -> bool:
    """MiniMax M3 may be left to decide whether to think, and K2 Horizon always does."""
    if job["reasoning_parser"] == "minimax-m3":
        return bool(job["thinking"] == "open")
    return _thinks(job) or job["reasoning_parser"] == "k2_horizon"


def _request(job: Mapping[str, Any]) -> Any:
    switches: dict[str, object] = dict.fromkeys(("thinking", "enable_thinking"), _thinks(job))
    if job["reasoning_parser"] == "k2_horizon":
        text = "".join(job["chunks"])
        efforts = (effort for tag, effort in K2_EFFORTS.items() if tag in text)
        switches["reasoning_effort"] = next(efforts, "high")
    messages = [{"role": "user", "content": "Hello"}]
    continues = job["thinking"] == "open" and job["reasoning_parser"] in SELF_OPENING
    if continues:
        messages.append({"role": "assistant", "content": job["prompt"]})
    return import_module(PROTOCOL).ChatCompletionRequest(
        messages=messages,
        continue_final_message=continues,
        tools=job["tools"],
        chat_template_kwargs=switches if job["thinking"] else None,
        **{key: job[key] for key in ("tool_choice", "parallel_tool_calls") if job[key] is not None},
    )
