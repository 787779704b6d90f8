"""What a piece of a report shows: an output, a stream, a response, an error, or none of them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parsers.inspection import maybe_best_detection
from playground.inputs.forms.literals import QUOTED, unquoted
from playground.inputs.paste import Paste
from playground.inputs.reader import read_capture
from playground.inputs.reports import markers
from playground.inputs.reports.bare_outputs import output_end
from playground.inputs.reports.pieces import Piece
from playground.inputs.reports.report import Block, BlockKind
from playground.inputs.reports.roles import Role, role_of
from playground.inputs.reports.scripts import outputs_in_script
from playground.model.errors import InputError

# From the best to diagnose to the worst. An error that quotes nothing cannot be run at all.
RAW, LEAKED, PARSED, PARTIAL, PLAIN, UNREAD, NO_OUTPUT = range(7)

_ERROR = re.compile(r"(?i)error|exception|traceback|\bfailed|panic|terminate called")
_SOURCE = re.compile(
    r"(?m)\A\s*(?:(?:if|elif|for|while|def|class|return|func|auto|const|static|self\.)\b.*[:{;)]$"
    r"|[\w.]+ :?= |[-+] {2,}\S|root ::=|FROM \S+$)|\{%-? (?:if|for|set) |\{\{-? (?:if|range) "
)
_NAMES_AN_OUTPUT = re.compile(
    r"(?i)\b(?:raw|model(?:'s)?|generated|actual) (?:\w+ )?(?:output|text|response"
    r"|completion|reply)"
    r"|\bmodel (?:\w+ )?(?:outputs|emit|generat|wr[io]te|produc|return|answer|repl|respond|sa[iy])"
)
_NAMES_AN_INPUT = re.compile(
    r"(?i)\b(?:prompt|template|grammar|regex|source|patch)(?: (?:is|was|says|looks like"
    r"|I use))?\W*$"
)
_SKETCH = re.compile(r"[>{\[] ?(?:\.\.\.|…) ?[<}\]]|<function-name>|(?:function|tool)_name\b")
_LOGGED_STRING = re.compile(rf"""(\w{{1,40}}+)["']? ?[:=] ?({QUOTED})""")
_LOGGED_INPUT = re.compile(
    r"(?i)prompt|template|grammar|format|messages|request|stop|trigger|regex"
)
_LOGGED_OUTPUT = re.compile(r"(?i)(?:output|text|content|message|response|completion|raw)\w*: ?$")
# Detection is given only the start of a long output.
_LONGEST_SAMPLE = 20_000


class Shown(NamedTuple):
    block: Block
    role: Role | None
    rank: int
    captures: int = 1


def shown_in(piece: Piece) -> Iterator[Shown]:
    role = role_of(piece.lead, piece.trail, piece.heading)
    label = piece.lead.rpartition(". ")[2].rstrip(":： ")[-120:] or piece.heading
    if piece.kind == "script":
        texts = list(outputs_in_script(piece.text))
        for text, name in texts:
            is_expected = re.search("(?i)expect|want", name)
            block = Block("output", text, piece.place, name or label)
            yield Shown(block, "expected" if is_expected else "actual", _rank_of_script(text))
        # An assignment may also be how a client printed a reply.
        if texts or "\n" in piece.text:
            return
    if piece.kind not in ("command", "template", "source"):
        for kind, text, rank, captures in _readings(piece, role):
            worst = max(rank, PARTIAL) if piece.is_inline and rank > RAW else rank
            yield Shown(Block(kind, text, piece.place, label), role, worst, captures)


def _rank_of_script(text: str) -> int:
    return _rank_of_raw(read_capture(text).text if text.startswith('["') else text)


