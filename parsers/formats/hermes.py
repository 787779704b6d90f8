"""
<think>
Need both.
</think>

Checking.
<tool_call>
{"name": "tide", "arguments": {"port": "Brest", "days": 2}}
</tool_call>
"""

from ..format import Thinking
from ..renaming import renamed
from ..syntax.envelopes import object_per_block
from ..syntax.turn import NEWLINES_AROUND, Answer, define
from ..terminals import SPACES

_CALLS = object_per_block("<tool_call>", "</tool_call>", NEWLINES_AROUND)
_BARE_CALL = r'\{\s*"name"\s*:\s*"[^"\n]{1,256}"\s*,\s*"arguments"\s*:'

HERMES = define(
    "hermes",
    summary="A JSON object in each <tool_call> block",
    models="Hermes 2 Pro and later, Qwen2.5, QwQ, Qwen3, SmolLM3, Granite 4.0, Ripple, Trinity",
    vllm=("hermes", "qwen3_json", "granite4", "ripple"),
    sglang=("hermes", "qwen", "trinity"),
    vllm_reasoning="qwen3",
    sglang_reasoning="qwen3",
    thinking=Thinking("<think>", "</think>", padding=("\n", "\n", "\n\n")),
    calls=_CALLS,
    framing=NEWLINES_AROUND,
    gap="\n",
    stops=("<|im_end|>", "<|endoftext|>"),
    headers=("<|im_start|>",),
    residue=_BARE_CALL,
)

ERNIE45 = define(
    "ernie45",
    summary="Hermes calls, with the answer in <response>",
    models="ERNIE 4.5 Thinking",
    vllm=("ernie45",),
    vllm_reasoning="ernie45",
    thinking=Thinking("<think>", "</think>", opened_by_prompt=True, padding=("\n", "\n", "\n")),
    answers=(Answer("<response>", "</response>", padding="\n"),),
    calls=_CALLS,
    framing=NEWLINES_AROUND,
    gap="\n\n",
    stops=("</s>", "<|im_end|>"),
    headers=("<|im_start|>",),
)

LONGCAT = renamed(
    HERMES,
    "longcat",
    {"<tool_call>": "<longcat_tool_call>", "</tool_call>": "</longcat_tool_call>"},
    summary="Hermes calls in <longcat_tool_call>",
    models="LongCat-Flash",
    vllm=("longcat",),
)

INTERNLM = define(
    "internlm",
    summary="A JSON object in each action block",
    models="InternLM2, Intern-S1",
    vllm=("internlm",),
    sglang=("interns1",),
    sglang_reasoning="interns1",
    thinking=Thinking("<think>", "</think>"),
    calls=object_per_block(
        ("<|action_start|>", SPACES, "<|plugin|>"), "<|action_end|>", padding=""
    ),
    tokens=("<|action_start|>", "<|plugin|>"),
    stops=("<|im_end|>",),
    headers=("<|im_start|>",),
)
