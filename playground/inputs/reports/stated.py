"""What a report says about how to read its output: the request's tools, and the format."""

from dataclasses import replace

import parsers
from parsers.inspection import Format, all_formats, get_format
from playground.inputs.paste import Paste, PasteFinding
from playground.inputs.reports.markers import is_about_thinking, marker
from playground.inputs.reports.report import Report
from playground.model.model_names import formats_written_by
from playground.model.settings import AUTO, Settings


def with_what_is_stated(paste: Paste, report: Report, settings: Settings) -> tuple[Paste, Settings]:
    """Only where the user chose nothing."""
    if report.request and not (settings.tools or "").strip():
        settings = replace(settings, tools=report.request.value)
        paste = _noting(paste, "The tools are those of the report's request.")
    return (
        _with_its_format(paste, report, settings) if settings.format == AUTO else (paste, settings)
    )


def _with_its_format(paste: Paste, report: Report, settings: Settings) -> tuple[Paste, Settings]:
    stated = {key: fact.value for key, fact in report.setup.items()}
    parser = settings.tool_parser or stated.get("tool_parser", "")
    read = _formats_read_by(parser, stated.get("engine", ""))
    written = [format.name for format in formats_written_by(stated.get("model", ""))]
    if not (names := read or written):
        return paste, settings
    ranking = parsers.detect(paste.text)
    best = next((each for each in ranking if each.calls), None)
    own = next((each for each in ranking if each.format in names), None)
    # A call with no markers is some format's too, but here it is only the model's slip.
    is_anothers = (
        best
        and not (own and own.calls >= best.calls)
        and (best.format in written or _has_markers_of(get_format(best.format), paste.text))
    )
    if best and is_anothers:
        misfits = [_misfit(parser, best.format)] * bool(read)
        return paste._replace(findings=(*paste.findings, *misfits)), settings
    name = own.format if own else next((each for each in written if each in names), names[0])
    why = f"the tool parser {parser}" if read else "the report's model"
    opened = settings.starts_in_reasoning
    if opened is None:
        # Reporters often leave out the thinking, whatever the prompt had opened.
        opened = bool(ranking and (own or ranking[0]).starts_in_reasoning)
    settings = replace(settings, format=name, starts_in_reasoning=opened)
    return _noting(paste, f"The format is {name}, which goes with {why}."), settings


def _formats_read_by(parser: str, engine: str) -> list[str]:
    """Two engines may give one name to different parsers."""
    own = [each.name for each in all_formats() if parser in each.parsers_in(engine).tool_parsers]
    return own or [each.name for each in all_formats() if parser in (each.name, *each.aliases)]


def _has_markers_of(format: Format, text: str) -> bool:
    own = (each for each in format.literals if each not in format.stops and marker().match(each))
    return any(each in text and not is_about_thinking(each) for each in own)


def _misfit(parser: str, format: str) -> PasteFinding:
    message = f"The tool parser is {parser}, but this output is in the {format} format."
    remedy = f"Start the server with its parser for {format}."
    return PasteFinding("wrong_parser", "setup", message, remedy)


def _noting(paste: Paste, note: str) -> Paste:
    return paste._replace(notes=(*paste.notes, note))
