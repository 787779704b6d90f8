"""Puts together all that a report holds."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from playground.inputs.reports.headings import end_of_first_post
from playground.inputs.reports.outputs import Shown, shown_in
from playground.inputs.reports.pieces import MAX_PIECES, Piece, pieces_of
from playground.inputs.reports.ranks import Rank
from playground.inputs.reports.report import Block, Fact, Place, Report
from playground.inputs.reports.requests import maybe_as_settings, requests_in
from playground.inputs.reports.roles import role_of
from playground.inputs.reports.setup import read_setup
from playground.model.errors import InputError
from playground.model.secrets import without_secrets

# Each output costs a run in a triage.
MAX_OUTPUTS = 50
# GitHub takes 65,536 characters in a post, so these allow for a long thread with its logs.
MAX_LINES = 50_000
MAX_TAGS = 30_000
MAX_SETUP_CHARACTERS = 300_000
BLANKED = "A key or a token in the report was blanked."

_SCREENSHOT = re.compile(r"!\[[^\]\n]{0,200}\]\(|<img\s|^Image$", re.MULTILINE)
_ATTACHMENT = re.compile(r"/(?:user-attachments/)?files/\d+/([\w.%-]{1,100})")
_MODELFILE_TEMPLATE = re.compile(r'(?s)^TEMPLATE """(.*?)"""', re.MULTILINE)
_MESSAGE = re.compile(r"""["'](?:content|description)["']: ?("(?:[^"\\\n]|\\.)*+")""")


def read_report(source: str) -> Report:
    """Reads any text as a report. `reader.maybe_report` first asks whether it is one."""
    pasted = re.sub(r"\r\n?", "\n", source)
    if pasted.count("\n") > MAX_LINES:
        raise InputError(
            f"This bug report is over the limit of {MAX_LINES:,} lines. Leave out part of its logs."
        )
    if pasted.count("<") > MAX_TAGS:
        raise InputError(
            f"This bug report is over the limit of {MAX_TAGS:,} tags. Shorten its longest output."
        )
    text = without_secrets(pasted)
    pieces = pieces_of(text)
    notes = [BLANKED] * (text != pasted)
    if len(pieces) > MAX_PIECES:
        notes.append(f"Only the first {MAX_PIECES} of the report's blocks were read.")
    bodies: list[tuple[dict[str, Any], Piece]] = []
    shown: list[Shown] = []
    for piece in pieces[:MAX_PIECES]:
        sent = [(body, piece) for body in requests_in(piece)]
        bodies += sent
        if not sent or piece.kind in ("script", "log") or '"output"' in piece.text:
            shown += shown_in(piece)
    if not any(each.role in (None, "actual") and each.rank < Rank.NO_OUTPUT for each in shown):
        # With nothing to hold it against, a reply that works would pass for an all-clear.
        shown = [
            each._replace(role="expected") if _is_a_good_reply(each) else each for each in shown
        ]
    outputs = list(_outputs(shown))
    if len(outputs) > MAX_OUTPUTS:
        notes.append(f"Only {MAX_OUTPUTS} of the report's outputs are listed. Paste another alone.")
    report = Report(
        text,
        {},
        template=next(_templates(pieces, end_of_first_post(text)), None),
        request=_maybe_request(bodies),
        outputs=tuple(outputs[:MAX_OUTPUTS]),
        expected=_distinct(each for each in shown if each.role == "expected"),
        errors=_distinct(e for e in shown if e.rank == Rank.NO_OUTPUT and e.role != "expected"),
        notes=(*notes, *_unread(text)),
    )
    said = {each.block.place for each in shown if each.block.kind == "output"}
    spoken = [
        p.place for p in pieces if p.kind == "template" or (p.kind == "output" and p.place in said)
    ]
    spoken += [Place(*found.span(1)) for found in _MESSAGE.finditer(text)]
    return read_setup(
        report, _blanked(text, spoken)[:MAX_SETUP_CHARACTERS], _maybe_model(bodies, text)
    )


def _is_a_good_reply(shown: Shown) -> bool:
    return shown.role == "working" and shown.rank == Rank.PARSED


def _outputs(shown: list[Shown]) -> Iterator[Block]:
    """The best to diagnose first. A block of several captures is listed once for each."""
    runnable = [each for each in shown if each.role != "expected" and each.rank != Rank.NO_OUTPUT]
    seen = set()
    for each in sorted(runnable, key=lambda each: (each.role == "working", each.rank)):
        if each.block.text not in seen:
            seen.add(each.block.text)
            numbers = range(1, min(each.captures, MAX_OUTPUTS + 1) + 1)
            yield from (each.block._replace(capture=number) for number in numbers)


def _distinct(shown: Iterable[Shown]) -> tuple[Block, ...]:
    blocks: dict[str, Block] = {}
    for each in shown:
        blocks.setdefault(each.block.text, each.block)
    return tuple(blocks.values())


def _maybe_request(bodies: list[tuple[dict[str, Any], Piece]]) -> Fact | None:
    """The first that offers tools. They may also be shown apart from the rest of their request."""
    usable = [(body, piece, read) for body, piece in bodies if (read := maybe_as_settings(body))]
    if not usable:
        return None
    body, piece, (text, _) = next((each for each in usable if each[2][1]), usable[0])
    if body.keys() == {"tools"}:
        alone = [each[0]["tools"] for each in usable if each[0].keys() == {"tools"} and each[2][1]]
        tools = {json.dumps(tool): tool for listed in alone or [[]] for tool in listed}
        rest = next((each[0] for each in usable if "messages" in each[0]), {})
        text = json.dumps({**rest, "tools": list(tools.values())}, ensure_ascii=False)
    return Fact(text, piece.place)


def _maybe_model(bodies: list[tuple[dict[str, Any], Piece]], text: str) -> Fact | None:
    """The model that a request asks for, or else that a reply names."""
    for body, piece in bodies:
        if isinstance(model := body.get("model"), str) and model:
            at = text.find(model, *piece.place)
            return Fact(model, Place(at, at + len(model)) if at >= 0 else piece.place)
    found = re.search(r"""\bmodel["']? ?[:=] ?["']([^"'\s]{1,200})["']""", text)
    return Fact(found[1], Place(*found.span(1))) if found else None


def _templates(pieces: list[Piece], first_post: int) -> Iterator[Fact]:
    """Only a whole one. Reports more often quote a few lines, and comments offer another."""
    for piece in pieces:
        is_a_remedy = role_of(piece.lead, "", "") in ("expected", "working")
        if is_a_remedy or piece.place.start > first_post:
            continue
        inside = _MODELFILE_TEMPLATE.search(piece.text) if "TEMPLATE" in piece.text else None
        text = inside[1] if inside else piece.text
        loops = re.search(
            r"\bfor \w+ in [^%]{0,80}messages|range [^}]{0,80}\.Messages|\.Prompt", text
        )
        if (inside or piece.kind == "template") and loops:
            yield Fact(text, piece.place)


def _unread(text: str) -> Iterator[str]:
    if _SCREENSHOT.search(text):
        yield "The report has an image, which is not read."
    if names := list(dict.fromkeys(_ATTACHMENT.findall(text)))[:5]:
        yield f"The report's attachments are not fetched: {', '.join(names)}."


def _blanked(text: str, places: list[Place]) -> str:
    parts, done = [], 0
    for start, end in sorted(places):
        if end > done:
            parts += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join([*parts, text[done:]])
