"""In a worker: one exchange becomes a trace, a row for the lists, and what the page opens."""

import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from playground.inputs.paste import NothingToReplayError
from playground.inputs.recordings import offer_of
from playground.model import limits
from playground.model.errors import EngineError, InputError
from playground.model.secrets import without_secrets
from playground.model.settings import Settings
from playground.model.trace import Trace
from playground.proxy import bodies, files, mishaps, rows
from playground.proxy.capture import MAX_REPLY_BYTES, MAX_REQUEST_BYTES, Facts
from playground.proxy.keys import keys_in_tools, masked
from playground.proxy.mishaps import Mishap
from playground.proxy.reply_runs import worst_run
from playground.service.request_worker import Work

# As JSON and server-sent events begin. Anything else would be taken for a model's own text.
_OF_AN_API = re.compile(r"\ufeff?\s*(?:\{|(?:data|event|id|retry|error)?:)")
_AN_ERROR = re.compile(r'error:|(?:data: ?)?\{\s*(?:"type": ?)?"error"')
_UNREADABLE = "It is not a reply of this API."
_PARSED = "The request was not raw, so the server may have parsed this text. Ask for its tokens."
_TOKENS = re.compile(r'"(?:logprobs|token_ids|tokens)": ?(?:\{\s*"content": ?)?\[\s*[^\s\]]')


def task(
    facts: Facts, settings: Settings, file: Path | None, request_bytes: int, both: bytes
) -> Work:
    """Its two lines are the row, and the inputs with which the page opens the reply."""
    check = _Check(facts, settings)
    return Work(line for line in check.lines(both[:request_bytes], both[request_bytes:], file))


class _Check:
    def __init__(self, facts: Facts, settings: Settings) -> None:
        self._facts, self._settings = facts, settings
        self._model: str | None = None
        self._source = ""
        self._is_raw = settings.raw
        # Why the calls cannot be held against the request's tools, or the reply not be read.
        self._without_tools: Mishap | None = None
        self._unread: Mishap | None = None
        self._of_the_run: tuple[Mishap, ...] = ()

    def lines(self, request: bytes, reply: bytes, file: Path | None) -> list[bytes]:
        self._read_request(request)
        trace, is_amended = self._amended(self._maybe_trace(reply))
        saved = masked(json.dumps(trace, separators=(",", ":")), self._facts.keys)
        row = rows.row_of(self._facts, self._model, trace, self._maybe_why_no_tokens())
        if file:
            row["file"], row["file_error"] = files.write(file, saved)
        # A run of the reply alone would not show what only the proxy saw, or be refused as long.
        is_long = len(self._source.encode(errors="replace")) > limits.MAX_TEXT_BYTES
        inputs = {"source": self._source, **asdict(self._settings)}
        opening = json.dumps({"source": saved} if is_amended or is_long else inputs)
        return [masked(text, self._facts.keys).encode() for text in (json.dumps(row), opening)]

    def _read_request(self, body: bytes) -> None:
        facts, settings = self._facts, self._settings
        try:
            if facts.request_loss:
                raise InputError(facts.request_loss)
            body = bodies.decoded(body, facts.request_encoding, "The request", MAX_REQUEST_BYTES)
            fields = bodies.request_fields(body)
            self._is_raw |= fields.get("raw") is True
            facts.keys += keys_in_tools(fields.get("tools"))
            if isinstance(model := fields.get("model"), str):
                self._model = self._safe(model)
            is_chat = bool(settings.chat_template) and not facts.path.endswith("/messages")
            if not settings.tools and (text := bodies.maybe_tools_text(fields, messages=is_chat)):
                offer_of(text := self._safe(text))
                self._settings = replace(settings, tools=text)
        except InputError as error:
            if not settings.tools:
                self._without_tools = mishaps.not_checked(str(error), "The request's tools were")

    def _maybe_trace(self, body: bytes) -> Trace | None:
        facts = self._facts
        try:
            if facts.reply_loss:
                raise InputError(facts.reply_loss)
            body = bodies.decoded(body, facts.reply_encoding, "The reply", MAX_REPLY_BYTES)
            self._source = self._safe_reply(bodies.reply_text(body))
            if not _OF_AN_API.match(self._source):
                raise InputError(_UNREADABLE if self._source else "It is empty.")
            trace, self._settings, self._of_the_run = worst_run(self._source, self._settings)
            limits.check_size(trace["text"], "The model's output")  # Or its file would not open.
            if trace["text"].strip() == self._source.strip() and not self._settings.raw:
                raise InputError(_UNREADABLE)
        except NothingToReplayError as error:
            self._unread = mishaps.not_checked(f"It is {error.what}.")
            return None
        except (InputError, EngineError) as error:
            self._unread = mishaps.not_checked(str(error))
            return None
        return trace

    def _amended(self, trace: Trace | None) -> tuple[Trace, bool]:
        facts = self._facts
        found = [mishaps.maybe_of_the_ending(facts, trace), *self._of_the_run]
        if mishaps.is_an_error(facts) and not (trace and trace["text"]):
            trace = None
            found += mishaps.of_the_status(facts.status or 0, self._source)
        elif trace:
            found.append(self._without_tools if trace["message"]["tool_calls"] else None)
        elif facts.reply_loss or not found[0]:
            found.append(self._unread)
        trace = trace or mishaps.empty_trace(self._settings.tools)
        has_failed = mishaps.is_an_error(facts) or mishaps.has_an_error(trace)
        if any(found) or (has_failed and trace["verdict"] == "sound"):
            mishaps.add_mishaps(trace, list(filter(None, found)))
        elif trace["verdict"] == "sound" and self._may_have_been_parsed():
            mishaps.add_mishaps(trace, [], _PARSED)
        else:
            return trace, False
        return trace, True

    def _may_have_been_parsed(self) -> bool:
        """Ollama's generate looks like raw text, but a model's parser may have taken calls out."""
        is_generate = self._facts.path.rstrip("/").endswith("/api/generate")
        return is_generate and not (self._is_raw or _TOKENS.search(self._source))

    def _maybe_why_no_tokens(self) -> str | None:
        has_output = self._source and not mishaps.is_an_error(self._facts)
        return self._facts.no_tokens if has_output and not _TOKENS.search(self._source) else None

    def _safe(self, text: str, *, is_error: bool = False) -> str:
        return without_secrets(masked(text, self._facts.keys, is_error=is_error))

    def _safe_reply(self, text: str) -> str:
        """Output loses only the request's own keys. Any other change could make a false finding."""
        if mishaps.is_an_error(self._facts):
            return self._safe(text, is_error=True)
        return "\n".join(
            self._safe(line, is_error=True) if _AN_ERROR.match(line) else line
            for line in masked(text, self._facts.keys).split("\n")
        )
