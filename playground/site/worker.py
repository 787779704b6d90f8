"""The site's transport, on Python's side. `assets/js/site/worker.js` calls it."""

from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qsl

from playground.model.browser import Alarm
from playground.service import answers
from playground.service.operations import OPERATIONS
from playground.service.requests import Caller


def connect_alarm(start: Callable[[str, float], bool], stop: Callable[[], None]) -> None:
    Alarm.start, Alarm.stop = start, stop


def answer(path: str, body: Any) -> answers.Lines:
    """The lines that the server's route would send. No work is done until one is asked for.

    `body` is a JavaScript array of bytes.
    """
    return answers.with_refusal(_replies(path, body.to_bytes()), after_each=b"\n")


def _replies(path: str, body: bytes) -> answers.Lines:
    name, _, query = path.partition("?")
    operation = OPERATIONS[name]
    request = answers.read_request(operation, dict(parse_qsl(query)), body)
    yield from answers.encoded_replies(operation, request, Caller.LOCAL)
