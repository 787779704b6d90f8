"""
<tool_call>tide
<arg_key>port</arg_key>
<arg_value>Brest</arg_value>
</tool_call>
"""

from functools import partial

from ..format import Thinking
from ..syntax.key_value import Values, named_calls
from ..syntax.turn import NEWLINES_AROUND, CallSyntax, define
from ..terminals import MAX_NAME, Capture, Pattern, blanks

_KEY = Capture("key", (Pattern(rf"[^<\n]{{1,{MAX_NAME}}}?", "KEY"),))


def _calls(line: str) -> CallSyntax:
    """Both formats read either spacing, and differ in the `line` that they write."""
    opener = ("<arg_key>", _KEY, "</arg_key>", blanks(line), Capture("opener", ("<arg_value>",)))
    values = Values(opener, "</arg_value>")
    return named_calls("<tool_call>", "</tool_call>", values, NEWLINES_AROUND, line)


_glm = partial(
    define,
    framing=NEWLINES_AROUND,
    tokens=("<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"),
    stops=("<|observation|>", "<|user|>", "<|endoftext|>"),
    headers=("<|assistant|>",),
    sglang_reasoning="glm45",
)

GLM45 = _glm(
    "glm45",
    summary="A name, then <arg_key> and <arg_value> tags, a line each",
    models="GLM-4.5, GLM-4.6, Laguna",
    vllm=("glm45", "poolside_v1"),
    sglang=("glm", "poolside_v1"),
    vllm_reasoning="glm45",
    thinking=Thinking("<think>", "</think>", ended_by_calls=True, padding=("", "", "\n")),
    calls=_calls("\n"),
    gap="\n",
)

GLM47 = _glm(
    "glm47",
    summary="GLM-4.5's tags without the newlines",
    models="GLM-4.7, GLM-5.x, Ling 3, Flint, Spark 2.5",
    vllm=("glm47", "ling3"),
    sglang=("glm47", "ling3", "flint", "spark25"),
    vllm_reasoning="glm47",
    thinking=Thinking("<think>", "</think>", opened_by_prompt=True, ended_by_calls=True),
    calls=_calls(""),
)
