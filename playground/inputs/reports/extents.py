"""Where a command, a value, a script or a log ends, when no fence says so.

Each function takes the offset at which the thing may start, and gives the offset of its end.
"""

import re

from playground.inputs.forms.literals import maybe_listed_chunk
from playground.inputs.forms.log_lines import is_a_log_line, unprefixed
from playground.inputs.reports import markers
from playground.inputs.reports.headings import is_known_heading

_PROMPT = r"(?:\(\w+\) )?(?:[\w.-]+@[\w.-]+[^\n$#%]{0,80}[$#%]|[$❯%]|>>>|PS [^\n>]{1,80}>) "
_PROGRAM = (
    r"(?:sudo |\w+=\S+ ){0,8}(?:curl(?:\.exe)? +(?:[-\"'\\$]|http|localhost|\d)|docker (?:run|exec)"
    r"|(?:uv )?pip3? (?:install|show|list|freeze)|python[\d.]* (?:-|\S+\.py)|export \w+=|cat .*<<"
    r"|\w+ serve\b|\S*-(?:server|cli)(?:\.exe)? +[-\\])"
)
_COMMAND = re.compile(f"{_PROMPT}|{_PROGRAM}")
_SHELL_LINE = re.compile(r"""(?:[^\n'"\\]|\\ *\n|\\.|'[^']*+'|"(?:[^"\\]|\\[\s\S])*+")*+""")
_HEREDOC = re.compile(r"""<<-? ?["']?(\w+)""")
_BRACKET_OR_STRING = re.compile(
    r"""[\[\]{}()]|"{3}[\s\S]*?(?:"{3}|\Z)|'{3}[\s\S]*?(?:'{3}|\Z)"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|(?<!\S)(?:#|//) .*|\n"""
)
_GOES_ON = re.compile(r"""\n*+(?:[ \t"'\[\]{}()#<]|\.\.\.|//|\w+[=(])""")
_STATEMENT = re.compile(
    r"(?:import [\w.]+(?: as \w+|(?:, \w+)+)?;?$|from [\w.]+ import |(?:async )?def \w+\(|@\w+[.(]"
    r"|class \w+[(:]|[\w.]+(?:, \w+)*(?:: [\w\[\], ]+)? = \S|[a-z_]+=[\[{]|(?:const|let) \w+ =)",
    re.MULTILINE,
)
_NEXT_STATEMENT = re.compile(
    r"\n*+(?:[ \t]+\S|#(?!#| ?(?i:expected|actual|output))|(?:await )?(?:[a-z_][\w.]*[(\[]"
    r"|\w+\(\)\.)|assert "
    r"|(?:async )?(?:for|if|elif|while|with|try|else|except|finally)\b.*:$)",
    re.MULTILINE,
)
_VALUE = re.compile(r"""\{\s*+["'/]|\[\s*+[{"']|\[?[A-Za-z_][\w.]*\(\s*+\w+=|"\w+": ?[\[{"]""")
_EVENTS = re.compile(r"(?:\s*+(?:(?:data|event):.*+|\.\.\.$|…$|: ?ping.*+))++", re.MULTILINE)
_BULLET = r"(?:[-*]|\d{1,4}[.)]|[\w ]{0,12}\d:) "
_LISTED = re.compile(rf"""(?m)(?:\n? {{0,8}}{_BULLET}(?:`[^`\n]*+`|".*"|'.*')$){{2,500}}+""")
_LONGEST_CHUNK = 32
_TEMPLATE = re.compile(r'\{%|\{#|\{\{[- ]|TEMPLATE "')
_TEMPLATE_TAG = re.compile(r"\{[%{#]|[%#]\}")
_DIFF = re.compile(r"(?:diff -{2}git |--- a/|@@ -\d).*+(?:\n+(?:[-+ @]|index |diff ).*+)*+")
_ERROR = re.compile(
    r"\w*(?:Error|Exception)(?: code)?: |(?i:delta[_ ]text)[:=]|\[GIN\] |Parsing (?:input|chat)"
)
# A template may have this many lines of plain text between two tags.
_MOST_LINES_UNTAGGED = 25


def line_end(text: str, start: int) -> int:
    end = text.find("\n", start)
    return len(text) if end < 0 else end


