"""Cases: a model's output beside the result that is expected of it, as JSON objects."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from playground.model.errors import InputError
from playground.model.messages import AssistantMessage, Call
from playground.model.settings import Settings

_BETWEEN_CASES = re.compile(r"[\s,]*")
_ARRAY_END = re.compile(r"\]\s*\Z")
_TOO_DEEP = "The JSON nests too deeply, or holds too long a number."
_FIELDS: dict[str, tuple[Any, str]] = {
    "output": (str, "a string"),
    "expected": (dict, "an object"),
    "format": (str | dict | None, "a name or a definition"),
    "starts_in_reasoning": (bool | None, "true, false or null"),
    "finish_reason": (str | None, "a string"),
    "skip_special_tokens": (bool | None, "true, false or null"),
    "engine": (str | None, "a string"),
    "tool_parser": (str | None, "a string"),
    "reasoning_parser": (str | None, "a string"),
    "only_this_engine": (bool | None, "true, false or null"),
    "chunks": (list | None, "a list of strings"),
}
_SETTINGS = ("format", "tools", "starts_in_reasoning", "finish_reason", "skip_special_tokens")


@dataclass(frozen=True)
class Case:
    id: str
    output: str
    chunks: list[str] | None
    settings: Settings
    expected: AssistantMessage


def case_texts(text: str) -> list[tuple[int, str]]:
    """Each case's first line and its JSON, from JSON lines, an array or indented objects."""
    start = re.match(r"\s*+(?:\[\s*+(?=[{\]])|(?=\{\s*\n))", text)
    if not start:
        # Not `splitlines`, which also splits at characters that JSON allows inside a string.
        return [pair for pair in enumerate(text.split("\n"), start=1) if pair[1].strip()]
    cases = []
    decoder, at, counted_to, line = json.JSONDecoder(), start.end(), 0, 1
    while at < len(text) and not _ARRAY_END.match(text, at):
        try:
            end = decoder.raw_decode(text, at)[1]
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"Invalid JSON in the cases: {error.msg} ({where}).") from None
        except (ValueError, RecursionError):
            raise InputError(_TOO_DEEP) from None
        line, counted_to = line + text.count("\n", counted_to, at), at
        cases.append((line, text[at:end]))
        at = _BETWEEN_CASES.match(text, end).end()  # type: ignore[union-attr]
    return cases


def read_case(line: str, defaults: Settings) -> Case:
    """What the line leaves out comes from `defaults`."""
    fields = _load(line)
    for key, (kind, wanted) in _FIELDS.items():
        if not isinstance(fields.get(key), kind):
            raise InputError(
                f"{key!r} must be {wanted}." if key in fields else f"{key!r} is missing."
            )
    chunks = fields.get("chunks")
    if (
        chunks is not None
        and "".join(c if isinstance(c, str) else "\0" for c in chunks) != fields["output"]
    ):
        raise InputError("'chunks' must be strings that join to 'output'.")
    own: dict[str, Any] = {
        key: fields[key] if isinstance(fields[key], str | bool) else json.dumps(fields[key])
        for key in _SETTINGS
        if fields.get(key) is not None
    }
    if own.get("finish_reason") == "tool_calls":
        own["finish_reason"] = "stop"
    own |= _engine_and_parsers(fields, defaults)
    expected = _read_expected(fields["expected"])
    return Case(
        str(fields.get("id", "")), fields["output"], chunks, replace(defaults, **own), expected
    )


def _engine_and_parsers(fields: Mapping[str, Any], defaults: Settings) -> dict[str, str]:
    """A parser's name means something only to its own engine, so the others ignore it."""
    running = defaults.engine.partition("@")[0]
    named = {key: fields[key] for key in ("tool_parser", "reasoning_parser") if fields.get(key)}
    if fields.get("engine") is None or fields["engine"].partition("@")[0] == running:
        return named
    return {"engine": fields["engine"], **named} if fields.get("only_this_engine") else {}


def _load(line: str) -> Mapping[str, Any]:
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"Invalid JSON: {error.msg} (column {error.colno}).") from None
    except (ValueError, RecursionError):
        raise InputError(_TOO_DEEP) from None
    if not isinstance(fields, dict):
        raise InputError("A case must be a JSON object.")
    return fields


def _read_expected(expected: Mapping[str, Any]) -> AssistantMessage:
    if not all(isinstance(expected.get(key), str | None) for key in ("reasoning", "content")):
        raise InputError("The expected 'reasoning' and 'content' must be strings or null.")
    calls = expected.get("tool_calls") or []
    if not isinstance(calls, list) or not all(
        isinstance(call, dict)
        and isinstance(call.get("name"), str)
        and isinstance(call.get("arguments", {}), dict)
        for call in calls
    ):
        raise InputError("Each expected call needs a string 'name' and an object as 'arguments'.")
    spelled: list[Call] = [
        {
            "id": None,
            "name": call["name"],
            "arguments": json.dumps(call.get("arguments", {}), ensure_ascii=False),
        }
        for call in calls
    ]
    return {
        "reasoning": expected.get("reasoning"),
        "content": expected.get("content"),
        "tool_calls": spelled,
        "finish_reason": None,
    }
