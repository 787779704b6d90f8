"""Has a server recite the script twice, streaming and not, and notes what it says."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import httpx2

from playground.engines.llama_cpp import departures
from playground.engines.llama_cpp.log import END_OF_REQUEST, RequestLog
from playground.engines.llama_cpp.replies import delta_of, maybe_error, message_of
from playground.engines.llama_cpp.request import Body
from playground.engines.servers.model import vocabulary_of
from playground.engines.servers.recital import Recital
from playground.engines.servers.server import Server
from playground.model.errors import InputError

_CHAT = "/v1/chat/completions"
# Only the parse of a finished reply says this.
_FINAL_ERRORS = ("Failed to parse input", "The model produced output that does not match")
_LOG_SECONDS = 5.0


class Listener:
    def __init__(self, server: Server, recital: Recital, body: Body) -> None:
        self._server, self._recital, self._body = server, recital, body
        script = recital.script
        vocabulary, ids = vocabulary_of(script)
        self._count = len(ids)
        self._due = [*ids, *[vocabulary.index(script.stop)] * script.ends]
        # How many tokens had been made when the stream last said something.
        self._heard = 0
        self.heard_at = time.monotonic()

    def listen(self) -> None:
        recital, log = self._recital, RequestLog()
        self._server.take_log()
        try:
            error = self._stream(log)
        except (httpx2.TransportError, OSError):
            if self._note_interruption(log):
                return
            raise
        if error and not (log.tokens or log.grammar_broke or self._heard):
            raise InputError(f"llama-server refused the request: {error}")
        if error:
            # The error may have ended the stream before its tokens were all made.
            whole, log = self._parse_whole()
        if not self._note_recital(log):
            return
        if error:
            recital.stop("exception", _error_words(error), self._place_of(error))
        else:
            whole, again = self._parse_whole()
            if again.tokens != log.tokens:
                recital.depart("Without streaming, llama-server generated other tokens.")
                return
        if error := maybe_error(whole):
            recital.stop("exception", f"Without streaming, {_error_words(error)}", None)
        else:
            recital.result = message_of(whole["choices"][0])
            departures.note_extra_calls(recital)
        departures.note_dropped(recital, [at for at in log.textless if at < self._count])

    def _events(self, **more: object) -> Iterator[dict[str, Any]]:
        return self._server.events(_CHAT, {**self._body, **more})

    def _stream(self, log: RequestLog) -> str | None:
        """Gives the error that ended it, if one did."""
        recital, error, finish_reason = self._recital, None, None
        # Older builds send several events for a token, and count the tokens in only the last.
        waiting, has_begun = [], False
        for event in self._events(stream=True, timings_per_token=True):
            error = error or maybe_error(event)
            for choice in event.get("choices", ()):
                has_begun = True
                waiting.append(delta_of(choice["delta"]))
                finish_reason = choice["finish_reason"] or finish_reason
            if "timings" in event:
                self._heard, self.heard_at = event["timings"]["predicted_n"], time.monotonic()
                at = self._count if finish_reason else self._heard - 1
                recital.deltas[at] += waiting
                waiting = []
                log.read(self._server.take_log())
        recital.deltas[self._count] += waiting
        if not log.has_ended:
            # A request that was refused has no end.
            log.read(self._server.take_log(END_OF_REQUEST, _LOG_SECONDS if has_begun else 0.5))
        recital.finish_reason = finish_reason
        return error

    def _parse_whole(self) -> tuple[dict[str, Any], RequestLog]:
        reply, log = list(self._events())[-1], RequestLog()
        log.read(self._server.take_log(END_OF_REQUEST, _LOG_SECONDS))
        return reply, log

    def _note_recital(self, log: RequestLog) -> bool:
        """Gives whether the server generated the script, and nothing else."""
        recital = self._recital
        pairs = enumerate(zip(self._due, log.tokens, strict=False))
        kept = next((at for at, (due, made) in pairs if due != made), len(log.tokens))
        recital.recited = min(kept, self._count)
        recital.logs.update(log.lines)
        if kept < len(log.tokens) or log.grammar_broke:
            recital.depart(departures.refusal(recital, aborted=kept == len(log.tokens)))
        elif kept < len(self._due):
            recital.recited = max(kept - 1, 0)
            recital.depart(departures.early_end(recital))
        return not recital.stopped

    def _note_interruption(self, log: RequestLog) -> bool:
        """After a hang or a crash. Gives whether that came of a token which is not the user's."""
        log.read(self._server.take_log("what():", 0.2))
        if log.grammar_broke or log.tokens != self._due[: len(log.tokens)]:
            return not self._note_recital(log)
        # The parser runs behind the model, in a thread of its own.
        self._recital.recited = min(len(log.tokens), self._heard, self._count)
        self._recital.logs.update(log.lines)
        return False

    def _place_of(self, error: str) -> int:
        """An error does not say which token caused it, but a stream that is cut before has none."""
        if error.startswith(_FINAL_ERRORS):
            return self._count

        def fails_by(at: int) -> bool:
            return error in map(maybe_error, list(self._events(stream=True, max_tokens=at + 1)))

        return bisect_left(range(self._count), True, min(self._heard, self._count), key=fails_by)


def _error_words(error: str) -> str:
    return f"llama-server sent an error: {error}{'.' * (not error.endswith(('.', '…')))}"
