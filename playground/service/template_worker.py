"""The process in which a chat template runs, with limits on its time and memory."""

import atexit
import json
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from typing import Any

from playground.engines.host.config import time_limit
from playground.engines.host.pool import Pool
from playground.engines.host.process import WorkerDiedError
from playground.engines.host.worker.lifeline import end_with_parent
from playground.model import limits
from playground.model.browser import IN_BROWSER, stopped_after
from playground.model.errors import InputError
from playground.service.own_worker import own_launch
from playground.templates.inference import infer
from playground.templates.inferred import Inferred
from playground.templates.prompts import ChatRequest
from playground.templates.rendering import compile_template
from playground.templates.study import Study, study
from playground.templates.template import ChatTemplate

Job = Mapping[str, object]

_LAUNCH = own_launch("template", __name__)
# Not the engines' pool, whose workers give way: on a busy machine a sound template would time out.
_POOL = Pool()
atexit.register(_POOL.shutdown)


def study_in_a_worker(template: ChatTemplate, request: ChatRequest) -> tuple[Study, Inferred]:
    job = {"template": json.dumps(template), "request": request}
    try:
        reply = _in_the_pages_worker(job) if IN_BROWSER else _in_a_process(job)
    except (TimeoutError, MemoryError, WorkerDiedError):
        raise InputError(
            "The chat template was stopped, because it ran too long or took too much memory."
        ) from None
    if "error" in reply:
        raise InputError(reply["error"])
    return reply["study"], reply["inferred"]


def _in_a_process(job: Job) -> Mapping[str, Any]:
    with _POOL.borrow(_LAUNCH) as worker:
        worker.send(job)
        return worker.receive(time.monotonic() + time_limit())


def _in_the_pages_worker(job: Job) -> Any:
    return json.loads(_answer(json.dumps(job), stopped_after))


def serve() -> None:
    """The worker's loop: a template and a request a line in, a study a line out."""
    end_with_parent()
    _limit_memory()
    print(json.dumps({"ready": {}, "version": None}), flush=True)
    for line in sys.stdin.buffer:
        print(_answer(line, _ended_after), flush=True)


def _answer(line: str | bytes, limited: Callable[..., AbstractContextManager[None]]) -> str:
    job = json.loads(line)
    try:
        # A few renderings come first, so that an endless template is refused soon.
        with limited(limits.MAX_RENDERING_SECONDS, job):
            rendered = study(_template(job["template"]), ChatRequest(*job["request"]))
        with limited(limits.MAX_INFERENCE_SECONDS, job["template"]):
            return json.dumps({"study": rendered, "inferred": _infer(job["template"])})
    except InputError as error:
        return json.dumps({"error": str(error)})


# Each key press on the page, and each case of a file, asks about the same template again.
@lru_cache(maxsize=1)
def _infer(fields: str) -> Inferred:
    return infer(_template(fields))


def _template(fields: str) -> ChatTemplate:
    source, named, added, special, described = json.loads(fields)
    template = ChatTemplate(source, named, tuple(added), tuple(special), described)
    compile_template(source)  # A mistake in its syntax is a refusal, and not an outcome.
    return template


@contextmanager
def _ended_after(seconds: float, *_: object) -> Iterator[None]:
    """The system ends the process, even inside C code. Time on a busy machine does not count."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
    yield


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS has no such limit.
            resource.setrlimit(resource.RLIMIT_AS, (limits.MAX_TEMPLATE_MEMORY_BYTES,) * 2)
