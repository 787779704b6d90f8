"""One recital on an Ollama server: the stream, a check of what was generated, the whole parse."""

import time
from itertools import takewhile

from playground.engines.host.watch import current_watch
from playground.engines.ollama import logs, placing, replies
from playground.engines.ollama.asking import Asker, refusal
from playground.engines.ollama.replies import Event
from playground.engines.ollama.shelf import Shelf
from playground.engines.servers.recital import Recital
from playground.engines.servers.server import Server

# Ollama gives up on a model that writes more of one token in a row, blanks aside.
_MOST_REPEATS = 31
# In the line that it logs when it has answered.
_ANSWERED = '"/api/chat"'
# Placing deltas without log probabilities may take this share of a run's time limit.
_SHARE_FOR_PLACING = 0.5
_PLACED_LATE = (
    "This Ollama does not say which chunk a delta belongs to, and there was no time to find out "
    "for all of them. Some are shown later than they were sent."
)
_LONG_TOKEN = 32
_ONE_AT_A_TIME = (
    "Ollama gives its parser one token at a time, so each marker went alone. The text between "
    "them went in chunks longer than real tokens, which may show faults that those do not."
)
_FINISH_OF_V1 = "The finish reason is that of /v1/chat/completions. /api/chat says length."
_HELD_AGAINST = (
    "Without streaming, Ollama still parses token by token. So each chunking is held against its "
    "result for chunks of four characters."
)


class Run:
    def __init__(self, server: Server, recital: Recital, seconds: float) -> None:
        self._server, self._recital, self._script = server, recital, recital.script
        self._asker = Asker(server, recital)
        self._enough = time.monotonic() + seconds * _SHARE_FOR_PLACING

    def recite(self, shelf: Shelf | None) -> None:
        """A run from a shelf is only for its messages, so no time goes into placing its deltas."""
        if shelf:
            self._enough = 0
        if max(map(len, self._script.tokens), default=0) > _LONG_TOKEN:
            self._recital.notes.append(_ONE_AT_A_TIME)
        with self._asker.model(shelf):
            self._stream()
            stopped = self._recital.stopped
            if shelf and shelf.usual_result and not stopped:
                self._recital.result = shelf.usual_result
                self._recital.notes.append(_HELD_AGAINST)
            elif not stopped or stopped.kind == "exception":
                self._parse_whole()
        if shelf and _PLACED_LATE in self._recital.notes:
            self._recital.notes.remove(_PLACED_LATE)

    def _stream(self) -> None:
        recital, tokens = self._recital, self._script.tokens
        self._server.take_log()
        events = self._listen()
        lines = self._server.take_log(until=_ANSWERED)
        error = events[-1].get("error") if events else None
        if error and not logs.has_begun(lines):
            raise refusal(error)
        places = self._places(events)
        recital.deltas.clear()
        for number, (event, at) in enumerate(zip(events, places, strict=True)):
            recital.deltas[at].append(replies.delta_of(event, number))
        for place, log in logs.warnings_in(lines):
            recital.logs[len(tokens) if place is None else place].append(log)
        is_recited = recital.recited == len(tokens)
        if error and (is_recited or places[-1] < recital.recited):
            recital.stop("exception", f"Ollama sent the error: {error}", places[-1])
        elif is_recited and events and events[-1].get("done"):
            recital.finish_reason = replies.finish_reason(events)
            if (recital.finish_reason, events[-1]["done_reason"]) == ("tool_calls", "length"):
                recital.notes.append(_FINISH_OF_V1)
        else:
            recital.depart(self._why_it_departed())

    def _listen(self) -> list[Event]:
        """Notes each token as it comes, so that a hang or a crash keeps what came before it."""
        recital, tokens, watch = self._recital, self._script.tokens, current_watch()
        events = []
        for event in self._asker.chat(self._script.max_tokens, logprobs=True):
            events.append(event)
            at = recital.recited
            if at < len(tokens) and placing.tokens_in([event]) == [tokens[at]]:
                recital.deltas[at].append(replies.delta_of(event, len(events)))
                recital.recited += 1
                watch.done = recital.recited / len(tokens) / 2
        # Old releases go on after an error, but their clients do not.
        errors = (number for number, event in enumerate(events) if "error" in event)
        return events[: next(errors, len(events)) + 1]

    def _places(self, events: list[Event]) -> list[int]:
        """Also settles how many tokens were recited."""
        script, last = self._script, events[-1] if events else {}
        said = placing.tokens_in(events)
        if last.get("done") and tuple(said) == script.tokens:
            return placing.by_logprobs(events)
        self._recital.recited = script.tokens_kept_to(self._asker.raw_tokens())
        if said and not self._asker.has_template:
            return [min(at, len(script.tokens)) for at in placing.by_logprobs(events)]
        early = [event for event in events if not event.get("done")]
        end = len(script.tokens)
        sent = self._sent_within(end, early) if "error" in last else len(early)
        places = placing.by_cutting(sent, end, lambda count: self._maybe_sent_within(count, early))
        return places + [end] * (len(events) - sent)

    def _maybe_sent_within(self, tokens: int, events: list[Event]) -> int | None:
        if time.monotonic() < self._enough:
            return self._sent_within(tokens, events)
        self._recital.notes += [_PLACED_LATE] * (_PLACED_LATE not in self._recital.notes)
        return None

    def _sent_within(self, tokens: int, events: list[Event]) -> int:
        pairs = zip(list(self._asker.chat(tokens, logprobs=True)), events, strict=False)
        return len(list(takewhile(lambda pair: _is_the_same(*pair), pairs)))

    def _why_it_departed(self) -> str:
        tokens, at = self._script.tokens, self._recital.recited
        if at == len(tokens):
            return "Ollama did not end its reply."
        recent = {token.strip() for token in tokens[max(at - _MOST_REPEATS + 1, 0) : at + 1]}
        if at >= _MOST_REPEATS - 1 and len(recent) == 1:
            return (
                f"Ollama breaks off a reply after {_MOST_REPEATS} equal tokens in a row, blanks "
                "aside, and these chunks have more. Larger chunks avoid that."
            )
        if tokens[at].endswith("\0"):
            return "Ollama drops a NUL from the end of a token, and this chunk ends with one."
        if tokens[at] in self._script.special:
            return f"Ollama ends the turn at {tokens[at]}, so it never generates what follows."
        return f"Ollama did not generate the chunk {tokens[at][:40]!r}."

    def _parse_whole(self) -> None:
        *_, whole = self._asker.chat(self._script.max_tokens, stream=False)
        if "error" in whole:
            self._recital.stop("exception", f"Ollama sent the error: {whole['error']}", None)
        else:
            self._recital.result = replies.message_of(whole)


def _is_the_same(one: Event, other: Event) -> bool:
    return not one.get("done") and one.get("error") == other.get("error")
