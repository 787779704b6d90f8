"""The request that gives an engine the reporter's output as their server got it."""

import json
from dataclasses import replace

from playground.engines.host.parser_names import NO_PARSER
from playground.model.engine import Engine
from playground.model.settings import Settings
from playground.model.trace import Trace, format_of, format_spec, is_client_trace, tools_as_given
from playground.service.requests import RunRequest
from playground.service.triage.replies import Triage
from playground.service.triage.subject import Subject


def as_the_server_got_it(subject: Subject, engine: Engine, triage: Triage) -> RunRequest:
    """With the reporter's parsers, and none where the command shows that there was none."""
    kinds = {finding["kind"] for finding in triage["findings"]}
    tool, reasoning = subject.setup["tool_parser"], subject.setup["reasoning_parser"]
    if engine.usage and engine.usage.reasoning_flag and subject.has_whole_command:
        reasoning = reasoning or NO_PARSER
    if "no_tool_parser" in kinds:
        tool = tool or NO_PARSER
    settings = subject.settings
    if not engine.capabilities.named_parsers:
        tool = reasoning = None
    settings = replace(settings, tool_parser=tool, reasoning_parser=reasoning)
    if subject.raw_text and subject.trace and is_client_trace(subject.trace):
        return RunRequest(subject.raw_text, of_the_content(subject.trace, settings))
    return RunRequest(subject.source, settings)


def of_the_content(trace: Trace, settings: Settings) -> Settings:
    """For a text that stands for the model's own, in place of the reply that `trace` shows."""
    spec = format_spec(trace)
    return replace(
        settings,
        raw=True,
        capture=None,
        format=spec if isinstance(spec, str) else json.dumps(spec),
        tools=json.dumps(tools_as_given(trace)),
        finish_reason="length" if trace["message"]["finish_reason"] == "length" else "stop",
    )


def with_renamed_parsers(settings: Settings, release: Engine, trace: Trace) -> Settings:
    """A parser that a later release has dropped gives way to the usual one for `trace`'s format."""
    has, tool = release.inventory(), settings.tool_parser
    if tool not in has["tool_parsers"] and release.is_parser_for(format_of(trace), tool):
        settings = replace(settings, tool_parser=None)
    if settings.reasoning_parser not in (NO_PARSER, *has["reasoning_parsers"]):
        settings = replace(settings, reasoning_parser=None)
    return settings
