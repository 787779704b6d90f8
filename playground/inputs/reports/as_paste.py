"""A report as the commands other than triage take it: one of its outputs."""

from playground.inputs.paste import Paste, choose, counted, damaged_capture
from playground.inputs.reader import read_capture
from playground.inputs.reports.fragments import maybe_whole_call
from playground.inputs.reports.ranks import maybe_gap
from playground.inputs.reports.report import Report
from playground.model.errors import NoOutputError
from playground.model.secrets import without_secrets


def paste_of(report: Report, tokenizer: str | None, capture: int | None) -> Paste:
    if not report.outputs:
        raise NoOutputError(
            "This is a bug report with no model output to replay. Triage says what it holds and "
            "what to ask for. The raw option takes the text as it is."
        )
    block = choose(report.outputs, capture)
    paste = read_capture(block.text, tokenizer=tokenizer, capture=block.capture)
    if paste.fenced:
        paste = Paste(paste.fenced)  # The reporter's own fence has been taken off already.
    line = report.text.count("\n", 0, block.place.start) + 1
    count = len(report.outputs)
    which = f"number {capture} of its" if (capture or 1) > 1 else "the first of its"
    which = f"{which} {counted(count, 'output')}" if count > 1 else "its first and only output"
    notes = [
        f"Read this as a bug report, and used {which}, at line {line}. Triage reads all of it."
    ]
    notes += ["The capture option chooses another."] * (count > 1)
    is_a_quote = block.is_logged and not (paste.cuts or any(f.quote for f in paste.findings))
    if is_a_quote and paste.deltas is None and (whole := maybe_whole_call(paste.text)):
        paste = paste._replace(text=whole)
        notes.append("The log lacks the call's outer markers, so they were put back.")
    findings = list(paste.findings)
    if paste.deltas is None and (gap := maybe_gap(paste.text)) is not None:
        said = "The report shows only part of this output."
        findings.append(damaged_capture(said, "Ask for the whole of it.")._replace(since=gap))
    return paste._replace(
        text=without_secrets(paste.text),
        notes=(*notes, *report.notes, *paste.notes),
        findings=tuple(findings),
        captures=count,
        report=report,
    )
