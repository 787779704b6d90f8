"""Runs a compiled server's parser through Chunkscope, which gives it a model that recites."""

from collections.abc import Mapping
from itertools import accumulate
from typing import Any


class Driver:
    """One request. It is run at once, and `feed` and `finish` then give its deltas in turn."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        from parsers.inspection import resolve_format
        from playground.engines import registry
        from playground.model.recording import Recording

        chunks = job["chunks"]
        recording = Recording(
            text="".join(chunks),
            cuts=tuple(accumulate(map(len, chunks))),
            format=resolve_format(job["format"]),
            tools=job["tools"],
            chunking="recorded",
            tokenizer=None,
            notes=(),
            **job["request"],
        )
        trace = registry.get(job["engine"]).record(recording, timeout=job["time_limit"])
        self.version = trace["engine"]["version"]
        self.finish_reason = trace["message"]["finish_reason"]
        self._deltas = iter([step.get("delta") for step in trace["steps"]])
        self._result, self._failure = trace["result"], trace.get("failure")

    def feed(self, text: str) -> Mapping[str, object] | None:
        if self._failure and self._failure["step"] is not None:
            raise RuntimeError(self._failure["message"])
        return next(self._deltas)

    def finish(self) -> Mapping[str, object] | None:
        return self.feed("")

    def parse(self) -> Mapping[str, object]:
        if self._result is None:
            raise RuntimeError(self._failure and self._failure["message"])
        return self._result
