"""The command that started the server, and its flags in any of their spellings."""

import re
from collections.abc import Iterator
from itertools import islice

from parsers.inspection import all_formats
from playground.inputs.reports.extents import line_end
from playground.inputs.reports.headings import end_of_first_post
from playground.inputs.reports.report import Fact, Place
from playground.inputs.reports.servers import Server, find, find_all
from playground.inputs.reports.versions import is_about_what_works

# Between a flag and its value in a shell, a JSON list or a YAML list.
_BETWEEN = r"""(?:=|["']?,?(?:[ \t]|[\\^`]? *\n[ \t>]*+(?:- )?){1,40}+|["'],)"""
_VALUE = r"""(?:"(?!-)([^"\n]*)"|'(?!-)([^'\n]*)'|((?:-\d|[^\s"'`\\^,\]-])[^\s"'`,\]]*))"""
_FLAG = re.compile(rf"""(?<![^\s"'`\[(,])--?([a-zA-Z][\w.-]*+)(?:{_BETWEEN}{_VALUE})?""")
_FLAG_LINE = re.compile(r"""[ \t>]*+(?:- )?["']?--?[a-zA-Z]""")
_ITEM_LINE = re.compile(r"""[ \t>]*+(?:- \S++|"[^"]*+",?) *$""")
# The settings that bear on parsing, which are looked for outside a command too.
_SETTINGS = (
    "tool-call-parser reasoning-parser enable-auto-tool-choice chat-template chat-template-file"
    " tool-parser-plugin reasoning-format jinja no-jinja model model-path model-tag"
)
_SWITCHES = ("enable-auto-tool-choice", "jinja", "no-jinja")
_WORDS = (
    r"(?i)none|null|false|is|was|and|or|to|the|a|in|on|for|with|flag|option|set|but|it|as|that|of"
    r"|does|has|at|so|if|when|argument|value|parser|enabled|str|args\..*|self\..*|[$<{.].{0,2}|[$<{].*"
)
_PARSING_FLAG = r"--(?:tool.call.parser|reasoning.parser|jinja)"
_IN_ANY_COMMAND = {"model", "model-path", "port", "m"}
_MOST_CANDIDATES = 20
_LONGEST_COMMAND = 10_000


def maybe_command(server: Server | None, text: str) -> tuple[Fact, dict[str, Fact]] | None:
    """Of several commands, the first that names a parser and is not said to work."""
    launches = [*server.launch, server.image] if server else []
    first_post = end_of_first_post(text)
    candidates = []
    for pattern in [*launches, _PARSING_FLAG]:
        for found in islice(find_all(pattern, text), _MOST_CANDIDATES):
            start, end = _extent(text, found)
            is_launch = pattern in launches
            flags = _flags_in(text, found.end() if is_launch else start, end)
            if model := found.groupdict().get("model"):
                flags = {"": Fact(model, Place(*found.span("model"))), **flags}
            # A container's arguments are a whole command too, and a flag in a sentence is not.
            if flags and (is_launch or (len(flags) > 2 and flags.keys() & _IN_ANY_COMMAND)):
                is_aside = (start > first_post, is_about_what_works(found))
                says_less = (not any("parser" in name for name in flags), len(flags) < 2)
                order = (*is_aside, *says_less, not is_launch, start)
                candidates.append((order, Fact(text[start:end], Place(start, end)), flags))
    return min(candidates, key=lambda each: each[0])[1:] if candidates else None


def _extent(text: str, anchor: re.Match[str]) -> tuple[int, int]:
    floor = max(anchor.start() - _LONGEST_COMMAND, 0)
    start = text.rfind("\n", floor, anchor.start()) + 1 or floor
    end = min(line_end(text, anchor.end()), anchor.end() + _LONGEST_COMMAND)
    if (
        text.count("`", start, anchor.start()) % 2
        and (closer := text.find("`", anchor.end(), end)) > 0
    ):
        return text.rfind("`", start, anchor.start()) + 1, closer
    while start > floor:
        above = text.rfind("\n", floor, start - 1) + 1 or floor
        if not _continues(text[above : start - 1], text[start : line_end(text, start)]):
            break
        start = above
    line = text[start:end].rpartition("\n")[2]
    while end < min(len(text), start + _LONGEST_COMMAND):
        following = text[end + 1 : line_end(text, end + 1)]
        if not _continues(line, following):
            break
        line, end = following, end + 1 + len(following)
    return end - len(text[start:end].lstrip(" \t$>")), end


