"""What is said and stored of each reply. None that went wrong may look fine."""

import gzip

import h11
import pytest

from playground.model import limits
from playground.model.settings import Settings
from playground.proxy.capture import Ending
from playground.proxy.keys import keys_in
from tests.playground.proxy.support import CHAT, REQUEST, TOOLS, call_events, compact, event

EVENTS = call_events()
STREAM = b"".join(EVENTS)
RAW = '<tool_call>{"name": "tide", "arguments": {"port": "Brest"}}</tool_call>'
COMPLETION = compact({"choices": [{"text": RAW, "finish_reason": "stop"}]})
KEY = "heron/9f8e7d6c5b4a"


def kinds(row):
    return [(finding["kind"], finding["cause"]) for finding in row["findings"]]


def test_a_reply_is_checked_against_its_requests_tools_and_the_conversation_is_not_kept(checked):
    long = {**REQUEST, "messages": [{"role": "user", "content": "private " * 500_000}]}
    row, trace = checked(b"".join(call_events('{"harbour": "Brest"}')), long)
    assert (row["model"], row["route"], trace["tools"]) == ("heron", CHAT, TOOLS)
    assert "port" in row["summary"]
    assert {cause for _, cause in kinds(row)} == {"model"}
    assert "private" not in checked.told


def test_the_shared_options_apply(checked):
    row, trace = checked(COMPLETION, settings=Settings(format="hermes", chunking="chars:1"))
    assert (row["verdict"], row["findings"], len(trace["steps"])) == ("sound", [], len(RAW) + 1)


@pytest.mark.parametrize(("raw", "verdict"), [(True, "sound"), (False, "unchecked")])
def test_ollamas_generate_is_the_models_own_text_only_if_it_was_raw(checked, raw, verdict):
    reply = compact({"response": "Looking.", "done": True, "done_reason": "stop"})
    assert checked(reply, {"raw": raw}, path="/api/generate")[0]["verdict"] == verdict


def test_parsed_deltas_are_checked_as_they_are_whatever_the_engine(checked):
    row, trace = checked(b"".join(call_events('{"harbour": 1}')), settings=Settings(engine="vllm"))
    assert (trace["engine"]["name"], kinds(row)[0][1]) == ("client", "model")


def test_compressed_bodies_are_read(checked):
    both = gzip.compress(STREAM), gzip.compress(compact(REQUEST))
    row, trace = checked(*both, reply_encoding="gzip", request_encoding="gzip")
    assert (row["findings"], trace["tools"]) == ([], TOOLS)
    assert trace["message"]["tool_calls"][0]["arguments"] == '{"port": "Brest"}'


