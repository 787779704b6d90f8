"""Faults that show in how a server was started, with no run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypedDict

from parsers.inspection import Format, all_formats
from playground.model.engine import Engine
from playground.model.trace import Cause


class SetupFinding(TypedDict):
    kind: str
    cause: Cause
    message: str
    remedy: str | None


class Started(NamedTuple):
    """A server, as a report describes it."""

    engine: Engine
    model: str | None
    tool_parser: str | None
    reasoning_parser: str | None
    # All its flags, without their dashes. `None` unless the whole command is known.
    flags: Mapping[str, str] | None


class Seen(NamedTuple):
    """What the report's output shows, which counts for more than a model's name."""

    # The format of the calls in the model's own text.
    format: Format | None = None
    # The server sent a call, or sent reasoning apart from the content.
    parsed_call: bool = False
    parsed_reasoning: bool = False
    # The model's own text has a thinking block.
    thinks: bool = False
    # The report may be about calls, and not only about reasoning.
    wants_calls: bool = True


def flag_findings(
    started: Started, written: Sequence[Format], seen: Seen
) -> Iterator[SetupFinding]:
    """`written` are the formats that go with the model's name."""
    formats = [seen.format] if seen.format else list(written)
    if (seen.wants_calls or seen.format) and not seen.parsed_call:
        yield from _on_the_tool_parser(started, written, seen, formats)
    if not seen.parsed_reasoning:
        yield from _on_the_reasoning_parser(started, [*written] or formats, seen)


def signs_in(text: str, engine: Engine) -> Iterator[SetupFinding]:
    for sign in engine.usage.signs if engine.usage else ():
        if re.search(sign.pattern, text):
            kind = "server_setup" if sign.cause == "setup" else "server_error"
            yield {**_finding(kind, sign.message, sign.remedy), "cause": sign.cause}


def _on_the_tool_parser(
    started: Started, written: Sequence[Format], seen: Seen, formats: Sequence[Format]
) -> Iterator[SetupFinding]:
    engine, parser, usage = started.engine, started.tool_parser, started.engine.usage
    if not usage:
        return
    names = [name for each in formats for name in engine.parsers_for(each).tool_parsers]
    flag = usage.tool_flag or "the parser"
    if parser:
        read = [each for each in all_formats() if engine.is_parser_for(each, parser)]
        # A model that strays from its own format is no reason to change the flag.
        if read and formats and not _share(read, [*formats, *written]):
            who = "The output is in" if seen.format else f"By its name, {started.model} writes"
            message = (
                f"{who} the {formats[0].name} format, but the server's tool parser is {parser}, "
                f"which reads {read[0].name}."
            )
            remedy = f"Use {flag} {names[0]}." if names else None
            yield _finding("wrong_parser", message, remedy)
    if started.flags is None or not usage.tool_flag:
        return
    needed = [f"{usage.tool_flag} {[*names, 'NAME'][0]}"] * (not parser)
    if usage.companion_flag and usage.companion_flag.lstrip("-") not in started.flags:
        needed.insert(0, usage.companion_flag)
    if needed and (parser or seen.format or not seen.thinks):
        lacked = " and ".join(each.split()[0] for each in needed)
        message = f"The server's command lacks {lacked}, without which it reads no tool calls."
        yield _finding("no_tool_parser", message, f"Start it with {' '.join(needed)}.")


def _on_the_reasoning_parser(
    started: Started, formats: Sequence[Format], seen: Seen
) -> Iterator[SetupFinding]:
    engine, parser = started.engine, started.reasoning_parser
    flag = engine.usage and engine.usage.reasoning_flag
    usual = next(filter(None, (engine.parsers_for(f).reasoning_parser for f in formats)), None)
    if not (flag and usual):
        return
    if not parser and started.flags is not None and seen.thinks:
        message = f"The server's command lacks {flag}, so the thinking stays in the content."
        yield _finding("no_reasoning_parser", message, f"Start it with {flag} {usual}.")
    read = [f for f in all_formats() if parser and engine.parsers_for(f).reasoning_parser == parser]
    if read and not (_share(read, formats) or _closers(read) & _closers(formats)):
        message = (
            f"The server's reasoning parser is {parser}, which looks for other markers than "
            f"those of the {formats[0].name} format."
        )
        yield _finding("wrong_reasoning_parser", message, f"Use {flag} {usual}.")


def _share(these: Sequence[Format], those: Sequence[Format]) -> bool:
    return bool({each.name for each in these} & {each.name for each in those})


def _closers(formats: Sequence[Format]) -> set[str]:
    """Families borrow each other's reasoning parsers, wherever the block ends in the same way."""
    blocks = [block for each in formats for block in each.thinking_blocks]
    return {closer for block in blocks for _, closer in block.spellings}


def _finding(kind: str, message: str, remedy: str | None) -> SetupFinding:
    return {"kind": kind, "cause": "setup", "message": message, "remedy": remedy}
