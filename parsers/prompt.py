"""Tells from an output whether its prompt had opened the thinking block."""

from .format import Format
from .spelling import spell
from .stream import StreamParser


def maybe_prompt_sign(text: str, format: Format) -> str | None:
    """A sentence, if reasoning's closer stands with no opener, outside any call's arguments."""
    thinking = format.thinking
    if not thinking or thinking.shared_closer:
        return None
    closer = spell(thinking.closer)
    before, found, _ = text.partition(closer)
    if not found or spell(thinking.opener) in before:
        return None
    if is_quoted(closer, text, format):
        return None
    return f"The prompt opened reasoning, since {closer} has no opener."


def is_quoted(marker: str, text: str, format: Format) -> bool:
    """Whether `marker` is in a call's arguments. What follows it is read only if it may be."""
    parser, start = StreamParser(format, starts_in_reasoning=False), text.index(marker)
    parser.feed(text[:start])
    if not parser.snapshot().stack:
        return False
    parser.feed(text[start:])
    parser.finish()
    message = parser.message
    return any(marker in call.arguments for call in message.tool_calls + message.unfinished)
