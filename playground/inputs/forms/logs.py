"""Server logs that hold what a parser was given."""

import re

from playground.inputs.forms.literals import QUOTED, load_literal
from playground.inputs.paste import Paste, from_chunks, nothing_to_replay
from playground.model.markup import has_markup

# Patterns that only a log needs are left for `re` to compile on use, so other input does not wait.
_VLLM_OUTPUT = (
    rf"Generated response (\S+)( \(streaming \w+\))?: output: ({QUOTED})"
    r"(?:.*finish_reason: (\w+))?"
)
_OLLAMA_INPUT = rf'(?>.*?msg="builtin parser input").* content=({QUOTED}|\S*)'
_DELTA_TEXT = r"(?i)([^\w]{0,8})delta[_ ]text(?::|=) ?(.*)"
_LLAMA_CPP = r"(.{0,200}?)(?:unparsed [\w-]+ output|Failed to parse input at pos \d+): (.*)"
# What a container, a process manager or a timestamping pipe puts before every line.
_OUTER_PREFIX = re.compile(
    r"(?:\[\d+\] ?|\(\w+ pid=\d+\) ?|[\w.-]+ +\| ?|\d{4}-\d\d-\d\dT[\d:.]+Z ?)*"
)
_VLLM_PREFIX = r"(?:DEBUG|INFO|WARNING|ERROR) [\d-]+ [\d:.]+ \[([^\]]+)\] ?"
_LOG_LINE = re.compile(
    r"(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)(?: \d\d-\d\d \d|: )|\d+\.\d\d\.\d{3}\.\d{3} [DIWE] "
    r"|(?:time=\S+ )?level=[A-Z]+ |\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d"
    r"|Traceback \(most recent call last\)"
    r"|(?:\w+\.)+\w*(?:Error|Exception): |(?:srv|slot) +\w+: "
)
_OTHER_PRINT = r"(?i)(?:current|previous|delta)[_ ][a-z_ ]{1,24} ?[:=]"


def lines_of(source: str) -> list[str]:
    """Without their line endings, or the `...` that stand for lines left out."""
    ending = "\n" if "\n" in source else "\r"
    lines = (line.removesuffix("\r") for line in source.removesuffix(ending).split(ending))
    return [line for line in lines if line.strip() not in ("...", "…", "[...]")]


def maybe_parser_log(source: str) -> Paste | None:
    for word, read in _READERS:
        # Markup before the log's own words means that they are inside a model's output.
        found = re.search(word, source)
        is_log = found and (_starts_as_a_log(source) or not has_markup(source[: found.start()]))
        if is_log and (paste := read(lines_of(source))):
            return paste
    return None


def _starts_as_a_log(source: str) -> bool:
    first = next((line for line in lines_of(source[:1000]) if line.strip()), "")
    return _LOG_LINE.match(_unprefixed(first)) is not None


def refuse_if_only_a_log(source: str) -> None:
    if _starts_as_a_log(source) and not has_markup(source):
        raise nothing_to_replay("a log or a traceback")


def _unprefixed(line: str) -> str:
    return line[_OUTER_PREFIX.match(line[:200]).end() :]  # type: ignore[union-attr]


def _vllm_outputs(lines: list[str]) -> Paste | None:
    logged = [match for line in lines if (match := re.search(_VLLM_OUTPUT, line))]
    if not logged:
        return None
    own = [match for match in logged if match[1] == logged[0][1]]
    deltas = [match for match in own if match[2] == " (streaming delta)"]
    chunks = [str(load_literal(match[3]) or "") for match in deltas or own[:1]]
    reason = next((m[4] for m in own if m[4] in ("stop", "length", "tool_calls")), None)
    form = "vLLM's log of outputs" + " (its first request only)" * (len(own) < len(logged))
    if deltas:
        return from_chunks(chunks, form, finish_reason=reason)
    return Paste(chunks[0], notes=(f"Read {form}.",), finish_reason=reason)


def _ollama_inputs(lines: list[str]) -> Paste | None:
    values = [match[1] for line in lines if (match := re.match(_OLLAMA_INPUT, line))]
    chunks = [
        str(load_literal(value) or "") if value.startswith('"') else value for value in values
    ]
    return from_chunks(chunks, "Ollama's trace log") if chunks else None


def _ollama_values(lines: list[str]) -> Paste | None:
    """Any other line of its log that quotes the model's text."""
    quoted = (value for line in lines for value in re.findall(f"=({QUOTED})", line))
    text = next((text for value in quoted if has_markup(text := str(load_literal(value)))), None)
    return Paste(text, notes=("Read the text that Ollama's log quotes.",)) if text else None


def _delta_texts(lines: list[str]) -> Paste | None:
    """Unquoted deltas, in which a line break shows as a further line from the same place."""
    chunks: list[list[str]] = []
    place: str | None = None  # where the delta that may still go on was logged
    for line in map(_unprefixed, lines):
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
    return bool(_LOG_LINE.match(line) or re.match(_OTHER_PRINT, line))


def _llama_cpp(lines: list[str]) -> Paste | None:
    errors = (re.search(f'"message": ?({QUOTED})', line) for line in lines)
    if message := next(
        (
            str(load_literal(error[1]))
            for error in errors
            if error and re.match(_LLAMA_CPP, error[1])
        ),
        None,
    ):
        lines = message.split("\n")  # An error response quotes it as JSON.
    output: list[str] = []
    prefixed = False
    for line in lines:
        if not output and (start := re.match(_LLAMA_CPP, line)):
            output, prefixed = [start[2]], _unprefixed(line) != line
        elif output:
            rest = _unprefixed(line) if prefixed else line
            if _LOG_LINE.match(rest):
                break
            output.append(rest)
    note = "Read llama.cpp's log, which may hold only the part that it could not parse."
    return Paste("\n".join(output), notes=(note,)) if output else None


_READERS = (
    ("Generated response ", _vllm_outputs),
    ("builtin parser input", _ollama_inputs),
    (r"(?m)^(?:time=\S+ )?level=(?:TRACE|DEBUG) ", _ollama_values),
    ("(?i)delta[_ ]text", _delta_texts),
    (r"unparsed [\w-]+ output|Failed to parse input at pos", _llama_cpp),
)
