"""Where a model's output ends, when it stands among prose with no fence."""

import re

from playground.inputs.reports import markers
from playground.inputs.reports.extents import brackets_end, line_end
from playground.inputs.reports.headings import is_known_heading
from playground.inputs.reports.roles import is_a_label

_BLANKS = re.compile(r"\s*+")
_JSON_FOLLOWS = re.compile(r'[\s\w.:-]{0,80}?(?=[{\[]\s*+["{\w])')
_SENTENCE = re.compile(r"[A-Z][a-z']*+,?(?: \S++){2,}+(?<=[.?!])")
_PARAGRAPH_END = re.compile(r"\n[ \t]*\n|\n[ \t]*```|\Z")


def output_end(text: str, first: re.Match[str]) -> int:
    """It goes on from marker to marker, for as long as what lies between can be the model's."""
    last = first
    for found in markers.marker().finditer(text, first.end()):
        if not _goes_on(text, last, found):
            break
        last = found
    if markers.is_closer(last[0]) and not markers.is_about_thinking(last[0]):
        return last.end()
    return _open_end(text, last)


def _goes_on(text: str, last: re.Match[str], following: re.Match[str]) -> bool:
    between = text[last.end() : following.start()]
    is_closed = markers.is_closer(last[0])
    # A name or a format's own punctuation, but not a word such as "or".
    glue = between.strip()
    if len(glue) < 80 and re.fullmatch(r"\S*", glue) and not (glue.isalpha() and glue != between):
        return not is_a_label(glue) and not between.endswith(("`", "```\n"))
    lines = between.split("\n")
    if not is_closed and markers.is_closer(following[0]):
        # An argument may be a whole document. A closer that a sentence mentions ends nothing.
        is_mentioned = len(lines) > 3 and re.search(r"\w $|`$", lines[-1][-3:])
        is_fenced = between.count("```") % 2 == 1
        return not (is_fenced or (is_mentioned and not between.endswith("```")))
    if any(is_a_label(line) or is_known_heading(line) for line in lines[1:]):
        return False
    if len(lines) == 1:
        is_tight = between[0].isalnum() or markers.is_about_thinking(last[0])
        return is_tight or not is_closed or markers.is_closer(following[0])
    if markers.is_closer(following[0]) and lines[0].strip() and len(lines) < 4:
        return markers.is_used(following)  # The last closer was part of a value.
    if markers.is_about_thinking(last[0]):
        return markers.is_used(following) and "```" not in between
    return (
        not is_closed
        and "\n\n" not in between
        and "```" not in between
        and markers.is_used(following)
    )


def _open_end(text: str, last: re.Match[str]) -> int:
    """After a marker that nothing closes come its arguments, or else one paragraph."""
    if not markers.is_closer(last[0]) and (value := _JSON_FOLLOWS.match(text, last.end())):
        return brackets_end(text, value.end())
    end = last.end()
    start = _BLANKS.match(text, end).end()  # type: ignore[union-attr]
    limit = _PARAGRAPH_END.search(text, start).start()  # type: ignore[union-attr]
    while start < limit:
        line = text[start : (stop := line_end(text, start))]
        if is_known_heading(line) or is_a_label(line) or line.startswith(("```", "##")):
            break
        # A copied page has no blank line between a block and the sentence after it.
        has_begun = end > last.end() or not markers.is_about_thinking(last[0])
        if has_begun and text[start - 1] == "\n" and _SENTENCE.fullmatch(line):
            break
        end, start = stop, stop + 1
    return end
