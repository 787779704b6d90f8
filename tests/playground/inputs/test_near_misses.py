"""A capture that cannot be read never passes for a model's sound output."""

import json
import textwrap

import pytest

from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste
from playground.model.settings import Settings
from playground.service.runs import parse_source
from tests.playground.inputs.replies import DONE, cause_of, chunk, kinds, run

CHUNKS = ["<tool_", "call>", '{"name": "f", ', '"arguments": {}}', "</tool_call>"]
STREAM = "".join(chunk(id="reply", delta={"content": text}) for text in ("One", " and", " two"))
STREAM += chunk("stop", id="reply", delta={}) + DONE
LIST = json.dumps(CHUNKS)
NUMBERED = "".join(f"chunk {n}: {json.dumps(text)}\n" for n, text in enumerate(CHUNKS))
DAMAGED = {
    "prose before a list": f"These are my chunks:\n{LIST}",
    "prose after a list": f"{LIST}\nAny idea?",
    "prose around a Python list": f"I got\n{CHUNKS!r}\nand no call.",
    "no closing quote": LIST.replace('_",', "_,", 1),
    "no first quote": LIST.replace('["', "[", 1),
    "no end": LIST[:-1],
    "prose after lines": NUMBERED + "That is all.",
    "a line with no quote": NUMBERED.replace('_"', "_", 1),
    "a cut-off response": json.dumps({"id": "a", "choices": [{"message": {"content": "b"}}]})[:-9],
    "a cut-off repr": "ChatCompletion(id='a', choices=[Choice(message=",
    "only a start": 'data: {"type": "message_start", "message": {"role": "assistant"}}\n\n',
    "a cut-off event": "RawContentBlockDeltaEvent(index=0, type='content_block_delta', delta=",
    "a lost event": STREAM.replace('" and"}', '" an'),
}
UNKNOWN = {
    "gemini": '[{"candidates": [{"content": {"parts": [{"text": "a"}]}}]}]',
    "made up": 'data: {"piece": "a"}\n\ndata: {"piece": "b"}\n\n',
    "another delta": 'data: {"type": "piece", "delta": {"words": "a"}}\n\n',
    "with an error": 'data: {"piece": "a"}\n\ndata: {"error": "b"}\n\n',
    "only an image": '{"role": "assistant", "content": [{"type": "image"}]}',
    "among known events": STREAM.replace(DONE, 'data: {"piece": "a"}'),
    "bare": "data: a\n\ndata: b\n\n",
    "lines": '{"token": "a"}\n{"token": "b"}\n',
}


@pytest.mark.parametrize("name", [*DAMAGED, *UNKNOWN])
def test_it_is_a_finding_and_a_note(name):
    source = (DAMAGED | UNKNOWN)[name]
    kind = "damaged_capture" if name in DAMAGED else "unknown_dialect"
    trace = run(source)
    assert cause_of(trace, kind) == "setup"
    message = next(found["message"] for found in trace["findings"] if found["kind"] == kind)
    assert any(message in note for note in parse_source(source, Settings())[1])
    assert kind not in kinds(run(source, raw=True))
    assert kind in kinds(run(json.dumps(trace), reparse=True))


@pytest.mark.parametrize("width", range(20, 100, 7))
def test_a_stream_that_is_wrapped_at_any_width(width):
    lines = STREAM.split("\n")
    cut = [line[at : at + width] for line in lines for at in range(0, len(line) or 1, width)]
    for wrapped in (cut, [textwrap.fill(line, width) for line in lines]):
        assert "damaged_capture" in kinds(run("\n".join(wrapped)))


@pytest.mark.parametrize(
    "source",
    ["ChatCompletion(id='a', content='%s')", "{'choices': [{'message': {'content': '%s'}}]}"],
)
def test_python_that_is_too_long_to_read_says_so(source):
    assert "past 200,000 characters" in read_paste(source % ("a" * 200_000)).notes[0]


@pytest.mark.parametrize(
    "answer",
    [
        'Stop at these:\n["</think>", "</tool_call>"]',
        'Pick one:\n["red", "green"]\nThanks.',
        'An event looks like this:\n```\ndata: {"delta": 1}\ndata: {"delta": 2}\n```',
        "data: 3 rows\nsource: the census",
        '{"text": "a"}\n{"text": "b"}',
        '{"name": "f", "parameters": {}}\n{"name": "g", "parameters": {"token": "a"}}',
        '<tool_call>{"name": "f", "arguments": {"a":\n["<think>", "b"]}}</tool_call>',
        'Ports:\n["Brest", "Cork"]\n<tool_call>{"name": "f", "arguments": {}}</tool_call>',
        'Ports: ["Brest", "Cork", ...]\n<tool_call>{"name": "f", "arguments": {}}</tool_call>',
    ],
)
def test_an_answer_that_looks_a_little_like_one_is_left_alone(answer):
    assert read_paste(answer) == Paste(answer)


def test_mixed_line_endings_are_kept_with_a_warning():
    text = "<function=f>\n<parameter=s>\na\r\nb\n</parameter>"
    paste = read_paste(text)
    assert (paste.text, "line endings are mixed" in paste.notes[0]) == (text, True)


@pytest.mark.parametrize(
    "source",
    [
        "got {'contentBlockDelta': {}}\ngot {'contentBlockDelta': {}}",
        json.dumps({"result": [{"body": '<tool_call>\n{"name": "moon"}\n</tool_call>'}]}, indent=1),
    ],
)
def test_output_inside_an_unknown_wrapping_is_not_held_against_the_model(source):
    trace = run(source)
    assert (trace["verdict"], cause_of(trace, "unknown_dialect")) == ("unchecked", "setup")
    assert trace["findings"][trace["leading_finding"]]["kind"] == "unknown_dialect"
