"""Has each capture checked by a worker, in the order in which the replies ended."""

import json
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import cast

from playground.engines.host.config import time_limit
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.proxy import check
from playground.proxy.backlog import Backlog
from playground.proxy.capture import Capture, Facts
from playground.proxy.files import Folder
from playground.proxy.keys import masked
from playground.proxy.rows import Row, unchecked_row
from playground.service.request_workers import RequestWorkers

MAX_WAITING_REPLIES = 5000
# In time limits of one run. A real engine starts, runs, and runs again for its source's lines.
_LIMITS_FOR_A_CHECK = 6
# Whatever the time limit, a worker must be able to start on a busy machine.
_LEAST_SECONDS = 30


class Recorder:
    def __init__(
        self, settings: Settings, folder: Folder | None, report: Callable[[Row, bytes], None]
    ) -> None:
        """`report` gets a row and the JSON that the page opens, if any. It must not wait."""
        self._settings, self._folder, self._report = settings, folder, report
        self._numbers = count(1)
        self._workers = RequestWorkers()
        self._workers.pool.gives_way = True
        self._workers.warm_up(1)
        self.backlog = Backlog(self._check, MAX_WAITING_REPLIES)

    def record(self, capture: Capture) -> None:
        facts = capture.facts
        facts.number = next(self._numbers)
        facts.request_loss, facts.reply_loss = capture.request.loss, capture.reply.loss
        if not self.backlog.offer(capture):
            capture.release()
            self._report_unchecked(facts, "Too many replies were waiting.")

    def _check(self, capture: Capture) -> None:
        try:
            self._run(capture.facts, capture.request.data, capture.reply.data)
        except InputError as error:
            why = masked(str(error), capture.facts.keys)
            # The reply still gets its file, which says why it was not checked.
            with suppress(InputError):
                return self._run(replace(capture.facts, reply_loss=why), bytearray(), bytearray())
            self._report_unchecked(capture.facts, why)
        finally:
            capture.release()
        return None

    def _run(self, facts: Facts, request: bytearray, reply: bytearray) -> None:
        file = self._folder.file_for(facts.number) if self._folder else None
        task = partial(check.task, facts, self._settings, file, len(request))
        seconds = max(_LIMITS_FOR_A_CHECK * time_limit(), _LEAST_SECONDS)
        deadline, answer = time.monotonic() + seconds, bytearray()
        with closing(self._workers.pieces(task, cast(list[bytes], [request, reply]))) as pieces:
            for piece in pieces:
                answer += piece
                if time.monotonic() > deadline:
                    raise InputError(f"Its check took over {seconds:g} s.")
        row, _, opening = bytes(answer).partition(b"\n")
        if not opening.endswith(b"\n"):
            raise InputError("Its check gave no answer.")
        self._report(json.loads(row), opening[:-1])

    def _report_unchecked(self, facts: Facts, why: str) -> None:
        self._report(unchecked_row(facts, f"The reply was not checked. {why}"), b"")
