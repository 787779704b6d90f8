"""The output that is quoted in a log or an object of no known form, as in a reporter's prints."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from playground.inputs.forms.literals import QUOTED, unquoted
from playground.inputs.reports import markers
from playground.inputs.reports.bare_outputs import output_end

_NAMED_STRING = re.compile(rf"""\b(\w{{1,40}}+)["']? ?[:=] ?b?({QUOTED})""")
_INPUTS_NAME = re.compile(
    r"(?i)prompt|template|grammar|format|request|stop|trigger|regex|pattern|diff"
)
_CONVERSATION = re.compile(r"""\brole["']? ?[:=] ?["'](?:user|system)""")
_OUTPUTS_NAME = re.compile(
    r"(?i)\b(?:\w{0,16}(?:output|text|content|message|response|completion)|raw"
    r"|input with format [\w .-]{1,40}) ?[:=]\s"
)
# A line that starts with a time, a level or a function's name, or repeats llama.cpp's words.
_NEXT_RECORD = (
    r"\n(?=\[?\d{2}|\d+\.\d\d\.|\(\w+ pid|(?:DEBUG|INFO|WARNING|ERROR|srv|slot|Pars\w+) )"
)
_MOST_RECORDS = 2_000
_IN_A_STRING = re.compile(r"""[=:(] ?\[?[bfr]?(?:"[^"]*+|'[^']*+)$""")
_STRING_ALONE = re.compile(rf"(?m)^ *+({QUOTED}) *+$")
# A token is a few characters long, and an output with a call is far longer.
_LONGEST_CHUNK = 16


def is_in_a_string(use: re.Match[str]) -> bool:
    start = max(use.start() - 300, 0)
    start = use.string.rfind("\n", start, use.start()) + 1 or start
    alone = _STRING_ALONE.match(use.string, start)
    return bool(alone or _IN_A_STRING.search(use.string, start, use.start()))


def quoted_outputs(log: str) -> list[str]:
    """Each as a paste. A log may show one output again and again as it grows."""
    found = list(dict.fromkeys(_quoted(log)))
    return [text for text, later in pairwise([*found, ""]) if not later.startswith(text)]


def _quoted(log: str) -> Iterator[str]:
    """Short strings that go by one name are the chunks of one output."""
    lines = log.split("\n")
    kept = "\n".join(line for line in lines if not _is_an_input(line))
    if len(kept) < len(log) and log.lstrip().startswith(("{", "[")) and _CONVERSATION.search(log):
        return
    by_name = defaultdict(list)
    for string in _NAMED_STRING.finditer(kept):
        if not _INPUTS_NAME.search(string[1]):
            by_name[string[1]].append(unquoted(string[2]))
    by_name[""] = [unquoted(string) for string in _STRING_ALONE.findall(kept)]
    for texts in by_name.values():
        if len(texts) > 2 and median(map(len, texts)) < _LONGEST_CHUNK:
            yield from [json.dumps(texts, ensure_ascii=False)] * markers.has_a_call("".join(texts))
        else:
            yield from filter(markers.has_a_call, texts)
    # A prompt or a template that was logged with its line breaks has samples of calls.
    for record in re.split(_NEXT_RECORD, log)[-_MOST_RECORDS:] if kept == log else ():
        use = markers.maybe_first_use(record)
        name = (
            use
            and not is_in_a_string(use)
            and _OUTPUTS_NAME.search(record, 0, min(use.start(), 300))
        )
        if use and name:
            yield record[name.end() : output_end(record, use)].strip()


def _is_an_input(line: str) -> bool:
    return bool(markers.is_a_prompt(line) or "{%" in line or _CONVERSATION.search(line))
