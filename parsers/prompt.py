"""Tells from an output whether its prompt had opened the thinking block."""

from .format import Format
from .mentions import find_used
from .stream import StreamParser


def maybe_prompt_sign(text: str, format: Format) -> str | None:
    """A sentence, if reasoning's closer stands with no opener, outside any call's arguments."""
    thinking = format.thinking
    if not thinking or thinking.shared_closer:
        return None
    for opener, closer in thinking.spellings:
        start = find_used(text, closer)
        unopened = start >= 0 and find_used(text[:start], opener) < 0
        if unopened and not is_quoted(closer, start, text, format):
            return f"The prompt opened reasoning, since {closer} has no opener."
    return None


def is_quoted(marker: str, start: int, text: str, format: Format) -> bool:
    """Whether the `marker` at `start` is in a call's arguments."""
    parser = StreamParser(format, starts_in_reasoning=False)
    parser.feed(text[:start])
    if not parser.snapshot().stack:
        return False
    parser.feed(text[start:])
    parser.finish()
    message = parser.message
    return any(marker in call.arguments for call in message.tool_calls + message.unfinished)
