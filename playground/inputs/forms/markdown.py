"""Output inside a Markdown fence or inline code."""

import re

from playground.model.markup import has_markup

_OPENING = re.compile(r"\s*?^( *)(`{3,}|~{3,})[\w+-]* *(\r?\n)", re.MULTILINE)
_INLINE = re.compile(r"(`{1,2})([^`\n](?:[^\n]*[^`\n])?)\1")
_ESCAPED_BAR = re.compile(r"<\\\||\\\|>")


def maybe_unwrap(source: str) -> tuple[str, tuple[str, ...]] | None:
    """The text inside, if the whole paste is one block."""
    if inline := _INLINE.fullmatch(source.strip()):
        return _maybe_inline(inline[2], inline[1])
    opening = _OPENING.match(source[:200])
    if not opening:
        return None
    indent, fence, newline = opening.groups()
    body, _, last_line = source[opening.end() :].rstrip().rpartition(newline)
    if last_line.strip() != fence:
        return None
    # Two blocks with prose between are a model's answer. DeepSeek V3 has a fence of its own.
    if any(line.strip() == fence for line in body.split("\n")) and not has_markup(body):
        return None
    lines = [line.removeprefix(indent) for line in body.split(newline)]
    return "\n".join(lines), ("Took the text out of its Markdown fence.",)


def _maybe_inline(text: str, ticks: str) -> tuple[str, tuple[str, ...]] | None:
    if ticks in text:
        return None
    notes = ["Took the text out of its backticks."]
    if _ESCAPED_BAR.search(text):
        text = text.replace("\\|", "|")
        notes.append("Unescaped the \\| of a Markdown table.")
    return (text, tuple(notes)) if has_markup(text) else None
