"""The page's transport: a route for each operation that the page may ask for.

The routes go past Gradio, which would wrap each JSON text in another and so double the work on a
trace. A small request is answered on one of the server's threads, and a large one by a worker.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from playground.model.errors import InputError
from playground.service import answers
from playground.service.operations import LIVE, OPERATIONS, Operation
from playground.service.request_workers import RequestWorkers, is_large
from playground.service.requests import Caller
from playground.ui import page_tasks
from playground.ui.queues import WorkQueues, queue_for
from playground.ui.static import PREFIX
from playground.ui.streams import LINES_TYPE, LineResponse

# Another site's page can send either type only with the server's leave.
_JSON_TYPE = "application/json"
_BYTES_TYPE = "application/octet-stream"


def operation_routes(caller: Caller, workers: RequestWorkers) -> list[BaseRoute]:
    queues = WorkQueues()
    return [
        Route(
            f"/{PREFIX}/{each.name}",
            _Endpoint(each, caller, queues, workers).respond,
            methods=["POST"],
        )
        for each in OPERATIONS.values()
        if each.on_page
    ]


class _Endpoint:
    def __init__(
        self,
        operation: Operation[Any, Any],
        caller: Caller,
        queues: WorkQueues,
        workers: RequestWorkers,
    ) -> None:
        self._operation = operation
        self._caller = caller
        self._queues = queues
        self._workers = workers
        self._body_type = _BYTES_TYPE if answers.takes_bytes(operation) else _JSON_TYPE
        self._answer_type = LINES_TYPE if operation.streams else _JSON_TYPE

    async def respond(self, http: Request) -> Response:
        if http.headers.get("content-type") != self._body_type:
            return Response(status_code=415)
        try:
            body = [piece async for piece in http.stream()]
            if not is_large(body):
                request = answers.read_request(self._operation, http.query_params, b"".join(body))
            elif self._operation is LIVE:
                # A stream mostly waits, for minutes, and the local model is in this process.
                request = await self._queues.run("large live", partial(self._read_checked, body))
            else:
                return self._from_a_worker(http, body)
        except ClientDisconnect:
            return Response(status_code=400)
        except InputError as error:
            return Response(answers.refusal(error), media_type=self._answer_type)
        return await self._from_a_thread(http, request)

    async def _from_a_thread(self, http: Request, request: tuple[object, ...]) -> Response:
        replies = answers.encoded_replies(self._operation, request, self._caller)
        lines = answers.with_refusal(replies, after_each=b"\n")
        queue = queue_for(self._operation.name, request)
        if self._operation.streams:
            return LineResponse(http, self._queues, queue, lines, self._answer_type)
        answer = await self._queues.run(queue, partial(b"".join, lines))
        return Response(answer, media_type=self._answer_type)

    def _from_a_worker(self, http: Request, body: Sequence[bytes]) -> Response:
        name = self._operation.name
        task = partial(page_tasks.page_task, name, self._caller, dict(http.query_params))
        pieces = answers.with_refusal(self._workers.pieces(task, body))
        return LineResponse(http, self._queues, f"large {name}", pieces, self._answer_type)

    def _read_checked(self, body: Sequence[bytes]) -> Any:
        checked = self._workers.pieces(
            partial(page_tasks.checking_task, self._operation.name), body
        )
        return answers.read_request(self._operation, {}, b"".join(checked))
