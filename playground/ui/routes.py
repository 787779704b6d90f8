"""The page's transport: a route for each operation that the page may ask for.

The routes go past Gradio, which would wrap each JSON text in another and so double the work on a
trace.
"""

from functools import partial
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playground.model.errors import InputError
from playground.service.operations import OPERATIONS, Operation
from playground.service.requests import Caller, read, read_json
from playground.ui.answers import answer, answer_lines, refusal
from playground.ui.queues import WorkQueues, queue_for
from playground.ui.static import PREFIX
from playground.ui.streams import LINES_TYPE, LineResponse

# Another site's page can send either type only with the server's leave.
_JSON_TYPE = "application/json"
_BYTES_TYPE = "application/octet-stream"


def operation_routes(caller: Caller) -> list[BaseRoute]:
    queues = WorkQueues()
    return [_route(each, caller, queues) for each in OPERATIONS.values() if each.on_page]


def _route(operation: Operation[Any, Any], caller: Caller, queues: WorkQueues) -> Route:
    """A request with bytes as its `data` takes the body for that, and the rest from the query."""
    takes_bytes = operation.request.__annotations__.get("data") is bytes
    answer_type = LINES_TYPE if operation.streams else _JSON_TYPE

    async def endpoint(http: Request) -> Response:
        if http.headers.get("content-type") != (_BYTES_TYPE if takes_bytes else _JSON_TYPE):
            return Response(status_code=415)
        try:
            body = b"".join([piece async for piece in http.stream()])
            if takes_bytes:
                request = read(operation.request, {**http.query_params, "data": body})
            else:
                request = read_json(operation.request, body.decode(errors="replace"))
        except ClientDisconnect:
            return Response(status_code=400)
        except InputError as error:
            return Response(f"{refusal(error)}\n", media_type=answer_type)
        del body  # A saved trace may be hundreds of megabytes.
        work, queue = partial(operation, request, caller), queue_for(operation.name, request)
        if operation.streams:
            return LineResponse(http, queues, queue, answer_lines(work))
        return Response(await queues.run(queue, partial(answer, work)), media_type=answer_type)

    return Route(f"/{PREFIX}/{operation.name}", endpoint, methods=["POST"])
