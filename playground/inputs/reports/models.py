"""The model that a report is about."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice

from parsers.inspection import all_formats
from playground.inputs.reports.headings import alone_on_a_line
from playground.inputs.reports.report import Fact, Place
from playground.inputs.reports.servers import either, find, find_all, servers

_HUB = r"(?:https?://(?:huggingface\.co|hf\.co|ollama\.com(?:/library)?)/)"
_VALUE = rf"[\s*`|\[\"'-]{{0,12}}{_HUB}?(?P<model>(?!_No response)[\w/][^\n`|,(\]*\"']{{1,100}})"
# A script's variable, or an expression.
_CODE = r" ?(?:[\w.]++[(\[]|[a-z_.]++[,)\s])"
_FIELDS = (
    alone_on_a_line("models?") + _VALUE,
    rf"^[-*| ]{{0,8}}model(?: name| id)?\** ?(?:[:|]|=(?!{_CODE})){_VALUE}",
)
_NOT_A_MODEL = r"\.(?:py|go|jinja|cpp)\b|parser|detector"
_MOST_MENTIONS = 50


def maybe_model(
    text: str, served: Sequence[Fact], asked_for: Fact | None, parsers: Collection[str]
) -> Fact | None:
    """A path such as /model, or an alias, says less than any real name."""
    given = [*served, *_in_fields(text), *filter(None, [asked_for])]
    mentioned = [fact for fact in _mentions(text) if fact.value not in parsers]
    likeliest_first = (
        *(fact for fact in given if find(rf"{_families()}|\w[/:]\w.*\d", fact.value)),
        *(fact for fact in mentioned if find(r"/|\db\b", fact.value)),
        *(fact for fact in mentioned if find(r"\d|-", fact.value)),
        *given,
    )
    return next(iter(likeliest_first), None)


@cache
def _families() -> str:
    """The first word of each name that a format lists."""
    names = (name for format in all_formats() for name in format.models.split(","))
    words = {found[1].lower() for name in names if (found := re.match(r" *([A-Za-z]{3,})", name))}
    return f"(?<![a-z]){either(sorted(words))}(?![a-z])"


def _in_fields(text: str) -> Iterator[Fact]:
    for pattern in _FIELDS:
        if found := find(pattern, text):
            name = re.sub(r"/(?:blob|tree|resolve)/.*| (?:and|or|with|-) .*", "", found["model"])
            start, name = found.start("model"), name.rstrip(". ")
            yield Fact(name, Place(start, start + len(name)))


def _mentions(text: str) -> Iterator[Fact]:
    size = r"(?: \d\.\d)?(?: \d+b\b)?"
    known = rf"(?<![\w./-])(?:[\w.-]{{1,40}}+/)?{_families()}(?:[\w.:-]{{0,80}}\w)?{size}"
    pattern = (
        rf"({known}|(?<=huggingface\.co/)[\w.-]++/[\w.-]*\w)(?![\w`]* (?:tool"
        rf"|reasoning).{{0,9}}parser)"
    )
    others = either([_NOT_A_MODEL, *(server.name for server in servers())])
    for found in islice(find_all(pattern, text), _MOST_MENTIONS):
        if not find(others, found[1]):
            yield Fact(found[1], Place(*found.span(1)))
