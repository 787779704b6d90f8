"""From the bytes that passed, to the input and the tools of a run. A fault raises `InputError`."""

import json
from contextlib import suppress
from typing import Any

import httpx2

from playground.model import limits
from playground.model.errors import InputError
from playground.proxy.json_edits import edited, members, removals

# All that a run reads of a request. The conversation is left out, unless a template needs it.
_RUN_FIELDS = (
    "tools",
    "functions",
    "tool_choice",
    "function_call",
    "parallel_tool_calls",
    "skip_special_tokens",
)
_TEMPLATE_FIELDS = ("messages", "chat_template_kwargs", "reasoning_effort", "documents")
_PROMPT = "prompt_token_ids"
_LONGEST_ERROR = 300


def decoded(body: bytes, encoding: str, what: str, limit: int) -> bytes:
    """Of a compressed body that was cut off, as much as came."""
    response = httpx2.Response(200, headers={"Content-Encoding": encoding}, content=iter([body]))
    found = bytearray()
    try:
        for piece in response.iter_bytes():
            found += piece
            if len(found) > limit:
                raise limits.too_large(what, limit)
    except httpx2.DecodingError:
        if not found:
            raise InputError(f"{what} could not be decompressed.") from None
    return bytes(found)


def request_fields(body: bytes) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(body), dict):
            return fields
    raise InputError("The request is not a JSON object.")


def maybe_tools_text(fields: dict[str, Any], *, messages: bool) -> str | None:
    names = _RUN_FIELDS + _TEMPLATE_FIELDS * messages
    kept = {name: fields[name] for name in names if fields.get(name) is not None}
    if not kept:
        return None
    text = json.dumps({"tools": [], **kept}, indent=1, ensure_ascii=False)
    limits.check_size(text, "The JSON of the request's tools")
    return text


def reply_text(body: bytes) -> str:
    """Without the prompt's tokens, which vLLM sends with those of the output."""
    lines = body.decode("latin-1").split("\n")
    kept = "\n".join(_without_the_prompt(line) if _PROMPT in line else line for line in lines)
    return kept.encode("latin-1").decode(errors="replace")


def _without_the_prompt(line: str) -> str:
    try:
        return edited(line, list(removals(members(line, line.index("{")), [_PROMPT])))
    except ValueError:
        return line


def error_words(text: str) -> str:
    """What an error's body says, on one short line."""
    said: Any = text
    with suppress(ValueError, RecursionError):
        said = json.loads(text)
    for key in ("error", "detail", "message"):
        said = said.get(key) or said if isinstance(said, dict) else said
    words = " ".join(str(said).split())
    return words[:_LONGEST_ERROR] + "…" * (len(words) > _LONGEST_ERROR)
