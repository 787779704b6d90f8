"""Runs Chunkscope's own parser."""

from collections.abc import Mapping
from typing import Any

from parsers import StreamParser, openai_delta, parse


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        self.finish_reason: str | None = None
        self._job = job
        self._options = {key: job[key] for key in ("tools", "starts_in_reasoning")}
        self._parser = StreamParser(job["format"], **self._options)

    def feed(self, text: str) -> Mapping[str, object] | None:
        return openai_delta(self._parser.feed(text))

    def finish(self) -> Mapping[str, object] | None:
        delta = openai_delta(self._parser.finish(self._job["finish_reason"]))
        self.finish_reason = self._parser.message.finish_reason
        return delta

    def parse(self) -> Mapping[str, object]:
        job = self._job
        text = "".join(job["chunks"])
        message = parse(text, job["format"], finish_reason=job["finish_reason"], **self._options)
        return message.to_dict()
