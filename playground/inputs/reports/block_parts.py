"""One block may hold a whole session: a command, its reply, and what was expected instead."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from playground.inputs.forms.python_source import maybe_syntax_tree
from playground.inputs.reports.markers import has_a_call
from playground.inputs.reports.spans import Kind, Span, spans_in

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("jinja", "jinja2", "j2", "gotemplate"), "template"),
    **dict.fromkeys(("diff", "patch", "go", "c", "cpp", "c++", "rust"), "source"),
}
_OWN_PARTS = ("command", "script", "template", "source")
_REQUEST = re.compile(r"""["'](?:messages|tools)["']\s*:\s*\[""")
_COMMENT = re.compile(r"\s*+(?:#|//)")
_COMMENTED = re.compile(r"(?<=:\n)(?:#(?!.{0,60}:$).*+\n?)++", re.MULTILINE)
_IMPORT = re.compile(r"^(?:import|from) \w", re.MULTILINE)
_REPLY = re.compile(r"""["'](?:choices|output)["']\s*+:""")
_REMARK = re.compile(
    r"(?i)[ \t]+(?:#|//|<-+|←) ?(.{0,40}?\b(?:expect|actual|got\b|wrong|correct|should|want).*)\Z"
)
# What follows so many lines of a block is left in one piece with them.
_MOST_SPANS = 2_000


class Part(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int
    label: str = ""


def parts_of(code: str, language: str) -> Iterator[Part]:
    """What is no command, script or request stays in one piece, as far as the next label."""
    if language in _KINDS and not code.lstrip().startswith(("<", '{"', "data:")):
        yield Part(_KINDS[language], code, 0, len(code))
        return
    code = _COMMENTED.sub(_uncommented, code)
    if _IMPORT.search(code) and maybe_syntax_tree(code, "exec"):
        yield Part("script", code, 0, len(code))
    else:
        yield from _parts(code, language)


def _parts(code: str, language: str) -> Iterator[Part]:
    label = ""
    run: list[Span] = []
    for span in _spans(code):
        text = code[span.start : span.end]
        if not text.strip():
            continue
        if span.kind == "text" and not run and language and _COMMENT.match(text):
            label = text.strip("#/ ") or label
        elif (
            span.kind != "output"
            and (remark := _REMARK.search(text[-140:]))
            and _is_remarked(span, run)
        ):
            yield from _joined(
                code, [*run, span._replace(end=span.end - len(remark[0]))], remark[1]
            )
            label, run = "", []
        elif not _stands_apart(code, span, run):
            run.append(span)
        else:
            yield from _joined(code, run, label)
            label, run = "" if run else label, []
            if span.kind == "label":
                label = text.strip("#/-=* \t")
            else:
                yield Part(span.kind, text, span.start, span.end, label)
    yield from _joined(code, run, label)


def _uncommented(found: re.Match[str]) -> str:
    """A script's comments may show what it printed. Blanks keep the offsets."""
    return (
        re.sub("(?m)^#", " ", found[0]) if has_a_call(found[0].replace("\n#", "\n")) else found[0]
    )


def _spans(code: str) -> Iterator[Span]:
    spans = list(islice(spans_in(code), _MOST_SPANS))
    yield from spans
    if len(spans) == _MOST_SPANS:
        yield Span("text", spans[-1].end, len(code))


def _is_remarked(span: Span, run: list[Span]) -> bool:
    return span.kind == "value" or (bool(run) and run[-1].end == span.start)


def _stands_apart(code: str, span: Span, run: list[Span]) -> bool:
    text = code[span.start : span.end]
    if span.kind == "value":
        return bool(_REQUEST.search(text)) and not _REPLY.search(text)
    if span.kind in _OWN_PARTS:
        # After its first words, a model's answer may show code too.
        is_amid_words = run and not _COMMENT.match(code, run[0].start) and run[-1].kind == "text"
        is_the_models = any(each.kind == "output" for each in run[:20])
        is_typed = text.startswith(("$", "curl", "TEMPLATE", ">>>")) and not is_the_models
        return is_typed or not is_amid_words
    return span.kind == "label" and _divides(code, span, run)


def _divides(code: str, label: Span, run: list[Span]) -> bool:
    """A model may write "Result:" too, so amid plain text a label must be a reporter's word."""
    words = code[label.start : label.end]
    is_reporters = re.search(r"(?i)expected|actual|got\b|observed|should|^\s*(?:#|//)", words)
    return bool(is_reporters or not run or run[-1].kind != "text")


def _joined(code: str, run: list[Span], label: str) -> Iterator[Part]:
    if not run:
        return
    kinds = {span.kind for span in run}
    start, end = run[0].start, run[-1].end
    margin = code[max(start - 40, 0) : start].rpartition("\n")[2]
    text = code[start:end]
    if margin.isspace():
        text = textwrap.dedent(margin + text)
    kind: Kind = "log" if "log" in kinds else "value" if kinds == {"value"} else "output"
    yield Part(kind, text, start, end, label)
