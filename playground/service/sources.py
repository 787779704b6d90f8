"""What a user brought, read together with any chat template."""

import json
from dataclasses import replace

from playground.engines import registry
from playground.inputs import recordings
from playground.inputs.paste import Paste
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.settings import AUTO, DEFAULT_ENGINE, Settings
from playground.model.trace import Trace, engine_words, format_of

_UNPROVEN = "No call was found, but the format could not be derived from the chat template."
_MADE_BY = "The trace was made by"


def read_source(
    source: str, settings: Settings, study_template: bool = True
) -> tuple[Paste, Settings]:
    """The paste, and the settings with what it and the template say in place of the defaults.

    A template that is not studied, as a Go template never is, only goes on to the engine.
    """
    paste, filled = _read_with_template(source, settings, study_template)
    quotes = (each.quote for each in paste.findings if each.quote)
    implied = next((quote.format for quote in quotes if quote.text == paste.text), None)
    if implied and filled.format == AUTO:
        note = f"Read it as {implied}, going by the error that quotes it."
        paste, filled = paste._replace(notes=(*paste.notes, note)), replace(filled, format=implied)
    if paste.trace and not opens_as_stored(settings):
        paste = paste._replace(notes=(*paste.notes, *_notes_on_the_maker(paste.trace, settings)))
    return paste, filled


def opens_as_stored(settings: Settings) -> bool:
    """Whether these settings leave a saved trace as it is, so that nothing runs."""
    return settings == Settings(tokenizer=settings.tokenizer, lines_at=settings.lines_at)


def _notes_on_the_maker(trace: Trace, settings: Settings) -> list[str]:
    """A result from another release or parser must not pass for that of the trace's own."""
    made, engine = trace["engine"], registry.get(settings.engine)
    if made["name"] == DEFAULT_ENGINE or made["name"] not in registry.KEYS:
        return []
    version = None if engine.is_users_own() else engine.version or engine.usual_version()
    parser = made.get("tool_parser")
    if engine.name != made["name"]:
        now = engine.name
    elif engine.plugin_name() != made.get("plugin"):
        now = f"{engine.name}, with {engine.plugin_name() or 'no plugin'}"
    elif version != made["version"] and not (version is None and "checkout" in made):
        now = f"{engine.name} {version}" if version else "your own copy"
    elif parser and not (settings.tool_parser or engine.is_parser_for(format_of(trace), parser)):
        now = "the format's usual parser"
    else:
        return []
    return [f"{_MADE_BY} {engine_words(made)}. This run is on {now}."]


def _read_with_template(
    source: str, settings: Settings, study_template: bool
) -> tuple[Paste, Settings]:
    template = recordings.maybe_template(settings) if study_template else None
    if not template or template["language"] != "jinja":
        paste, filled = recordings.read_source(source, settings)
        if paste.trace and not template and settings.engine != DEFAULT_ENGINE:
            _check_saved_template(paste.trace, filled)
        if paste.report and paste.report.template and not settings.chat_template:
            given = replace(filled, chat_template=paste.report.template.value)
            return _with_the_reports_template(paste, given, settings, study_template)
        return paste, filled
    from playground.service.templates import apply_template  # Other runs do not wait for Jinja.

    applied = apply_template(settings)
    paste, filled = recordings.read_source(source, applied.settings)
    is_a_guess = applied.inferred["outcome"] == "unproven" and settings.format == AUTO
    return paste._replace(
        notes=(*paste.notes, *applied.notes),
        findings=(*paste.findings, *applied.findings),
        prompt=applied.prompt,
        doubt=_UNPROVEN if is_a_guess else paste.doubt,
    ), filled


def _with_the_reports_template(
    paste: Paste, filled: Settings, asked: Settings, study_template: bool
) -> tuple[Paste, Settings]:
    """The user did not ask for it, so one that cannot be used does not stop the run."""
    from playground.service.templates import apply_template

    notes = (*paste.notes, "The chat template is the one in the report.")
    try:
        if not (recordings.maybe_template(filled) and study_template):
            return paste._replace(notes=notes), filled
        applied = apply_template(replace(filled, starts_in_reasoning=asked.starts_in_reasoning))
    except InputError as error:
        notes = (*paste.notes, f"The report's chat template is not used. {error}")
        return paste._replace(notes=notes), replace(filled, chat_template=None)
    return paste._replace(
        notes=(*notes, *applied.notes),
        findings=(*paste.findings, *applied.findings),
        prompt=applied.prompt,
    ), applied.settings


def notes_on_the_input(source: str, settings: Settings) -> list[str]:
    """How it is read, whichever engine then runs it."""
    notes = make_recording(source, settings).notes
    return [note for note in notes if not note.startswith(_MADE_BY)]


def _check_saved_template(trace: Trace, settings: Settings) -> None:
    """A server may be given it, so it must first pass the sandbox's limits as any other does."""
    if (saved := trace.get("chat_template")) and saved["language"] == "jinja":
        from playground.service.templates import apply_template

        text = json.dumps({**saved["named_tokens"], "chat_template": saved["source"]})
        apply_template(replace(settings, chat_template=text))


def make_recording(source: str, settings: Settings) -> Recording:
    return recordings.recording_of(*read_source(source, settings))
