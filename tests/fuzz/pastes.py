"""Fuzzes the paste readers. Run as `python -m tests.fuzz.pastes`, with libFuzzer's flags.

The promise: any file gives a sound trace with findings, or is refused with an `InputError`. An
input is the file itself, so a crash can be handed to `chunkscope trace`. Its length picks the
settings.
"""

import json
import random
import re
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["playground"]):
    # Imported by name, since what is first imported during a run would not be instrumented.
    from playground.analysis import findings, schemas  # noqa: F401
    from playground.inputs.files import decode
    from playground.inputs.reader import read_paste
    from playground.model.errors import InputError
    from playground.model.settings import Settings
    from playground.service.runs import parse_source, trace_source

from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.fuzz.traces import check_trace
from tests.parsers.support import TOOLS, tool
from tests.playground.inputs import token_lists, typed_replies
from tests.playground.inputs.test_forms import CHUNKED, PARSED, WHOLE

_TOOLS = json.dumps([*TOOLS, tool("ring", s="string", n="integer")])
SETTINGS = (
    Settings(),
    Settings(format="hermes", tools=_TOOLS),
    Settings(),
    Settings(tools=_TOOLS, reparse=True),
    Settings(chunking="random:1", cut_after=9),
    Settings(capture=2),
)
_KEYS = "choices delta message text content reasoning tool_calls function name arguments index id"
_KEYS += " finish_reason token_ids done done_reason stop response error role usage messages"
_KEYS += " refusal function_call custom input type thinking"
_KEYS += " content_block partial_json stop_reason item item_id output_index output call_id part"
_KEYS += " sequence_number logprobs bytes token tokens failed_generation completion_tokens"
_CALL = {"index": 0, "id": "a", "function": {"name": "ring", "arguments": '{"n": 2}'}}
_SERVERS_CALLS = (
    f"data: {json.dumps({'choices': [{'delta': {'tool_calls': [_CALL]}}]})}\n"
    'data: {"choices": [{"delta": {}, "finish_reason": "tool_calls"}]}',
    '{"message": {"tool_calls": [{"function": {"name": "ring", "arguments": {"n": 2}}}]},'
    ' "done": true, "done_reason": "stop"}',
    "ChoiceDeltaToolCall(index=0, id='a', function=Function(arguments='{\"n', name='ring'))",
    'data: {"choices": [{"text": "<think>", "token_ids": [7]}]}\ndata: {"error": "a"}',
    'event: a\ndata: {"choices":\ndata: [{"text": "a"}]}\n\nevent: error\ndata: a\n\ndata: [DONE]',
    'data: {"choices": [{"delta": {"tool_calls": [{"function": {"arguments": "{"}}]}}]}\n' * 2,
    '{"id": "a", "choices": [{"index": 0, "text": "a"}, {"index": 1, "text": "b"}]}',
    '{"role": "assistant", "content": [{"type": "text", "text": "a"}], "function_call": {}}',
    json.dumps(_CALL),
    json.dumps({"error": "error parsing tool call: raw='{\"n\": 2}]', err=a"}),
    'level=WARN msg="gemma4 tool call parsing failed" error="a" content="call:ring{n:2"',
    json.dumps({"error": {"message": "a", "failed_generation": "<function=ring{}</function>"}}),
    typed_replies.sse(typed_replies.MESSAGES[8:]),
    typed_replies.sse(typed_replies.MESSAGES[:5]),
    typed_replies.sse(typed_replies.RESPONSES[9:]),
    typed_replies.sse(typed_replies.RESPONSES[4:9]),
    json.dumps(typed_replies.MESSAGE),
    json.dumps(typed_replies.RESPONSE),
    token_lists.stream(total=8),
    'Chunks:\n["<th", "ink>", "a]',
)
_VALUE = re.compile(rb""""(?:[^"\\]|\\.)*"|'[^']*'|-?\d+|null|true|false|\[\]|\{\}""")
_ODD_VALUES = [
    r"null",
    r"true",
    r"None",
    r"-1",
    r"0",
    r"1.0",
    r"1e999",
    r"NaN",
    r"9007199254740993",
    r'""',
    r'"\ud83d"',
    r'"\ude00"',
    r"[]",
    r"[{}]",
    r"{}",
]


def check(data):
    try:
        source = decode(data)
        paste = read_paste(source)
    except InputError:
        return
    if paste.cuts is not None:
        assert list(paste.cuts) == sorted(paste.cuts)
        assert (0, *paste.cuts)[-1] == len(paste.text)
    assert paste.notes or paste.text == source.removeprefix("\ufeff"), "changed without a note"
    settings = SETTINGS[len(data) % len(SETTINGS)]
    with suppress(InputError):
        trace = trace_source(source, settings)
        check_trace(trace, stored=paste.trace is not None and settings == Settings())
        if paste.deltas is not None or paste.served:
            json.dumps(parse_source(source, settings), allow_nan=False)


def mutate(data, max_size, seed):
    """Often swaps one whole value, since a change to the bytes seldom leaves JSON readable."""
    rng = random.Random(seed)
    values = list(_VALUE.finditer(data))
    if not values or rng.random() < 0.6:
        return atheris.Mutate(data, max_size)
    old = rng.choice(values)
    new = rng.choice(values)[0] if rng.random() < 0.4 else rng.choice(_ODD_VALUES).encode()
    return (data[: old.start()] + new + data[old.end() :])[:max_size]


def _seeds():
    forms = [*(WHOLE | CHUNKED | PARSED).values(), *_SERVERS_CALLS]
    saved = [trace_source(source, Settings(format="xlam")) for source in ("a", _SERVERS_CALLS[0])]
    forms += [
        json.dumps({key: value for key, value in trace.items() if key != "diagram"})
        for trace in saved
    ]
    yield from map(seeds.as_bytes, forms)
    yield from (form.encode("utf-16") for form in forms[:3])
    yield from (seeds.as_bytes(text) for _, text in list(seeds.outputs())[::4])


if __name__ == "__main__":
    words = [*seeds.words(), *(f'"{key}": ' for key in _KEYS.split()), "data: ", "```\n", "...\n"]
    fuzz("pastes", check, _seeds(), words, max_length=2000, custom_mutator=mutate)
