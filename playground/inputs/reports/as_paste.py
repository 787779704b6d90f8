"""A report as the commands other than triage take it: one output, with what goes with that."""

from dataclasses import replace

import parsers
from parsers.inspection import formats_named
from playground.inputs.paste import Paste, PasteFinding, choose, counted, damaged_capture
from playground.inputs.reader import read_capture
from playground.inputs.reports.outputs import is_shortened
from playground.inputs.reports.report import Report
from playground.model.errors import NoOutputError
from playground.model.secrets import without_secrets
from playground.model.settings import AUTO, Settings

_NO_CALL = "No call was found in this part of a bug report, which may not be the model's own text."


def paste_of(report: Report, tokenizer: str | None, capture: int | None) -> Paste:
    if not report.outputs:
        raise NoOutputError(
            "This is a bug report with no model output to replay. Triage says what it holds and "
            "what to ask for. The raw option takes the text as it is."
        )
    block = choose(report.outputs, capture)
    paste = read_capture(block.text, tokenizer=tokenizer, capture=block.capture)
    line = report.text.count("\n", 0, block.place.start) + 1
    count = len(report.outputs)
    which = f"number {capture} of its" if (capture or 1) > 1 else "the first of its"
    which = f"{which} {counted(count, 'output')}" if count > 1 else "its first and only output"
    notes = [
        f"Read this as a bug report, and used {which}, at line {line}. Triage reads all of it."
    ]
    notes += ["The capture option chooses another."] * (count > 1)
    findings = list(paste.findings)
    if paste.deltas is None and is_shortened(paste.text):
        said = "The report shows only part of this output."
        findings.append(damaged_capture(said, "Ask for the whole of it."))
    return paste._replace(
        text=without_secrets(paste.text),
        notes=(*notes, *report.notes, *paste.notes),
        findings=tuple(findings),
        captures=count,
        doubt=paste.doubt or _NO_CALL,
        fenced=None,
        report=report,
    )


def with_what_is_stated(paste: Paste, report: Report, settings: Settings) -> tuple[Paste, Settings]:
    """The report's tools and format, where the user chose none."""
    notes = []
    if report.request and not (settings.tools or "").strip():
        settings = replace(settings, tools=report.request.value)
        notes.append("The tools are those of the report's request.")
    stated = report.setup.get("tool_parser")
    if stated and settings.format == AUTO and (named := formats_named(stated.value)):
        names = [format.name for format in named]
        ranking = parsers.detect(paste.text)
        best = next((each for each in ranking if each.calls), None)
        own = next((each for each in ranking if each.format in names), None)
        if best is None or (own and own.calls >= best.calls):
            settings = replace(settings, format=own.format if own else names[0])
            notes.append(
                f"The format is {settings.format}, for the report's parser {stated.value}."
            )
        else:
            misfit = _misfit(stated.value, best.format)
            paste = paste._replace(findings=(*paste.findings, misfit))
    return paste._replace(notes=(*paste.notes, *notes)), settings


def _misfit(parser: str, format: str) -> PasteFinding:
    message = f"The report's tool parser is {parser}, but this output is in the {format} format."
    return PasteFinding(
        "wrong_parser", "setup", message, f"Start the server with a parser for {format}."
    )
