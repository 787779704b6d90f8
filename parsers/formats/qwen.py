"""
<tool_call>
<function=tide>
<parameter=port>
Brest
</parameter>
</function>
</tool_call>
"""

from functools import partial

from ..format import Thinking
from ..renaming import renamed
from ..syntax.key_value import Values, tagged_calls
from ..syntax.turn import NEWLINES_AROUND, define
from ..terminals import capture

_VALUES = Values(("<parameter=", capture("key", r"[^<>\n]"), ">"), "</parameter>")
_calls = partial(
    tagged_calls,
    ("<tool_call>", "</tool_call>"),
    (("<function=", capture("name", r"[^<>\s]"), ">"), "</function>"),
    framing=NEWLINES_AROUND,
    wrapper_per_call=True,
)
_qwen = partial(
    define,
    thinking=Thinking("<think>", "</think>", ended_by_calls=True, padding=("\n", "\n", "\n\n")),
    framing=NEWLINES_AROUND,
    gap="\n\n",
    stops=("<|im_end|>", "<|endoftext|>"),
    headers=("<|im_start|>",),
)

QWEN3_CODER = _qwen(
    "qwen3_coder",
    summary="<function=…> and <parameter=…> tags, typed by the schema",
    models="Qwen3-Coder, Qwen3.5 and later, Step 3.5 and later, Nemotron 3, Granite 4.2, Nanbeige",
    vllm=("qwen3_coder", "qwen3_xml", "step3p5", "step5", "granite_toolcall_parser"),
    sglang=("qwen3_coder", "qwen4", "step3p5", "step5", "nanbeige", "granite_toolcall_parser"),
    vllm_reasoning="qwen3",
    sglang_reasoning="qwen3",
    calls=_calls(_VALUES._replace(own_lines=True)),
)

MIMO = _qwen(
    "mimo",
    summary="Qwen3-Coder's tags, with no newlines around values",
    models="MiMo",
    vllm=("mimo",),
    sglang=("mimo",),
    vllm_reasoning="mimo",
    sglang_reasoning="mimo",
    calls=_calls(_VALUES),
)

SEED_OSS = renamed(
    QWEN3_CODER,
    "seed_oss",
    {
        "<think>": "<seed:think>",
        "</think>": "</seed:think>",
        "<tool_call>": "<seed:tool_call>",
        "</tool_call>": "</seed:tool_call>",
        "<|im_start|>": "<seed:bos>",
        "<|im_end|>": "<seed:eos>",
    },
    summary="Qwen3-Coder's tags in <seed:tool_call>",
    models="Seed-OSS",
    vllm=("seed_oss",),
    vllm_reasoning="seed_oss",
)
