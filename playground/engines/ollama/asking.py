"""The model and the requests of one run."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from playground.engines.ollama import models
from playground.engines.ollama.choice import TEMPLATE
from playground.engines.ollama.modelfile import maybe_go_template
from playground.engines.ollama.replies import Event
from playground.engines.ollama.shelf import Shelf
from playground.engines.ollama.templates import template_for, thinking_tags
from playground.engines.servers.engine import CutShortError
from playground.engines.servers.recital import Recital
from playground.engines.servers.server import Server
from playground.model.errors import InputError

# One byte, and so one token.
_LETTER = "?"
# For what a template writes of its own accord.
_SPARE_TOKENS = 4096
# These errors are not a parser's.
_RUNNER_DIED = re.compile(r"(model|llama) runner |an error was encountered while running").match


class _Prompt(NamedTuple):
    tokens: int
    # Old releases do not show it.
    text: str | None = None


# What templates make of requests, by a hash of both. Only a prompt's end is kept.
_prompts: dict[int, _Prompt] = {}


class Asker:
    def __init__(self, server: Server, recital: Recital) -> None:
        self._server, self._recital = server, recital
        job, recording = recital.job, recital.recording
        parser, given = job["tool_parser"] or job["reasoning_parser"], maybe_go_template(recording)
        self.has_template = parser == TEMPLATE
        recital.used_template = bool(given and (self.has_template or given.parser == parser))
        self._is_users = self.has_template and given is not None
        self._modelfile = {"template": models.BARE_TEMPLATE, "parser": parser or ""}
        if self.has_template:
            opens = job["thinking"] == "open"
            self._modelfile = {
                "template": given.source
                if given
                else template_for(recording.text, recording.format, opens_thinking=opens)
            }
        self._request: dict[str, object] = {}
        self._prompt_tokens, self._errors = 1, 0

    @contextmanager
    def model(self, shelf: Shelf | None) -> Iterator[None]:
        """Within this, requests go to a model that recites the run's script."""
        server, script = self._server, self._recital.script
        if self.has_template:
            prompt = self._prompt()
            self._prompt_tokens = prompt.tokens
        # A template of the user's might write the question twice.
        if shelf and not self._is_users:
            self._address(*shelf.model_for(server, script, self._prompt_tokens, self._modelfile))
            yield
            if self._errors:
                models.unload(server, str(self._request["model"]))
            return
        with models.stored(server, script, self._prompt_tokens, self._modelfile) as name:
            self._address(name)
            if self._is_users:
                self._check_the_start(prompt)
            yield

    def chat(self, tokens: int, **more: object) -> Iterator[Event]:
        return self._events("/api/chat", {**self._request, **more}, tokens)

    def raw_tokens(self) -> list[str]:
        """What the model writes after a prompt as long, with no parser in the way."""
        prompt = _LETTER * self._prompt_tokens
        request = {"model": self._request["model"], "raw": True, "prompt": prompt, "think": False}
        events = self._events("/api/generate", request, self._recital.script.max_tokens)
        return [event["response"] for event in events if event.get("response")]

    def _events(self, path: str, request: Mapping[str, object], tokens: int) -> Iterator[Event]:
        """A parser's error can leave a request holding one of the model's slots for ever."""
        if self._errors == models.SLOTS:
            models.unload(self._server, str(request["model"]))
            self._errors = 0
        for event in self._server.events(path, {**request, "options": {"num_predict": tokens}}):
            if _RUNNER_DIED(event.get("error", "")):
                raise CutShortError("crash", f"Ollama's model process died: {event['error'][:300]}")
            self._errors += "error" in event
            yield event

    def _address(self, model: str, offset: int = 0) -> None:
        """Ollama refuses a request for tools or thinking that the model does not have."""
        job, has = self._recital.job, models.abilities_of(self._server, model)
        self._prompt_tokens += offset
        question = {"role": "user", "content": _LETTER * (1 + offset)}
        self._request = {"model": model, "messages": [question]}
        if job["tool_parser"] and (self.has_template or "tools" in has):
            self._request["tools"] = job["tools"]
        if "thinking" in has:
            self._request["think"] = bool(job["reasoning_parser"])
        elif self.has_template and job["reasoning_parser"]:
            job["reasoning_parser"] = None
            self._recital.notes.append(
                "This Ollama finds no thinking block in the template, so reasoning stays in the "
                "content."
            )

    def _prompt(self) -> _Prompt:
        job, silent = self._recital.job, self._recital.script.silent()
        tools = job["tools"] if self._is_users else None
        asked = json.dumps([self._modelfile, tools, job["tool_parser"], silent.markers])
        key = hash((self._server.binary, asked, job["reasoning_parser"]))
        if key not in _prompts:
            room = 2 * len(asked) + _SPARE_TOKENS
            with models.stored(self._server, silent, room, self._modelfile) as model:
                self._address(model)
                *_, reply = self.chat(1, stream=False)
                *_, rendered = self.chat(1, stream=False, _debug_render_only=True)
            if "error" in reply:
                raise refusal(reply["error"])
            text = rendered.get("_debug_info", {}).get("rendered_template")
            _prompts[key] = _Prompt(reply["prompt_eval_count"], text and text.rstrip()[-40:])
        return _prompts[key]

    def _check_the_start(self, prompt: _Prompt) -> None:
        """Ollama starts inside the thinking block only if the prompt ends with its opener."""
        recital = self._recital
        opener, _ = thinking_tags(recital.recording.text, recital.recording.format)
        if not (recital.job["reasoning_parser"] and prompt.text):
            return
        if prompt.text.endswith(opener) != (recital.job["thinking"] == "open"):
            does = "opens" if prompt.text.endswith(opener) else "does not open"
            recital.stand_in = (
                f"This template's prompt {does} the thinking block, and the output was read as if "
                "it were otherwise. Check that the template is that of the output's model."
            )


def refusal(error: str) -> InputError:
    said = " ".join(error.split())
    if said.endswith("does not support tools"):
        return InputError("Ollama refuses tools for this template, since it never reads .Tools.")
    return InputError(f"Ollama refused the request: {said}")
