"""Drives any release of vLLM through its own Chat Completions server."""

import copy
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ..host.worker.no_torch import CALLED_STAND_INS
from .backend import Output
from .blame import doubt_about, doubt_about_stand_ins, maybe_our_cause
from .fitting import Model, keep_whole
from .parts import Parts
from .release import load_release
from .rules import rules_for_calls
from .vocabulary import HunyuanTokenizer, MistralTokenizer, any_of

REQUEST_FIELDS = ("tools", "tool_choice", "parallel_tool_calls")
BEAM_STAND_IN = (
    "vLLM builds its beam parser from the response template in the model's tokenizer. It got one "
    "that Chunkscope wrote from the format, so the server's result may differ."
)


def load(plugin: str | None = None) -> dict[str, Any]:
    return load_release(plugin)


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Any) -> None:
        self.job = job
        self.finish_reason: str | None = None
        self.fed = 0
        try:
            self.model = model = Model(job)
            self.stream = model.answer(self.body(stream=True))
        except Exception as error:
            if not isinstance(error, ValueError) and (cause := maybe_our_cause(error)):
                raise ValueError(f"this is no fault of vLLM's, and comes from {cause}.") from error
            raise
        self.notes, self.tokenizer = model.notes, model.tokenizer
        self.doubt = BEAM_STAND_IN if "beam" in model.names else None
        # The server keeps the id of the token that ended the turn, and drops its text.
        stop_ids = self.tokenizer.encode(model.stop or "")
        self.stop_ids = stop_ids if job["finish_reason"] == "stop" and len(stop_ids) == 1 else []
        self.parts = Parts(self.stream.backend.reader_locals)
        self.check_parsers()
        self.note_packed_chunks()
        self.call_rules = rules_for_calls(model, self.parts)
        self.stripped = self.tokens_to_skip()
        # The server leaves these out of the text, and still gives the parser their ids.
        unwritten = [*self.stripped, *self.unwritten_tokens()]
        self.chunks = keep_whole(model.chunks, unwritten)
        self.skipped = any_of(unwritten)
        CALLED_STAND_INS.clear()

    @property
    def stand_in(self) -> str | None:
        return self.doubt or doubt_about_stand_ins()

    def body(self, *, stream: bool) -> dict[str, Any]:
        """A server with no tool parser refuses a request that offers tools."""
        fields = REQUEST_FIELDS if self.job["tool_parser"] else ()
        body = copy.deepcopy({key: self.job[key] for key in fields if self.job[key] is not None})
        if self.model.is_harmony:  # Its prompt takes no tool without a description.
            for tool in body.get("tools", ()):
                tool["function"].setdefault("description", "")
        return {**body, "stream": stream}

    def check_parsers(self) -> None:
        """A server that was built wrongly would send every call as content."""
        tool, reasoning = self.model.names
        lacks_tool = tool and self.job["tool_choice"] is None and self.parts.tool is None
        if lacks_tool or (reasoning and self.parts.reasoning is None):
            raise ValueError("Chunkscope cannot find the parser in its server.")

    def note_packed_chunks(self) -> None:
        """Generators that read gpt-oss themselves were written for one token at a time."""
        if self.parts.harmony and any(len(self.tokenizer.encode(c)) > 1 for c in self.model.chunks):
            self.notes.append(
                "Some chunks hold several of gpt-oss's tokens, as they do on a busy server or with "
                "speculative decoding. Recorded chunks show what happens without that."
            )

    def tokens_to_skip(self) -> list[str]:
        """The server skips special tokens unless a parser's `adjust_request` says not to."""
        special: list[str] = self.job["special_tokens"]
        if self.model.is_harmony:
            if special and self.job["force_skipping"]:
                self.notes.append("vLLM reads gpt-oss by token ids, so skipping changes nothing.")
            return []
        if isinstance(self.tokenizer, MistralTokenizer):
            return []  # It keeps those that its parsers read.
        skips = self.job["force_skipping"] or self.stream.backend.sampling.skip_special_tokens
        return special if skips else []

    def unwritten_tokens(self) -> list[str]:
        if not isinstance(self.tokenizer, MistralTokenizer):
            return []
        text = "".join(self.job["chunks"])
        tokens = [token for token in MistralTokenizer.UNWRITTEN if token in text]
        if tokens:
            self.notes.append(
                "This release's parser needs Mistral's own tokenizer, which leaves "
                f"{' and '.join(tokens)} out of the text."
            )
        return tokens

    def feed(self, _: str) -> dict[str, Any] | None:
        text = self.chunks[self.fed]
        self.fed += 1
        # A length limit is reported with the last chunk, and a stop token in a chunk of its own.
        cut_off = self.job["finish_reason"] == "length" and self.fed == len(self.chunks)
        if not (text or cut_off):
            return None
        ids = self.tokenizer.encode(text)
        reason = "length" if cut_off else None
        if not (isinstance(self.tokenizer, HunyuanTokenizer) and ids):
            return self.step(self.skipped.sub("", text), ids, reason)
        reasons = [*[None] * (len(ids) - 1), reason]
        texts = (self.skipped.sub("", self.tokenizer.decode([token])) for token in ids)
        return merged(map(self.step, texts, ([token] for token in ids), reasons))

    def finish(self) -> dict[str, Any] | None:
        if self.finish_reason:
            return None
        return self.step("", self.stop_ids, self.job["finish_reason"])

    def parse(self) -> dict[str, Any]:
        text = "".join(self.job["chunks"])
        ids = self.tokenizer.encode(text) + self.stop_ids
        output = Output(self.skipped.sub("", text), ids, self.job["finish_reason"])
        with self.watching():
            [choice] = self.model.answer(self.body(stream=False)).write(output)
        message = choice["message"]
        return {
            "reasoning": reasoning_in(message),
            "content": message.get("content") or None,
            "tool_calls": [
                {"id": call["id"], **{key: call["function"][key] for key in ("name", "arguments")}}
                for call in message.get("tool_calls") or ()
            ],
            "finish_reason": choice["finish_reason"],
        }

    def roots(self) -> dict[str, object]:
        parts = self.parts
        roots = {"tool_parser": parts.tool, "reasoning_parser": parts.reasoning}
        roots = {name: root for name, root in roots.items() if root is not parts.parser}
        return {k: v for k, v in {**roots, "parser": parts.parser}.items() if v is not None}

    def step(self, text: str, ids: list[int], finish_reason: str | None) -> dict[str, Any] | None:
        with self.watching():
            choices = self.stream.write(Output(text, ids, finish_reason))
        for choice in choices:
            self.finish_reason = choice.get("finish_reason") or self.finish_reason
        return merged(plain_delta(choice["delta"]) for choice in choices)

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.doubt = self.doubt or doubt_about(error)
            raise


def reasoning_in(message: dict[str, Any]) -> Any:
    return message.get("reasoning") or message.get("reasoning_content") or None


def plain_delta(sent: dict[str, Any]) -> dict[str, Any]:
    calls = [without_nulls(call) for call in sent.get("tool_calls") or ()]
    delta = {"reasoning": reasoning_in(sent), "content": sent.get("content"), "tool_calls": calls}
    return {key: value for key, value in delta.items() if value}


def without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    present = ((key, value) for key, value in fields.items() if value is not None)
    return {key: without_nulls(v) if isinstance(v, dict) else v for key, v in present}


def merged(deltas: Iterable[dict[str, Any] | None]) -> dict[str, Any] | None:
    whole: dict[str, Any] = {}
    for delta in filter(None, deltas):
        whole |= {key: whole[key] + part if key in whole else part for key, part in delta.items()}
    return whole or None
