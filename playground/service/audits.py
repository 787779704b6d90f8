"""Audits an engine, a format at a time."""

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from parsers.inspection import Format, all_formats
from playground.analysis.audit.auditing import audit
from playground.analysis.audit.generating import generate
from playground.analysis.audit.grouping import Grouper
from playground.analysis.audit.turns import WHOLE, Case, Chunking, Writer
from playground.engines import registry
from playground.inputs.chunking import cut, read_chunking
from playground.inputs.format_selection import named_format
from playground.inputs.paste import Paste
from playground.model.errors import InputError
from playground.model.settings import AUTO, Settings
from playground.model.trace import Trace
from playground.service.audit_reports import AuditReply, report_of
from playground.service.requests import AuditRequest
from playground.service.runs import trace_source

# Every outcome is kept until its format is done.
MAX_CASES = 10_000


def audit_formats(request: AuditRequest) -> Iterator[AuditReply]:
    """Progress after each run, and each format's report as it is finished."""
    if not 1 <= request.cases <= MAX_CASES:
        raise InputError(f"An audit takes from 1 to {MAX_CASES:,} cases for each format.")
    if not 0 <= request.shrink_seconds < math.inf:
        raise InputError("The time for shrinking must be a number of seconds, 0 or more.")
    only = _maybe_chunking(request.settings.chunking)
    request = _with_template_applied(request)
    asked = list(dict.fromkeys(request.formats)) or _formats_of(request.settings)
    formats = [named_format(each) for each in asked]
    sides = [side for side in (request.settings, request.against) if side]
    versions = [registry.get(side.engine).inventory()["version"] for side in sides]
    yield {"start": {"versions": versions, "formats": asked}}
    for spec, format in zip(asked, formats, strict=True):
        yield from _audit_format(request, spec, format, only)


def _audit_format(
    request: AuditRequest, spec: str, format: Format, only: Chunking | None
) -> Iterator[AuditReply]:
    writer = Writer(format, request.settings.starts_in_reasoning)
    cases = list(islice(generate(writer, request.seed, only), request.cases))
    if not cases:
        raise InputError(f"No well-formed turn can be written in the format {format.name}.")
    run = partial(_trace, replace(request.settings, format=spec), format)
    other = request.against
    against = partial(_trace, replace(other, format=spec), format) if other else None
    prefix = f"{format.name}::"
    known = {name.removeprefix(prefix) for name in request.known if name.startswith(prefix)}
    grouper = Grouper(writer, request.shrink_seconds, keep_chunking=only is not None)
    work = audit(cases, run, against, known, grouper)
    while True:
        try:
            done = next(work)
        except StopIteration as end:
            yield {"report": report_of(format, end.value, known)}
            return
        yield {"progress": {"format": format.name, "done": done, "cases": len(cases)}}


def _trace(settings: Settings, format: Format, case: Case) -> Trace:
    size, tokens = case.chunking
    cuts = cut(Paste(case.text), read_chunking(f"markers:{size}"), markers=format.tokens)
    inner = cuts[:-1][tokens - 1 :: tokens] if tokens else ()
    own = replace(
        settings,
        tools=json.dumps(case.tools),
        starts_in_reasoning=case.starts_in_reasoning,
        chunking=f"cuts:{','.join(map(str, inner))}" if inner else "whole",
        raw=True,
    )
    return trace_source(case.text, own, inspect=False, study_template=False)


def _maybe_chunking(spelling: str | None) -> Chunking | None:
    if spelling is None:
        return None
    match read_chunking(spelling):
        case "whole", _:
            return WHOLE
        case "markers", [size]:
            return Chunking(size)
    raise InputError("An audit never cuts inside a marker. Keep the markers whole, or the text.")


def _with_template_applied(request: AuditRequest) -> AuditRequest:
    """A template gives the format, unless some are named, and says how its prompt ends."""
    formats = [each for each in request.formats if each != AUTO]
    if not request.settings.chat_template:
        return request._replace(formats=formats)
    from playground.service.templates import apply_template

    applied = apply_template(request.settings)
    if not formats and applied.settings.format == AUTO:
        raise InputError(f"{applied.inferred['summary']} Name the format to audit.")
    opened = applied.settings.starts_in_reasoning
    return request._replace(
        formats=formats or [applied.settings.format],
        settings=replace(request.settings, starts_in_reasoning=opened),
    )


def _formats_of(settings: Settings) -> list[str]:
    """All that the engine reads or, if a tool parser is named, those that this parser is for."""
    engine, parser = registry.get(settings.engine), settings.tool_parser
    if not parser:
        return engine.formats()
    names = [format.name for format in all_formats() if engine.is_parser_for(format, parser)]
    if not names:
        raise InputError(f"No format is known for the tool parser {parser!r}. Name its format.")
    return names
