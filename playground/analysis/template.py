"""Where a chat template and the parser that was chosen for its model disagree."""

from collections.abc import Iterator
from typing import NamedTuple

from parsers import parse
from parsers.inspection import Format, all_formats, as_spelled_in, resolve_format, spell
from playground.analysis.differences import differences
from playground.model.engine import Engine
from playground.model.messages import ParseResult, result_of
from playground.model.settings import Settings
from playground.templates.inferred import Inferred


class Disagreement(NamedTuple):
    message: str
    remedy: str


def disagreements(
    inferred: Inferred, opened: bool, chosen: Format | None, settings: Settings, engine: Engine
) -> Iterator[Disagreement]:
    """`opened` is what the prompt shows, and `chosen` is a format that the user named.

    Parsers are judged by what they make of a turn that the template wrote, and not by their names.
    """
    if settings.starts_in_reasoning not in (None, opened):
        does, told = ("opens", "does not") if opened else ("does not open", "does")
        yield Disagreement(
            f"The prompt {does} the thinking block, but the parser was told that it {told}.",
            "Leave it to the template to say whether the output starts in reasoning.",
        )
    if inferred["outcome"] not in ("built_in", "defined") or not inferred["definition"]:
        return
    written = resolve_format(inferred["definition"])
    name = inferred["format"] if inferred["outcome"] == "built_in" else None
    writes = f"The chat template writes {f'the {name} format' if name else 'a format of its own'}"
    if chosen and (part := _maybe_misread(inferred, written, chosen)):
        yield Disagreement(
            f"{writes}, and {chosen.name} misreads the {part} of a turn that it wrote.",
            "Leave the format on auto, which takes it from the template.",
        )
    if engine.capabilities.named_parsers:
        flags = inferred["flags"].get(engine.name)
        remedy = (
            f"Start {engine.title} with {flags}."
            if flags
            else f"{engine.title} has no parser for this format, so it needs a plugin."
        )
        for clause in _wrong_parsers(inferred, written, opened, settings, engine):
            yield Disagreement(f"{writes}, {clause}.", remedy)


def _wrong_parsers(
    inferred: Inferred, written: Format, opened: bool, settings: Settings, engine: Engine
) -> Iterator[str]:
    """A parser that serves no known format may be a plugin's, and is given the benefit."""
    if parser := settings.tool_parser:
        served = [each for each in all_formats() if engine.is_parser_for(each, parser)]
        if served and all(_maybe_misread(inferred, written, each) == "calls" for each in served):
            yield f"but the tool parser {parser} is for {served[0].name}"
    if settings.reasoning_parser == "none" and opened:
        yield "and its prompt opens the thinking block, but no reasoning parser runs"
    elif (parser := settings.reasoning_parser) and written.thinking:
        served = [
            as_spelled_in(" ".join(written.tokens), each)
            for each in all_formats()
            if engine.parsers_for(each).reasoning_parser == parser
        ]
        closers = {spell(each.thinking.closer).strip() for each in served if each.thinking}
        if closers and (closer := spell(written.thinking.closer).strip()) not in closers:
            awaited = f"the reasoning parser {parser} waits for {min(closers)}"
            yield f"whose reasoning ends at {closer}, but {awaited}"


def _maybe_misread(inferred: Inferred, written: Format, chosen: Format) -> str | None:
    """The part of the template's sample that `chosen` gets wrong, the calls before any other."""

    def read(format: Format) -> ParseResult:
        opened = inferred["starts_in_reasoning"]
        tools = inferred["tools"] or None
        return result_of(parse(inferred["sample"], format, tools=tools, starts_in_reasoning=opened))

    fields = [each.field for each in differences(read(chosen), read(written))]
    return "calls" if {"name", "arguments"} & set(fields) else next(iter(fields), None)
