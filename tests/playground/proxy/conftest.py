import json
from contextlib import closing

import pytest

from playground.model.settings import Settings
from playground.proxy import check
from playground.proxy.capture import Ending, Facts
from playground.service.runs import trace_source
from tests.playground.proxy.support import CHAT, REQUEST, Ends, compact


@pytest.fixture
def ends():
    with closing(Ends()) as both:
        yield both


@pytest.fixture
def checked(tmp_path):
    """The row, the trace in its file, and the trace that the page would show."""

    def run(reply, request=REQUEST, settings=None, **facts):
        sent = request if isinstance(request, bytes) else compact(request)
        known = Facts(**{"path": CHAT, "status": 200, "ending": Ending.WHOLE, **facts})
        file = tmp_path / "reply.json"
        work = check.task(known, settings or Settings(), file, len(sent), sent + reply)
        run.told = b"".join(lines := list(work.lines)).decode() + file.read_text()
        row, opening = map(json.loads, lines)
        stored = trace_source(file.read_text(), Settings())
        shown = trace_source(opening.pop("source"), Settings(**opening))
        for trace in (stored, shown):
            assert (trace["verdict"], trace["summary"]) == (row["verdict"], row["summary"])
        return row, stored

    return run
