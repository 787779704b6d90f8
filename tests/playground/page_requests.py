"""Asks the page's routes, without a server around them."""

import json
from concurrent.futures import ThreadPoolExecutor

import anyio

from playground.service.request_workers import RequestWorkers
from playground.service.requests import Caller
from playground.ui.routes import operation_routes

# They start with the first large request, and last as long as the tests.
WORKERS = RequestWorkers()


def post(name, body, *, public=False, content_type="application/json", query=""):
    """The status, and the JSON value on each line of the answer."""
    routes = operation_routes(Caller.PUBLIC if public else Caller.LOCAL, WORKERS)
    route = next(route for route in routes if route.path == f"/chunkscope/{name}")
    scope = {
        "type": "http",
        "method": "POST",
        "headers": [(b"content-type", content_type.encode())],
        "query_string": query.encode(),
    }
    inbox, sent = [{"type": "http.request", "body": body}], []

    async def receive():
        return inbox.pop() if inbox else await anyio.sleep_forever()

    async def send(message):
        sent.append(message)

    # In a thread of its own, since the browser tests keep an event loop running in this one.
    with ThreadPoolExecutor() as thread:
        thread.submit(anyio.run, route.app, scope, receive, send).result()
    lines = b"".join(message.get("body", b"") for message in sent).splitlines()
    return sent[0]["status"], [json.loads(line) for line in lines]


def ask_for_lines(name, /, *, public=False, **fields):
    return post(name, json.dumps(fields).encode(), public=public)[1]


def ask(name, /, **fields):
    (answer,) = ask_for_lines(name, **fields)
    return answer
