"""Every form in which model output is pasted gives the same output, however it was saved."""

import json

import pytest

from playground.inputs.paste import Paste
from playground.inputs.reader import read_paste
from playground.model.errors import InputError
from tests.parsers.samples import SAMPLES

CHUNKS = ["<tool_call>", "\n", '{"name": "ring",', ' "arguments": {"s": "é\\n"}}', "\n</tool_call>"]
TEXT = "".join(CHUNKS)
CUTS = (11, 12, 28, 55, 68)
VLLM = "(APIServer pid=1) DEBUG 01-02 03:04:05 [hermes.py:%d] "


def lines(template, spell=json.dumps):
    return "".join(
        template.replace("%n", str(n)) % spell(chunk) + "\n" for n, chunk in enumerate(CHUNKS)
    )


WHOLE = {
    "fence": f"```text\n{TEXT}\n```\n",
    "indented fence": "".join(f"  {line}\n" for line in ["~~~", *TEXT.split("\n"), "~~~"]),
    "json string": json.dumps(TEXT),
    "repr": f"content: {TEXT!r}\n",
    "adjacent literals": "# the output\ntext: str = (\n" + lines("    %s", repr) + ")\n",
    "fenced literal": f"```python\ntext = {TEXT!r}\n```",
    "script": f"import json\n\nname = 'ring'\ntext = {TEXT!r}\nprint(parser.parse(text))\n",
    "llama.cpp error": json.dumps(
        {"error": {"message": f"Failed to parse input at pos 0: {TEXT}"}}
    ),
    "ollama value": f'time=1 level=TRACE msg="parsing a call" raw={json.dumps(TEXT)}\n',
    "bare escapes": repr(TEXT)[1:-1] + "\n",
    "bare json escapes": json.dumps(TEXT)[1:-1],
    "completion": json.dumps({"choices": [{"text": TEXT}]}, indent=2),
    "after curl": 'curl -d \'{"prompt": "x"}\'\n'
    + json.dumps({"choices": [{"text": TEXT}]}, indent=1),
    "llama.cpp": "[41] 0.12.345.678 W parse: unparsed peg-native output: "
    + TEXT.replace("\n", "\n[41] ")
    + "\n[41] 0.12.345.999 I srv: done\n",
    "vllm whole": f"{VLLM % 1}Generated response c-1: output: {TEXT!r}, finish_reason: stop\n",
}
CHUNKED = {
    "python list": "deltas = [\n" + lines("    %s,", repr) + "    ...\n]\n",
    "commented": "// exported\n" + json.dumps(CHUNKS, indent=1),
    "carriage returns": lines('data: {"choices": [{"text": %s}]}').replace("\n", "\r"),
    "commas": ", ".join(map(json.dumps, CHUNKS)),
    "numbered": lines("chunk %n: %s"),
    "indexed": "The deltas were:\n" + lines("[%n] %s"),
    "backticks": lines("%n. `%s`", lambda chunk: chunk.replace("\\", "\\\\").replace("\n", "\\n")),
    "script's list": f"def test():\n    chunks = {CHUNKS!r}\n    run(chunks)\n",
    "bullets": lines("- %s", repr),
    "completions": ": ping\n\n"
    + lines('data: {"choices": [{"index": 0, "text": %s}]}\n')
    + "data: [DONE]\n",
    "prefixed and cut off": lines('12:00 INFO got {"choices": [{"text": %s}]}\n...')
    + 'data: {"choi',
    "ollama generate": lines('{"response": %s, "done": false}') + '{"response": "", "done": true}',
    "llama.cpp completion": lines('data: {"content": %s, "stop": false}'),
    "ollama trace": lines('time=1 level=TRACE msg="builtin parser input" parser=q content=%s'),
    "vllm outputs": lines(
        VLLM % 1 + "Generated response c-1 (streaming delta): output: %s, finish_reason: None", repr
    ),
    "vllm deltas": lines(
        f"{VLLM % 1}delta_text: %s\n{VLLM % 2}delta_token_ids: [7]",
        lambda c: c.replace("\n", "\n" + VLLM % 1),
    ),
    "prints": lines("DELTA TEXT: %s\nCURRENT TEXT: x", str),
}
PARSED = {
    "chat": lines(
        'data: {"choices": [{"delta": {"content": %s}}]}\n',
        lambda c: json.dumps(c).replace("<", "\\u003c"),
    ),
    "sdk": lines(
        "Got: ChatCompletionChunk(id='c', choices=[Choice(delta=ChoiceDelta(content=%s))])",
        repr,
    ),
    "ollama chat": lines('{"message": {"role": "assistant", "content": %s}, "done": false}'),
    "python dicts": lines("{'message': {'role': 'assistant', 'content': %s}, 'done': False}", repr),
}
SAVED = pytest.mark.parametrize(
    "save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["clean", "windows"]
)


