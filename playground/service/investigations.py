"""Work that takes several runs: comparisons and hunts."""

from collections.abc import Iterator
from dataclasses import replace

from playground.analysis.compare import first_conflict
from playground.analysis.hunt import Cuts, Hunt, Outcome, Places, Report
from playground.engines import registry
from playground.engines.host.config import DEFAULT_TIMEOUT, MAX_TIMEOUT, time_limit
from playground.inputs.chunking import cut, read_chunking
from playground.inputs.paste import Paste
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.settings import Settings
from playground.service.hunt_worker import try_chunking
from playground.service.replies import Comparison
from playground.service.runs import trace_source
from playground.service.sources import make_recording


def compare_sources(source: str, left: Settings, right: Settings) -> Comparison:
    a, b = (trace_source(source, side, lines=False) for side in (left, right))
    if a["text"] != b["text"]:
        raise InputError("Both sides must read the input in the same way, raw or not.")
    return {"left": a, "right": b, "conflict": first_conflict(a, b)}


def hunt_source(
    source: str,
    settings: Settings,
    *,
    budget: float = DEFAULT_TIMEOUT,
    inside_markers: bool = False,
) -> Iterator[Report]:
    """Reports of progress, of which the last is `done`. The engine's start-up is not counted."""
    if not 0 < budget < float("inf"):
        raise InputError(f"The hunt's budget must be a positive number of seconds, not {budget}.")
    recording = make_recording(source, replace(settings, chunking="whole"))
    places = _places(settings, recording, inside_markers)
    engine = registry.get(settings.engine)

    def chunked(cuts: Cuts) -> Recording:
        return recording._replace(cuts=(*cuts, *recording.cuts))

    def run(cuts: Cuts, seconds: float) -> Outcome:
        return try_chunking(engine, chunked(cuts), min(seconds, MAX_TIMEOUT))

    def reports(hunt: Hunt) -> Iterator[Report]:
        with engine.expecting(map(chunked, hunt.upcoming())):
            yield from hunt

    try_chunking(engine, recording._replace(text="", cuts=()), time_limit())
    return reports(Hunt(places, run, budget))


def _places(settings: Settings, recording: Recording, inside_markers: bool) -> Places:
    """With no tokenizer, a token is a marker or four characters, and any other place may be cut."""
    text, markers = recording.text, recording.format.tokens

    def inner_cuts(chunking: str) -> list[int]:
        cuts = cut(
            Paste(text), read_chunking(chunking), markers=markers, tokenizer=settings.tokenizer
        )
        return [offset for offset in cuts if 0 < offset < len(text)]

    outside = inner_cuts("markers:1")
    inside = sorted(set(range(1, len(text))) - set(outside)) if inside_markers else []
    if not settings.tokenizer:
        return Places(text, inner_cuts("markers:4"), outside, inside)
    tokens = sorted(set(inner_cuts("tokens:1")) & set(outside))
    return Places(text, tokens, tokens, inside)
