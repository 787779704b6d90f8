"""A server's error that quotes the output which it could not parse, in a log or in a reply."""

import json
import re
from collections.abc import Iterator
from itertools import takewhile

from parsers.inspection import Template, all_formats
from playground.inputs.forms.literals import unquoted
from playground.inputs.forms.log_lines import is_a_log_line, unprefixed
from playground.inputs.paste import Paste, PasteFinding, choose, server_error

_LLAMA_CPP = r"unparsed [\w-]{1,32} output|Failed to parse input at pos \d{1,12}"
_OLLAMA_RAW = "error parsing tool call: raw="
_OLLAMA_LOG = r'msg="([\w.-]{0,32}) ?tool call parsing failed"'
SIGN = f"{_LLAMA_CPP}|{_OLLAMA_RAW}|{_OLLAMA_LOG}"
_OUTPUT_FOLLOWS = rf"({_LLAMA_CPP}): |{_OLLAMA_RAW}\\?'"
# A string, which may have been cut off at the end of its line.
_STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""
_STREAMED_OUTPUT = (
    r'(?:data: ?)?\{(?=.*"(?:choices|done)").*?'
    r'"(?:content|text|response|thinking|reasoning\w*+|name)": ?"[^"]'
)
# A proxy quotes a server's error in its own, and a client's log quotes that.
_MOST_QUOTINGS = 3


def maybe_quoted_output(lines: list[str], capture: int | None) -> Paste | None:
    before = takewhile(lambda line: not re.search(SIGN, line), lines)
    if any(re.match(_STREAMED_OUTPUT, line) for line in before):
        return None  # It is a stream that ends in the error, and is read as one.
    # A log may tell of one failure twice.
    distinct = {paste.text: paste for paste in _quoted_outputs(lines) if paste.text}
    if not distinct:
        return None
    return choose(list(distinct.values()), capture)._replace(captures=len(distinct))


def failures_in(lines: list[str]) -> tuple[PasteFinding, ...]:
    """The first line of Ollama's log that says that its parser failed."""
    for line in lines:
        if failed := re.search(_OLLAMA_LOG, line):
            said = failed[0].removeprefix("msg=").strip('"')
            return (server_error(": ".join(filter(None, [said, _field(line, "error")])), None),)
    return ()


def _quoted_outputs(lines: list[str]) -> Iterator[Paste]:
    for number, line in enumerate(lines):
        if not re.search(SIGN, line):
            continue
        if (failed := re.search(_OLLAMA_LOG, line)) and (body := _field(line, "content")):
            yield _from_ollama_log(failed[1], body, line)
            continue
        message = _out_of_its_quotes(line)
        if message == line:
            message = "\n".join([line, *_continuation(lines, number)])
        if start := re.search(_OUTPUT_FOLLOWS, message):
            rest = message[start.end() :]
            yield _from_llama_cpp(start[1], rest) if start[1] else _from_ollama_error(rest)


def _field(line: str, key: str) -> str:
    fields = re.findall(r'(?<!\S)(\w++)=("(?:[^"\\]|\\.)*+"?|\S*+)', line)
    value = next((value for name, value in fields if name == key), "")
    return unquoted(value) if value.startswith('"') else value


def _out_of_its_quotes(line: str) -> str:
    for _ in range(_MOST_QUOTINGS):
        sign = re.search(SIGN, line)
        strings = re.finditer(rf"(?<!\w)b?({_STRING})", line) if sign else ()
        around = next((each for each in strings if sign and each.end() > sign.start()), None)
        if not (sign and around and around.start() < sign.start()):
            break
        # Quotes that were only put around the text, with nothing escaped, seem to close early.
        if not re.match(r"[\s,})\]]|$", line[around.end() : around.end() + 1]):
            break
        line = unquoted(around[1])
    return line


def _continuation(lines: list[str], first: int) -> Iterator[str]:
    """The further lines of an output that was logged with its line breaks."""
    prefixed = unprefixed(lines[first]) != lines[first]
    for number in range(first + 1, len(lines)):
        line = unprefixed(lines[number]) if prefixed else lines[number]
        if is_a_log_line(line) or re.search(SIGN, line):
            return
        yield line


def _from_llama_cpp(said: str, output: str) -> Paste:
    note = "Read llama.cpp's log, which may hold only the part that it could not parse."
    return Paste(output, notes=(note,), findings=(server_error(said, None),))


def _from_ollama_log(parser: str, body: str, line: str) -> Paste:
    """It logs what stood between a call's markers. Its parsers are named for families of models."""
    family = re.match("[a-z]*", parser.lower())[0]  # type: ignore[index]
    notes = ["Read the call that Ollama's log says it could not parse."]
    is_whole = not re.search(r' content="(?:[^"\\]|\\.)*+\\?$', line)
    notes += ["The line is cut off, so the call is too."] * (not is_whole)
    for format in all_formats() if family else ():
        spelling = format.spelling
        pairs = ((spelling.call, spelling.call), (spelling.begin, spelling.end))
        ends = [(_tag(start[:1]), _tag(end[-1:])) for start, end in pairs]
        opener, closer = next(filter(all, ends), ("", ""))
        if format.name.startswith(family) and opener:
            if opener not in body:
                body = opener + body + closer * is_whole
                notes.append(f"Put back the call's markers, such as {opener}, which Ollama drops.")
            break
    return Paste(body, notes=tuple(notes), findings=failures_in([line]))


def _tag(parts: Template) -> str:
    return next((part for part in parts if isinstance(part, str) and part.startswith("<")), "")


def _from_ollama_error(rest: str) -> Paste:
    """`raw='…', err=…` holds a call's arguments, without its name or markers."""
    parts = re.fullmatch(r"(?s)(.*)',\s*+err=(.*)", rest)
    arguments, reason = (parts[1], parts[2].partition("\n")[0]) if parts else (rest, "")
    said = ": ".join(filter(None, ["error parsing tool call", reason.strip()]))
    notes = ["Read the arguments that Ollama's error quotes. It leaves out the rest of the call."]
    notes += ["The error is cut off, so they may be too."] * (not parts)
    fault = _maybe_fault(arguments, are_whole=bool(parts))
    findings = [server_error(said, "parser" if parts and not fault else "model")]
    if fault:
        remedy = "Retry the request, or hold the model to the tool's schema with a grammar."
        message = f"The call's arguments are not JSON: {fault}."
        findings.insert(0, PasteFinding("malformed_call", "model", message, remedy))
    return Paste(arguments, notes=tuple(notes), findings=tuple(findings))


def _maybe_fault(arguments: str, *, are_whole: bool) -> str | None:
    try:
        value = json.loads(arguments, parse_int=str)
    except json.JSONDecodeError as error:
        if error.pos == len(arguments) or error.msg.startswith("Unterminated"):
            return "they stop before their end" if are_whole else None
        found, before = arguments[error.pos :][:20], arguments[: error.pos][-20:]
        if error.msg == "Extra data":
            return f"{found!r} follows their end"
        return f"{found!r} cannot follow {before!r}" if before else f"they begin with {found!r}"
    except RecursionError:
        return "they nest too deeply"
    return None if isinstance(value, dict) else "they are a value, but no object"
