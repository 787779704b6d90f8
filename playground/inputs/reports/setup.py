"""What a report says of the server: its engine, release, model and flags."""

import re

from playground.inputs.reports.flags import is_a_value, maybe_command, resolved, stated_settings
from playground.inputs.reports.models import maybe_model
from playground.inputs.reports.report import Fact, Report, SetupKey
from playground.inputs.reports.versions import maybe_server, maybe_version, notes_on_version

# The first is the model that follows a command with no flag.
_MODEL_FLAGS = ("", "model", "model-path", "model-tag", "hf", "hf-repo", "m")


def read_setup(report: Report, text: str, asked_for: Fact | None) -> Report:
    """`text` is the report's, with blanks where a model or a user's message speaks."""
    setup: dict[SetupKey, Fact | None] = {}
    server, setup["engine"] = maybe_server(text) or (None, None)
    notes: list[str] = []
    if server:
        setup["version"] = maybe_version(server, text)
        notes += notes_on_version(server, setup["version"], text)
    command, flags = maybe_command(server, text) or (None, {})
    flags = {name: resolved(fact, text) for name, fact in flags.items()}
    stated = stated_settings(text)
    # A command that names a parser has all its flags, and others are only talked about.
    facts = stated | {name: fact for name, fact in flags.items() if is_a_value(fact.value)}
    if command and "config" not in flags and any("parser" in name for name in flags):
        facts = {name: fact for name, fact in facts.items() if name in flags or "model" in name}
    served = [each[name] for each in (flags, stated) for name in _MODEL_FLAGS if name in each]
    parsers = [fact.value for name, fact in (stated | flags).items() if "parser" in name]
    served = [fact for fact in served if is_a_value(fact.value)]
    setup["model"] = maybe_model(text, served, asked_for, parsers)
    setup["tool_parser"] = facts.get("tool-call-parser")
    setup["reasoning_parser"] = facts.get("reasoning-parser")
    template = facts.get("chat-template-file") or facts.get("chat-template")
    return report._replace(
        setup={key: fact for key, fact in setup.items() if fact},
        command=command,
        flags={name: fact.value for name, fact in (flags | facts).items() if name},
        template_file=template if template and re.fullmatch(r"\S+\.\w+", template.value) else None,
        notes=(*report.notes, *notes),
    )
