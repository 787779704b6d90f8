"""Which engine a report is about, and which of its releases."""

import re
from collections.abc import Iterator
from itertools import islice

from playground.inputs.reports.headings import alone_on_a_line, end_of_first_post
from playground.inputs.reports.report import Fact, Place
from playground.inputs.reports.servers import Server, either, find, find_all, servers

_GOOD = r"\b(?:work(?:s|ed|ing)?|fine|ok|good|pass(?:es|ed)|fixed|correct(?:ly)?|unaffected)\b"
_LEFT_BEHIND = r"\b(?:upgrad|updat|mov)\w+ (?:\S+ )?from\W+(?:\S+[ =]+)?v?$"
_GONE_BACK_TO = r"\b(?:downgrad|roll|revert)\w+ (?:\S+ ){0,2}to\W+(?:\S+[ =]+)?v?$"
_BAD = (
    r"\b(?:br[eo]a?k\w*|fail\w*|bad|regress\w+|bug|since|no longer|not|stopped|still"
    r"|reproduc\w+)\b|n't"
    r"|\b(?:upgrad|updat)\w+ (?:\S+ ){0,3}to\b"
)
_CLAUSE_END = r"[,;(\n]|\. |\b(?:but|and|while|whereas)\b"
_MOVING_TAG = r"[:@ ]+(?:version[: ]+)?(latest|nightly|main|master|dev)\b"
# Enough for any report, and few enough to look at the words around each.
_MOST_MENTIONS = 50


def maybe_server(text: str) -> tuple[Server, Fact] | None:
    """The first post decides, since comments may be about any engine."""
    for part in (text[: end_of_first_post(text)], text):
        votes = {server.engine: sorted(_votes(server, part), reverse=True) for server in servers()}
        best = max(servers(), key=lambda server: sum(vote[0] for vote in votes[server.engine]))
        if votes[best.engine]:
            return best, Fact(best.engine, votes[best.engine][0][2])
    return None


def _votes(server: Server, text: str) -> Iterator[tuple[float, int, Place]]:
    weighted: list[tuple[float, str]] = [
        *((6, alone_on_a_line(heading)) for heading in server.form),
        *((5, pattern) for pattern in (*server.launch, f"{server.image}:")),
        *((3, pattern) for pattern in server.signs),
    ]
    for weight, pattern in weighted:
        if found := find(pattern, text):
            yield (
                weight / (3 if is_about_what_works(found) else 1),
                -found.start(),
                Place(*found.span()),
            )
    for found in islice(find_all(rf"(?<![\w/-])(?:{server.name})(?![a-z_-])", text), 4):
        is_listed = re.match(
            r"(?:==|:? +)\d\S*$", text[found.end() : found.end() + 60].partition("\n")[0]
        )
        is_versioned = re.match(
            r"\W{1,3}(?:version\W{1,3})?[vb]?\d", text[found.end() : found.end() + 20]
        )
        weight = 0.3 if is_listed or is_about_what_works(found) else 1.5 if is_versioned else 1
        if is_versioned or not server.is_a_library:
            yield weight / (4 if server.is_a_library else 1), -found.start(), Place(*found.span())


def _words_around(found: re.Match[str]) -> tuple[str, str]:
    """The rest of its clause, or the label on the line above if it stands alone."""
    text = found.string
    start = found.start("version") if found.groupdict().get("version") else found.start()
    before = re.sub(r":\s+", ": ", text[max(start - 80, 0) : start])
    # Brackets may hold a commit or a word on this release, but a sentence in them is an aside.
    after = re.sub(r"\((\w+)\)", r"\1", text[found.end() : found.end() + 50])
    return re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]


def is_about_what_works(found: re.Match[str]) -> bool:
    before, after = _words_around(found)
    if find(f"{_LEFT_BEHIND}|{_GONE_BACK_TO}", before):
        return True
    words = before if find(f"{_GOOD}|{_BAD}", before) else after
    return bool(find(_GOOD, words) and not find(_BAD, words))


def _spellings(server: Server) -> list[str]:
    """The surest first. In the last but one the name is beside the number, and not in the last."""
    name, number = f"(?:{server.name})", server.number
    between = r"""[ \t*`|:=@(,"'-]|version|server|docker|image|release|build|from|is|\.?__"""
    labelled = r"^[-*| ]{0,8}version[ *:|`]{1,12}|\bversion (?=v)|(?<=[ (`])(?=v0\.)"
    alone = r"(?:\b(?:in|on|to|since|with|using|but)|\.) `?(?:version |(?=v\d|0\.\d+\.\d))"
    return [
        rf"{alone_on_a_line(server.field)}[\s`]{{1,12}}(?:{name} )?(?:version:? )?{number}",
        *(pattern.replace("NUMBER", number) for pattern in server.versions),
        rf"{server.image}:(?:[a-z][a-z\d]+-){{0,3}}{number}",
        rf"^name: {name}\nversion: {number}",
        rf"{name}.{{0,40}}(?:--version|__version__.{{0,4}})\n{number}",
        rf"{name}(?:\[\w+\])?(?:{between}){{1,60}}+{number}",
        rf"(?:{labelled}|{alone}){number}",
    ]


def maybe_version(server: Server, text: str) -> Fact | None:
    """What the server printed counts for more than what a sentence says."""
    spellings, first_post = _spellings(server), end_of_first_post(text)
    candidates = []
    for rank, pattern in enumerate(spellings):
        is_loose = pattern is spellings[-1]
        for found in islice(find_all(pattern, text), _MOST_MENTIONS):
            # A build from source may call itself 0.0.0.
            if found["version"] == "0.0.0" or is_about_what_works(found):
                continue
            if not (is_loose and _is_anothers(found)):
                is_bad = not is_loose and find(_BAD, " ".join(_words_around(found)))
                sureness = min(rank, len(spellings) - 3) if is_bad else rank
                candidates.append(((found.start() > first_post, sureness, found.start()), found))
    if not candidates:
        return None
    found = min(candidates, key=lambda each: each[0])[1]
    return Fact(_as_in_the_index(found["version"]), Place(*found.span("version")))


def _is_anothers(found: re.Match[str]) -> bool:
    """A number with no name beside it may be a client's, or stand under another package."""
    line = found.string[max(found.start() - 40, 0) : found.start()]
    others = r"python|cuda|torch|driver|openai|transformers|rocm|ubuntu|langchain|name: \S+\n"
    return bool(find(others, line)) or found["version"].count(".") == 1


def _as_in_the_index(version: str) -> str:
    version = re.sub(r"[.-]?(post|dev)", r".\1", re.sub(r"[.-]rc", "rc", version.lower()))
    return re.sub(r"^(\d+\.\d+)(?![.\d]*\.\d|\d)", r"\1.0", version)


def notes_on_version(server: Server, version: Fact | None, text: str) -> Iterator[str]:
    if version and "dev" in version.value:
        yield f"{version.value} is a build between releases, so no release is exactly the same."
    elif not version and (tag := find(either([server.image, server.name]) + _MOVING_TAG, text)):
        yield f'The report gives its version as "{tag[1]}", which does not say what was run.'
