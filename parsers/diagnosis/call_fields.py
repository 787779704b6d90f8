"""Names and values that the parser accepted, but that no model would write on purpose."""

import re
from collections.abc import Iterator

from ..definition.syntax.key_value import TOOL_JSON
from ..detection.markers import tags_of
from ..mentions import is_mention
from ..readers.scalars import excerpt
from ..spelling import VALUE, Template, text_of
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


def json_for_tags(parsed: Parsed) -> Iterator[Diagnosis]:
    """Formats whose tags state each value's type allow JSON in their place. The others do not."""
    written = parsed.format.spelling.argument
    if TOOL_JSON not in parsed.states_entered or any(
        getattr(p, "name", "") == "type" for p in written
    ):
        return
    regions = parsed.regions("argument")
    start, end = next((r for r in regions if parsed.text.startswith("{", r.start)), (0, 0))
    message = (
        f"The arguments {parsed.quote(start, end)} are JSON, where {parsed.format.name} has tags. "
        "Chunkscope's parser reads them anyway, but one that looks for the tags finds no arguments."
    )
    yield model_fault("wrong_argument_style", message, start, end)


def markers_in_values(parsed: Parsed) -> Iterator[Diagnosis]:
    """Nothing is escaped between tags, so a tag that is lost or doubled ends up in a value."""
    written = parsed.format.spelling.argument
    tags = [tag for tag in tags_of(parsed.format) if tag in text_of(written)]
    if not tags:
        return
    at = written.index(VALUE)
    opener, closer = (_pattern(side) for side in (written[:at], written[at + 1 :]))
    has_tag = re.compile("|".join(map(re.escape, tags)))
    # A value may hold such a tag, but hardly at its edge, or with the rest of another after it.
    tag = f"(?:{has_tag.pattern})"
    edges = rf"\A\s*+{tag}|{tag}(?:{tag}|\s*+\Z)"
    swallowed = re.compile(rf"{opener}|{closer}(?=\n*+\S[^\n]{{0,80}}?[<>])|{edges}")
    for start, end in parsed.regions("argument"):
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
