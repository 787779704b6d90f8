"""
<|START_THINKING|>Need both.<|END_THINKING|><|START_RESPONSE|>High water: <co>6.1 m</co: 0:[0]>.
<|END_RESPONSE|><|START_ACTION|>[
    {"tool_call_id": "1", "tool_name": "tide", "parameters": {"port": "Brest", "days": 2}}
]<|END_ACTION|>
"""

from functools import partial

from ..format import Architecture, Thinking
from ..ids import Ids
from ..spelling import Keys, spell
from ..syntax.json_calls import wrapped_array
from ..syntax.turn import Answer, define
from ..terminals import SPACES, Capture, Pattern

_RESPONSE = Answer("<|START_RESPONSE|>", "<|END_RESPONSE|>")
_TEXT = Answer("<|START_TEXT|>", "<|END_TEXT|>")
_THINKING = ("<|START_THINKING|>", "<|END_THINKING|>")
_KEYS = Keys(name=("tool_name",), arguments=("parameters",), id=("tool_call_id",), writes_id=True)
_ARRAY = ("[\n    ", ",\n    ", "\n]")
# A call's id and the indices of its results: 0:[0,2],1:[0]
_SOURCES = Pattern(r"(?:\w{1,64}: ?\[[0-9, ]{0,512}\],? ?){0,64}", "SOURCES")

_WRAPPERS = tuple((spell(answer.opener), spell(answer.closer)) for answer in (_RESPONSE, _TEXT))
_DENSE = Architecture("Cohere2ForCausalLM", _WRAPPERS[:1])
_VISION = Architecture("Cohere2VisionForConditionalGeneration", _WRAPPERS)
_MOE = Architecture("Cohere2MoeForCausalLM", _WRAPPERS)

_cohere = partial(
    define,
    calls=wrapped_array("<|START_ACTION|>", "<|END_ACTION|>", _KEYS, _ARRAY),
    citation=("<co>", ("</co:", SPACES, Capture("sources", (_SOURCES,)), ">")),
    ids=Ids(length=None),
    stops=("<|END_OF_TURN_TOKEN|>",),
    headers=("<|START_OF_TURN_TOKEN|>", "<|CHATBOT_TOKEN|>"),
)

COMMAND3 = _cohere(
    "cohere_command3",
    summary="A JSON array of calls in an action block, with citations",
    models="Command R7B, Command A, Command A Reasoning",
    vllm=("cohere_command3",),
    vllm_reasoning="cohere_command3",
    residue=r'"tool_call_id"\s*:\s*"\d{1,9}"\s*,\s*"tool_name"',
    thinking=Thinking(*_THINKING),
    answers=(_RESPONSE,),
    architectures=(_DENSE, _VISION, _MOE),
)

COMMAND4 = _cohere(
    "cohere_command4",
    summary="Command 3's calls, with the answer in a text block",
    models="Command A+, North",
    vllm=("cohere_command4",),
    sglang=("cohere_command4",),
    vllm_reasoning="cohere_command4",
    sglang_reasoning="cohere_command4",
    thinking=Thinking(*_THINKING, opened_by_prompt=True, repeats_opener=True),
    answers=(_TEXT, _RESPONSE),
    architectures=(_MOE, _VISION, _DENSE),
)
