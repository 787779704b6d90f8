"""`chunkscope proxy`, as a process."""

import json
import os
import signal
import socket

import pytest

from playground.cli import main
from playground.model.settings import Settings
from playground.proxy import recorder
from playground.proxy.capture import Budget, Capture, Ending, Facts
from playground.proxy.files import Folder
from playground.proxy.server import listen
from playground.proxy.upstream import Upstream
from tests.browser.server import descendants, processes, wait_until
from tests.playground.proxy.support import (
    CHAT,
    REQUEST,
    STREAM_HEAD,
    TOOLS,
    call_events,
    chunk,
    compact,
    request,
    running_proxy,
    streamed,
    whole,
)

pytestmark = pytest.mark.slow

EVENTS = call_events()
STREAM = b"".join(EVENTS)


def traces_in(folder):
    return [json.loads(file.read_text()) for file in sorted(folder.glob("2*.json"))]


def test_each_reply_gets_a_line_and_a_file_and_no_key_is_in_either(ends, tmp_path):
    out, keys = tmp_path / "out", ["in-the-url-1", "in-a-query-2", "in-a-header-3", "in-a-query-4"]
    out.mkdir()
    (out / "00001.json").write_text("mine")
    upstream = f"http://me:{keys[0]}@{ends.host}/v1?api_key={keys[1]}"
    homes = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(tmp_path))
    with running_proxy(upstream, "--no-page", "--out", out, cwd=tmp_path, **homes) as proxy:
        ends.port = proxy.port
        sent = request(
            f"{CHAT}?key={keys[3]}", {**REQUEST, "model": "\x1b[2J"}, f"api-key: {keys[2]}"
        )
        ends.exchange(streamed(call_events('{"harbour": "Brest"}')), sent)
        ends.exchange(whole(b"{}"), request("/v1/models", b"", method="GET"))
        _, error = ends.exchange(whole(compact({"error": " ".join(keys)}), 401), sent)
        proxy.terminate()
        printed, told = proxy.communicate()
    first, second = printed.splitlines()
    assert first.startswith("#1 ")
    assert f" {CHAT} \\x1b[2J 200 unchecked (" in first
    assert "port" in first
    assert "The server answered 401" in second
    assert [trace["tools"] for trace in traces_in(out)] == [TOOLS, TOOLS]
    files = [path for path in tmp_path.rglob("*") if path != out]
    assert ({file.parent for file in files}, len(files)) == ({out}, 3)
    assert (out / "00001.json").read_text() == "mine"
    everything = "".join([proxy.greeting, printed, told, *(file.read_text() for file in files)])
    assert [key for key in keys if key in everything or key.encode() not in error] == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_with_its_children_and_its_files_finished(ends, tmp_path, number):
    with running_proxy(ends.url, "--out", tmp_path, "--json") as proxy:
        ends.port = proxy.port
        for _ in range(3):  # Neither the page nor the worker has started yet.
            assert ends.exchange(streamed(EVENTS))[1] == STREAM
        client, server = ends.begin()
        server.send(STREAM_HEAD + chunk(EVENTS[0]))
        client.expect(STREAM_HEAD + chunk(EVENTS[0]))
        children = {each.pid for each in descendants(proxy.pid)}
        proxy.send_signal(number)
        printed, told = proxy.communicate()
    assert (proxy.returncode, "Traceback" in told) == (0, False)
    assert (client.is_closed(), server.is_closed()) == (True, True)
    rows = [json.loads(line) for line in printed.splitlines()]
    assert [row["file"] for row in rows] == sorted(map(str, tmp_path.iterdir()))
    assert [len(trace["findings"]) for trace in traces_in(tmp_path)] == [0, 0, 0, 1]
    assert "The proxy was stopped" in rows[-1]["summary"]
    assert children
    wait_until(lambda: not children & {each.pid for each in processes()})


def test_no_fault_in_the_worker_the_page_the_disk_or_the_terminal_reaches_a_client(ends, tmp_path):
    out = tmp_path / "out"
    with running_proxy(ends.url, "--out", out, "--json") as proxy:
        ends.port = proxy.port

        def relay_one():
            assert ends.exchange(streamed(EVENTS))[1] == STREAM

        relay_one()
        assert json.loads(proxy.stdout.readline())["findings"] == []
        children = descendants(proxy.pid)
        for child in children:
            os.kill(child.pid, signal.SIGSTOP)
        relay_one()
        for child in children:
            os.kill(child.pid, signal.SIGKILL)
        assert json.loads(proxy.stdout.readline())["file"]
        assert any("goes on without its page" in line for line in proxy.stderr)
        out.rename(tmp_path / "moved")
        relay_one()
        row = json.loads(proxy.stdout.readline())
        assert (row["findings"], row["file_error"]) == ([], "No such file or directory")
        out.mkdir()
        proxy.stdout.close()
        relay_one()
        relay_one()
        wait_until(lambda: len(traces_in(out)) == 2)
    assert proxy.returncode == 0


def test_a_check_that_hangs_and_a_full_backlog_are_told_and_give_their_memory_back(
    monkeypatch, tmp_path
):
    def pieces(_, task, body):
        while any(body):
            yield b""
        yield from (line + b"\n" for line in task(b"").lines)

    monkeypatch.setattr(recorder.RequestWorkers, "warm_up", lambda *_: None)
    monkeypatch.setattr(recorder.RequestWorkers, "pieces", pieces)
    for name, value in {"_LEAST_SECONDS": 0.5, "_LIMITS_FOR_A_CHECK": 0}.items():
        monkeypatch.setattr(recorder, name, value)
    monkeypatch.setattr(recorder, "MAX_WAITING_REPLIES", 1)
    rows, budget = [], Budget(2 * len(STREAM))
    checker = recorder.Recorder(Settings(), Folder(tmp_path), lambda row, _: rows.append(row))
    for _ in range(2):
        capture = Capture(Facts(CHAT, status=200, ending=Ending.WHOLE), budget)
        capture.reply.add(STREAM)
        checker.record(capture)
    checker.backlog.wait_until_empty()
    said = {row["number"]: row["summary"].partition("was not checked. ")[2] for row in rows}
    assert said == {1: "Its check took over 0.5 s.", 2: "Too many replies were waiting."}
    assert [trace["verdict"] for trace in traces_in(tmp_path)] == ["unchecked"]
    assert budget.take(2 * len(STREAM))


def test_it_goes_on_if_its_pages_port_is_taken(ends):
    with running_proxy(ends.url, "--page-port", ends.listener.getsockname()[1]) as proxy:
        ends.port = proxy.port
        said = proxy.stderr.readline()
        assert "goes on without its page" in said
        assert f"Cannot listen on {ends.host}: Address already in use." in said
        assert ends.exchange(streamed(EVENTS))[1] == STREAM


def test_it_listens_on_loopback_alone(ends):
    with listen(0, Upstream(ends.url)) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--format", "hermez"], "hermez"),
        (["--chunking", "sideways"], "sideways"),
        (["--out", __file__], "is a file"),
        (["--port", "{taken}"], "Address already in use"),
        (["--port", "{own}"], "the proxy's own address"),
        (["--host", "0.0.0.0"], "unrecognized arguments"),
    ],
)
def test_a_mistake_is_refused_at_the_start(ends, capsys, options, said):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = {"taken": taken.getsockname()[1], "own": ends.listener.getsockname()[1]}
        given = [option.format(**ports) for option in options]
        assert main(["proxy", "--upstream", ends.url, *given]) == 2
    assert said in capsys.readouterr().err
