"""Recognise the form in which model output was pasted."""

import json
import re

from playground.inputs.forms import literals, logs, markdown, responses, saved
from playground.inputs.paste import Paste
from playground.model.errors import InputError

_RAW_HINT = "The raw option takes the text as it is."


def read_paste(source: str, *, raw: bool = False, tokenizer: str | None = None) -> Paste:
    """Find the model's output in `source`. With `raw`, it is `source` as it stands."""
    if raw:
        return Paste(source)
    whole = source.removeprefix("\ufeff")
    text, unwrapped = markdown.maybe_unwrap(whole) or (whole, ())
    paste = (
        saved.maybe_trace(text)
        or literals.maybe_literal(text, tokenizer)
        or logs.maybe_parser_log(text)
        or responses.maybe_responses(text)
        or literals.maybe_listed(text)
        or literals.maybe_script(text)
        or _plain(text)
    )
    if paste.trace:
        _check_can_be_sent(paste.trace)
    if unwrapped and paste == Paste(text) and whole.lstrip().startswith(("```", "~~~")):
        paste = paste._replace(fenced=whole.strip().replace("\r\n", "\n"))
    notes = (*unwrapped, *paste.notes)
    return paste._replace(notes=(*notes[:-1], f"{notes[-1]} {_RAW_HINT}") if notes else ())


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
    return (
        literals.maybe_bare_escapes(text)
        or _maybe_crlf(text)
        or Paste(text, notes=literals.doubts(text))
    )


def _maybe_crlf(text: str) -> Paste | None:
    """Undo an editor's line endings. No template writes CRLF beside a marker, but a value may."""
    every_line = text.count("\r\n") == text.count("\n")
    if not (every_line and re.search(r">\r\n|\r\n<|\r\n\Z", text)):
        return None
    return Paste(
        text.replace("\r\n", "\n"), notes=("Every line ends in CRLF, which was read as LF.",)
    )
