"""What a request worker does for one of the page's large requests."""

import json
from collections.abc import Callable, Mapping

from playground.service.answers import Lines, encode, encoded_replies, json_text, read_request
from playground.service.operations import OPERATIONS
from playground.service.request_worker import Work
from playground.service.requests import Caller
from playground.ui.queues import waits


def page_task(name: str, caller: Caller, query: Mapping[str, str], body: bytes) -> Work:
    """The request's answer."""
    operation = OPERATIONS[name]
    request = read_request(operation, query, body)
    return Work(encoded_replies(operation, request, caller), waits(name, request))


def checking_task(name: str, body: bytes) -> Work:
    """The request again, once it is known to hold nothing but its own fields."""
    read_request(OPERATIONS[name], {}, body)
    return Work(one_line(lambda: encode(json.loads(json_text(body)))))


def one_line(make: Callable[[], bytes]) -> Lines:
    yield make()
