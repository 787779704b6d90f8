"""Our own parser as an engine."""

import gc
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import parsers
from parsers.inspection import Format
from playground.engines.builtin import skipping
from playground.model.engine import Capabilities, Engine, Inventory, Standalone
from playground.model.messages import ParseResult, result_of
from playground.model.recording import Recording
from playground.model.trace import Trace

if TYPE_CHECKING:
    from playground.engines.builtin.recorder import Recorder

# About a tenth of a second's work at most.
_STEPS_A_PART = 4000


class Builtin(Engine):
    name = "builtin"
    title = "built-in"
    capabilities = Capabilities(reference=True, in_process=True, in_parts=True)

    def inventory(self) -> Inventory:
        return {"version": parsers.__version__, "tool_parsers": [], "reasoning_parsers": []}

    def reads(self, format: Format) -> bool:
        return True

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        if not (stripping := skipping.maybe_stripping(recording)):
            return self._record(recording)
        trace = self._record(skipping.what_is_left(recording, stripping))
        skipping.restore_trace(trace, recording, stripping)
        return trace

    def _record(self, recording: Recording) -> Trace:
        recorder = self.recorder(recording)
        with _no_collections():
            recorder.feed(recording.chunks())
        return _finished(recorder, recording)

    def record_in_parts(self, recording: Recording) -> Generator[Trace, None, Trace]:
        if skipping.maybe_stripping(recording):
            return self.record(recording)
        recorder, chunks = self.recorder(recording), recording.chunks()
        so_far: Trace | None = None
        for first in range(0, len(chunks), _STEPS_A_PART):
            with _no_collections():
                recorder.feed(chunks[first : first + _STEPS_A_PART])
            so_far = so_far or recorder.trace()  # Its steps are the recorder's own list.
            yield so_far
        return _finished(recorder, recording)

    def recorder(self, recording: Recording, *, live: bool = False) -> "Recorder":
        from playground.engines.builtin.recorder import Recorder  # `parse` does not wait for it.

        noted = recording._replace(notes=_notes(recording))
        return Recorder({"name": self.name, "version": parsers.__version__}, noted, live=live)

    def parse(self, recording: Recording) -> tuple[ParseResult, list[str]]:
        if stripping := skipping.maybe_stripping(recording):
            recording = skipping.what_is_left(recording, stripping)
        result = result_of(recording.reference_parse())
        if stripping:
            skipping.restore_result(result, stripping)
        return result, list(_notes(recording))

    def standalone(self, recording: Recording) -> Standalone:
        if stripping := skipping.maybe_stripping(recording):
            recording = skipping.what_is_left(recording, stripping)
        job = {
            "format": recording.format.definition or recording.format.name,
            "starts_in_reasoning": recording.starts_in_reasoning,
            "finish_reason": recording.finish_reason,
            "chunks": recording.chunks(),
            "tools": recording.tools,
        }
        driver = Path(__file__).with_name("driver.py")
        return Standalone("Chunkscope's parser", "parsers", job, (driver,))


ENGINE = Builtin


def _finished(recorder: "Recorder", recording: Recording) -> Trace:
    with _no_collections():
        recorder.finish()
        return {**recorder.trace(), "result": result_of(recording.reference_parse())}


def _notes(recording: Recording) -> tuple[str, ...]:
    named = {"tool parser": recording.tool_parser, "reasoning parser": recording.reasoning_parser}
    ignored = (
        f"The built-in engine has no named parsers, so the {option} was ignored."
        for option, name in named.items()
        if name
    )
    unused = (
        f"The built-in engine reads every call that the model wrote, so {field} was ignored. "
        "A server's engine shows what it does."
        for field in recording.tool_fields
    )
    return (*recording.notes, *ignored, *unused)


@contextmanager
def _no_collections() -> Iterator[None]:
    """Steps hold no cycles, and searching them for some would take longer than making them.

    Only the thread that turned the collector off turns it on, so busy threads cannot keep it off.
    """
    was_on = gc.isenabled()
    if was_on:
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
