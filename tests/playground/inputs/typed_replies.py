"""One sound turn, as the Messages and Responses APIs spell it."""

import json

from tests.playground.inputs.replies import sent_calls

ARGUMENTS = '{"port": "Cork", "days": -2}'
PIECES = (ARGUMENTS[:11], ARGUMENTS[11:])
TURN = ("Ask the table.", "Looking.", [("tide", ARGUMENTS)], "tool_calls")
BLOCKS = [
    {"type": "thinking", "thinking": "Ask the table.", "signature": "s"},
    {"type": "text", "text": "Looking."},
    {"type": "tool_use", "id": "toolu_1", "name": "tide", "input": json.loads(ARGUMENTS)},
]
MESSAGE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "m",
    "content": BLOCKS,
    "stop_reason": "tool_use",
    "usage": {"input_tokens": 1, "output_tokens": 9},
}
SUMMARY = {"type": "summary_text", "text": "Ask the table."}
TEXT = {"type": "output_text", "text": "Looking.", "annotations": []}
THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [SUMMARY]}
SAID = {
    "type": "message",
    "id": "m_1",
    "role": "assistant",
    "status": "completed",
    "content": [TEXT],
}
CALL = {
    "type": "function_call",
    "id": "fc_1",
    "call_id": "c1",
    "name": "tide",
    "arguments": ARGUMENTS,
}
RESPONSE = {
    "id": "resp_1",
    "object": "response",
    "created_at": 1.0,
    "model": "m",
    "parallel_tool_calls": True,
    "tool_choice": "auto",
    "tools": [],
    "status": "completed",
    "output": [THOUGHT, SAID, CALL],
}


def block(index, start, *deltas):
    return [
        {"type": "content_block_start", "index": index, "content_block": start},
        *({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": index},
    ]


def message_of(*events, reason="tool_use"):
    return [
        {"type": "message_start", "message": {**MESSAGE, "content": [], "stop_reason": None}},
        *events,
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 9}},
        {"type": "message_stop"},
    ]


def item(index, done, empty, *events):
    inner = [{"type": f"response.{kind}", "item_id": done["id"], **more} for kind, more in events]
    added = {"type": "response.output_item.added", "item": {**done, **empty}}
    finished = {"type": "response.output_item.done", "item": done}
    return [{**event, "output_index": index} for event in (added, *inner, finished)]


def response_of(*events, ending="completed", **fields):
    output = [event["item"] for event in events if event["type"] == "response.output_item.done"]
    final = {**RESPONSE, "status": ending, "output": output, **fields}
    return [
        {
            "type": "response.created",
            "response": {**RESPONSE, "status": "in_progress", "output": []},
        },
        *events,
        {"type": f"response.{ending}", "response": final},
    ]


MESSAGES = message_of(
    *block(
        0,
        {**BLOCKS[0], "thinking": ""},
        {"type": "thinking_delta", "thinking": "Ask the table."},
        {"type": "signature_delta", "signature": "s"},
    ),
    *block(1, {"type": "text", "text": ""}, {"type": "text_delta", "text": "Looking."}),
    *block(
        2,
        {**BLOCKS[2], "input": {}},
        *({"type": "input_json_delta", "partial_json": piece} for piece in PIECES),
    ),
)
RESPONSES = response_of(
    *item(
        0,
        THOUGHT,
        {"summary": []},
        ("reasoning_summary_text.delta", {"summary_index": 0, "delta": "Ask the table."}),
    ),
    *item(
        1,
        SAID,
        {"content": []},
        ("content_part.added", {"content_index": 0, "part": {**TEXT, "text": ""}}),
        ("output_text.delta", {"content_index": 0, "delta": "Looking.", "logprobs": []}),
        ("output_text.done", {"content_index": 0, "text": "Looking.", "logprobs": []}),
    ),
    *item(
        2,
        CALL,
        {"arguments": ""},
        *(("function_call_arguments.delta", {"delta": piece}) for piece in PIECES),
        ("function_call_arguments.done", {"name": "tide", "arguments": ARGUMENTS}),
    ),
)


