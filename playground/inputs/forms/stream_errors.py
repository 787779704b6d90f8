"""An error inside a reply, and what there is to show whose fault it is."""

import re

from playground.inputs.forms.events import ServerEvent
from playground.inputs.forms.server_errors import from_groq, maybe_after_a_sign
from playground.inputs.paste import Paste, PasteFinding, Quote, server_error

# Ollama passes on the words of Go's XML and JSON readers, and says nothing else of the cause.
_OF_A_PARSER = (
    r"(?i)XML syntax error|expected element type|unexpected end of JSON|invalid character '"
    r"|(?:pars(?:e|ing)|invalid|malformed) (?:\w+ )?(?:tool|function)[ _]call|failed to parse JSON"
    r"|tool call parsing"
)
_LIST_THEM = "Capture the model's raw output, by asking for logprobs or with the proxy's tokens."


def maybe_quote_in(event: ServerEvent) -> Paste | None:
    """The output that the event's error quotes."""
    if not event.error:
        return None
    quoted = (
        from_groq(event.error, event.failed_generation, is_whole=True)
        if event.failed_generation
        else maybe_after_a_sign(event.error, is_whole=True)
    )
    return quoted if quoted and quoted.text else None


def findings_of(failed: ServerEvent, written: str | None) -> list[PasteFinding]:
    """`written` is the model's raw output up to the error, where the server listed it."""
    said = failed.error or ""
    if quoted := maybe_quote_in(failed):
        judged = quoted.findings[-1]
        found = server_error(said, judged.cause)
        return [found._replace(quote=judged.quote, remedy=quoted.findings[0].remedy)]
    if not is_of_a_parser(said):
        return [server_error(said)]
    if written:
        return [server_error(said, None)._replace(quote=Quote(written, is_listed=True))]
    return undecided(server_error(said).message)


def is_of_a_parser(said: str) -> bool:
    """It says that a call could not be read, which the model may have caused as well."""
    return re.search(_OF_A_PARSER, said) is not None


def undecided(message: str) -> list[PasteFinding]:
    return [
        PasteFinding("partial_quote", "setup", f"{message} It quotes no output.", _LIST_THEM),
        PasteFinding("server_error", "setup", message, _LIST_THEM),
    ]
