"""
[TOOL_CALLS] [{"name": "tide", "arguments": {"port": "Brest"}}]       before tokenizer v11

[THINK]Need both.[/THINK]Checking.[TOOL_CALLS]tide[ARGS]{"port": "Brest"}       from v13
"""

from string import ascii_letters, digits

from ..format import Thinking
from ..ids import Ids
from ..spelling import Keys
from ..syntax.json_calls import array_or_header
from ..syntax.turn import define
from ..terminals import BLANKS, NAME_CHARACTER, capture, followed_by, one_of

_ID = one_of((), (BLANKS, "[CALL_ID]", capture("id", NAME_CHARACTER)))
_HEADER = (capture("name", NAME_CHARACTER), _ID, BLANKS, one_of("[ARGS]", followed_by("{")))

MISTRAL = define(
    "mistral",
    summary="[TOOL_CALLS], then a name and JSON or an array of calls",
    models="Mistral, Magistral, Ministral, Devstral",
    vllm=("mistral",),
    sglang=("mistral",),
    vllm_reasoning="mistral",
    sglang_reasoning="mistral",
    thinking=Thinking("[THINK]", "[/THINK]"),
    older_thinking=Thinking("<think>", "</think>"),
    calls=array_or_header("[TOOL_CALLS]", Keys(id=("id",)), _HEADER, ("[CALL_ID]", "[ARGS]")),
    ids=Ids(prefix="", alphabet=ascii_letters + digits, length=9),
    stops=("</s>",),
    headers=("[INST]", "[/INST]"),
    residue=r'(?:^|[.!?}])(?!call:)[a-zA-Z_][\w-]{0,63}\{"',
)
