"""Server logs that hold what a parser was given."""

import re
from contextlib import suppress

from playground.inputs.forms.literals import QUOTED, load_literal, unquoted
from playground.inputs.forms.log_lines import is_a_log_line, lines_of, unprefixed
from playground.inputs.forms.ollama_errors import failures_in
from playground.inputs.forms.responses import maybe_responses
from playground.inputs.forms.server_errors import (
    SIGN,
    maybe_quoted_output,
    refuse_if_nothing_is_quoted,
)
from playground.inputs.paste import Paste, choose, damaged_capture, from_chunks, nothing_to_replay
from playground.model.errors import InputError
from playground.model.markup import has_markup

# Patterns that only a log needs are left for `re` to compile on use, so other input does not wait.
_VLLM_OUTPUT = (
    rf"Generated response (\S+)( \(streaming \w+\))?: output: ({QUOTED})"
    r"(?:.*finish_reason: (\w+))?"
)
_OLLAMA_INPUT = rf'(?>.*?msg="builtin parser input").* content=({QUOTED}|\S*)'
_DELTA_TEXT = r"(?i)([^\w]{0,8})delta[_ ]text(?::|=) ?(.*)"
# The last chunk of a request is empty. The other lines are there if the log is whole.
_OLLAMA_BOUNDARY = (
    r'msg="(?:chat|generate|completion) request"|\[GIN\].{0,120}? POST '
    r'|msg="builtin parser output"(?>.* done=)true'
)
# How vLLM's log spells what its parser has already taken out of the text.
_VLLM_PARSED = ("[tool_calls: ", "[reasoning: ")
_VLLM_PREFIX = r"(?:DEBUG|INFO|WARNING|ERROR) [\d-]+ [\d:.]+ \[([^\]]+)\] ?"
_NOT_OF_A_REPLY = r"(?m)^(?![ \t]*+(?:[\"{}\]:\d-]|\[?\r?$|(?:data|event|id|retry):|null))|^\d"
_OTHER_PRINT = r"(?i)(?:current|previous|delta)[_ ][a-z_ ]{1,24} ?[:=]"


def maybe_parser_log(source: str, capture: int | None = None) -> Paste | None:
    for word, read in _READERS:
        # Markup before the log's own words means that they are inside a model's output.
        found = re.search(word, source)
        is_log = found and (_starts_as_a_log(source) or not has_markup(source[: found.start()]))
        if is_log and _is_a_reply(source):
            return None
        if is_log and (paste := read(lines_of(source), capture)):
            return paste
    return None


def _is_a_reply(source: str) -> bool:
    """A model that works on a server's code writes the words of its logs and errors."""
    if re.search(_NOT_OF_A_REPLY, source):
        return False
    with suppress(InputError):
        if paste := maybe_responses(source):
            return bool(paste.text or paste.deltas) and not _has_failed(paste)
    return False


def _has_failed(paste: Paste) -> bool:
    return any(each.kind in ("server_error", "damaged_capture") for each in paste.findings)


def _starts_as_a_log(source: str) -> bool:
    first = next((line for line in lines_of(source[:1000]) if line.strip()), "")
    return is_a_log_line(unprefixed(first))


def refuse_if_only_a_log(source: str) -> None:
    if _starts_as_a_log(source) and not has_markup(source):
        raise nothing_to_replay("a log or a traceback")


def _vllm_outputs(lines: list[str], capture: int | None) -> Paste | None:
    requests: dict[str, list[re.Match[str]]] = {}
    for line in lines:
        if match := re.search(_VLLM_OUTPUT, line):
            requests.setdefault(match[1], []).append(match)
    if not requests:
        return None
    return _vllm_request(choose(list(requests.values()), capture))._replace(captures=len(requests))


