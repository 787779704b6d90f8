"""
<|tool_call_begin|>functions.tide:0<|tool_call_argument_begin|>{"port": "Brest"}<|tool_call_end|>

<|open|>call tool="tide" index="1"<|sep|><|open|>argument key="port" type="string"<|sep|>Brest…
"""

from dataclasses import replace

from ..format import Thinking
from ..machine.actions.arguments import Typing
from ..spelling import Slot
from ..syntax.headers import headed_calls
from ..syntax.key_value import Values, tagged_calls
from ..syntax.turn import TIGHT, Answer, define
from ..terminals import (
    BLANKS,
    MAX_NAME,
    NAME_CHARACTER,
    SPACES,
    Capture,
    Pattern,
    Piece,
    Terminal,
    capture,
    optional,
)

_ARGUMENTS = "<|tool_call_argument_begin|>"
_NUMBER = Pattern("[0-9]{1,9}", "N")
_NAME = Capture("name", (Pattern(rf"{NAME_CHARACTER}{{1,{MAX_NAME}}}?", "NAME"),))
# The whole header is the call's id, which the model reads back in later turns.
_ID = Capture("id", (optional("functions."), _NAME, optional(":", _NUMBER)))

K2 = define(
    "kimi_k2",
    summary="A header that is the call's id, then JSON",
    models="Kimi K2 to K2.6",
    vllm=("kimi_k2",),
    sglang=("kimi_k2",),
    vllm_reasoning="kimi_k2",
    sglang_reasoning="kimi_k2",
    thinking=Thinking("<think>", "</think>", ended_by_calls=True),
    calls=headed_calls(
        "<|tool_call_begin|>",
        (_ID, BLANKS, _ARGUMENTS),
        "<|tool_call_end|>",
        section=("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"),
        written_header=("functions.", Slot("name"), ":", Slot("index"), _ARGUMENTS),
        nameless=(_NUMBER, BLANKS, _ARGUMENTS),
    ),
    tokens=(_ARGUMENTS,),
    stops=("<|im_end|>",),
    headers=("<|im_user|>", "<|im_assistant|>"),
    residue=r"functions\.[\w.-]{1,64}:\d{1,9}\s{0,64}\{",
)

_OPEN, _CLOSE, _SEP = "<|open|>", "<|close|>", "<|sep|>"
_ENTITIES = (("&quot;", '"'), ("&amp;", "&"))


def _opener(tag: str, *attributes: Piece) -> Terminal:
    return _OPEN, SPACES, tag, *attributes, SPACES, _SEP


def _closer(tag: str) -> Terminal:
    return _CLOSE, SPACES, tag, SPACES, _SEP


def _attribute(attribute: str, name: str) -> Terminal:
    return f' {attribute}="', replace(capture(name, r'[^"\n]'), escapes=_ENTITIES), '"'


K3 = define(
    "kimi_k3",
    summary="Elements made of three tokens, with typed arguments",
    models="Kimi K3",
    vllm=("kimi_k3",),
    sglang=("kimi_k3",),
    vllm_reasoning="kimi_k3",
    sglang_reasoning="kimi_k3",
    thinking=Thinking(_opener("think"), _closer("think"), opened_by_prompt=True),
    answers=(Answer(_opener("response"), _closer("response"), always=True),),
    calls=tagged_calls(
        (_opener("tools"), _closer("tools")),
        (
            _opener("call", *_attribute("tool", "name"), optional(*_attribute("index", "number"))),
            _closer("call"),
        ),
        Values(
            _opener("argument", *_attribute("key", "key"), optional(*_attribute("type", "type"))),
            _closer("argument"),
            typing=Typing(string="string"),
            json=(_opener("json", optional(' type="object"')), _closer("json")),
        ),
        TIGHT,
        line="",
    ),
    end=_closer("message"),
    tokens=(_OPEN, _CLOSE, _SEP),
    stops=("<|end_of_msg|>",),
    residue=r'call tool="[^"\n]{1,64}" index="\d',
)
