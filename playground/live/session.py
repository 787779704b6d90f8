"""One live stream, as a series of answers for the page."""

from collections.abc import AsyncIterator, Generator
from dataclasses import replace
from typing import TypedDict

from playground.inputs.forms.events import ServerEvent
from playground.inputs.paste import Paste
from playground.inputs.recordings import recording_of, tools_of
from playground.live import local
from playground.live.endpoints import endpoint_for, listed_endpoints
from playground.live.follower import Follower
from playground.live.prompt import Prompt
from playground.live.pump import Pump
from playground.live.replay import from_replay, replays
from playground.live.request import LiveRequest, StreamError, notes_on
from playground.live.server import from_server
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.model.trace import Trace


class Known(TypedDict):
    """The settings that a source has learned from its prompt."""

    tools: str | None
    starts_in_reasoning: bool | None


class LiveReply(TypedDict, total=False):
    # As in `Update`.
    restart: bool
    trace: Trace
    # More lines of the recording.
    recorded: str
    # In the first reply that has steps.
    settings: Known
    notes: list[str]
    # In the last reply: the whole recording, and why the stream broke, if it did.
    done: bool
    source: str
    error: str | None


def offered(*, public: bool) -> dict[str, object]:
    """What the page may stream from. A listed endpoint shows neither its URL nor its key."""
    return {
        "any_url": not public,
        "endpoints": [{"name": each.name, "model": each.model} for each in listed_endpoints()],
        "local_model": local.model_name(),
        "replays": [{"id": each.id, "title": each.title} for each in replays()],
    }


def stream(
    request: LiveRequest, settings: Settings, *, public: bool
) -> Generator[LiveReply, None, None]:
    """About ten answers a second, even when there is nothing new. Closing it ends the stream."""
    recording_of(Paste(""), replace(settings, chunking=None))  # Refuses bad settings at once.
    prompt = Prompt(notes=notes_on(request))
    pump = Pump(_events(request, settings, prompt, public))
    follower: Follower | None = None
    error = None
    try:
        for events in pump.batches():
            first: LiveReply = {}
            if events and follower is None:
                known = _known(settings, prompt)
                follower = Follower(replace(settings, **known))
                first = {"settings": known, "notes": prompt.notes}
            yield first | _follow(follower, events) if follower else first
    except (StreamError, InputError) as failure:
        error = str(failure)
    finally:
        pump.stop()
        if follower:
            follower.close()
    yield {"done": True, "source": follower.recorded() if follower else "", "error": error}


def _known(settings: Settings, prompt: Prompt) -> Known:
    opened = (
        settings.starts_in_reasoning
        if prompt.starts_in_reasoning is None
        else prompt.starts_in_reasoning
    )
    return {"tools": prompt.tools or settings.tools, "starts_in_reasoning": opened}


def _follow(follower: Follower, events: list[ServerEvent]) -> LiveReply:
    recorded = "".join(map(follower.add, events))
    update = follower.maybe_update()
    if update is None:
        return {"recorded": recorded}
    return {"recorded": recorded, "restart": update["restart"], "trace": update["trace"]}


def _events(
    request: LiveRequest, settings: Settings, prompt: Prompt, public: bool
) -> AsyncIterator[ServerEvent]:
    if request.source == "server":
        return from_server(
            endpoint_for(request, public=public), request, tools_of(settings), prompt
        )
    if request.source == "local":
        return local.from_local_model(request, tools_of(settings), prompt)
    if request.source == "replay":
        return from_replay(request.name, prompt)
    raise InputError(f"Unknown source {request.source!r}. Use server, local or replay.")
