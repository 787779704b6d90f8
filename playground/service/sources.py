"""What a user brought, read together with any chat template."""

from playground.inputs import recordings
from playground.inputs.paste import Paste
from playground.model.recording import Recording
from playground.model.settings import AUTO, Settings

_UNPROVEN = "No call was found, but the format could not be derived from the chat template."


def read_source(
    source: str, settings: Settings, study_template: bool = True
) -> tuple[Paste, Settings]:
    """The paste, and the settings with what it and the template say in place of the defaults.

    A template that is not studied, as a Go template never is, only goes on to the engine.
    """
    template = recordings.maybe_template(settings) if study_template else None
    if not template or template["language"] != "jinja":
        return recordings.read_source(source, settings)
    from playground.service.templates import apply_template  # Other runs do not wait for Jinja.

    applied = apply_template(settings)
    paste, filled = recordings.read_source(source, applied.settings)
    is_a_guess = applied.inferred["outcome"] == "unproven" and settings.format == AUTO
    return paste._replace(
        notes=(*paste.notes, *applied.notes),
        findings=(*paste.findings, *applied.findings),
        prompt=applied.prompt,
        doubt=_UNPROVEN if is_a_guess else None,
    ), filled


def make_recording(source: str, settings: Settings) -> Recording:
    return recordings.recording_of(*read_source(source, settings))
