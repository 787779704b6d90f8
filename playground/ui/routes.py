"""Where the page sends its requests.

They go past Gradio, which would wrap each JSON text in another and so double the work on a trace.
"""

from collections.abc import Awaitable, Callable
from functools import partial

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playground.ui import handlers
from playground.ui.learn import answer_learn_request
from playground.ui.queues import Lanes, lane_for
from playground.ui.static import PREFIX


def json_route(name: str, respond: Callable[[Request, str], Awaitable[Response]]) -> Route:
    """`respond` gets the request and its body."""

    async def endpoint(request: Request) -> Response:
        # Another site's page can send this type only with the server's leave.
        if request.headers.get("content-type") != "application/json":
            return Response(status_code=415)
        try:
            body = b"".join([piece async for piece in request.stream()]).decode(errors="replace")
        except ClientDisconnect:
            return Response(status_code=400)
        return await respond(request, body)

    return Route(f"/{PREFIX}/{name}", endpoint, methods=["POST"])


def answer_routes(*, public: bool) -> list[BaseRoute]:
    """The requests that have one answer."""
    lanes = Lanes()

    def route(name: str, handler: Callable[[str], str], *, runs_engines: bool = False) -> Route:
        async def respond(_: Request, body: str) -> Response:
            answer = await lanes.run(
                lane_for(body) if runs_engines else name, lambda: handler(body)
            )
            return Response(answer, media_type="application/json")

        return json_route(name, respond)

    return [
        route("trace", partial(handlers.answer_trace_request, public=public), runs_engines=True),
        route(
            "compare", partial(handlers.answer_compare_request, public=public), runs_engines=True
        ),
        route("detect", partial(handlers.answer_detect_request, public=public)),
        route("learn", partial(answer_learn_request, public=public)),
        route("grammar", handlers.answer_grammar_request),
        route("engines", lambda _: handlers.answer_engines_request()),
    ]
