"""A bug report.

All of a saved trace is a user's text. That stands only inside a code fence which it cannot close,
or in the title and the links as plain words.
"""

import json
import re
from collections.abc import Iterator

from playground.analysis.verdict import cause_label, summary_of
from playground.engines import registry
from playground.exports.excerpts import LEGEND, excerpts, new_ranges, title_of
from playground.exports.expectation import expected_of, right_message
from playground.exports.markdown_text import fenced
from playground.model.messages import TEXT_FIELDS, AssistantMessage
from playground.model.printable import plain_word
from playground.model.source import suspects
from playground.model.trace import Ran, Trace, chunks_of, format_of, format_spec, is_client_trace

_OF_THE_REQUEST = ("tool_choice", "parallel_tool_calls", "skip_special_tokens")
# A development build has no tag, and a plugin's file has no folder.
_RELEASE = re.compile(r"[0-9]+(\.[0-9]+)+(\.post[0-9]+|rc[0-9]+)?")
_FILE = re.compile(r"(\w+/)+\w+\.py", re.ASCII)
_FUNCTION = re.compile(r"[\w.<>]+", re.ASCII)


def markdown(trace: Trace) -> str:
    engine = trace["engine"]
    format = format_of(trace).name if "custom_format" in trace else trace["format"]
    title = "## Tool-call parsing in {} {}: {}\n".format(
        *map(plain_word, [engine["name"], engine["version"], format])
    )
    return title + "".join(f"\n### {name}\n\n{body}\n" for name, body in sections_of(trace).items())


def sections_of(trace: Trace) -> dict[str, str]:
    expected = None if is_client_trace(trace) else expected_of(right_message(trace))
    engine = trace["engine"]
    exact = {"engine": engine["name"], "version": engine["version"]}
    setup = {
        **{key: value for key, value in exact.items() if plain_word(value) != value},
        **{key: value for key, value in engine.items() if key.endswith("_parser")},
        "format": format_spec(trace),
        "prompt_opened_reasoning": trace["starts_in_reasoning"],
        "finish_reason": trace["finish_reason"],
        **{key: trace.get(key) for key in _OF_THE_REQUEST if trace.get(key) is not None},
    }
    findings = [f"step {f['step'] + 1}{cause_label(f)}: {f['message']}" for f in trace["findings"]]
    result = trace["result"]
    sections = {
        "Summary": fenced(summary_of(trace), "text"),
        "What goes wrong": findings and fenced("\n".join(findings), "text"),
        "Where in the source": "\n\n".join(_source(trace)),
        "Set-up": _json(setup),
        "Notes": trace["notes"] and fenced("\n".join(trace["notes"]), "text"),
        "Model output": fenced(trace["text"], "text"),
        "Chunks": _json(chunks_of(trace), indent=None),
        "Tools": trace["tools"] and _json(trace["tools"], indent=None),
        "Expected": expected and _json(expected),
        "Observed, streaming": _json(_observed(trace["message"])),
        "Observed, non-streaming": _json(_observed(result)) if result else "It gave no result.",
    }
    return {name: body for name, body in sections.items() if body}


def _source(trace: Trace) -> Iterator[str]:
    for step, ran in suspects(trace):
        yield f"At {title_of(trace, step)}:"
        if links := list(_links(trace, ran)):
            yield "\n".join(links)
        yield fenced("\n".join([LEGEND, "", *excerpts(trace, ran, brief=True)]), "text")


def _links(trace: Trace, ran: Ran) -> Iterator[str]:
    """To the lines at the release's tag. What a saved trace says becomes a link only if plain."""
    engine, info = registry.maybe_engine_of(trace), trace["engine"]
    if not engine or "checkout" in info or not _RELEASE.fullmatch(info["version"]):
        return
    ends = [(f["file"], f["function"], f["line"], f["line"]) for f in ran.get("frames", ())[:2]]
    for ranges, remark in ((ends, ""), (new_ranges(trace, ran), ", which ran for the first time")):
        for file, name, first, last in ranges:
            url = _FILE.fullmatch(file) and engine.maybe_source_url(info["version"], file)
            if url and _FUNCTION.fullmatch(name):
                lines = f"{first}{f'-{last}' * (last > first)}"
                anchor = f"L{lines.replace('-', '-L')}"
                yield f"- [`{file}:{lines}`]({url}#{anchor}) in `{name}`{remark}"


def _observed(message: AssistantMessage) -> dict[str, object]:
    calls = [
        {"name": call["name"], "arguments": call["arguments"]} for call in message["tool_calls"]
    ]
    texts: dict[str, object] = {key: message.get(key) for key in TEXT_FIELDS}
    return {**texts, "tool_calls": calls, "finish_reason": message.get("finish_reason")}


def _json(value: object, indent: int | None = 2) -> str:
    return fenced(json.dumps(value, ensure_ascii=False, indent=indent), "json")
