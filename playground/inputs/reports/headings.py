"""The lines that give a report its shape: headings, and what GitHub puts around a post."""

import re
from functools import cache

from playground.inputs.reports.servers import either, servers

# Any tracker's form may have these, and so may a report that was written freely.
FORM = (
    r"describe the (?:issue|problem)|(?:bug|problem|issue) (?:description|report)"
    r"|(?:(?:steps|how) )?to reproduce|(?:minimal )?repro(?:duction|ducer)?(?: steps)?"
    r"|(?:expected|actual|observed|current) (?:behaviou?r|results?|output|response)|expected|actual"
    r"|what happened\??|what did you expect(?: to happen)?\??|relevant log output|system info"
    r"|environment|checklist|additional context"
)
# These head other documents too.
_PLAIN = (
    r"os|gpu|cpu|hardware|operating systems?|models?|command line|summary|description|versions?"
    r"|logs?|root cause|(?:suggested|proposed|possible) (?:fix|solution)|workaround|impact|notes?"
    r"|activity|metadata|assignees|labels"
)
_AGO = r"(?:on \w{3} \d|\w+ \w+ ago|last \w+|yesterday|\w{3} \d\d?, \d{4})"
COMMENT = (
    rf"^(?:\S{{1,48}} )?commented(?: {_AGO}.{{0,40}}|:)?$|^author:\t.*\nassociation:\t"
    r"|^\S{1,48} · comment · "
)
CHROME = (
    rf"^(?:\S{{1,48}} )?opened (?:this issue|{_AGO})|^(?:title|state|labels|association):\t"
    r"|^(?:new issue|issue body actions|sign up for free to join this conversation.*)$"
    r"|^(?:# |title:\s)?(?:\[(?:bug|usage|issue|regression)\]|(?:eval |misc\. )?bug: )"
    rf"|{COMMENT}"
)


def alone_on_a_line(words: str) -> str:
    """With or without Markdown's signs, an emoji or a colon."""
    return rf"^[^\w\n\"'<{{(\[]{{0,10}}(?P<words>{words})[*_: ]{{0,6}}$"


def trackers_own() -> str:
    """With the first heading of GitHub's own template."""
    return either(["describe the bug", *(each for server in servers() for each in server.form)])


@cache
def _known() -> re.Pattern[str]:
    words = either([FORM, _PLAIN, trackers_own()])
    return re.compile(f"{alone_on_a_line(words)}|{CHROME}", re.IGNORECASE)


def is_known_heading(line: str) -> bool:
    return len(line) < 200 and _known().match(line) is not None


def maybe_heading(line: str) -> str | None:
    """The words of a line that starts a section."""
    line = line.strip()
    if len(line) > 200:
        return None
    if marked := re.fullmatch(r"#{1,6} (.+)|\*\*([^*]+)\*\*:?|.*<summary>(.+)</summary>.*", line):
        return re.sub(r"</?\w+>|[*`]", "", marked[marked.lastindex or 0]).strip(" #:")
    return line.strip("#*_: ") if is_known_heading(line) else None


def end_of_first_post(text: str) -> int:
    """GitHub's older pages say "commented" above the first post too, right after "opened"."""
    comments = re.finditer(COMMENT, text, re.IGNORECASE | re.MULTILINE)
    first = next(comments, None)
    before = text[: first.start()] if first else ""
    if not before.strip() or "opened this issue" in before:
        first = next(comments, None)
    return first.start() if first else len(text)
