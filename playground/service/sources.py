"""What a user brought, read together with any chat template."""

from playground.inputs import recordings
from playground.inputs.paste import Paste
from playground.model.recording import Recording
from playground.model.settings import Settings


def read_source(source: str, settings: Settings) -> tuple[Paste, Settings]:
    """The paste, and the settings with what it and the template say in place of the defaults."""
    if not (settings.chat_template or "").strip():
        return recordings.read_source(source, settings)
    from playground.service.templates import apply_template  # Other runs do not wait for Jinja.

    applied = apply_template(settings)
    paste, filled = recordings.read_source(source, applied.settings)
    return paste._replace(
        notes=(*paste.notes, *applied.notes),
        findings=(*paste.findings, *applied.findings),
        prompt=applied.prompt,
    ), filled


def make_recording(source: str, settings: Settings) -> Recording:
    return recordings.recording_of(*read_source(source, settings))