def numbered(events):
    return [
        {"sequence_number": number, **event} if event["type"].startswith("response.") else event
        for number, event in enumerate(events)
    ]


def sse(events):
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in numbered(events))


def changed(events, step, **fields):
    return [*events[:step], {**events[step], **fields}, *events[step + 1 :]]


def without(events, step):
    return [*events[:step], *events[step + 1 :]]


def twice(events, step):
    return [*events[: step + 1], *events[step:]]


def turn_of(trace):
    message = trace["message"]
    return message["reasoning"], message["content"], sent_calls(trace), message["finish_reason"]


def placed(trace):
    return [(each["kind"], each["step"], each["cause"]) for each in trace["findings"]]


def _completed_with(*output, **fields):
    return changed(RESPONSES, 14, response={**RESPONSE, "output": list(output), **fields})


# Each has one fault: its events, the finding's kind, and its step.
BROKEN = {
    "no block start": (without(MESSAGES, 5), "unopened_block", 5),
    "no block stop": (without(MESSAGES, 11), "unclosed_block", 12),
    "stopped twice": (twice(MESSAGES, 7), "closed_block", 8),
    "started twice": (twice(MESSAGES, 0), "repeated_start", 1),
    "after the stop": ([*MESSAGES, MESSAGES[-1]], "event_after_end", 14),
    "text in thinking": (changed(MESSAGES, 2, delta=MESSAGES[6]["delta"]), "wrong_delta_type", 2),
    "index again": (message_of(*block(0, BLOCKS[1]), *block(0, BLOCKS[2])), "repeated_index", 3),
    "index skipped": (message_of(*block(1, BLOCKS[2])), "skipped_index", 1),
    "no block index": (changed(MESSAGES, 6, index=None), "missing_index", 6),
    "no tool id": (message_of(*block(0, {**BLOCKS[2], "id": ""})), "missing_id", 1),
    "tool id again": (message_of(*block(0, BLOCKS[2]), *block(1, BLOCKS[2])), "repeated_id", 3),
    "end_turn": (message_of(*MESSAGES[1:-2], reason="end_turn"), "wrong_finish_reason", 12),
    "no tool_use": (message_of(*block(0, BLOCKS[1])), "wrong_finish_reason", 3),
    "Chat's reason": (message_of(*MESSAGES[1:-2], reason="tool_calls"), "wrong_finish_reason", 12),
    "no reason": (without(MESSAGES, 12), "missing_finish_reason", 12),
    "input twice": ([*MESSAGES[:11], *MESSAGES[9:]], "invalid_arguments", 12),
    "no item added": (without(RESPONSES, 1), "unopened_block", 1),
    "no part added": (without(RESPONSES, 5), "unopened_block", 5),
    "no item done": (without(RESPONSES, 13), "unclosed_block", 13),
    "done twice": (twice(RESPONSES, 13), "closed_block", 14),
    "other text": (changed(RESPONSES, 7, text="Seeing.."), "done_differs", 7),
    "other arguments": (changed(RESPONSES, 12, arguments="{}"), "done_differs", 12),
    "other at the end": (
        _completed_with(THOUGHT, SAID, {**CALL, "arguments": "{}"}),
        "done_differs",
        14,
    ),
    "lost at the end": (_completed_with(THOUGHT, SAID), "done_differs", 14),
    "other call_id": (_completed_with(THOUGHT, SAID, {**CALL, "call_id": "c2"}), "changed_id", 14),
    "other item id": (_completed_with(THOUGHT, SAID, {**CALL, "id": "fc_2"}), "changed_id", 14),
    "other response": (_completed_with(THOUGHT, SAID, CALL, id="resp_2"), "changed_id", 14),
    "other item_id": (changed(RESPONSES, 10, item_id="fc_2"), "changed_id", 10),
    "other index": (changed(RESPONSES, 10, output_index=1), "changed_index", 10),
    "item index again": (response_of(*item(0, SAID, {}), *item(0, CALL, {})), "repeated_index", 3),
    "no call_id": (response_of(*item(0, {**CALL, "call_id": None}, {})), "missing_id", 1),
    "number again": (changed(RESPONSES, 14, sequence_number=13), "wrong_sequence", 14),
}