@SAVED
@pytest.mark.parametrize("form", [*WHOLE, *CHUNKED, *PARSED])
def test_a_form_gives_the_output_and_says_what_it_is(form, save):
    source = save((WHOLE | CHUNKED | PARSED)[form])
    paste = read_paste(source)
    assert (paste.text, paste.cuts) == (TEXT, None if form in WHOLE else CUTS)
    assert (paste.deltas is not None) == (form in PARSED)
    assert "raw option" in paste.notes[-1]
    assert read_paste(source, raw=True) == Paste(source)


@pytest.mark.parametrize(
    "source",
    [
        *SAMPLES.values(),
        '{"name": "f", "arguments": {"choices": [{"text": "a"}]}}',
        '{"name": "f", "parameters": {}, "done": true, "response": "a"}',
        '[{"name": "f", "arguments": {}}]',
        '[f(x={"choices": [{"text": "a"}]})]',
        '<function=f>\n<parameter=s>\ndata: {"choices": [{"text": "a"}]}\ndelta_text: a',
        r'<tool_call>{"name": "f", "arguments": {"s": "</think>\n<think>"}}</tool_call>',
        r"<tool_call>f<arg_key>s</arg_key><arg_value>print('a\n')</arg_value></tool_call>",
        'Send this:\n{"role": "assistant", "content": "a"}',
        '{"choices": ["a", "b"]}',
        "```py\na\n```\nOr:\n```py\nb\n```",
        "`a`",
        '"Yes," she said, "it is."',
        "Answer: 42",
        "Try these:\n- `ls`\n- `pwd`",
        "name = 'ring'\nprint(name)",
        "1. 'One' is a word\n2. 'Two' too",
    ],
)
def test_a_models_own_output_is_never_taken_for_a_wrapper(source):
    assert read_paste(source) == Paste(source)


def test_a_fence_inside_a_fence_and_bars_in_a_table():
    assert read_paste(f"```\n{SAMPLES['deepseek_v3']}\n```").text == SAMPLES["deepseek_v3"]
    assert (
        read_paste("`<\\|tool_call>call:f{}<tool_call\\|>`").text
        == "<|tool_call>call:f{}<tool_call|>"
    )


def test_nothing_is_evaluated(tmp_path):
    trap = f"open({str(tmp_path / 'made')!r}, 'w')"
    assert read_paste(f"ChoiceDelta(content='a', role={trap})").text == "a"
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "source",
    [
        "ERROR 01-02 03:04:05 [serving.py:900] Error in chat completion stream generator.",
        'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 0',
        'level=WARN source=a.go:71 msg="tool call parsing failed"',
        'data: {"error": {"message": "boom"}}',
    ],
)
def test_a_paste_with_nothing_to_replay_says_how_to_capture_the_output(source):
    with pytest.raises(InputError, match="/v1/completions"):
        read_paste(source)


@pytest.mark.slow
def test_token_ids():
    name = "HuggingFaceTB/SmolLM3-3B"
    paste = read_paste("output_token_ids: [128015, 198, 9468, 239, 233]", tokenizer=name)
    assert (paste.text, paste.cuts) == ("<tool_call>\n👋", (11, 12, 12, 12, 13))
    assert "name the tokenizer" in read_paste("[1, 2, 3]").notes[0]
    with pytest.raises(InputError, match="Name the tokenizer"):
        read_paste("token_ids = [1]")
    with pytest.raises(InputError, match="no token 999999"):
        read_paste("[999999]", tokenizer=name)
