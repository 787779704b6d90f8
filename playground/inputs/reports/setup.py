"""What a report says of the server: its engine, release, model and flags."""

import re
from collections.abc import Iterator, Mapping

from playground.inputs.reports.flags import is_a_value, maybe_command, stated_settings
from playground.inputs.reports.headings import alone_on_a_line
from playground.inputs.reports.report import Fact, Place, Report, SetupKey
from playground.inputs.reports.servers import find
from playground.inputs.reports.versions import maybe_server, maybe_version, notes_on_version

# The first is the model that follows a command with no flag.
_MODEL_FLAGS = ("", "model", "model-path", "model-tag", "hf", "hf-repo", "m")
_FAMILIES = (
    r"qwen|qwq|(?:meta-)?llama(?=[- ]?\d)|[md]\w{1,3}stral|ministral|mixtral|deepseek|glm"
    r"|kimi|gpt-oss"
    r"|(?:function)?gemma|granite|phi(?=-?\d)|minimax|nemotron|hermes(?=-?\d)|olmo|seed-oss|hunyuan"
    r"|internlm|lfm|command-[ar]|step(?=-?\d\.)|ernie|xlam(?=-)|apertus|jamba"
)
_MODEL_NAME = rf"(?<![\w./-])(?:[\w.-]{{1,40}}/)?(?:{_FAMILIES})(?:[\w.:-]{{0,80}}\w)?"
_HUB = r"(?:https?://(?:huggingface\.co|hf\.co|ollama\.com(?:/library)?)/)"
_FIELD_VALUE = (
    rf"[\s*`|\[\"'-]{{0,12}}{_HUB}?(?P<model>(?!_No response)[\w/][^\n`|,(\]*\"']{{1,100}})"
)


def read_setup(report: Report, text: str, asked_for: Fact | None) -> Report:
    """`text` is the report's, with blanks where a model or a user's message speaks."""
    setup: dict[SetupKey, Fact | None] = {}
    server, setup["engine"] = maybe_server(text) or (None, None)
    notes: list[str] = []
    if server:
        setup["version"] = maybe_version(server, text)
        notes += notes_on_version(server, setup["version"], text)
    command, flags = maybe_command(server, text) or (None, {})
    stated = stated_settings(text)
    # A command is the whole truth about its switches, but a variable in it is explained elsewhere.
    facts = stated | {name: fact for name, fact in flags.items() if is_a_value(fact.value)}
    if command and "config" not in flags and any("parser" in name for name in flags):
        facts = {name: fact for name, fact in facts.items() if name in flags or "model" in name}
    setup["model"] = next(filter(None, _models(flags, stated, asked_for, text)), None)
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


def _models(
    flags: Mapping[str, Fact], stated: Mapping[str, Fact], asked_for: Fact | None, text: str
) -> Iterator[Fact | None]:
    """The likeliest first. A path such as /model, or an alias, says less than any real name."""
    given = [each[name] for each in (flags, stated) for name in _MODEL_FLAGS if name in each]
    given = [fact for fact in given if is_a_value(fact.value)]
    fields = (
        alone_on_a_line("models?") + _FIELD_VALUE,
        rf"^[-*| ]*model(?: name| id)?\** ?[:|]{_FIELD_VALUE}",
    )
    for pattern in fields:
        if found := find(pattern, text):
            value = re.sub(r"/(?:blob|tree|resolve)/.*", "", found["model"]).rstrip(". ")
            given.append(
                Fact(value, Place(found.start("model"), found.start("model") + len(value)))
            )
    given += filter(None, [asked_for])
    yield from (
        fact
        for fact in given
        if find(_FAMILIES, fact.value) or re.search(r"\w[/:]\w.*\d", fact.value)
    )
    words = re.finditer(
        (
            rf"(?i){_HUB}?({_MODEL_NAME}|(?<=\.co/)[\w.-]+/[\w.-]+)(?![\w`]* (?:tool|reasoning"
            r"|parser))"
        ),
        text,
    )
    named = [
        Fact(found[1], Place(*found.span(1))) for found, _ in zip(words, range(50), strict=False)
    ]
    parsers = {fact.value for name, fact in {**stated, **flags}.items() if "parser" in name}
    named = [
        fact
        for fact in named
        if fact.value not in parsers and not re.search(r"\.(?:py|go|jinja)|parser", fact.value)
    ]
    yield from (fact for fact in named if re.search(r"(?i)/|\db\b", fact.value))
    yield from (fact for fact in named if re.search(r"\d|-", fact.value))
    yield from given
