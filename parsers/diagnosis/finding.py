"""What a diagnosis is made of, and the usual remedy for each kind of fault."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    """A fault in the output. No parser is at fault here, since none but ours has been heard."""

    kind: str
    message: str
    start: int
    end: int
    cause: Literal["model", "setup"]
    remedy: str | None


class Review(NamedTuple):
    findings: list[Diagnosis]
    # What is worth knowing but is no fault.
    notes: list[str]


CONSTRAIN = "Check that the chat template is the model's own, or constrain decoding with a grammar."
KEEP_TOKENS = "Decode with skip_special_tokens=False, and parse the text before anything cleans it."
MORE_TOKENS = "Raise max_tokens, so that the model can finish."

_REMEDIES = {
    "call_in_reasoning": (
        "Turn thinking off for requests with tools, or use a reasoning parser that ends the "
        "thinking block at a call's opener."
    ),
    "missing_opener": "Use a parser that does without it, or constrain decoding with a grammar.",
    "call_as_content": "Check that the tools reach the model's own chat template.",
    "unknown_tool": "Check the tools that were sent, or constrain decoding to their names.",
    "dotted_name": "Other parsers may not repair the name. Constrain decoding to the tools' names.",
    "no_schema": "Declare the argument in the tool's schema, with a type.",
    "wrong_type": "Describe the argument better, or constrain decoding to the tool's schema.",
    "built_in_tool": "Leave built-in tools out of the system prompt, or run them in the server.",
    "too_deep": None,
    "unclosed_citation": None,
}


def model_fault(kind: str, message: str, start: int, end: int) -> Diagnosis:
    return Diagnosis(kind, message, start, end, "model", _REMEDIES.get(kind, CONSTRAIN))