def _vllm_request(logged: list[re.Match[str]]) -> Paste:
    """Only the line at a stream's end is raw. The others show what the parser made of the text."""
    deltas = [unquoted(match[3]) for match in logged if match[2] == " (streaming delta)"]
    complete = next((unquoted(m[3]) for m in logged if m[2] == " (streaming complete)"), None)
    reason = next((m[4] for m in logged if m[4] in ("stop", "length", "tool_calls")), None)
    if complete is not None and complete != "".join(deltas):
        note = "Read the raw text on the (streaming complete) line of vLLM's log of outputs."
        return Paste(complete, notes=(note,), finish_reason=reason)
    if deltas:
        paste = from_chunks(deltas, "vLLM's log of outputs", finish_reason=reason)
    else:
        note = "Read vLLM's log of outputs."
        paste = Paste(unquoted(logged[0][3]), notes=(note,), finish_reason=reason)
    if complete is not None:
        return paste
    said = "These lines of vLLM's log show the text after its parser, and not the model's own."
    if reason == "tool_calls" or any(sign in paste.text for sign in _VLLM_PARSED):
        remedy = "Stream the request, and paste the log with its (streaming complete) line."
        return paste._replace(findings=(damaged_capture(said, remedy),))
    return paste._replace(notes=(said, *paste.notes))


def _ollama_inputs(lines: list[str], capture: int | None) -> Paste | None:
    # Each request's chunks, and the other lines that were logged with them.
    requests: list[tuple[list[str], list[str]]] = []
    is_over = True
    for line in lines:
        if match := re.match(_OLLAMA_INPUT, line):
            chunk = unquoted(match[1]) if match[1].startswith('"') else match[1]
            if is_over and chunk:
                requests.append(([], []))
            if requests:
                requests[-1][0].append(chunk)
            is_over = not chunk
        elif requests:
            requests[-1][1].append(line)
            is_over = is_over or re.search(_OLLAMA_BOUNDARY, line) is not None
    if not requests:
        return None
    chunks, others = choose(requests, capture)
    return from_chunks(
        chunks, "Ollama's trace log", findings=failures_in(others), captures=len(requests)
    )


def _ollama_values(lines: list[str], _: int | None) -> Paste | None:
    """Any other line of its log that quotes the model's text."""
    quoted = (value for line in lines for value in re.findall(f"=({QUOTED})", line))
    text = next((text for value in quoted if has_markup(text := str(load_literal(value)))), None)
    note = "Read the text that Ollama's log quotes."
    return Paste(text, notes=(note,), findings=failures_in(lines)) if text else None


def _delta_texts(lines: list[str], _: int | None) -> Paste | None:
    """Unquoted deltas, in which a line break shows as a further line from the same place."""
    chunks: list[list[str]] = []
    place: str | None = None  # where the delta that may still go on was logged
    for line in map(unprefixed, lines):
        prefix = re.match(_VLLM_PREFIX, line)
        here, rest = (prefix[1], line[prefix.end() :]) if prefix else ("", line)
        if delta := re.match(_DELTA_TEXT, rest):
            chunks.append([delta[2]])
            place = here
        elif place is not None and here in (place, "") and not _is_another_record(rest):
            chunks[-1].append(rest)
        else:
            place = None
    texts = ["\n".join(chunk) for chunk in chunks]
    quoted = [load_literal(text) for text in texts]
    if len(texts) > 1 and all(isinstance(text, str) for text in quoted):
        texts = list(map(str, quoted))
    return from_chunks(texts, "a log of delta_text") if texts else None


def _is_another_record(line: str) -> bool:
    return bool(is_a_log_line(line) or re.match(_OTHER_PRINT, line))


_READERS = (
    ("Generated response ", _vllm_outputs),
    ("builtin parser input", _ollama_inputs),
    (SIGN, maybe_quoted_output),
    (r"(?m)^(?:time=\S+ )?level=(?:TRACE|DEBUG) ", _ollama_values),
    ("(?i)delta[_ ]text", _delta_texts),
    (SIGN, refuse_if_nothing_is_quoted),
)
