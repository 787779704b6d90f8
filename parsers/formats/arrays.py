"""
<|tool_call|>[{"name": "tide", "arguments": {"port": "Brest"}}, {"name": "moon", "arguments": {}}]

<|tools_prefix|>[{"tide": {"port": "Brest"}}, {"moon": {}}]<|tools_suffix|>
"""

from ..format import Thinking
from ..spelling import Keys
from ..syntax.json_calls import array_in_any_dress, tagged_array, tagged_objects, wrapped_array
from ..syntax.turn import define
from ..terminals import one_of

GRANITE = define(
    "granite",
    summary="A JSON array of calls after <|tool_call|>",
    models="Granite 3.x",
    vllm=("granite",),
    vllm_reasoning="granite",
    thinking=Thinking(
        one_of("Here is my thought process:", "Here's my thought process:"),
        one_of("Here is my response:", "Here's my response:"),
        shared_closer=True,
    ),
    calls=tagged_array("<|tool_call|>", "<tool_call>"),
    stops=("<|end_of_text|>",),
    headers=("<|start_of_role|>",),
)

GRANITE_20B_FC = define(
    "granite_20b_fc",
    summary="A JSON object after each <function_call>",
    models="Granite 20B function calling",
    vllm=("granite-20b-fc",),
    calls=tagged_objects("<function_call>"),
    stops=("<|endoftext|>",),
)

PHI4_MINI_JSON = define(
    "phi4_mini_json",
    summary="A JSON array of calls after the word functools",
    models="Phi-4-mini",
    vllm=("phi4_mini_json",),
    calls=tagged_array("functools", in_words=True),
    stops=("<|end|>", "<|endoftext|>"),
)

XLAM = define(
    "xlam",
    summary="A JSON array of calls: bare, fenced, or after a marker",
    models="xLAM",
    vllm=("xlam",),
    thinking=Thinking("<think>", "</think>"),
    calls=array_in_any_dress("[TOOL_CALLS]", "<tool_call>", "</tool_call>", "```"),
    stops=("<|im_end|>", "<|eot_id|>"),
)

APERTUS = define(
    "apertus",
    summary="A JSON array of objects whose only key is the tool's name",
    models="Apertus",
    vllm=("apertus",),
    sglang=("apertus2509",),
    sglang_reasoning="apertus2509",
    thinking=Thinking("<|inner_prefix|>", "<|inner_suffix|>", ended_by_calls=True),
    calls=wrapped_array("<|tools_prefix|>", "<|tools_suffix|>", Keys(name=())),
    stops=("<|assistant_end|>", "</s>"),
    headers=("<|user_start|>", "<|assistant_start|>"),
)
