"""One block may hold a whole session: a command, its reply, and what was expected instead."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from playground.inputs.reports.spans import Kind, Span, spans_in

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("jinja", "jinja2", "j2", "gotemplate"), "template"),
    **dict.fromkeys(("diff", "patch", "go", "c", "cpp", "c++", "rust"), "source"),
}
_OWN_PARTS = ("command", "script", "template", "source")
_REQUEST = re.compile(r"""["'](?:messages|tools)["']\s*:\s*\[""")
_COMMENT = re.compile(r"\s*(?:#|//)")
_REMARK = re.compile(r"[ \t]+(?:#|//|<-+|←) ?(\w.{0,120})\Z")


class Part(NamedTuple):
    kind: Kind
    text: str
    start: int
    label: str = ""


def parts_of(code: str, language: str) -> Iterator[Part]:
    """What is no command, script or request stays in one piece, as far as the next label."""
    if language in _KINDS and not code.lstrip().startswith(("<", '{"', "data:")):
        yield Part(_KINDS[language], code, 0)
        return
    label = ""
    run: list[Span] = []
    for span in spans_in(code):
        text = code[span.start : span.end]
        if not text.strip() or (span.kind == "text" and not run and _COMMENT.match(text)):
            if _COMMENT.match(text) and code.startswith("\n", span.end) and language:
                label = text.strip("#/ ")
            elif text.strip():
                run.append(span)
            continue
        is_request = span.kind == "value" and _REQUEST.search(text) and '"choices"' not in text
        # After its first words, a model's answer may show code too.
        is_code = span.kind in _OWN_PARTS and (
            not run or text.startswith(("$", "curl")) or _COMMENT.match(code, run[0].start)
        )
        if not (is_request or is_code or (span.kind == "label" and _divides(code, span, run))):
            run.append(span)
            continue
        yield from _joined(code, run, label)
        label = "" if run else label
        run = []
        if span.kind == "label":
            label = text.strip("#/-=* \t")
        else:
            yield Part(span.kind, text, span.start, label)
            label = "" if span.kind != "command" else label
    yield from _joined(code, run, label)


def _divides(code: str, label: Span, run: list[Span]) -> bool:
    """A model may write "Result:" too, so amid plain text a label must be a reporter's word."""
    words = code[label.start : label.end]
    is_reporters = re.search(r"(?i)expected|actual|got\b|observed|should|^\s*(?:#|//)", words)
    return bool(is_reporters or not run or run[-1].kind != "text")


def _joined(code: str, run: list[Span], label: str) -> Iterator[Part]:
    if not run:
        return
    kinds = {span.kind for span in run}
    start = run[0].start
    text = code[start : run[-1].end]
    if run[-1].kind == "text" and len(run) > 1 and (remark := _REMARK.search(text[-140:])):
        text, label = text[: -len(remark[0])], remark[1]
    kind: Kind = "log" if "log" in kinds else "value" if kinds == {"value"} else "output"
    yield Part(kind, text, start, label)
