"""A report as the commands other than triage take it: one of its outputs."""

from playground.inputs.paste import Paste, choose, counted, damaged_capture
from playground.inputs.reader import read_capture
from playground.inputs.reports.ranks import is_shortened
from playground.inputs.reports.report import Report
from playground.model.errors import NoOutputError
from playground.model.secrets import without_secrets

_NO_CALL = "No call was found in this part of a bug report, which may not be the model's own text."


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
        report=report,
    )
