"""Whose fault a server's error is, going by the output that it quotes."""

from parsers.inspection import UNSHARED
from playground.analysis.output import UNFINISHED_KINDS
from playground.inputs.format_selection import select_format
from playground.inputs.forms.ollama_errors import outer_markers
from playground.inputs.paste import PasteFinding, Quote
from playground.model.recording import Recording
from playground.model.settings import AUTO

# The end of a sound output has these too, if it is read without its start.
_OF_A_TAIL = (
    "missing_opener",
    "stray_closer",
    "marker_leaked",
    "call_as_content",
    "stripped_markers",
    "foreign_marker",
)
_CAPTURE_IT = "Capture the model's raw output, and paste that."


def blamed(found: PasteFinding, recording: Recording) -> list[PasteFinding]:
    if found.cause:
        return [found]
    quote = found.quote or Quote(recording.text)
    if quote.is_listed:
        quote = _closed(quote, recording)
    if follows_a_stream := quote.text != recording.text:
        recording = _recording_of(quote, recording)
    # A value of unknown type, for want of tools, is no reason for a server to fail.
    faults = [each for each in recording.diagnosis().findings if each.kind != "no_schema"]
    read = recording.reference_parse()
    is_a_tail = quote.lacks_start and (
        not (read.tool_calls or read.unfinished) or any(f.kind in _OF_A_TAIL for f in faults)
    )
    if is_a_tail or (quote.lacks_end and all(f.kind in UNFINISHED_KINDS for f in faults)):
        lacks = "start" if is_a_tail else "end"
        message = f"{found.message} Its quote may lack the {lacks} of the output."
        partial = PasteFinding("partial_quote", "setup", message, _CAPTURE_IT)
        return [partial, found._replace(cause="setup", remedy=_CAPTURE_IT)]
    if faults:
        # A run of the quote itself has that fault as a finding of its own.
        where = "the model wrote" if quote.is_listed else "it quotes"
        message = found.message + f" In what {where}: {faults[0].message}" * follows_a_stream
        return [found._replace(cause="model", message=message, remedy=faults[0].remedy)]
    what = "before it" if quote.is_listed else "that it quotes"
    remedy = f"The output {what} is well-formed, so report it with that output."
    return [found._replace(cause="parser", remedy=remedy)]


def _closed(quote: Quote, recording: Recording) -> Quote:
    """A parser that reads a call whole fails on its closer, which is then never listed."""
    opener, closer = outer_markers(recording.format)
    is_open = quote.text.rfind(opener) > quote.text.rfind(closer)
    return quote._replace(text=quote.text + closer * is_open, format=recording.format.name)


def _recording_of(quote: Quote, recording: Recording) -> Recording:
    if recording.detected:
        chosen = select_format(quote.text, quote.format or AUTO, None, recording.tools, UNSHARED)
        recording = recording._replace(
            format=chosen.format, starts_in_reasoning=chosen.starts_in_reasoning
        )
    return recording._replace(text=quote.text, finish_reason="stop", readings=UNSHARED)
