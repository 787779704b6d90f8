"""One model for many runs of a hunt, since loading a model takes ten times as long as a run.

The model recites their scripts one after another, each followed by a stop token. A longer question
starts it further on.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import httpx2

from playground.engines.ollama import models
from playground.engines.servers.script import Script
from playground.engines.servers.server import Server
from playground.model.messages import AssistantMessage

# Each token costs more the further on it is.
_MOST_TOKENS = 4096


class Shelf:
    def __init__(self, upcoming: Iterator[Script]) -> None:
        # What the text gives when it is cut much as a tokenizer would cut it.
        self.usual_result: AssistantMessage | None = None
        self._upcoming = upcoming
        self._offsets: dict[Script, int] = {}
        self._tokens: list[str] = []
        # Where the model is stored, what it was made with, and its name.
        self._stored: tuple[Server, object, str] | None = None

    def model_for(
        self, server: Server, script: Script, prompt_tokens: int, modelfile: Mapping[str, str]
    ) -> tuple[str, int]:
        """Its name, and by how many tokens the question must be longer."""
        if script not in self._offsets:
            self.clear()
            self._fill(script)
        made_with = (prompt_tokens, modelfile)
        if not self._stored or self._stored[:2] != (server, made_with):
            self.clear()
            whole = script._replace(tokens=tuple(self._tokens))
            self._stored = server, made_with, models.store(server, whole, prompt_tokens, modelfile)
        return self._stored[2], self._offsets[script]

    def clear(self) -> None:
        """Delete the model. If its server has gone, so has that."""
        if self._stored:
            with suppress(httpx2.TransportError):
                models.delete(self._stored[0], self._stored[2])
        self._stored = None

    def _fill(self, first: Script) -> None:
        self._offsets, self._tokens = {}, []
        script: Script | None = first
        while script:
            if script not in self._offsets and script.markers == first.markers:
                self._offsets[script] = len(self._tokens)
                self._tokens += [*script.tokens, first.stop]
            script = next(self._upcoming, None) if len(self._tokens) < _MOST_TOKENS else None
