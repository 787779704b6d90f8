"""Which format reads an output: the one that the user named or defined, or the one detected."""

from typing import NamedTuple

import parsers
from parsers.inspection import (
    UNSHARED,
    Format,
    Readings,
    all_formats,
    as_spelled_in,
    formats_named,
    get_format,
    maybe_best_detection,
    maybe_prompt_sign,
    resolve_format,
)
from playground.model import limits
from playground.model.adapter import PLUGIN_PREFIX
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.settings import AUTO, Settings


class Selection(NamedTuple):
    format: Format
    starts_in_reasoning: bool | None
    notes: tuple[str, ...] = ()


def named_format(asked: str) -> Format:
    """`asked` is a name, or a definition as JSON text."""
    limits.check_size(asked, "The format's definition")
    try:
        return resolve_format(asked)
    except ValueError as error:
        raise InputError(str(error)) from error


def format_asked_for(settings: Settings) -> str:
    """The name of one of our plugin's parsers says which format it reads."""
    parser = settings.tool_parser or ""
    name = parser.removeprefix(PLUGIN_PREFIX)
    is_named = settings.format == AUTO and name != parser and name in parsers.format_names()
    return name if is_named else settings.format


def select_format(
    text: str,
    asked: str,
    starts_in_reasoning: bool | None,
    tools: object,
    readings: Readings = UNSHARED,
) -> Selection:
    if asked == AUTO:
        return _detected(text, starts_in_reasoning, tools, readings)
    if len(shared := formats_named(asked)) > 1:
        return _one_of(shared, text, asked, starts_in_reasoning, tools)
    format = as_spelled_in(text, named_format(asked))
    definition = format.definition or {}
    unsaid = starts_in_reasoning is None and definition.get("starts_in_reasoning") is None
    if unsaid and not format.starts_in_reasoning and (sign := maybe_prompt_sign(text, format)):
        return Selection(format, True, (sign,))
    return Selection(format, starts_in_reasoning)


def _one_of(
    formats: tuple[Format, ...], text: str, asked: str, opened: bool | None, tools: object
) -> Selection:
    """Detection decides between the formats that one parser of an engine reads."""
    names = [format.name for format in formats]
    fits = (each for each in parsers.detect(text, tools=tools) if each.format in names)
    best = next(fits, None)
    name = best.format if best else get_format(asked).name
    if opened is None:
        opened = bool(best and best.starts_in_reasoning)
    note = f"{asked} stands for {' and '.join(sorted(names))}. This output is read as {name}."
    return Selection(as_spelled_in(text, get_format(name)), opened, (note,))


def _detected(
    text: str, starts_in_reasoning: bool | None, tools: object, readings: Readings
) -> Selection:
    best = maybe_best_detection(text, tools=tools, readings=readings)
    if best is None:
        usual = all_formats()[0]
        note = f"No format was recognised, so auto chose {usual.name}, the most common one."
        return Selection(usual, bool(starts_in_reasoning), notes=(note,))
    opened = best.starts_in_reasoning if starts_in_reasoning is None else starts_in_reasoning
    note = " ".join([f"auto chose {best.format}.", *best.reasons])
    return Selection(as_spelled_in(text, get_format(best.format)), opened, notes=(note,))


def hints(recording: Recording, asked: str) -> list[str]:
    """What else to try, when the format that was asked for finds no call."""
    if asked == AUTO:
        return []
    chosen = recording.format
    ranking = parsers.detect(recording.text, tools=recording.tools)
    best = next((each for each in ranking if each.calls or each.damage), None)
    if best is None or best.damage:
        return list(best.damage) if best else []
    calls = f"{best.calls} call{'s' * (best.calls > 1)}"
    own = next((each for each in ranking if each.format == chosen.name and each.calls), None)
    if own is None:
        return [f"This format finds no call, but {best.format} would find {calls}."]
    if own.starts_in_reasoning == recording.prompt_opens_reasoning:
        return []
    had = "had" if own.starts_in_reasoning else "had not"
    return [f"{chosen.name} would find a call if the prompt {had} opened reasoning."]
