"""The visitors of `load.py`. Each makes one request, and raises if it is answered wrongly."""

import json
import uuid
from urllib.error import HTTPError

from tests.browser import long_outputs
from tests.browser.server import fetch, post, send

# In one chunk, these hang SGLang's pythonic parser until its time limit.
THIRTY_CALLS = "[" + ", ".join(f"tide(port='number {n}', days={n})" for n in range(30)) + "]"
# Too long for a hunt to finish, so that it spends its whole budget.
HUNTED = long_outputs.code(5000)


def _own_call():
    """A call that nobody else sends, and its arguments."""
    port = uuid.uuid4().hex
    return f'[tide(port="{port}", days=2)]', {"port": port, "days": 2}


def _check(trace, text, arguments):
    assert trace["text"] == text, "another's text"
    (call,) = trace["message"]["tool_calls"]
    assert json.loads(call["arguments"]) == arguments, "another's steps"


def _trace(url, **fields):
    with post(url, "trace", fields) as response:
        answer = json.load(response)
    assert "trace" in answer, answer
    return answer["trace"]


def on_the_page(url):
    text, arguments = _own_call()
    _check(_trace(url, source=text), text, arguments)


def on_sglang(url):
    text, arguments = _own_call()
    _check(_trace(url, source=text, engine="sglang", chunking="whole"), text, arguments)


def through_the_api(url):
    """By plain HTTP, since `gradio_client` takes more CPU time for a call than the server does."""
    text, arguments = _own_call()
    address = f"{url}/gradio_api/call/trace"
    with fetch(address, {"data": [text, "auto", None, None]}) as response:
        event = json.load(response)["event_id"]
    with fetch(f"{address}/{event}") as response:
        *_, kind, data = filter(None, response.read().decode().split("\n"))
    assert kind == "event: complete", data
    _check(json.loads(data.removeprefix("data: "))[0], text, arguments)


def large_trace(url, body):
    """The answer is not parsed, which would hold up the other visitors in this process."""
    with send(f"{url}/chunkscope/trace", body) as response:
        start = response.read(100)
        size = sum(map(len, iter(lambda: response.read(1 << 18), b"")))
    assert start.startswith(b'{"trace":'), start
    assert size > len(body), "a trace cut short"


def refused(url, path, body):
    try:
        with send(url + path, body) as response:
            answer = response.read()
    except HTTPError as error:
        error.close()
    else:
        assert b'"error"' in answer, answer[:200]


def hang(url):
    trace = _trace(url, source=THIRTY_CALLS, format="pythonic", engine="sglang", chunking="whole")
    assert (trace["text"], trace["failure"]["kind"]) == (THIRTY_CALLS, "timeout")


def hunt(url):
    with post(url, "hunt", {"source": HUNTED}) as response:
        *_, last = map(json.loads, response)
    assert "report" in last, last
    assert (last["report"]["done"], last["report"]["found"]) == (True, False)
