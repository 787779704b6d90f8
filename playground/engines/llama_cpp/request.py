"""The request that the output answers, as llama-server is to be sent it."""

from collections.abc import Callable
from typing import Any, cast

from parsers.inspection import text_of
from playground.engines.servers.recital import Recital
from playground.model.messages import Tool
from playground.model.tool_choice import CALLS_AS_CONTENT, maybe_named_tool

Body = dict[str, Any]

MESSAGES = ({"role": "user", "content": "Hello."},)
_SWITCHES: tuple[dict[str, bool], ...] = (
    {},
    {"enable_thinking": False, "thinking": False},
    {"enable_thinking": True, "thinking": True},
)


def request_for(recital: Recital) -> Body:
    """What is decided for the user goes into the recital's notes."""
    job, recording = recital.job, recital.recording
    tools = cast(list[Tool], job["tools"])
    body: Body = {
        "messages": MESSAGES,
        # Older builds fail on a tool with no description.
        "tools": [{**t, "function": {"description": "", **t["function"]}} for t in tools],
        "max_tokens": recital.script.max_tokens,
        "temperature": 0,
        "top_k": 1,
        "cache_prompt": False,
    }
    if (choice := job["tool_choice"]) is not None:
        body["tool_choice"] = choice
        recital.call_rules = (CALLS_AS_CONTENT,) * (choice == "none")
    if maybe_named_tool(choice):
        recital.notes.append("llama-server takes a tool_choice that names a tool as auto.")
    ours = recording.reading().message
    if job["parallel_tool_calls"] is not None:
        body["parallel_tool_calls"] = job["parallel_tool_calls"]
    elif len(ours.tool_calls) + len(ours.unfinished) > 1:
        body["parallel_tool_calls"] = True
        recital.notes.append(
            "To fit the output, parallel_tool_calls is true. Without that, many builds of "
            "llama-server let the model write only one call."
        )
    if recording.skip_special_tokens is not None:
        recital.notes.append("llama-server ignores skip_special_tokens.")
    return body


def fit_thinking(recital: Recital, body: Body, prompt_for: Callable[[Body], str]) -> Body:
    """Sets the template's switches so that its prompt ends as the output needs it to."""
    markers, wanted = recital.recording.format.layout.reasoning, recital.job["thinking"]
    if not (markers and wanted):
        return body
    opener, closer = (text_of(marker).strip() for marker in markers)
    given = recital.recording.chat_template
    if wanted != "closed" and given and not _mentions(given["source"], opener, closer):
        recital.stand_in = (
            "The output has a thinking block, but the chat template has none for llama.cpp to "
            "derive a parser from, so it is not judged. Check that the template is the model's own."
        )
        return body
    for switches in _SWITCHES:
        switched = {**body, "chat_template_kwargs": switches} if switches else body
        prompt = prompt_for(switched).rstrip()
        is_open, is_closed = prompt.endswith(opener), bool(closer) and prompt.endswith(closer)
        if is_open == (wanted == "open") and not (is_closed and wanted == "model"):
            if switches:
                state = "on" if switches["thinking"] else "off"
                recital.notes.append(f"To fit the output, the request turns thinking {state}.")
            return switched
    recital.stand_in = (
        "The chat template's prompt does not leave the thinking block as this output needs it, "
        "with thinking on or off, so llama.cpp is not judged."
    )
    return body


def _mentions(source: str, *markers: str) -> bool:
    """A template may write a marker of several words in pieces."""
    return any(marker.split()[0].partition(">")[0] in source for marker in markers if marker)
