"""Replies of the Messages and Responses APIs are read, and held to their protocols."""

import json

import pytest

from playground.model.errors import InputError
from tests.playground.inputs import typed_replies as t
from tests.playground.inputs.replies import kinds, run, sent_calls
from tests.playground.inputs.typed_replies import MESSAGES, RESPONSES, placed, sse, turn_of

BOTH = pytest.mark.parametrize("events", [MESSAGES, RESPONSES], ids=["messages", "responses"])
SPELLINGS = {
    "events": sse,
    "CRLF": lambda events: "\ufeff" + sse(events).replace("\n", "\r\n"),
    "pings": lambda events: sse(events).replace("\n\n", '\n\ndata: {"type": "ping"}\n\n'),
    "data alone": lambda events: "".join(f"data: {json.dumps(e)}\n" for e in events),
    "lines": lambda events: "\n".join(map(json.dumps, events)),
    "array": lambda events: json.dumps(events, indent=2),
    "logged dicts": lambda events: "\n".join(f"got {event!r}" for event in events),
    "after its request": lambda events: (
        """curl -d '{"model": "m", "tools": [{"name": "tide"}], "input": "When?"}'\n"""
        + sse(events)
    ),
}


@BOTH
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_sound_stream(events, spelling):
    trace = run(SPELLINGS[spelling](events))
    assert (turn_of(trace), kinds(trace), trace["verdict"]) == (t.TURN, [], "unchecked")
    shown = [json.loads(step["event"])["type"] for step in trace["steps"][:-1]]
    assert shown == [event["type"] for event in events]


@pytest.mark.parametrize("reply", [t.MESSAGE, t.RESPONSE], ids=["messages", "responses"])
@pytest.mark.parametrize("spell", [json.dumps, lambda reply: json.dumps(reply, indent=2), repr])
def test_a_whole_reply(reply, spell):
    trace = run(spell(reply))
    assert (turn_of(trace), kinds(trace)) == (t.TURN, [])


@pytest.mark.slow
def test_the_real_sdks_accept_the_samples_and_what_they_print_is_read():
    import anthropic
    import httpx2
    import openai

    def client(make, events):
        reply = httpx2.Response(
            200, text=sse(events), headers={"Content-Type": "text/event-stream"}
        )
        mock = httpx2.Client(transport=httpx2.MockTransport(lambda _: reply))
        return make(api_key="none", base_url="http://127.0.0.1", http_client=mock)

    asked = {"model": "m", "messages": [], "max_tokens": 9}
    printed = [
        list(client(anthropic.Anthropic, MESSAGES).messages.create(**asked, stream=True)),
        list(client(openai.OpenAI, RESPONSES).responses.create(model="m", stream=True)),
        [anthropic.types.Message.model_validate(t.MESSAGE)],
        [openai.types.responses.Response.construct(**t.RESPONSE)],
    ]
    with client(anthropic.Anthropic, MESSAGES).messages.stream(**asked) as stream:
        printed += [list(stream), [stream.get_final_message()]]
    with client(openai.OpenAI, RESPONSES).responses.stream(model="m", input="") as stream:
        printed += [list(stream), [stream.get_final_response()]]
    for objects in printed:
        trace = run("\n".join(map(repr, objects)))
        assert (turn_of(trace), kinds(trace)) == (t.TURN, []), objects[0]


@pytest.mark.parametrize("name", t.BROKEN)
def test_a_fault_is_the_servers_at_its_step(name):
    events, kind, step = t.BROKEN[name]
    trace = run(sse(events))
    assert (placed(trace), trace["verdict"]) == ([(kind, step, "parser")], "faulty")
    assert placed(run(json.dumps(trace), format="hermes")) == placed(trace)


@BOTH
def test_no_excerpt_of_a_sound_stream_is_held_against_anyone(events):
    lines = [f"data: {json.dumps(event)}" for event in t.numbered(events)]
    for at in range(1, len(lines)):
        for kept in (lines[at:], lines[:at], [*lines[:at], "...", *lines[at + 1 :]]):
            try:
                trace = run("\n".join(kept))
            except InputError:
                assert len(kept) < 3
                continue
            assert {each["cause"] for each in trace["findings"]} <= {"setup"}, kept
            assert trace["findings"] or "..." in kept


