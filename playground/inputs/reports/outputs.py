"""What a piece of a report shows: an output, a stream, a response, an error, or none of them."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from playground.inputs.paste import Paste
from playground.inputs.reader import read_capture
from playground.inputs.reports import markers
from playground.inputs.reports.loose_values import maybe_value_at
from playground.inputs.reports.pieces import Piece
from playground.inputs.reports.printed_fields import maybe_printed_reply
from playground.inputs.reports.quoted_outputs import is_in_a_string, quoted_outputs
from playground.inputs.reports.ranks import Rank, rank_of_capture, rank_of_text
from playground.inputs.reports.report import Block, BlockKind
from playground.inputs.reports.roles import Role, role_of
from playground.inputs.reports.scripts import outputs_in_script
from playground.model.errors import InputError

_ERROR = re.compile(r"(?i)error|exception|traceback|\bfailed|panic|terminate called")
_STARTS_AS_SOURCE = re.compile(
    r"\s*+(?:(?:if|elif|for|while|def|class|return|func|auto|const|static|self\.)\b.*[:{;)]$"
    r"|[\w.]+ :?= |[-+] {2,}+\S|root ::=|FROM \S+$)",
    re.MULTILINE,
)
_TEMPLATE_TAG = re.compile(r"\{%-? (?:if|for|set|end)|\{\{-? (?:if|range) ")
_NAMES_AN_OUTPUT = re.compile(
    r"(?i)\b(?:raw|model(?:'s)?|generated|actual) (?:\w+ )?"
    r"(?:output|text|response|completion|reply|content)"
    r"|\b(?:model|llm) (?:\w+ )?(?:outputs|emit|generat|wr[io]te|produc|return|answer|repl"
    r"|respond|sa[iy])"
    r"|\b(?:as|in) `?(?:plain text|text|content)\b|\bcontent`? (?:is|was|holds|contains)"
)
_NAMES_AN_INPUT = re.compile(
    r"(?i)(?<!with this )(?<!with the )(?<!from the )\b(?:prompt|template|grammar|regex|patch)"
    r"(?: (?:is|was|says|looks like|I use))?\W*$"
)
# A call whose markers were stripped, or are those of no format.
_LIKE_A_CALL = re.compile(r"""<[\w|｜:=-]{2,40}>|\w\s*+\{\s*+["\w]|\A\W*+\w+\(\w+=|"arg\w*":""")
_STREAM = re.compile(r"""(?m)^\W{0,8}data:|\bdelta\b|["']done["']: ?[fF]|Chunk\(""")
_MOST_QUOTED = 10


class Reading(NamedTuple):
    kind: BlockKind
    text: str
    rank: Rank
    captures: int = 1


class Shown(NamedTuple):
    block: Block
    role: Role | None
    rank: Rank
    captures: int = 1


def shown_in(piece: Piece) -> Iterator[Shown]:
    role = role_of(piece.lead, piece.trail, piece.heading)
    label = piece.lead.rpartition(". ")[2].rstrip(":： ")[-120:] or piece.heading
    if piece.kind == "script" and (texts := list(outputs_in_script(piece.text))):
        for text, name in texts:
            role = "expected" if re.search("(?i)expect|want", name) else "actual"
            yield Shown(Block("output", text, piece.place, name or label), role, _rank_of(text))
    elif piece.kind not in ("command", "template", "source"):
        for kind, text, rank, captures in _readings(piece, role):
            # A sentence more often holds a sketch than a block does.
            is_slight = piece.is_inline and rank > Rank.RAW
            block = Block(kind, text, piece.place, label, is_logged=piece.kind == "log")
            yield Shown(block, role, max(rank, Rank.PARTIAL) if is_slight else rank, captures)


def _maybe_paste(text: str) -> Paste | None:
    try:
        return read_capture(text)
    except InputError:
        return None


def _rank_of(output: str) -> Rank:
    paste = _maybe_paste(output)
    return rank_of_text(paste.text if paste else output)


def _readings(piece: Piece, role: Role | None) -> list[Reading]:
    text = maybe_printed_reply(piece.text) or piece.text
    paste = _maybe_paste(text)
    if found := _maybe_capture(paste, text) or _maybe_mended(text):
        return [found]
    if piece.kind == "script":
        return []
    if paste and piece.kind != "log" and not paste.findings and not _only_quotes(paste.text):
        rank = _maybe_rank_of_text(piece, paste.text, role)
        kind: BlockKind = "error" if rank == Rank.NO_OUTPUT else "output"
        return [] if rank is None else [Reading(kind, text, rank)]
    if quoted := quoted_outputs(text)[:_MOST_QUOTED]:
        return [Reading("output", each, _rank_of(each)) for each in quoted]
    if piece.kind == "log" or paste is None:
        return [Reading("error", text, Rank.NO_OUTPUT)]
    # A sentence's `[...]` or a conversation is no damaged reply.
    if paste.findings and not piece.is_inline and not re.search(r"""["']user["']""", text):
        return [Reading("stream" if _STREAM.search(text) else "response", text, Rank.UNREAD)]
    return []


def _only_quotes(text: str) -> bool:
    """Its first marker is in a string, and that is not one of a call's arguments."""
    first = markers.marker().search(text)
    # A printed reply looks like a call in Python.
    is_printed = "role='assistant'" in text
    if first is None or (not is_printed and markers.maybe_unmarked_call(text[: first.start()])):
        return False
    return is_in_a_string(first)


def _maybe_capture(paste: Paste | None, text: str) -> Reading | None:
    """Goes only by what the readers of pastes return, so it knows each dialect that they do."""
    if paste is None or paste.trace:
        return None
    is_raw = paste.deltas is None
    kind: BlockKind = "stream" if _STREAM.search(text) else "response"
    if is_raw and any(each.kind == "server_error" for each in paste.findings):
        kind = "error"
    elif is_raw and paste.finish_reason is None and not paste.cuts:
        return None
    elif is_raw and re.match(r"""[\s\[]*+["']""", text):
        kind = "output"
    elif is_raw and len(paste.cuts or ()) > 1 and not paste.served:
        kind = "stream"
    if is_raw and markers.is_a_prompt(paste.text[:200]):
        return None
    if kind == "error" and not re.search(r"\w", paste.text):
        return Reading(kind, text, Rank.NO_OUTPUT)
    if kind == "output" and not markers.has_a_call(paste.text):
        return None  # It is some other list, as of stop strings.
    return Reading(kind, text, rank_of_capture(paste), paste.captures)


def _maybe_mended(text: str) -> Reading | None:
    """A response with fields left out or with remarks in it, or only a part of its message."""
    is_a_part = '"tool_calls"' in text and not markers.marker().search(text)
    if not (text.startswith(("{", '"')) and (is_a_part or re.search(r"\.\.\.|…|//|#|<-|←", text))):
        return None
    value = maybe_value_at(f"{{{text}\n}}" if text.startswith('"') else text, 0)
    if is_a_part and isinstance(value, dict) and "tool_calls" in value:
        value = {"role": "assistant", **value}
    mended = json.dumps(value, ensure_ascii=False)
    return _maybe_capture(_maybe_paste(mended), mended)


def _maybe_rank_of_text(piece: Piece, text: str, role: Role | None) -> Rank | None:
    use = markers.maybe_first_use(text) or markers.maybe_unmarked_call(text)
    before = text[: use.start()] if use else text
    is_code = _STARTS_AS_SOURCE.match(text[:300]) or _TEMPLATE_TAG.search(before)
    is_input = markers.is_a_prompt(text) or _NAMES_AN_INPUT.search(piece.lead)
    if is_code or is_input or not markers.has_more_than_markers(text):
        return None
    rank = rank_of_text(text)
    if piece.is_inline:
        return (
            rank if rank == Rank.RAW or (use and rank == Rank.MARKED and len(text) > 40) else None
        )
    if rank != Rank.PLAIN or role == "expected":
        return rank
    is_an_error = len(text) < 5_000 and _ERROR.search(text[:200])
    if _NAMES_AN_OUTPUT.search(piece.lead or piece.heading) and not is_an_error:
        return Rank.PLAIN
    if role == "actual" and _LIKE_A_CALL.search(text[:2_000]) and not is_an_error:
        return Rank.PLAIN
    return Rank.NO_OUTPUT if is_an_error else None
