"""Pastes that are awkward for the readers' own patterns and loops, at any size."""

import json

from tests.bench.awkward_outputs import framed, numbered, run_of

_CHAT = 'data: {"choices": [{"delta": %s}]}\n'
_SIGN = '"choices":\n'
_SCRIPT = "x = '<think>'\n"

# What a run follows. Each leads into another reader.
_LEADS = {
    "nothing": "",
    "a quote": '"',
    "a list": '["',
    "a label": "text",
    "a bullet": '- "a"\n-',
    "a listed chunk": '1. "a"\n2. "',
    "a backtick": "`",
    "a fence": "```\n",
    "a bare escape": "\\n",
    "a script": _SCRIPT + "y = ",
    "an event": 'data: {"choices": ',
    "a field": "data: {",
    "a repr": "ChoiceDelta(content=",
    "vLLM's log": "Generated response 1: output: ",
    "Ollama's log": 'level=TRACE msg="builtin parser input" ',
    "delta_text": "delta_text: a\n",
    "llama.cpp's log": "unparsed peg output: a\n",
    "Ollama's error": '{"error": "error parsing tool call: raw=\'',
    "Ollama's failure": 'level=WARN msg="qwen tool call parsing failed" content=',
    "prose and a list": 'See:\n["<think>", ',
}
_UNITS = (*" \n\r\\\"'`#([{1a\ud83d", "a.", '\\"', "a\n", "...\n", "1,", "'a' ")

_REPEATED = (
    "Delta",
    "Delta(",
    "unparsed ",
    "Generated response ",
    'Generated response 1: output: "',
    'msg="builtin parser input"',
    "delta_text",
    "delta_text: a\n",
    '"message": "',
    '"choices" ',
    "[1] ",
    "```\n",
    "a\r\n",
    "<think>\\n",
    '"\\ud83d",',
    '- "a"\n',
    "{'role': 1}\n",
    _CHAT % '{"content": "a"}',
    _CHAT % '{"tool_calls": [{}]}',
    'data: {"choices": [{"text": "a", "finish_reason": "stop"}]}\n',
    'data: {"choices":\ndata: []}\n\n',
    "data: {",
    ": a\n",
    "Failed to parse input at pos 1: a\n",
    ' "Failed to parse input at pos 1: ',
)


def _nested(opener, core, closer, depth):
    return opener * depth + core + closer * depth


def _deepening(opener, core, closer):
    """Five levels at the usual size, and fifty at ten times that."""
    return lambda size: (
        f"ChoiceDelta(content={_nested(opener, core, closer, min(size // 200, 90))})".ljust(size)
    )


PASTES = {
    **{
        f"{unit!a} after {name}": framed(lead, unit, "x")
        for name, lead in _LEADS.items()
        for unit in _UNITS
    },
    **{f"{unit!a} repeated": framed("", unit) for unit in _REPEATED},
    "objects that fail": framed(_SIGN, '{"}\n'),
    "objects left open": framed(_SIGN, "{\n"),
    "objects ever more indented": lambda size: (
        _SIGN + "".join(" " * n + "{\n" for n in range(int((2 * size) ** 0.5)))
    ),
    "a list of chunks": lambda size: json.dumps(["a"] * (size // 5)),
    "a list of ids": framed("[", "1, ", "1]"),
    "many requests": lambda size: numbered("Generated response %d: output: 'a'\n", size),
    "a long hexadecimal key": framed("Delta(content={0x", "f", ": 1})"),
    "a long hexadecimal error": framed("{'error': 0x", "f", "}"),
    "a long sum in a repr": framed("Delta(content=", "1+", "1)"),
    "many keywords in a repr": framed("Delta(", "a='é',", ")"),
    "an f-string in a repr": framed("Delta(content=f'", "{a}", "')"),
    "an f-string in a script": framed(_SCRIPT + "y = f'''", "{a}\n", "'''"),
    "adjacent strings in a script": framed(_SCRIPT + "y = (", "'a' ", ")"),
    "adjacent bytes in a script": framed(_SCRIPT + "y = (", "b'a' ", ")"),
    "many assignments": framed("", "x = 'a'\n"),
    "a chain of assignments": framed(_SCRIPT, "y = ", "?"),
    "a list in a script, then an error": framed(_SCRIPT + "y = [", "a, ", "a a]"),
    "dicts as keys": _deepening("{", "'\\\\'", ": 1}"),
    "an error deep in calls": _deepening("f(a=", "1 1", ")"),
    "an error deep in dicts": _deepening("{", ":", "}"),
    "an error deep in lists": _deepening("[", "a a", "]"),
    "an error deep in lambdas": _deepening("(lambda a=", "?", ": 1)"),
    "an error deep in conditions": _deepening("(a if ", "a a", ")"),
    "arguments that nest almost too deeply": lambda size: run_of(
        "".join(
            _CHAT % f'{{"tool_calls": [{{"function": {{"arguments": {{"a": {deep}}}}}}}]}}'
            for deep in [_nested("[", "", "]", 900)]
        ),
        size,
    ),
}
