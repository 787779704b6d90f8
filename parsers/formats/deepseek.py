"""
<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>tide<｜tool▁sep｜>{"port": "Brest"}<｜tool▁call▁end｜>…

<｜DSML｜function_calls>
<｜DSML｜invoke name="tide">
<｜DSML｜parameter name="port" string="true">Brest</｜DSML｜parameter>
</｜DSML｜invoke>
</｜DSML｜function_calls>
"""

from functools import partial

from ..format import Thinking
from ..machine.actions.arguments import Typing
from ..syntax.headers import headed_calls
from ..syntax.key_value import Values, tagged_calls
from ..syntax.turn import NEWLINES_AROUND, CallSyntax, Framing, define
from ..terminals import (
    BLANKS,
    NAME_CHARACTER,
    SPACES,
    Capture,
    Pattern,
    capture,
    followed_by,
    one_of,
    optional,
)

_SEPARATOR = "<｜tool▁sep｜>"
_DSML = "｜DSML｜"
_NAME = capture("name", NAME_CHARACTER)
_TYPES = ("null", "boolean", "number", "array", "object")

_deepseek = partial(
    define,
    stops=("<｜end▁of▁sentence｜>",),
    headers=("<｜User｜>", "<｜Assistant｜>"),
    vllm_reasoning="deepseek_v3",
    sglang_reasoning="deepseek-v3",
)
_headed = partial(
    headed_calls,
    "<｜tool▁call▁begin｜>",
    closer="<｜tool▁call▁end｜>",
    section=("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"),
)

V3 = _deepseek(
    "deepseek_v3",
    summary="A header with the name, then JSON in a fence",
    models="DeepSeek V3, R1",
    vllm=("deepseek_v3",),
    sglang=("deepseekv3",),
    vllm_reasoning="deepseek_r1",
    sglang_reasoning="deepseek-r1",
    thinking=Thinking("<think>", "</think>", padding=("\n", "\n", "\n\n")),
    framing=NEWLINES_AROUND,
    calls=_headed(
        (
            "function",
            _SEPARATOR,
            SPACES,
            _NAME,
            followed_by((SPACES, one_of("\n", "\r", "```", "{"))),
        ),
        fence="```",
        between="\n",
    ),
    tokens=(_SEPARATOR,),
    residue=r"function[\w.-]{1,64}\n```json",
)

V31 = _deepseek(
    "deepseek_v31",
    summary="A header with the name, then JSON",
    models="DeepSeek V3.1",
    vllm=("deepseek_v31",),
    sglang=("deepseekv31",),
    thinking=Thinking("<think>", "</think>"),
    calls=_headed((_NAME, BLANKS, _SEPARATOR)),
    tokens=(_SEPARATOR,),
)


def _dsml(space: str, wrapper: str, *variants: str) -> CallSyntax:
    """`space` follows the DSML token in every tag. `variants` also open the wrapper."""
    opens, closes = f"<{_DSML}{space}", f"</{_DSML}{space}"
    name = (f'{opens}invoke name="', capture("name", r'[^"<>\n]'), '"', SPACES)
    string = optional(' string="', Capture("type", (Pattern("true|false", "BOOL"),)), '"')
    values = Values(
        (f'{opens}parameter name="', capture("key", r'[^"\n]'), '"', string, SPACES, ">"),
        f"{closes}parameter>",
        typing=Typing(string="true", guesses=True, nests=("arguments", "input")),
        types=(("string", "true"), *((kind, "false") for kind in _TYPES)),
    )
    names = (wrapper, *variants)
    return tagged_calls(
        (one_of(*(f"{opens}{n}>" for n in names)), one_of(*(f"{closes}{n}>" for n in names))),
        ((*name, ">"), f"{closes}invoke>"),
        values,
        Framing((Pattern(r"\n{0,2}"),)),
        empty_call=(*name, "/>"),
        lead="\n\n",
        no_arguments="\n",
    )


V32 = _deepseek(
    "deepseek_v32",
    summary="DSML tags that say which values are strings",
    models="DeepSeek V3.2",
    vllm=("deepseek_v32",),
    sglang=("deepseekv32",),
    thinking=Thinking("<think>", "</think>"),
    calls=_dsml("", "function_calls"),
    tokens=(_DSML,),
    residue=r'<function_calls>\s{0,64}<invoke name="',
)

V4 = _deepseek(
    "deepseek_v4",
    summary="DSML tags in a tool_calls wrapper",
    models="DeepSeek V4",
    vllm=("deepseek_v4",),
    sglang=("deepseekv4",),
    vllm_reasoning="deepseek_v4",
    sglang_reasoning="deepseek-v4",
    thinking=Thinking("<think>", "</think>", ended_by_calls=True),
    calls=_dsml("", "tool_calls", "toolcalls", "tool"),
    tokens=(_DSML,),
    residue=r'<tool_calls>\s{0,64}<invoke name="',
)

V41 = _deepseek(
    "deepseek_v41",
    summary="DSML tags with a space after the token",
    models="DeepSeek V4.1",
    vllm=("deepseek_v41",),
    sglang=("deepseekv41",),
    vllm_reasoning="deepseek_v41",
    sglang_reasoning="deepseek-v41",
    thinking=Thinking("<think>", "</think>", ended_by_calls=True),
    calls=_dsml(" ", "calls", "tool_calls", "toolcalls", "tool"),
    tokens=(_DSML,),
    residue=r'< invoke name="',
)
