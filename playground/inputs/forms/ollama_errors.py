"""What Ollama's errors and its log quote of a call that it could not parse."""

import json
import re

from parsers.inspection import Format, Template, all_formats
from playground.inputs.forms.literals import unquoted
from playground.inputs.paste import Paste, PasteFinding, Quote, server_error

OLLAMA_LOG = r'msg=\\{0,7}"([\w.-]{0,32}) ?tool call parsing failed\\{0,7}"'


def failures_in(lines: list[str]) -> tuple[PasteFinding, ...]:
    """The first line of Ollama's log that says that its parser failed."""
    for line in lines:
        if failed := re.search(OLLAMA_LOG, line):
            said = failed[0].removeprefix("msg=").strip('"')
            return (server_error(": ".join(filter(None, [said, log_field(line, "error")])), None),)
    return ()


def log_field(line: str, key: str) -> str:
    fields = re.findall(r'(?<!\S)(\w++)=("(?:[^"\\]|\\.)*+"?|\S*+)', line)
    value = next((value for name, value in fields if name == key), "")
    return unquoted(value) if value.startswith('"') else value


def from_ollama_log(parser: str, body: str, line: str) -> Paste:
    """It logs what stood between a call's markers. Its parsers are named for families of models."""
    family = re.match("[a-z]*", parser.lower())[0]  # type: ignore[index]
    notes = ["Read the call that Ollama's log says it could not parse."]
    is_whole = not re.search(r' content="(?:[^"\\]|\\.)*+\\?$', line)
    notes += ["The line is cut off, so the call is too."] * (not is_whole)
    has_opener = False
    for format in all_formats() if family else ():
        opener, closer = outer_markers(format)
        if format.name.startswith(family) and opener:
            if opener not in body:
                body = opener + body + closer * is_whole
                notes.append(f"Put back the call's markers, such as {opener}, which Ollama drops.")
            has_opener = True
            break
    quote = Quote(body, lacks_start=not has_opener, lacks_end=not is_whole)
    findings = tuple(each._replace(quote=quote) for each in failures_in([line]))
    return Paste(body, notes=tuple(notes), findings=findings)


def outer_markers(format: Format) -> tuple[str, str]:
    """The tags around a call, or empty strings if it has none."""
    spelling = format.spelling
    pairs = ((spelling.call, spelling.call), (spelling.begin, spelling.end))
    ends = [(_tag(start[:1]), _tag(end[-1:])) for start, end in pairs]
    return next(filter(all, ends), ("", ""))


def _tag(parts: Template) -> str:
    return next((part for part in parts if isinstance(part, str) and part.startswith("<")), "")


def from_ollama_error(rest: str) -> Paste:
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
    return Paste(arguments, notes=tuple(notes), findings=tuple(findings), unmarked="arguments")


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
