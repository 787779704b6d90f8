"""Recognise the form in which model output was pasted."""

import json
import re

from playground.inputs.forms import (
    literals,
    logs,
    markdown,
    near_misses,
    responses,
    saved,
    templates,
)
from playground.inputs.paste import Paste, choose, counted
from playground.inputs.reports.reader import maybe_report
from playground.model.errors import InputError

_RAW_HINT = "The raw option takes the text as it is."


def read_paste(
    source: str, *, raw: bool = False, tokenizer: str | None = None, capture: int | None = None
) -> Paste:
    """Find the model's output in `source`. With `raw`, it is `source` as it stands."""
    if raw:
        return Paste(source)
    if report := maybe_report(source):
        from playground.inputs.reports.as_paste import paste_of  # Other input does not wait for it.

        paste = paste_of(report, tokenizer, capture)
        return paste._replace(notes=(f"{paste.notes[0]} {_RAW_HINT}", *paste.notes[1:]))
    paste = read_capture(source, tokenizer=tokenizer, capture=capture)
    notes = paste.notes
    if paste.captures > 1:
        held = f"The input holds {paste.captures:,} captures, and this is number {capture or 1}."
        notes = (f"{held} The capture option chooses another.", *notes)
    return paste._replace(notes=(*notes[:-1], f"{notes[-1]} {_RAW_HINT}") if notes else ())


def read_capture(source: str, *, tokenizer: str | None = None, capture: int | None = None) -> Paste:
    """An output, a stream, a response or a log, with no report around it."""
    whole = source.removeprefix("\ufeff")
    text, unwrapped = markdown.maybe_unwrap(whole) or (whole, ())
    paste = (
        saved.maybe_trace(text)
        or templates.maybe_template(whole)
        or literals.maybe_literal(text, tokenizer)
        or logs.maybe_parser_log(text, capture)
        or responses.maybe_responses(text, capture, tokenizer)
        or literals.maybe_listed(text)
        or literals.maybe_script(text)
        or _plain(text)
    )
    choose(range(paste.captures), capture)
    if paste.trace:
        _check_can_be_sent(paste.trace)
    if unwrapped and paste == Paste(text) and whole.lstrip().startswith(("```", "~~~")):
        paste = paste._replace(fenced=whole.strip().replace("\r\n", "\n"))
    # A parse has no findings, so each is a note too.
    faults = [finding.message for finding in paste.findings]
    read_as = paste.notes or ("Read it as the model's own text.",) * bool(faults)
    return paste._replace(notes=(*unwrapped, *faults, *read_as))


def _check_can_be_sent(stored: object) -> None:
    """Python reads more than JSON, and a stored trace goes on to the browser as it was read."""
    try:
        json.dumps(stored, allow_nan=False, check_circular=False)
    except (ValueError, RecursionError):
        raise InputError(
            "This saved trace is damaged: it holds NaN or Infinity, or nests too deeply."
        ) from None


def _plain(text: str) -> Paste:
    logs.refuse_if_only_a_log(text)
    if finding := near_misses.maybe_near_miss(text):
        return Paste(text, findings=(finding,))
    return (
        literals.maybe_bare_escapes(text)
        or _maybe_crlf(text)
        or Paste(text, notes=(*_on_mixed_endings(text), *literals.doubts(text)))
    )


def _on_mixed_endings(text: str) -> tuple[str, ...]:
    if not 0 < (count := text.count("\r\n")) < text.count("\n"):
        return ()
    return (
        f"The line endings are mixed, so the carriage return (\\r) on {counted(count, 'line')} is "
        "kept as the model's own, and stays in values. If an editor added it, save with LF.",
    )


def _maybe_crlf(text: str) -> Paste | None:
    """Undo an editor's line endings. No template writes CRLF beside a marker, but a value may."""
    every_line = text.count("\r\n") == text.count("\n")
    if not (every_line and re.search(r">\r\n|\r\n<|\r\n\Z", text)):
        return None
    return Paste(
        text.replace("\r\n", "\n"), notes=("Every line ends in CRLF, which was read as LF.",)
    )