def maybe_command(text: str, start: int) -> int | None:
    if not _COMMAND.match(text[start : start + 400]):
        return None
    end = _SHELL_LINE.match(text, start).end()  # type: ignore[union-attr]
    first_line = line_end(text, start)
    # An apostrophe in a body that is quoted with them leaves the shell's quotes unpaired.
    if (body := text.find("'{", start, max(end, first_line))) >= 0:
        end = max(end, brackets_end(text, body + 1)) if text[end : end + 1] == "'" else end
        end = min(end, _SHELL_LINE.match(text, line_end(text, brackets_end(text, body + 1))).end())  # type: ignore[union-attr]
    end = line_end(text, end)
    if heredoc := _HEREDOC.search(text, start, end):
        closer = re.compile(rf"\n[ \t]*{heredoc[1]}\b").search(text, heredoc.end())
        return max(end, closer.end()) if closer else len(text)
    return end


def brackets_end(text: str, start: int) -> int:
    """The end of the line on which its brackets are closed, or on which it is cut off."""
    depth = 0
    for found in _BRACKET_OR_STRING.finditer(text, start):
        if found[0] == "\n" and (
            depth <= 0 or not _GOES_ON.match(text, found.start(), found.end() + 200)
        ):
            return found.start()
        depth += (found[0] in ("[", "{", "(")) - (found[0] in ("]", "}", ")"))
    return len(text)


def maybe_value(text: str, start: int) -> int | None:
    return brackets_end(text, start) if _VALUE.match(text, start) else None


def maybe_tagged_value(text: str, start: int) -> int | None:
    """A call between tags that no format has."""
    opener = re.compile(r'<([\w:-]{2,40})>\s*+(?=\{\s*+")').match(text, start)
    if not opener or markers.marker().match(text, start):
        return None
    end = value_end(text, opener.end())
    closer = re.compile(rf"\s*+</{opener[1]}>").match(text, end)
    return closer.end() if closer else end


def maybe_listed_chunks(text: str, start: int) -> int | None:
    """A chunk on each line, and not a list of markers or of whole outputs."""
    if not (found := _LISTED.match(text, start)):
        return None
    chunks = [maybe_listed_chunk(line.rstrip()) or "" for line in found[0].split("\n")]
    is_cut = not markers.has_a_call(chunks[0]) or len(chunks[0]) < _LONGEST_CHUNK
    return found.end() if is_cut and markers.has_a_call("".join(chunks)) else None


def maybe_events(text: str, start: int) -> int | None:
    found = _EVENTS.match(text, start) if text.startswith(("data:", "event:"), start) else None
    return found.end() if found else None


def maybe_script(text: str, start: int) -> int | None:
    if not _STATEMENT.match(text, start):
        return None
    end = brackets_end(text, start)
    while end < len(text):
        following = re.compile(r"\n*").match(text, end).end()  # type: ignore[union-attr]
        if not (_NEXT_STATEMENT.match(text, end) or _STATEMENT.match(text, following)):
            break
        end = brackets_end(text, following)
    return end


def maybe_template(text: str, start: int) -> int | None:
    if not _TEMPLATE.match(text, start):
        return None
    end = at = line_end(text, start)
    untagged = 0
    while at < len(text) and untagged < _MOST_LINES_UNTAGGED:
        line = text[at + 1 : (at := line_end(text, at + 1))]
        if is_known_heading(line) or re.search(r"(?i)(?:output|response|get|got|returns):$", line):
            break
        untagged += 1
        if _TEMPLATE_TAG.search(line) or line == '"""':
            end, untagged = at, 0
    return end


def maybe_diff(text: str, start: int) -> int | None:
    return found.end() if (found := _DIFF.match(text, start)) else None


def _is_logged(line: str) -> bool:
    return is_a_log_line(line := unprefixed(line)) or _ERROR.match(line) is not None


def maybe_log(text: str, start: int) -> int | None:
    end = line_end(text, start)
    if not _is_logged(text[start:end]):
        return None
    while end < len(text):
        line = text[end + 1 : (following := line_end(text, end + 1))]
        goes_on = line.startswith((" ", "\t", "{", "}", "...")) or markers.marker().match(line)
        if not (goes_on or _is_logged(line) or unprefixed(line) != line):
            break
        end = following
    return end


def value_end(text: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`."""
    depth = 0
    for found in _BRACKET_OR_STRING.finditer(text, start):
        depth += (found[0] in ("[", "{", "(")) - (found[0] in ("]", "}", ")"))
        if depth <= 0:
            return found.end()
    return len(text)