def test_a_fault_that_no_gap_explains_still_counts_in_an_excerpt():
    trace = run(sse(t.BROKEN["end_turn"][0][5:]))
    assert placed(trace) == [("missing_start", 0, "setup"), ("wrong_finish_reason", 7, "parser")]


def test_markup_in_the_text_is_diagnosed_at_its_event():
    leaked = '<tool_call>{"name": "tide", "arguments": {}}</tool_call>'
    text = t.block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": leaked})
    assert placed(run(sse(t.message_of(*text, reason="end_turn"))))[0] == (
        "call_as_content",
        2,
        "setup",
    )


def test_a_call_without_arguments_and_a_server_tool():
    search = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {}}
    piece = {"type": "input_json_delta", "partial_json": ""}
    events = t.message_of(
        *t.block(0, search, {**piece, "partial_json": '{"query": "a"}'}),
        *t.block(1, {**t.BLOCKS[2], "input": {}}, piece),
    )
    trace = run(sse(events))
    assert (sent_calls(trace), kinds(trace)) == ([("tide", "{}")], [])
    assert any("server_tool_use" in note for note in trace["notes"])


def test_a_custom_tool_reasoning_text_and_a_refusal():
    custom = {"type": "custom_tool_call", "id": "a", "call_id": "b", "name": "sh", "input": "ls"}
    thought = {**t.THOUGHT, "summary": [], "content": [{"type": "reasoning_text", "text": "Hm."}]}
    refusal = {**t.SAID, "content": [{"type": "refusal", "refusal": "No."}]}
    events = t.response_of(
        *t.item(0, thought, {"content": []}, ("reasoning_text.delta", {"delta": "Hm."})),
        *t.item(1, refusal, {"content": []}, ("refusal.delta", {"delta": "No."})),
        *t.item(2, {"type": "web_search_call", "id": "w"}, {}, ("web_search_call.searching", {})),
        *t.item(3, custom, {"input": ""}, ("custom_tool_call_input.delta", {"delta": "ls"})),
    )
    for source in (sse(events), json.dumps(events[-1]["response"])):
        trace = run(source)
        assert (turn_of(trace), kinds(trace)) == (("Hm.", "No.", [("sh", "ls")], "tool_calls"), [])


@pytest.mark.parametrize(
    "events",
    [
        t.message_of(*MESSAGES[1:10], MESSAGES[11], reason="max_tokens"),
        t.response_of(*RESPONSES[1:11], ending="incomplete"),
    ],
)
def test_a_call_that_the_limit_cut_off_is_not_the_servers_fault(events):
    trace = run(sse(events))
    assert [(kind, cause) for kind, _, cause in placed(trace)] == [("invalid_arguments", "model")]
    assert "max_tokens" in trace["summary"]


@pytest.mark.parametrize(
    "events",
    [
        [*MESSAGES[:10], {"type": "error", "error": {"message": "Overloaded"}}],
        [*RESPONSES[:11], {"type": "error", "code": "a", "message": "Overloaded"}],
        t.response_of(*RESPONSES[1:11], ending="failed", error={"message": "Overloaded"}),
    ],
)
def test_an_error_is_the_only_finding(events):
    trace = run(sse(events))
    assert (kinds(trace), trace["verdict"]) == (["server_error"], "faulty")
    assert "Overloaded" in trace["summary"]


@BOTH
def test_two_replies_are_two_captures(events):
    trace = run(sse(t.BROKEN["no block stop"][0]) + sse(events), capture=2)
    assert (trace["captures"], turn_of(trace), kinds(trace)) == (2, t.TURN, [])


@pytest.mark.parametrize(
    "request_",
    [
        lambda schema: {
            "system": "a",
            "messages": [],
            "tools": [{"name": "tide", "input_schema": schema}],
        },
        lambda schema: {
            "input": "a",
            "tools": [{"type": "function", "name": "tide", "parameters": schema}],
        },
    ],
)
def test_their_requests_are_tools(request_):
    schema = {"type": "object", "properties": {"days": {"type": "integer", "minimum": 0}}}
    assert kinds(run(sse(MESSAGES), tools=json.dumps(request_(schema)))) == ["schema_violation"]


def test_a_model_that_writes_such_events_is_left_alone():
    text = (
        f'<tool_call>\n{{"name": "save", "arguments": {{"input":\n{json.dumps(MESSAGES[6])}\n}}}}'
    )
    assert run(text)["engine"]["name"] == "builtin"
