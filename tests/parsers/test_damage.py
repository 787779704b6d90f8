"""No damaged call ends without a finding, and sound output gets none."""

from functools import cache

import pytest

from parsers import detect, format_names
from parsers.inspection import diagnose, get_format, read_tools
from tests.parsers.damage import clean_call, damaged
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS

OFFERED = read_tools(TOOLS)

# What is left is a sound call in that same format.
STILL_SOUND = {
    ("llama3_json", "drop 0"): "<|python_tag|> is optional",
    ("mistral", "drop 1"): "[ARGS] is optional",
    ("plamo3", "drop 1"): "the marker before a call's name is enough to open it",
    ("harmony", "drop 1"): "<|constrain|> is optional",
    ("kimi_k3", "in open thinking"): "the response's opener ends thinking",
    ("phi4_mini_json", "double 0"): "functools is an ordinary word",
    ("step3", "drop 8"): "the token after </steptml:invoke> is enough to end a call",
    ("xlam", "fence"): "xLAM may fence its calls",
}
# Stripped markers are not looked for in code, and these leave words between the name and its JSON.
ONLY_CODE = {("plamo3", "fence")}
# What is left is a sound call in another format, so only naming the format shows the damage.
SOUND_IN_ANOTHER = {
    ("lfm2", "strip"),
    ("lfm2", "fence"),
    ("granite", "drop 0"),
    ("phi4_mini_json", "drop 0"),
    ("xlam", "drop 1"),
    ("hy_v3", "drop 2"),
}
# What is left is ordinary text, JSON or Python, so only the tools' names show that it is a call.
ONLY_TAGS = ("glm45", "glm47", "hy_v3", "hy_v4", "iquest_q1", "k2_horizon", "xing4_0")
PLAIN_WITHOUT_TOOLS = {
    (name, what) for name in (*ONLY_TAGS, "apertus", "olmo3") for what in ("strip", "fence")
}

every_format = pytest.mark.parametrize("name", format_names())


def findings(text, name, tools=OFFERED, **options):
    """With no `name`, as `auto` would."""
    detected, opened = name is None, False
    if detected:
        best = next(iter(detect(text, tools=tools)), None)
        name, opened = (best.format, best.starts_in_reasoning) if best else ("hermes", False)
    options = {"starts_in_reasoning": opened, "detected": detected} | options
    return diagnose(text, get_format(name), tools=tools, **options).findings


@pytest.mark.slow
@every_format
def test_no_damaged_call_passes(name):
    passed = [
        (what, format, bool(tools))
        for what, text in damaged(name)
        for format in (name, None)
        for tools in (OFFERED, None)
        if (name, what) not in {*STILL_SOUND, *ONLY_CODE}
        and (format or (name, what) not in SOUND_IN_ANOTHER)
        and (tools or (name, what) not in PLAIN_WITHOUT_TOOLS)
        and not findings(text, format, tools)
    ]
    assert passed == []


@pytest.mark.slow
@every_format
def test_no_call_that_is_cut_passes(name):
    text = clean_call(name).removesuffix("<|close|>message<|sep|>")
    cuts = [text[:end] for end in range(len(text)) if text[:end].strip()]
    assert [cut for cut in cuts if not findings(cut, name, finish_reason="length")] == []


@cache
def readers_of(name):
    """The formats that find a call in this one's output."""
    return {each.format for each in detect(clean_call(name)) if each.calls and not each.damage}


@pytest.mark.slow
@every_format
def test_a_call_in_another_format_never_passes(name):
    for other in format_names():
        if name not in readers_of(other):
            assert findings(clean_call(other), name), other
            assert findings(f"{clean_call(other)}\n{clean_call(name)}", name), other


@every_format
def test_sound_output_gets_no_finding(name):
    for tools in (OFFERED, None):
        assert findings(clean_call(name), name, tools) == []
        assert findings(clean_call(name), None, tools) == []
        assert findings(SAMPLES[name], None, tools) == []
        for stop in get_format(name).stops:
            assert findings(SAMPLES[name] + stop, None, tools) == []


PROSE = [
    "Hermes wraps each call in `<tool_call>` and `</tool_call>`, with JSON between them.",
    "Qwen opens with <tool_call> and closes with </tool_call>, while Mistral writes [TOOL_CALLS].",
    "Reasoning goes between <think> and </think> tags, and the turn ends with <|im_end|> there.",
    "GLM uses <arg_key> and <arg_value> pairs, and Qwen3-Coder has <function=name> instead.",
    'A call looks like {"name": "add", "arguments": {"a": 1}} and the server parses it.',
    'For example:\n```json\n{"name": "add", "arguments": {"a": 1}}\n```',
    'Define it so:\n```json\n{"name": "tide", "description": "Tides", "parameters": {}}\n```',
    '{"name": "Alice", "age": 30, "tools": ["hammer"]}',
    "You could call `tide(port=...)` yourself, but I used moon() earlier and it failed.",
    "The header to=functions.name names the recipient, as functions.name:0 does for Kimi.",
    '```go\nt := time.Time{"a"}\nx := []string{"b"}\n```',
    "```xml\n<response><ok/></response>\n```\nSend that <b>as it is</b> to the <tool> you use.",
    "```jinja\n<|im_start|>user\n{{ text }}<|im_end|>\n```\nThat is ChatML.",
    "The tide (high at noon) follows the moon. See [1], and note that a < b",
    "thoughtful people check the tide\ntables first.",
    "```python\nimport functools\nprint(sorted(words, key=len))\n```",
]


@pytest.mark.parametrize("text", PROSE)
def test_prose_about_formats_gets_no_finding(text):
    # A turn of messages starts inside a header, so bare prose is itself a fault there.
    for name in (None, *(name for name in format_names() if not get_format(name).layout.between)):
        for tools in (OFFERED, None):
            assert findings(text, name, tools) == [], name
    assert findings(f"<think>\n{text.replace(' </think> ', ' ')}\n</think>\n\nDone.", None) == []
