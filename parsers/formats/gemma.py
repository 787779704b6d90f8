"""
<|channel>thought
Need both.
<channel|>Checking.<|tool_call>call:tide{days:2,port:<|"|>Brest<|"|>}<tool_call|>
"""

from ..format import Thinking
from ..readers.dialects import GEMMA
from ..renaming import renamed
from ..syntax.headers import headed_calls
from ..syntax.turn import define
from ..terminals import NAME_CHARACTER, ONE_NEWLINE, SPACES, capture, followed_by, optional

_HEADER = (
    optional("call"),
    ":",
    SPACES,
    capture("name", NAME_CHARACTER),
    SPACES,
    followed_by("{", "("),
)

GEMMA4 = define(
    "gemma4",
    summary="call:name and an object with bare keys",
    models="Gemma 4",
    vllm=("gemma4",),
    sglang=("gemma4",),
    vllm_reasoning="gemma4",
    sglang_reasoning="gemma4",
    thinking=Thinking(
        ("<|channel>", optional("thought", ONE_NEWLINE)),
        (ONE_NEWLINE, "<channel|>"),
        ended_by_calls=True,
        padding=("\n", "\n", ""),
    ),
    calls=headed_calls("<|tool_call>", _HEADER, "<tool_call|>", dialect=GEMMA),
    tokens=("<|channel>", "<channel|>"),
    stops=("<|tool_response>", "<turn|>", "<eos>"),
    headers=("<|turn>",),
    residue=r"call:[\w.-]{1,64}\{",
)

FUNCTIONGEMMA = renamed(
    GEMMA4,
    "functiongemma",
    {
        "<|tool_call>": "<start_function_call>",
        "<tool_call|>": "<end_function_call>",
        '<|"|>': "<escape>",
        "<|tool_response>": "<start_function_response>",
        "<turn|>": "<end_of_turn>",
        "<|turn>": "<start_of_turn>",
    },
    summary="Gemma 4's calls, with <escape> as the quote",
    models="FunctionGemma",
    vllm=("functiongemma",),
)
