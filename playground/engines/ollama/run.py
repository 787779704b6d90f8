"""One recital on an Ollama server: the stream, a check of what was generated, the whole parse."""

import json
import time
from collections.abc import Iterator, Mapping
from itertools import takewhile

from playground.engines.host.watch import current_watch
from playground.engines.ollama import logs, models, placing, replies
from playground.engines.ollama.choice import TEMPLATE
from playground.engines.ollama.modelfile import maybe_go_template
from playground.engines.ollama.replies import Event
from playground.engines.ollama.templates import template_for
from playground.engines.servers.recital import Recital
from playground.engines.servers.server import Server
from playground.model.errors import InputError

# One byte, and so one token.
_QUESTION = "?"
# Ollama gives up on a model that writes more of one token in a row, blanks aside.
_MOST_REPEATS = 31
# For a template's own text, beside the tools that it lists.
_SPARE_TOKENS = 4096
# The line that it logs when it has answered.
_ANSWERED = '"/api/chat"'
# Placing deltas without log probabilities may take this share of a run's time limit.
_SHARE_FOR_PLACING = 0.5

_prompt_lengths: dict[int, int] = {}


class Run:
    def __init__(self, server: Server, recital: Recital, seconds: float) -> None:
        self._server, self._recital, self._script = server, recital, recital.script
        self._enough = time.monotonic() + seconds * _SHARE_FOR_PLACING
        job, recording = recital.job, recital.recording
        parser = job["tool_parser"] or job["reasoning_parser"]
        self._request: dict[str, object] = {"messages": [{"role": "user", "content": _QUESTION}]}
        self._modelfile = {"template": models.BARE_TEMPLATE}
        self._prompt_tokens = len(_QUESTION)
        self._errors = 0
        if parser != TEMPLATE:
            self._modelfile["parser"] = parser or ""
        elif given := maybe_go_template(recording):
            self._modelfile["template"] = given.source
            recital.used_template = True
        else:
            opens = job["thinking"] == "open"
            self._modelfile["template"] = template_for(
                recording.text, recording.format, opens_thinking=opens
            )
        self._has_template = parser == TEMPLATE

    def recite(self) -> None:
        if self._has_template:
            self._prompt_tokens = self._measure_prompt()
        with models.stored(
            self._server, self._script, self._prompt_tokens, self._modelfile
        ) as model:
            self._address(model)
            self._stream()
            if not (self._recital.stopped and self._recital.stopped.kind != "exception"):
                self._parse_whole()

    def _address(self, model: str) -> None:
        """Ollama refuses a request for tools or thinking that the model does not have."""
        job, has = self._recital.job, models.abilities_of(self._server, model)
        self._request["model"] = model
        if job["tool_parser"] and (self._has_template or "tools" in has):
            self._request["tools"] = job["tools"]
        if "thinking" in has:
            self._request["think"] = bool(job["reasoning_parser"])
        elif self._has_template and job["reasoning_parser"]:
            job["reasoning_parser"] = None
            self._recital.notes.append(
                "This Ollama finds no thinking block in the template, so reasoning stays in the "
                "content."
            )

    def _measure_prompt(self) -> int:
        job, silent = self._recital.job, self._script.silent()
        asked = json.dumps([self._modelfile, job["tools"], job["tool_parser"], silent.markers])
        key = hash((self._server.binary, asked, job["reasoning_parser"]))
        if key not in _prompt_lengths:
            with models.stored(
                self._server, silent, 2 * len(asked) + _SPARE_TOKENS, self._modelfile
            ) as model:
                self._address(model)
                reply = self._chat(1, stream=False)[-1]
            if "error" in reply:
                raise _refusal(reply["error"])
            _prompt_lengths[key] = reply["prompt_eval_count"]
        return _prompt_lengths[key]

    def _chat(self, tokens: int, **more: object) -> list[Event]:
        return list(self._events("/api/chat", {**self._request, **more}, tokens))

    def _events(self, path: str, request: Mapping[str, object], tokens: int) -> Iterator[Event]:
        """A parser's error can leave a request holding one of the model's slots for ever."""
        if self._errors == models.SLOTS:
            models.unload(self._server, str(request["model"]))
            self._errors = 0
        for event in self._server.events(path, {**request, "options": {"num_predict": tokens}}):
            self._errors += "error" in event
            yield event

    def _stream(self) -> None:
        recital, tokens, watch = self._recital, self._script.tokens, current_watch()
        self._server.take_log()
        request = {**self._request, "logprobs": True}
        events: list[Event] = []
        for event in self._events("/api/chat", request, self._script.max_tokens):
            events.append(event)
            # So that a hang or a crash keeps what came before it.
            if placing.tokens_in([event]) == list(tokens[recital.recited :][:1]) != []:
                recital.deltas[recital.recited].append(replies.delta_of(event, len(events)))
                recital.recited += 1
                watch.done = recital.recited / len(tokens) / 2
        lines = self._server.take_log(until=_ANSWERED)
        error = events[-1].get("error") if events else None
        if error and not logs.has_begun(lines):
            raise _refusal(error)
        places = self._places(events)
        recital.deltas.clear()
        for number, (event, at) in enumerate(zip(events, places, strict=True)):
            recital.deltas[at].append(replies.delta_of(event, number))
        for place, log in logs.warnings_in(lines):
            recital.logs[places[-1] if place is None else place].append(log)
        if error and places[-1] <= recital.recited - (recital.recited < len(tokens)):
            recital.stop("exception", f"Ollama sent the error: {error}", places[-1])
        elif recital.recited < len(tokens) or not (events and events[-1].get("done")):
            recital.depart(self._why_it_departed())
        else:
            recital.finish_reason = replies.finish_reason(events)

    def _places(self, events: list[Event]) -> list[int]:
        """Also settles how many tokens were recited."""
        script, last = self._script, events[-1] if events else {}
        said = placing.tokens_in(events)
        if last.get("done") and tuple(said) == script.tokens:
            return placing.by_logprobs(events)
        self._recital.recited = script.tokens_kept_to(self._raw_tokens())
        if said and "error" in last and not self._has_template:
            return placing.by_logprobs(events)
        early = [event for event in events if not event.get("done")]
        end = len(script.tokens)
        sent = len(early) if "error" not in last else self._sent_within(end, early)
        places = placing.by_cutting(sent, end, lambda count: self._maybe_sent_within(count, early))
        return places + [end] * (len(events) - sent)

    def _raw_tokens(self) -> list[str]:
        """What the model writes after a prompt as long, with no parser in the way."""
        prompt = _QUESTION * self._prompt_tokens
        request = {"model": self._request["model"], "raw": True, "prompt": prompt, "think": False}
        events = self._events("/api/generate", request, self._script.max_tokens)
        return [event["response"] for event in events if event.get("response")]

    def _maybe_sent_within(self, tokens: int, events: list[Event]) -> int | None:
        if time.monotonic() < self._enough:
            return self._sent_within(tokens, events)
        note = (
            "This Ollama does not say which chunk a delta belongs to, and there was no time to "
            "find out for all of them. Some are shown later than they were sent."
        )
        self._recital.notes += [note] * (note not in self._recital.notes)
        return None

    def _sent_within(self, tokens: int, events: list[Event]) -> int:
        again = self._chat(tokens, logprobs=True)
        pairs = zip(again, events, strict=False)
        return len(list(takewhile(lambda pair: _is_the_same(*pair), pairs)))

    def _why_it_departed(self) -> str:
        tokens, at = self._script.tokens, self._recital.recited
        recent = {token.strip() for token in tokens[max(at - _MOST_REPEATS + 1, 0) : at + 1]}
        if at >= _MOST_REPEATS - 1 and len(recent) == 1:
            return (
                f"Ollama breaks off a reply that has {_MOST_REPEATS} equal tokens in a row, "
                "blanks aside, and these chunks do. Larger chunks avoid that."
            )
        if at == len(tokens):
            return "Ollama did not end its reply."
        return (
            f"Ollama would not generate the chunk {tokens[at][:40]!r}. It ends the turn at a "
            "token that it knows as a stop token, and drops a NUL from the end of a token."
        )

    def _parse_whole(self) -> None:
        recital = self._recital
        whole: Mapping[str, object] = self._chat(self._script.max_tokens, stream=False)[-1]
        if "error" in whole:
            recital.stop("exception", f"Ollama sent the error: {whole['error']}", None)
        else:
            recital.result = replies.message_of(whole)


def _refusal(error: str) -> InputError:
    said = " ".join(error.split())
    if said.endswith("does not support tools"):
        return InputError("Ollama refuses tools for this template, since it never reads .Tools.")
    return InputError(f"Ollama refused the request: {said}")


def _is_the_same(one: Event, other: Event) -> bool:
    return not one.get("done") and one.get("error") == other.get("error")
