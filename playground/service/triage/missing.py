"""What a report lacks, and how to ask for it."""

from collections.abc import Iterator, Sequence

from playground.model.messages import Tool
from playground.service.triage.replies import Missing
from playground.service.triage.subject import Subject

_CAPTURE = (
    'send the rendered prompt to `/v1/completions` with `"skip_special_tokens": false`, and '
    "paste the reply"
)


def what_is_missing(subject: Subject, tools: Sequence[Tool] | None) -> Iterator[Missing]:
    setup, report = subject.setup, subject.report
    usage = subject.engine.usage if subject.engine else None
    if not subject.raw_text:
        how = usage.capture if usage else _CAPTURE
        yield _missing("output", f"The model's raw output, before it is parsed. To get it, {how}.")
    if not setup["engine"]:
        yield _missing("engine", "Which server you run, its version and its whole command.")
    elif usage and not setup["version"]:
        yield _missing("version", f"The exact version, which `{usage.version_command}` prints.")
    if not setup["model"]:
        yield _missing("model", "The model's full name.")
    if usage and usage.tool_flag and not (setup["tool_parser"] or subject.has_whole_command):
        yield _missing("command", "The whole command that starts the server.")
    if tools is None and not report.request:
        yield _missing("tools", "The request's body, with its `tools` and without any key.")
    if usage and usage.template_place and not (report.template or subject.settings.chat_template):
        yield _missing("template", f"The chat template, which is {usage.template_place}.")


def ask_for(missing: Sequence[Missing]) -> str:
    items = "".join(f"\n- {each['ask']}" for each in missing)
    return items and f"Could you add the following, so that this can be replayed?\n{items}\n"


def _missing(what: str, ask: str) -> Missing:
    return {"what": what, "ask": ask}
