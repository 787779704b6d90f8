"""The page's requests that are answered a line at a time: hunts, verdicts, exports and streams.

The work lives in its request and advances only while the browser listens. So it has no name by
which another user could reach it, and closing the tab ends it.
"""

import time
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import closing
from typing import get_type_hints

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from playground.engines.host.config import time_limit
from playground.exports import KINDS, export
from playground.live import session
from playground.live.request import LiveRequest
from playground.model.errors import EngineError, InputError
from playground.service.investigations import hunt_source, verdicts
from playground.service.runs import trace_source
from playground.ui.queues import Lanes, lane_for
from playground.ui.requests import (
    WORK_FIELDS,
    Answer,
    checked,
    encode,
    read,
    read_work,
    settings_from,
)
from playground.ui.routes import json_route

_HUNT_FIELDS = {**WORK_FIELDS, "budget": int | float, "inside_markers": bool}
_LIVE_FIELDS = get_type_hints(LiveRequest)
_SECONDS_BETWEEN_REPORTS = 0.1

Answers = Generator[Answer, None, None]


def hunt_answers(request: str, *, public: bool) -> Answers:
    fields = read(request, _HUNT_FIELDS, "source")
    source, inside_markers = fields.pop("source"), fields.pop("inside_markers", False)
    budget = min(fields.pop("budget", time_limit()), time_limit())
    settings = settings_from(fields, public=public)
    due = 0.0
    for report in hunt_source(source, settings, budget=budget, inside_markers=inside_markers):
        if report.done or time.monotonic() >= due:
            yield {"report": report.to_dict()}
            due = time.monotonic() + _SECONDS_BETWEEN_REPORTS


def verdict_answers(request: str, *, public: bool) -> Answers:
    for verdict in verdicts(*read_work(request, public=public)):
        yield {"verdict": verdict}


def export_answers(request: str, *, public: bool) -> Answers:
    """Every kind in turn, since no trace is kept and the run may be slow to repeat."""
    trace = trace_source(*read_work(request, public=public))
    for kind in KINDS:
        try:
            name, text = export(trace, kind)
            file = {"name": name, "text": text}
        except (InputError, EngineError) as error:
            file = {"error": str(error)}
        yield {"kind": kind, "file": file}


def live_answers(request: str, *, public: bool) -> Answers:
    fields = read(request, {"live": dict, "settings": dict}, "live", "settings")
    live = LiveRequest(**checked(fields["live"], _LIVE_FIELDS, "source"))
    settings = settings_from(fields["settings"], public=public)
    yield from session.stream(live, settings, public=public)


def stream_routes(*, public: bool) -> list[BaseRoute]:
    lanes = Lanes()

    def route(name: str, answers: Callable[..., Answers]) -> Route:
        async def respond(request: Request, body: str) -> Response:
            lines = _lines(answers(body, public=public))
            return _LineResponse(request, lanes, f"{name} {lane_for(body)}", lines)

        return json_route(name, respond)

    return [
        route("hunt", hunt_answers),
        route("verdicts", verdict_answers),
        route("export", export_answers),
        route("live", live_answers),
    ]


class _LineResponse(StreamingResponse):
    """Closes its lines however the response ends, and so lets go of whatever they read from."""

    def __init__(
        self, request: Request, lanes: Lanes, lane: str, lines: Generator[str, None, None]
    ) -> None:
        super().__init__(
            _while_heard(request, lanes, lane, lines),
            media_type="application/x-ndjson",
            headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"},
        )
        self._lines = lines

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with closing(self._lines):
            await super().__call__(scope, receive, send)


def _lines(answers: Answers) -> Generator[str, None, None]:
    try:
        for each in answers:
            yield f"{encode(each)}\n"
    except (InputError, EngineError) as error:
        yield f"{encode({'error': str(error)})}\n"
    finally:
        answers.close()


async def _while_heard(
    request: Request, lanes: Lanes, lane: str, lines: Iterator[str]
) -> AsyncIterator[str]:
    while not await request.is_disconnected():
        line = await lanes.run(lane, lambda: next(lines, ""))
        if not line:
            return
        yield line
