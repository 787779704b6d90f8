"""A server's error that quotes the output which it could not parse, in a log or in a reply."""

import re
from collections.abc import Iterator
from itertools import takewhile

from playground.inputs.forms.literals import QUOTED, unquoted
from playground.inputs.forms.log_lines import is_a_log_line, unprefixed
from playground.inputs.forms.ollama_errors import (
    OLLAMA_LOG,
    from_ollama_error,
    from_ollama_log,
    log_field,
)
from playground.inputs.paste import (
    Paste,
    Quote,
    choose,
    nothing_to_replay,
    server_error,
)
from playground.model.markup import has_markup

_LLAMA_CPP = r"unparsed [\w-]{1,32} output|Failed to parse input at pos \d{1,12}"
_OLLAMA_RAW = "error parsing tool call: raw="
_GROQ = r"""failed_generation\\{0,7}["']?\s?[:=] ?\\{0,7}["'{]"""
SIGN = f"{_LLAMA_CPP}|{_OLLAMA_RAW}|{OLLAMA_LOG}|{_GROQ}"
_OUTPUT_FOLLOWS = rf"({_LLAMA_CPP}): |{_OLLAMA_RAW}\\?'"
# A string, which may have been cut off at the end of its line.
_STRING = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?"""
_GENERATION = rf"""(?:failed_generation|attempted_arguments)["']?\s?[:=]\s*+({_STRING})"""
_MESSAGE = rf"""\bmessage["']?\s?[:=]\s*+({QUOTED})"""
# Groq says these of output that it could read, but that the request does not allow.
_BREAKS_THE_REQUEST = (
    r"(?i)validation failed|tool choice is|json_validate_failed|not in request|arguments as JSON"
)
_STREAMED_OUTPUT = (
    r'(?:data: ?)?\{(?=.*"(?:choices|done|delta|content_block|item)").*?'
    r'"(?:content|text|response|thinking|reasoning\w*+|name|delta|token)": ?"[^"]'
)
# A proxy quotes a server's error in its own, and a client's log quotes that.
_MOST_QUOTINGS = 3
# How far an indented error's message and its quote may be from the line with the sign.
_LINES_AROUND = 5


def maybe_quoted_output(lines: list[str], capture: int | None) -> Paste | None:
    if _follows_a_stream(lines):
        return None
    # A log may tell of one failure twice.
    distinct = {paste.text: paste for paste in _quoted_outputs(lines) if paste.text}
    if not distinct:
        return None
    return choose(list(distinct.values()), capture)._replace(captures=len(distinct))


def refuse_if_nothing_is_quoted(lines: list[str], _: int | None) -> None:
    """The error may name markers, which would pass for output."""
    others = [line for line in lines if not re.search(SIGN, line)]
    if not (_follows_a_stream(lines) or any(has_markup(line) or "{" in line for line in others)):
        raise nothing_to_replay("a server's error about a call that it could not parse")


def _follows_a_stream(lines: list[str]) -> bool:
    """A stream that ends in the error is read as a stream."""
    before = takewhile(lambda line: not re.search(SIGN, line), lines)
    return any(re.match(_STREAMED_OUTPUT, line) for line in before)


def _quoted_outputs(lines: list[str]) -> Iterator[Paste]:
    for number, line in enumerate(lines):
        if not re.search(SIGN, line):
            continue
        message, is_whole = _out_of_its_quotes(line)
        if (failed := re.search(OLLAMA_LOG, message)) and (body := log_field(message, "content")):
            yield from_ollama_log(failed[1], body, message.rstrip("\n"))
        elif re.search(_GROQ, message):
            before, after = (
                lines[max(number - _LINES_AROUND, 0) : number],
                lines[number + 1 : number + 1 + _LINES_AROUND],
            )
            yield from _groq_errors("\n".join(before), message, "\n".join(after))
        else:
            if message == line:
                message = "\n".join([line, *_continuation(lines, number)])
            yield from filter(None, [maybe_after_a_sign(message, is_whole=is_whole)])


def _out_of_its_quotes(line: str) -> tuple[str, bool]:
    """Also whether the quotes were closed, as they are not in a line that was cut off."""
    is_whole = True
    for _ in range(_MOST_QUOTINGS):
        sign = re.search(SIGN, line)
        strings = re.finditer(rf"(?<!\w)b?({_STRING})", line) if sign else ()
        around = next((each for each in strings if sign and each.end() > sign.start()), None)
        if not (sign and around and around.start() < sign.start() and around.end() >= sign.end()):
            break
        # Quotes that were only put around the text, with nothing escaped, seem to close early.
        if not re.match(r"[\s,})\]]|\\?$", line[around.end() : around.end() + 2]):
            break
        is_whole &= re.fullmatch(QUOTED, around[1]) is not None
        line = unquoted(around[1])
    return line, is_whole


def _continuation(lines: list[str], first: int) -> Iterator[str]:
    """The further lines of an output that was logged with its line breaks."""
    prefixed = unprefixed(lines[first]) != lines[first]
    for number in range(first + 1, len(lines)):
        line = unprefixed(lines[number]) if prefixed else lines[number]
        if is_a_log_line(line) or re.search(SIGN, line):
            return
        yield line


def maybe_after_a_sign(message: str, *, is_whole: bool) -> Paste | None:
    if not (start := re.search(_OUTPUT_FOLLOWS, message)):
        return None
    said, output = start[1], message[start.end() :]
    if not said:
        return from_ollama_error(output)
    note = "Read llama.cpp's error, which may quote only the part that it could not parse."
    quote = Quote(output, lacks_start=not said.endswith(" pos 0"), lacks_end=not is_whole)
    return Paste(output, notes=(note,), findings=(server_error(said, None)._replace(quote=quote),))


def _groq_errors(before: str, line: str, after: str) -> Iterator[Paste]:
    """`failed_generation` is the output, or else an object with the call's arguments."""
    if quoted := re.search(_GENERATION, line) or re.search(_GENERATION, f"{line}\n{after}"):
        near = [
            *re.findall(_MESSAGE, line),
            *reversed(re.findall(_MESSAGE, before)),
            *re.findall(_MESSAGE, after),
        ]
        said = unquoted(near[0]) if near else "failed_generation"
        string = quoted[1].partition("\n")[0]
        paste = from_groq(said, unquoted(string), is_whole=bool(re.fullmatch(QUOTED, string)))
        if quoted[0].startswith("attempted"):
            paste = paste._replace(findings=(server_error(said, "model"),), unmarked="arguments")
        yield paste


def from_groq(said: str, output: str, *, is_whole: bool) -> Paste:
    note = "Read the failed_generation that Groq's error quotes."
    # Of some models' output, it quotes only the JSON between the markers.
    is_bare = output.lstrip().startswith(("{", "["))
    is_llamas = "<function=" in output and not re.search("<parameter|<tool_call>", output)
    quote = Quote(output, is_bare, not is_whole, "llama3_function" if is_llamas else None)
    finding = server_error(said, None)._replace(quote=quote)
    if re.search(_BREAKS_THE_REQUEST, said) or (is_whole and not has_markup(output)):
        remedy = "Retry the request, or describe the tools and when to call them better."
        finding = finding._replace(cause="model", remedy=remedy)
    return Paste(
        output,
        notes=(note,),
        findings=(finding,),
        unmarked="call" if is_bare else None,
    )
