"""
<function_calls>tide(port="Brest", days=2)
moon()</function_calls>

<|tool_call_start|>[tide(port='Brest', days=2), moon()]<|tool_call_end|>
"""

from dataclasses import replace

from ..format import Thinking
from ..readers.dialects import PYTHON
from ..syntax.python_calls import wrapped_calls
from ..syntax.turn import define

_JSON_VALUES = replace(PYTHON, written_as="json")
# LFM2.5's template quotes strings without escaping them.
_UNESCAPED = replace(PYTHON, loose=True, written_as="repr")

OLMO3 = define(
    "olmo3",
    summary="One Python call a line, with JSON values",
    models="OLMo 3",
    vllm=("olmo3",),
    vllm_reasoning="olmo3",
    thinking=Thinking("<think>", "</think>"),
    calls=wrapped_calls("<function_calls>", "</function_calls>", _JSON_VALUES, listed=False),
    stops=("<|im_end|>", "<|endoftext|>"),
    headers=("<|im_start|>",),
)

LFM2 = define(
    "lfm2",
    summary="A Python list of calls between two tokens",
    models="LFM2, LFM2.5",
    vllm=("lfm2",),
    sglang=("lfm2",),
    thinking=Thinking("<think>", "</think>"),
    calls=wrapped_calls("<|tool_call_start|>", "<|tool_call_end|>", _UNESCAPED, listed=True),
    stops=("<|im_end|>",),
    headers=("<|im_start|>",),
)