def _readings(piece: Piece, role: Role | None) -> Iterator[tuple[BlockKind, str, int, int]]:
    text = piece.text
    try:
        paste = read_capture(text)
    except InputError:
        paste = None
    if paste and not paste.trace and (kind := _maybe_servers(paste, text)):
        yield kind, text, _rank_of_capture(paste), paste.captures
    elif piece.kind == "log" or paste is None or (paste.findings and piece.kind == "value"):
        quoted = list(dict.fromkeys(_quoted_outputs(text)))
        yield from (("output", each, _rank_of_raw(each), 1) for each in quoted)
        if paste and paste.findings and not quoted:
            yield "stream" if "data:" in text else "response", text, UNREAD, 1
        elif not quoted and (piece.kind == "log" or paste is None or _ERROR.search(text)):
            yield "error", text, NO_OUTPUT, 1
    elif (rank := _maybe_rank_of_text(piece, paste, role)) is not None:
        yield "error" if rank == NO_OUTPUT else "output", text, rank, 1


def _maybe_servers(paste: Paste, text: str) -> BlockKind | None:
    """Which of a server's forms the paste readers found, going only by what they return."""
    if paste.deltas is None and any(each.kind == "server_error" for each in paste.findings):
        return "error"
    if paste.deltas is None and paste.finish_reason is None and not paste.cuts:
        return None
    if paste.deltas is None and text.lstrip().startswith(("[", '"', "'")) and "choices" not in text:
        return "output"
    is_stream = re.search(r"""(?m)^\W*data:|\bdelta\b|["']done["']: ?[fF]|Chunk\(""", text)
    return (
        "stream"
        if is_stream or (paste.deltas is None and len(paste.cuts or ()) > 1)
        else "response"
    )


def _rank_of_capture(paste: Paste) -> int:
    if paste.deltas is None:
        return min(_rank_of_raw(paste.text), PARSED if paste.findings else PLAIN)
    return LEAKED if markers.looks_like_output(paste.text) else PARSED


def _rank_of_raw(text: str) -> int:
    best = maybe_best_detection(text[:_LONGEST_SAMPLE])
    if is_shortened(text) or _SKETCH.search(text[:200]):
        return PARTIAL
    if best and (best.calls or best.damage):
        return RAW
    return LEAKED if markers.looks_like_output(text) else PARTIAL if best else PLAIN


def is_shortened(text: str) -> bool:
    """Whether the reporter left part of it out."""
    gap = r"(?:\(\.\.\.\)|\[\.\.\.\]|…|[\[(<](?:truncated|snip)[\])>])"
    return re.search(rf"(?m)^ *{gap} *$|(?:{gap}|[^\w.]\.\.\.)\s*\Z", text) is not None


def _maybe_rank_of_text(piece: Piece, paste: Paste, role: Role | None) -> int | None:
    text = paste.text
    use = markers.maybe_first_use(text) or markers.maybe_unmarked_call(text)
    before = text[: use.start()] if use else text
    if markers.is_a_prompt(text) or _SOURCE.search(before) or _NAMES_AN_INPUT.search(piece.lead):
        return None
    words = re.sub(r"\W", "", markers.marker().sub("", text))
    rank = _rank_of_raw(text) if words else None
    if piece.is_inline:
        return rank if rank == RAW else None
    if rank != PLAIN:
        return rank
    if paste.findings:
        return UNREAD
    if role == "expected" or _NAMES_AN_OUTPUT.search(f"{piece.heading}. {piece.lead}"):
        return PLAIN
    return NO_OUTPUT if _ERROR.search(text[:2_000]) and len(text) < 5_000 else None


def _quoted_outputs(log: str) -> Iterator[str]:
    """What a log of no known form, such as the reporter's own prints, quotes of the output."""
    if markers.is_a_prompt(log) or "{%" in log:
        log = "\n".join(
            line for line in log.split("\n") if not (markers.is_a_prompt(line) or "{%" in line)
        )
        is_safe = False
    else:
        is_safe = True
    found = False
    for string in _LOGGED_STRING.finditer(log):
        if markers.maybe_first_use(text := unquoted(string[2])) and '"messages"' not in log:
            found = True
            if not _LOGGED_INPUT.search(string[1]) and markers.marker().sub("", text).strip():
                yield text
    use = None if found or not is_safe else markers.maybe_first_use(log)
    if use and _LOGGED_OUTPUT.search(log[max(use.start() - 40, 0) : use.start()].rstrip()):
        yield log[use.start() : output_end(log, use)]
