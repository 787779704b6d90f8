"""Names and values that the parser accepted, but that no model would write on purpose."""

import re
from collections.abc import Iterator

from ..definition.syntax.tag_arguments import TOOL_JSON
from ..detection.signs import tags_of
from ..mentions import is_mention
from ..readers.scalars import excerpt
from ..spelling import ARGUMENTS, VALUE, Template, text_of
from ..terminals import MAX_NAME, NAME_CHARACTER
from .finding import Diagnosis, model_fault
from .parsed import Parsed

_PLAIN_NAME = re.compile(f"{NAME_CHARACTER}{{1,{MAX_NAME}}}").fullmatch
# A name written twice, or with the rest of its header still on it.
_GARBLED_NAME = re.compile(r"(.+)[:.]\1|functions[_.].+[_:]\d+|call:.+").fullmatch


def odd_names(parsed: Parsed) -> Iterator[Diagnosis]:
    """With tools, the parser has already checked each name against them."""
    calls = [] if parsed.tools else parsed.message.tool_calls + parsed.message.unfinished
    for name in dict.fromkeys(call.name for call in calls):
        if not _PLAIN_NAME(name) or _GARBLED_NAME(name):
            start = max(parsed.text.find(name), 0)
            message = f"{excerpt(name)} is taken for a tool's name, but no tool is named like that."
            yield model_fault("unknown_tool", message, start, start + len(name))
            return


def odd_arguments(parsed: Parsed) -> Iterator[Diagnosis]:
    """Spellings of a call's arguments that our parser reads, but that no template writes."""
    styles = _odd_styles(parsed)
    for start, end in parsed.regions("argument") if styles and parsed.message.tool_calls else ():
        if style := styles.get(parsed.text[start]):
            message = (
                f"The arguments {parsed.quote(start, end)} are {style}. Chunkscope's parser reads "
                "them anyway, but many lose them or pass them on as they are."
            )
            yield model_fault("wrong_argument_style", message, start, end)
            return


def _odd_styles(parsed: Parsed) -> dict[str, str]:
    """By the character that they start with."""
    name, spelling = parsed.format.name, parsed.format.spelling
    if spelling.argument:
        # Formats whose tags state each value's type allow JSON in their place.
        is_odd = TOOL_JSON in parsed.states_entered and "{type}" not in text_of(spelling.argument)
        return {"{": f"JSON, where {name} has tags"} if is_odd else {}
    if spelling.dialect.python:
        return {}
    return {
        '"': f"a string, where {name} has an object",
        "(": f"in parentheses, where {name} has braces",
    }


def markers_in_values(parsed: Parsed) -> Iterator[Diagnosis]:
    """Nothing is escaped between tags, so a tag that is lost or doubled ends up in a value."""
    written = parsed.format.spelling.argument
    tags = [tag for tag in tags_of(parsed.format) if tag in text_of(written)]
    if not tags:
        return
    at = written.index(VALUE)
    opener, closer = (_pattern(side) for side in (written[:at], written[at + 1 :]))
    # Where a call closes with several tags, the first does not end a value by itself.
    call = parsed.format.spelling.call
    closers = [p for p in call[call.index(ARGUMENTS) :] if p in tags_of(parsed.format)]
    has_tag = re.compile("|".join(re.escape(str(tag)) for tag in (*tags, *closers[:-1])))
    # A value may hold such a tag, but hardly at its edge, or with the rest of another after it.
    tag = f"(?:{has_tag.pattern})"
    edges = rf"\A\s*+{tag}|{tag}(?:{tag}|\s*+\Z)"
    swallowed = re.compile(rf"{opener}|{closer}(?=\n*+\S[^\n]{{0,80}}?[<>])|{edges}")
    verbatim = parsed.format.spelling.verbatim
    for start, end in parsed.regions("argument"):
        if verbatim and parsed.text.endswith(verbatim.open, 0, start):
            continue
        value = parsed.text[start:end]
        matches = swallowed.finditer(value) if has_tag.search(value) else ()
        if found := next((m for m in matches if not is_mention(value, *m.span())), None):
            message = (
                f"The value {parsed.quote(start, end)} holds {found[0].strip()}, so a tag near it "
                "is probably missing, doubled or misspelled."
            )
            span = start + found.start(), start + found.end()
            yield model_fault("marker_in_value", message, *span)
            return


def _pattern(template: Template) -> str:
    parts = (re.escape(p.strip()) if isinstance(p, str) else r"[^<>\n]{1,256}" for p in template)
    return r"\s*+".join(filter(None, parts))
