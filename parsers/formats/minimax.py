"""
<minimax:tool_call>
<invoke name="tide">
<parameter name="port">Brest</parameter>
</invoke>
</minimax:tool_call>
"""

from ..format import Thinking
from ..syntax.key_value import Values, tagged_calls
from ..syntax.turn import NEWLINES_AROUND, define
from ..terminals import Pattern, capture

_QUOTE = Pattern("[\"']?", '"', written='"')

M2 = define(
    "minimax_m2",
    summary="<invoke> and <parameter> tags, typed by the schema",
    models="MiniMax M2.x",
    vllm=("minimax_m2",),
    sglang=("minimax-m2",),
    vllm_reasoning="minimax_m2",
    sglang_reasoning="minimax",
    thinking=Thinking("<think>", "</think>", opened_by_prompt=True, padding=("\n", "\n", "\n\n")),
    calls=tagged_calls(
        ("<minimax:tool_call>", "</minimax:tool_call>"),
        (("<invoke name=", _QUOTE, capture("name", r"""[^"'<>\s]"""), _QUOTE, ">"), "</invoke>"),
        Values(
            ("<parameter name=", _QUOTE, capture("key", r"""[^"'<>\n]"""), _QUOTE, ">"),
            "</parameter>",
        ),
        NEWLINES_AROUND,
    ),
    framing=NEWLINES_AROUND,
    gap="\n",
    stops=("[e~[",),
    headers=("]~b]",),
)