def _continues(line: str, following: str) -> bool:
    if "```" in line or "```" in following or not line.strip():
        return False
    if line.rstrip().endswith(("\\", " ^", " `")) or _FLAG_LINE.match(following):
        return True
    return bool(_ITEM_LINE.match(following) and (_FLAG_LINE.match(line) or _ITEM_LINE.match(line)))


def _flags_in(text: str, start: int, end: int) -> dict[str, Fact]:
    flags = {}
    for found in _FLAG.finditer(text, start, end):
        name = found[1].replace("_", "-").rstrip(".")
        if found.lastindex == 1 or name in _SWITCHES:
            flags[name] = Fact("", Place(*found.span(1)))
        else:
            flags[name] = _fact(found, found.lastindex or 0)
    return flags


def _fact(found: re.Match[str], group: int) -> Fact:
    value = found[group].rstrip(".;:)\\*")
    return Fact(value, Place(found.start(group), found.start(group) + len(value)))


def resolved(fact: Fact, text: str) -> Fact:
    """A shell variable's value, if the report gives it one."""
    if not (variable := re.fullmatch(r"\$\{?(\w{1,64})(?::-([^}]+))?\}?", fact.value)):
        return fact
    found = re.search(rf"\b{variable[1]}(?:=|: ){_VALUE}", text)
    return (
        _fact(found, found.lastindex or 0)
        if found
        else fact._replace(value=variable[2] or fact.value)
    )


def stated_settings(text: str) -> dict[str, Fact]:
    """As a flag in a sentence, a key in a file or a log, or a keyword in Python."""
    first_post = end_of_first_post(text)
    settings = {}
    for name in _SETTINGS.split():
        found = list(islice(_statements(name, text), _MOST_CANDIDATES))
        if found:
            settings[name] = min(
                found, key=lambda each: (each[0].start() > first_post, is_about_what_works(each[0]))
            )[1]
    return settings


def _statements(name: str, text: str) -> Iterator[tuple[re.Match[str], Fact]]:
    words = name.replace("-", "[-_]")
    if name in _SWITCHES:
        for found in find_all(rf"""--{words}\b|\b{words}["']? ?[:=] ?true""", text):
            if not find(
                r"(?:without|no|not|omit\w*|remov\w+)\W+(?:\w+\W+)?\Z",
                text[max(found.start() - 24, 0) : found.start()],
            ):
                yield found, Fact("", Place(*found.span()))
        return
    patterns = [rf"--{words}{_BETWEEN}{_VALUE}", rf"""(?<![a-z-]){words}["']? ?[:=] ?{_VALUE}"""]
    if name == "model":
        patterns[1] = rf"""(?:args|engine|LLM)\b.{{0,400}}?(?<![\w-])model["']? ?[:=] ?{_VALUE}"""
    for pattern in patterns:
        for found in islice(find_all(pattern, text), 10 * _MOST_CANDIDATES):
            if is_a_value((fact := _fact(found, found.lastindex or 0)).value):
                yield found, fact
    if name.endswith("-parser"):
        yield from _parsers_in_words(name, text)


def is_a_value(text: str) -> bool:
    return bool(text) and not re.fullmatch(_WORDS, text)


def _parsers_in_words(name: str, text: str) -> Iterator[tuple[re.Match[str], Fact]]:
    """A sentence has no syntax to go by, so it must use a name that some engine has."""
    engines = [each for format in all_formats() for each in format.engines.values()]
    if name == "reasoning-parser":
        kind, known = "reasoning[ -]parser", {each[1] for each in engines}
    else:
        kind = r"(?:tool(?:[ -]call(?:ing)?)?[ -]|(?<!reasoning.))parser"
        known = {parser for each in engines for parser in each.tool_parsers}
        for found in re.finditer(r"(?m)^[ \t]*PARSER (\S+)", text):
            yield found, _fact(found, 1)
    for pattern in (
        rf"\b{kind}[*`:| ]+(?:is |set to )?`?([\w.-]++)",
        rf"(?<![\w.-])([\w.-]++)[`\"']? {kind}\b",
        rf"\b(\w+?)_{name.partition('-')[0]}_parser\b",  # The name of its file.
    ):
        for found in find_all(pattern, text):
            fact = _fact(found, 1)
            word = fact.value.lower()
            # "The GLM parser" is whichever one that family has for the model.
            is_a_family = word != fact.value and sum(str(k).startswith(word) for k in known) > 1
            if word in known and not is_a_family:
                yield found, fact._replace(value=word)
