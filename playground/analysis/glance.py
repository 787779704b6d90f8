"""A quick look at a parse, so that a clean one need not wait for the diagnosis to load."""

import re

from playground.model.messages import TEXT_FIELDS, ParseResult
from playground.model.recording import Recording

# Brackets, their look-alikes and fences. A marker's stripped remains start in lower case.
_MAY_BE_MARKUP = re.compile(r"[<\[{＜‹〈⟨［]|&lt;|```|\w\(|\A[a-z]").search
_PLAIN_NAME = re.compile(r"(?!functions)[\w-]+").fullmatch


def looks_clean(result: ParseResult, recording: Recording) -> bool:
    calls = result["tool_calls"]
    is_marked = any(token in recording.text for token in recording.format.tokens)
    return (
        bool(calls)
        and (is_marked or not recording.detected)
        and not result["unfinished"]
        and all(d["kind"] == "no_schema" and not recording.tools for d in result["diagnostics"])
        and not any(_MAY_BE_MARKUP(result[field] or "") for field in TEXT_FIELDS)
        and all(_PLAIN_NAME(call["name"] or "") and "<" not in call["arguments"] for call in calls)
    )
