"""A large request is answered by a worker, and nobody can tell."""

import json
import subprocess
import sys
from contextlib import closing
from urllib.error import HTTPError

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from playground.engines.host import config
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import RunRequest
from playground.ui import tickets
from tests.browser.server import fetch, wait_until
from tests.playground.page_requests import WORKERS, ask, ask_for_lines
from tests.playground.ui import worker_tasks

TEXT = "Ebb, flow \u2028 and \U0001f30a. " * 4000 + '[tide(port="Brest")]'
NESTED = [[]] * 1_100_000


def start(task):
    """The answer under way, and the worker's process id."""
    pieces = WORKERS.pieces(task, [b""])
    return pieces, int(next(filter(None, pieces)))


def is_alive(pid):
    return pid in [worker.pid for worker in WORKERS.pool.workers()]


def steps_of(text):
    return operations.TRACE(RunRequest(text, Settings(format="hermes")))["trace"]["steps"]


def test_a_trace_is_the_same_and_is_not_made_in_the_server(monkeypatch):
    expected = steps_of(TEXT)
    monkeypatch.setattr(operations.TRACE, "_handler", None)
    trace = ask("trace", source=TEXT, format="hermes")["trace"]
    assert (trace["text"], trace["steps"]) == (TEXT, expected)


def test_a_stream_comes_line_by_line_and_a_mistake_as_a_sentence():
    lines = ask_for_lines("export", source=TEXT, chunking="chars:999")
    assert [line["kind"] for line in lines] == ["pytest", "markdown", "case", "html", "trace"]
    assert "'nope'" in ask("export", source=TEXT, format="nope")["error"]


def test_a_hunt_runs_from_a_worker():
    report = ask_for_lines("hunt", source=TEXT, budget=0.2)[-1]["report"]
    assert (report["done"], report["found"]) == (True, False)


def test_a_live_stream_is_checked_by_a_worker_and_run_in_the_server(monkeypatch):
    def handler(request, _):
        yield {"messages": request.live.messages}

    monkeypatch.setattr(operations.LIVE, "_handler", handler)
    assert ask("live", live={"source": "local", "messages": TEXT}, settings={})["messages"] == TEXT
    assert "mistyped" in ask("live", live={"source": [TEXT]}, settings={})["error"]


def test_a_heap_of_lists_is_refused_unread_but_brackets_in_a_text_are_not():
    assert "1,000,000 lists and objects" in ask("trace", source=NESTED)["error"]
    text = '\\"' + "[" * 1_100_000
    assert "'nope'" in ask("trace", source=text, format="nope")["error"]


def test_work_that_can_stop_keeps_its_worker_and_work_that_cannot_is_ended():
    (endless, kept), (stuck, ended) = start(worker_tasks.endless), start(worker_tasks.stuck)
    endless.close()
    stuck.close()
    wait_until(lambda: not is_alive(ended))
    assert is_alive(kept)


def test_requests_that_wait_take_no_worker_from_the_others_and_are_bounded():
    first, second = (start(worker_tasks.waiting)[0] for _ in range(2))
    with (
        closing(first),
        closing(second),
        closing(WORKERS.pieces(worker_tasks.waiting, [])) as third,
    ):
        assert next(third) == b""
        assert "trace" in ask("trace", source=TEXT)
        assert next(third) == b""
        first.close()
        assert int(next(filter(None, third)))


def test_a_workers_death_is_reported_and_the_next_request_is_answered():
    with pytest.raises(InputError, match="The process for this request exited with status 7"):
        list(WORKERS.pieces(worker_tasks.dying, []))
    assert "trace" in ask("trace", source=TEXT)


def test_a_worker_has_the_servers_options_and_may_fetch_a_tokenizer(monkeypatch):
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    config.configure(timeout=7)
    try:
        assert b"".join(WORKERS.pieces(worker_tasks.surroundings, [])) == b"7.0\nNone\n"
    finally:
        config.configure()


def test_a_worker_does_not_wait_for_gradio():
    code = "import sys, playground.ui.api_calls; sys.exit('gradio' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_public_server_keeps_only_so_much_for_the_api(monkeypatch):
    monkeypatch.setattr(tickets, "MAX_PUBLIC_BYTES", 10)
    kept = tickets.Tickets(public=True)
    ticket = kept.issue([b"12345678"])
    with pytest.raises(InputError, match="busy"):
        kept.issue([b"123"])
    assert kept.maybe_redeem(ticket) == [b"12345678"]
    with pytest.raises(InputError, match="waited too long"):
        kept.maybe_redeem(ticket)
    assert kept.maybe_take(kept.issue([b"123"])) == [b"123"]


@pytest.mark.slow
@pytest.mark.parametrize("text", [TEXT, TEXT[:9000]], ids=["large call", "large result"])
def test_every_way_into_the_api_gives_the_same_trace(local_server, text):
    api, arguments = f"{local_server[1]}/gradio_api", [text, "hermes", None, None]

    def called(path, fields):
        event = json.load(fetch(f"{api}/{path}/trace", fields))["event_id"]
        last = fetch(f"{api}/call/trace/{event}").read().decode().strip().splitlines()[-1]
        return json.loads(last.removeprefix("data: "))[0]

    with closing(Client(local_server[1], verbose=False, analytics_enabled=False)) as client:
        traces = [
            client.predict(text, "hermes", api_name="/trace"),
            called("call", {"data": arguments}),
            called("call/v2", {"text": text, "format": "hermes"}),
            json.load(fetch(f"{api}/run/trace", {"data": arguments}))["data"][0],
        ]
        with pytest.raises(AppError, match="'nope'"):
            client.predict(text, "nope", api_name="/parse")
    assert len(json.dumps(traces[0])) > limits.MAX_SMALL_BODY_BYTES
    assert [(each["text"], each["steps"]) for each in traces] == [(text, steps_of(text))] * 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "fields", "words"),
    [
        ("queue/join", {"data": NESTED}, "lists and objects"),
        ("call/parse", {"data": [""], "session_hash": TEXT}, "Only the arguments"),
        ("cancel", [TEXT], "Only the arguments"),
    ],
)
def test_gradio_is_shown_no_other_large_body(local_server, path, fields, words):
    with pytest.raises(HTTPError) as refusal:
        fetch(f"{local_server[1]}/gradio_api/{path}", fields)
    with refusal.value as response:
        assert (response.status, words in json.load(response)["error"]) == (413, True)
