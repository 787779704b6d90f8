"""Streams from a scripted server and from the bundled recordings."""

import json

import pytest

from playground.live import replay, server
from playground.live.prompt import opens_reasoning
from playground.live.request import LiveRequest
from playground.live.session import offered, stream
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from tests.playground.live.scripted_server import (
    BREAK,
    RECORDED,
    STALL,
    completion,
    event,
    scripted_server,
)

MODEL, KEY = "HuggingFaceTB/SmolLM3-3B", "sk-very-secret"
CASE = RECORDED[0]
EVENTS = completion(CASE)
SETTINGS = Settings(tools=json.dumps(CASE["tools"]))


def request(url, **changes):
    return LiveRequest(
        **{"source": "server", "url": url, "model": MODEL, "key": KEY, "messages": "Hi", **changes}
    )


def follow(request, public=False):
    """The steps that the page would hold, and everything else that it was told."""
    steps, told = [], {}
    for answer in stream(request, SETTINGS, public=public):
        assert KEY not in json.dumps(answer)
        if "trace" in answer:
            steps = ([] if answer["restart"] else steps) + answer["trace"]["steps"]
        told |= answer
    return steps, told


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["id"])
def test_live_steps_are_those_of_the_recording(case):
    with scripted_server((200, *completion(case))) as scripted:
        steps, told = follow(request(scripted.url))
    trace = trace_source(told["source"], Settings(**told["settings"]))
    assert (told["error"], trace["text"], trace["finish_reason"]) == (
        None,
        case["output"],
        case["finish_reason"],
    )
    assert steps == trace["steps"][:-1]
    assert len(trace["result"]["tool_calls"]) == len(case["expected"]["tool_calls"])


def test_raw_mode_sends_the_rendered_prompt_and_keeps_special_tokens_where_it_can():
    refusal = (422, '{"detail": "Unexpected fields: skip_special_tokens"}')
    with scripted_server(refusal, (200, *EVENTS)) as scripted:
        _, told = follow(request(scripted.url + "/v1/chat/completions"))
    (path, headers, first), (_, _, second) = scripted.requests
    assert (path, headers["Authorization"]) == ("/v1/completions", f"Bearer {KEY}")
    assert (first["skip_special_tokens"], "skip_special_tokens" in second) == (False, False)
    assert "get_weather" in first["prompt"]
    assert first["prompt"].endswith("<|im_start|>assistant\n")
    assert (told["error"], "may strip markers" in told["notes"][0]) == (None, True)


def test_the_prompts_tail_tells_whether_reasoning_is_open():
    assert opens_reasoning("assistant\n<think>\n")
    assert not opens_reasoning("assistant\n<think>\n\n</think>\n\n")


def test_chat_mode_records_and_checks_the_servers_deltas():
    call = {"index": 0, "id": "a", "function": {"name": "get_weather", "arguments": "{}"}}
    with scripted_server(
        (200, event(delta={"tool_calls": [call]}), event(delta={}, finish_reason="stop"))
    ) as scripted:
        steps, told = follow(request(scripted.url, mode="chat"))
    assert (scripted.requests[0][2]["tools"], len(steps)) == (CASE["tools"], 1)
    findings = trace_source(told["source"], SETTINGS)["findings"]
    assert [finding["kind"] for finding in findings] == ["schema_violation", "wrong_finish_reason"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, f"bad key {KEY[:9]}"), "401. The key is missing or wrong."),
        ((404, ""), "404. Check the URL"),
        ((422, f'{{"error": {{"message": "too long, {KEY}"}}}}'), "It said: too long, ***"),
        ((429, ""), "429. It is limiting the rate"),
        ((307, ""), "a redirect, which is never followed"),
        ((200, *EVENTS[:3], STALL), "stalled"),
        ((200, *EVENTS[:3], BREAK), "broke"),
        ((200, *EVENTS[:3]), "ended with no finish reason"),
        (
            (200, *EVENTS[:3], 'data: {"error": {"message": "out of memory"}}\n\n'),
            "error: out of memory",
        ),
        ((200, *EVENTS[:3], "event: error\ndata: oops\n\n"), "error: oops"),
        ((200, *EVENTS[:3], "data: {oops\n\n"), "no completion"),
    ],
    ids=range(11),
)
def test_a_fault_is_named_and_the_steps_so_far_are_kept(answer, cause, monkeypatch):
    if STALL in answer:
        monkeypatch.setattr(server, "STALL_SECONDS", 2)
    with scripted_server(answer) as scripted:
        steps, told = follow(request(scripted.url))
    assert cause in told["error"]
    assert (len(steps), len(scripted.requests)) == (3 if answer[0] == 200 else 0, 1)
    if steps:
        trace = trace_source(told["source"], SETTINGS)
        assert (trace["text"], trace["finish_reason"]) == ("".join(CASE["chunks"][:3]), "length")


def test_a_refused_connection():
    with scripted_server() as scripted:
        pass
    assert "refused" in follow(request(scripted.url))[1]["error"]


def test_stopping_hangs_up_even_on_a_stalled_server():
    with scripted_server((200, EVENTS[0], STALL)) as scripted:
        answers = stream(request(scripted.url), SETTINGS, public=False)
        next(answer for answer in answers if "trace" in answer)
        answers.close()
        assert scripted.hung_up.wait(30)


def test_a_public_server_streams_only_from_listed_endpoints(monkeypatch):
    with scripted_server((200, *EVENTS)) as listed, scripted_server() as other:
        entry = {"name": "ours", "url": listed.url, "model": MODEL, "key_variable": "OUR_KEY"}
        monkeypatch.setenv("CHUNKSCOPE_ENDPOINTS", json.dumps([entry]))
        monkeypatch.setenv("OUR_KEY", KEY)
        with pytest.raises(InputError, match="only: ours"):
            follow(request(other.url), public=True)
        _, told = follow(request(other.url, name="ours", key=None, model="another"), public=True)
    ((_, headers, body),) = listed.requests
    assert (told["error"], headers["Authorization"], body["model"], other.requests) == (
        None,
        f"Bearer {KEY}",
        MODEL,
        [],
    )
    assert offered(public=True)["endpoints"] == [{"name": "ours", "model": MODEL}]


def test_a_replay_is_labelled(monkeypatch):
    monkeypatch.setattr(replay, "SECONDS_A_TOKEN", 0)
    steps, told = follow(
        LiveRequest("replay", offered(public=True)["replays"][0]["id"]), public=True
    )
    assert "replay of a recording" in told["notes"][0]
    assert steps[-1]["end"] == len(CASE["output"])
