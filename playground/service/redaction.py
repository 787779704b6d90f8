"""A report without its keys, for the links and files that the page makes by itself."""

from playground.inputs.reports.reader import maybe_report
from playground.model import limits
from playground.model.errors import InputError
from playground.model.secrets import without_secrets
from playground.service.replies import RedactReply
from playground.service.requests import RedactRequest


def redact(request: RedactRequest) -> RedactReply:
    """A model may well write something that looks like a key, and its output stays as it is."""
    source, others = request
    limits.check_size(source, "The input")
    if maybe_report(source) is None:
        return {"is_report": False}
    limits.check_size("".join(others), "What goes with the report")
    return {
        "is_report": True,
        "source": without_secrets(source),
        "others": [without_secrets(text) for text in others],
    }


def is_report(source: str) -> bool:
    """One that is past a limit is not read, and so is none."""
    try:
        limits.check_size(source, "The input")
        return maybe_report(source) is not None
    except InputError:
        return False
