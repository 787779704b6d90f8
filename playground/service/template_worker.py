"""The process in which a chat template runs, with limits on its time and memory."""

import json
import signal
import sys
import time
from contextlib import suppress
from functools import lru_cache
from typing import cast

from playground.engines.host import pool
from playground.engines.host.config import time_limit
from playground.engines.host.process import WorkerDiedError
from playground.engines.host.worker.lifeline import end_with_parent
from playground.model import limits
from playground.model.errors import InputError
from playground.service.own_worker import own_launch
from playground.templates.inference import infer
from playground.templates.inferred import Inferred
from playground.templates.prompts import ChatRequest
from playground.templates.rendering import compile_template
from playground.templates.study import Study, study
from playground.templates.template import ChatTemplate

_LAUNCH = own_launch("template", __name__)


def study_in_a_worker(template: ChatTemplate, request: ChatRequest) -> Study:
    with pool.POOL.borrow(_LAUNCH) as worker:
        worker.send({"template": json.dumps(template), "request": request})
        try:
            reply = worker.receive(time.monotonic() + time_limit())
        except (TimeoutError, WorkerDiedError):
            raise InputError(
                "The chat template was stopped, because it ran too long or took too much memory."
            ) from None
    if "error" in reply:
        raise InputError(reply["error"])
    return cast(Study, reply)


def serve() -> None:
    """The worker's loop: a template and a request a line in, a study a line out."""
    end_with_parent()
    _limit_memory()
    print(json.dumps({"ready": {}, "version": None}), flush=True)
    for line in sys.stdin.buffer:
        job = json.loads(line)
        _limit_time(limits.MAX_TEMPLATE_SECONDS)
        try:
            template, inferred = _read_and_infer(job["template"])
            reply: object = study(template, ChatRequest(*job["request"]), inferred)
        except InputError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


# Each key press on the page, and each case of a file, asks about the same template again.
@lru_cache(maxsize=1)
def _read_and_infer(fields: str) -> tuple[ChatTemplate, Inferred]:
    source, named, added, special, described = json.loads(fields)
    template = ChatTemplate(source, named, tuple(added), tuple(special), described)
    compile_template(source)  # A mistake in its syntax is a refusal, and not an outcome.
    return template, infer(template)


def _limit_time(seconds: float) -> None:
    """The system ends the process, even inside C code. Time on a busy machine does not count."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS has no such limit.
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_TEMPLATE_MEMORY_BYTES,) * 2)