@pytest.mark.parametrize(
    ("reply", "facts", "why"),
    [
        (b"", {"reply_loss": "It is too long."}, "It is too long."),
        (event({"content": "a" * (limits.MAX_TEXT_BYTES + 1)}), {}, "over the limit of 2 MB."),
        (gzip.compress(bytes(41_000_000), 1), {"reply_encoding": "gzip"}, "limit of 40 MB."),
        (b"plain", {"reply_encoding": "gzip"}, "could not be decompressed."),
        (b"<html>Sign in</html>", {}, "not a reply of this API."),
        (b'{"ok": true}', {}, "not a reply of this API."),
        (b"", {}, "It is empty."),
        (event({}, "stop"), {}, "It is an empty response (finish reason stop)."),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_reply_that_cannot_be_checked_says_why(checked, reply, facts, why):
    row, _ = checked(reply, **facts)
    assert (row["verdict"], kinds(row)) == ("unchecked", [("damaged_capture", "setup")])
    assert row["summary"].startswith("The reply was not checked.")
    assert row["summary"].endswith(why)


@pytest.mark.parametrize("facts", [{}, {"request_loss": "It is too long."}])
def test_a_call_is_not_sound_if_its_tools_were_lost(checked, facts):
    row, _ = checked(COMPLETION, b"{", **facts)
    assert row["verdict"] == "unchecked"
    assert "The request's tools were not checked." in row["summary"]


@pytest.mark.parametrize(
    ("status", "body", "verdict", "said"),
    [
        (401, b'{"error": {"message": "Who?"}}', "unchecked", "answered 401: Who?"),
        (404, b"", "unchecked", "answered 404."),
        (308, b"", "unchecked", "answered 308."),
        (500, b'{"error": "out of memory"}', "faulty", "answered 500: out of memory."),
        (500, b'{"error": "XML syntax error"}', "unchecked", "does not show whose fault"),
        (502, b"<h1>Bad\ngateway</h1>", "faulty", "answered 502: <h1>Bad gateway</h1>."),
    ],
)
def test_an_error_is_recorded_with_its_words(checked, status, body, verdict, said):
    row, _ = checked(body, status=status)
    assert (row["verdict"], row["status"]) == (verdict, status)
    assert said in row["summary"]


def test_an_error_that_quotes_the_output_can_be_stepped_through(checked):
    error = compact({"error": {"message": f"Failed to parse input at pos 0: {RAW}"}})
    row, trace = checked(error, status=500)
    assert (trace["text"], kinds(row)) == (RAW, [("server_error", "parser")])
    assert row["verdict"] != "sound"


@pytest.mark.parametrize("cut", [0, 30, len(b"".join(EVENTS[:2])), len(b"".join(EVENTS[:2])) + 30])
@pytest.mark.parametrize(
    ("ending", "verdict", "cause"),
    [(Ending.BROKEN, "faulty", "parser"), (Ending.LEFT, "unchecked", "setup")],
)
def test_a_reply_that_was_cut_off_blames_only_who_cut_it(checked, cut, ending, verdict, cause):
    row, _ = checked(STREAM[:cut], ending=ending)
    assert (row["verdict"], [each for _, each in kinds(row)]) == (verdict, [cause])
    assert ending.value in row["summary"]


def test_a_client_may_leave_once_it_has_the_finish_reason(checked):
    assert checked(b"".join(EVENTS[:-1]), ending=Ending.LEFT)[0]["findings"] == []
    assert checked(STREAM, ending=Ending.BROKEN)[0]["verdict"] == "faulty"


def test_a_stream_that_ends_early_but_cleanly_has_a_finding(checked):
    assert checked(b"".join(EVENTS[:3]))[0]["findings"]


@pytest.mark.parametrize(
    ("target", "header"),
    [
        ("/", ("Authorization", f"Bearer {KEY}")),
        ("/", ("Authorization", "Basic bWU6aGVyb24vOWY4ZTdkNmM1YjRh")),
        ("/", ("x-api-key", KEY)),
        ("/", ("Cookie", f"a=1; session={KEY}")),
        ("/?key=heron%2F9f8e7d6c5b4a", ("Accept", "*/*")),
    ],
)
def test_a_key_that_the_server_repeats_is_masked(checked, target, header):
    keys = keys_in(h11.Request(method="POST", target=target, headers=[("Host", "a"), header]))
    for status, reply in [
        (401, compact({"error": f"{KEY} is wrong"})),
        (401, compact({"error": "." * 290 + KEY}).replace(b"/", b"\\/")),
        (200, event({"content": KEY}, "stop")),
    ]:
        checked(reply, {**REQUEST, "model": KEY}, status=status, keys=keys)
        assert "9f8e" not in checked.told


def test_the_keys_of_a_remote_tool_and_those_in_a_streams_error_are_masked(checked):
    remote = {"type": "mcp", "headers": {"X-Token": KEY}}
    error = b'data: {"error": {"message": "The gateway has sk-Tide123456789"}}\n\n'
    checked(event({"content": KEY}) + error, {**REQUEST, "tools": [*TOOLS, remote]})
    assert "The gateway has" in checked.told
    assert "9f8e" not in checked.told
    assert "Tide123" not in checked.told


def test_tokens_show_what_a_server_lost_and_the_prompts_are_not_kept(checked):
    def carrying(text, delta):
        listed = {"content": [{"token": text, "logprob": 0, "top_logprobs": [{"token": "}"}]}]}
        return event(delta, logprobs=listed, token_ids=[7])

    first = event({"role": "assistant"}).replace(b'"id"', b'"prompt_token_ids":[424242],"id"')
    lost = [carrying(RAW[start : start + 11], {}) for start in range(0, len(RAW), 11)]
    row, trace = checked(b"".join([first, *lost, event({}, "stop")]), no_tokens="it sent none")
    assert (row["verdict"], row["no_tokens"], trace["text"]) == ("faulty", None, RAW)
    assert "424242" not in checked.told
    replayed, _ = checked(b"".join([*lost, event({}, "stop")]), settings=Settings(chunking="whole"))
    assert replayed["verdict"] != "sound"
    assert replayed["summary"].startswith("The server is at fault. Its own reply was wrong.")
    assert checked(STREAM, no_tokens="it sent none")[0]["no_tokens"] == "it sent none"


def test_a_stand_in_for_a_key_does_not_change_the_output(checked):
    assert checked(STREAM, keys=("port",))[1]["text"].endswith('{"port": "Brest"}')
    assert "**** is wrong" in checked(b"port is wrong", status=401, keys=("port",))[0]["summary"]
