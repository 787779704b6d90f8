"""A report cut into its pieces of code, each with the words around it."""

import html
import re
import textwrap
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from playground.inputs.reports import markers
from playground.inputs.reports.bare_outputs import output_end
from playground.inputs.reports.block_parts import parts_of
from playground.inputs.reports.fences import Code, code_blocks
from playground.inputs.reports.headings import maybe_heading
from playground.inputs.reports.report import Place
from playground.inputs.reports.roles import is_a_label
from playground.inputs.reports.spans import Kind, Span, next_spans

_INLINE = re.compile(r"(?<!`)(`{1,3})(?!`)((?:[^`\n]|(?!\1)`)++)\1|<code>([^<]++)</code>")
_HIDDEN = re.compile(r"(?s)<!--.*?(?:-->|\Z)|(?m:^ {0,3}(?:> ?)++)")
_DECORATION = re.compile(
    r"</?(?:details|summary|p|br|b|pre|code)\b[^<>]*+>|\*\*|^[-=]{3,}+$|^\s*+(?:[-*]|\d+\.) "
)
# Each costs a detection. A long thread has a few dozen.
MAX_PIECES = 300
# Each has the rest of the text parsed again.
_MOST_OVERRUNS = 4
# The most that is kept of the words before or after a piece.
_MOST_WORDS = 300
# So many lines between "I get:" and a marker are taken for the start of the output.
_MOST_LINES_BEFORE = 12


class Piece(NamedTuple):
    kind: Kind
    text: str
    place: Place
    heading: str = ""
    lead: str = ""
    trail: str = ""
    is_inline: bool = False


def pieces_of(text: str) -> list[Piece]:
    """It stops soon after `MAX_PIECES`."""
    return _Walk(text).pieces


class _Walk:
    def __init__(self, text: str) -> None:
        self.pieces: list[Piece] = []
        self.heading = ""
        # The lines of prose since the last piece or heading.
        self.prose: list[Span] = []
        blocks = deque(code_blocks(text))
        self.text = _without_quote_marks(text, blocks)
        at = overruns = 0
        while at < len(text) and len(self.pieces) <= MAX_PIECES:
            end = blocks[0].outer.start if blocks else len(text)
            at = self._read_prose(at, end)
            if blocks and at <= end + 1:
                self._add_block(block := blocks.popleft())
                at = block.outer.end
            elif blocks:
                # That fence was the model's own, so the later ones pair up differently.
                overruns += 1
                blocks = deque(code_blocks(text, at) if overruns < _MOST_OVERRUNS else ())
        self.pieces = [_filled(piece, self.text) for piece in self.pieces]

    def _read_prose(self, at: int, end: int) -> int:
        """Only an output, which may hold a fence of its own, can go on past `end`."""
        base, gap = at, self.text[at:end]
        while at < end and len(self.pieces) <= MAX_PIECES:
            for span in next_spans(gap, at - base):
                found = Span(span.kind, base + span.start, base + span.end)
                if span.kind == "output" and (
                    use := markers.marker().match(self.text, found.start)
                ):
                    found = found._replace(end=output_end(self.text, use))
                self._add(found)
            at = max(found.end + (self.text[found.end : found.end + 1] == "\n"), at + 1)
        return at

    def _add(self, span: Span) -> None:
        if span.kind in ("text", "label"):
            self._add_words(span)
            return
        start = self._start_of_output(span) if span.kind == "output" else span.start
        last = self.pieces[-1] if self.pieces else None
        # The lines of a stream or a log may each have been found alone.
        if last and last.kind == span.kind and span.kind in ("value", "log") and not self.prose:
            is_one_line = "\n" not in self.text[span.start : span.end]
            if is_one_line and not self.text[last.place.end : start].strip():
                self.pieces[-1] = last._replace(place=Place(last.place.start, span.end), text="")
                return
        words = self.text[max(start - 20, 0) : start].rpartition("\n")[2]
        is_in_a_sentence = span.kind == "output" and re.search(r"[^\W\d],? $", words) is not None
        place, lead = Place(start, span.end), self._lead()
        self.pieces.append(Piece(span.kind, "", place, self.heading, lead, "", is_in_a_sentence))
        self.prose = []

    def _start_of_output(self, span: Span) -> int:
        """What the model said before its first marker lies between that and the lead-in."""
        recent = self.prose[-_MOST_LINES_BEFORE:]
        lines = [self.text[each.start : each.end] for each in recent]
        labels = [number for number, line in enumerate(lines) if is_a_label(line)]
        if not labels or not (said := recent[labels[-1] + 1 :]):
            return span.start
        is_closer = markers.is_closer(self.text[span.start : span.start + 2])
        if not is_closer and len(said) > 3:
            return span.start
        del self.prose[-len(said) :]
        return said[0].start

    def _add_words(self, span: Span) -> None:
        line = self.text[span.start : span.end]
        if "</details>" in line:
            self.heading, self.prose = "", []
        if not _DECORATION.sub("", line).strip():
            return
        if not self.prose and self.pieces and not self.pieces[-1].trail:
            self.pieces[-1] = self.pieces[-1]._replace(trail=line[:_MOST_WORDS])
        if (heading := maybe_heading(line)) is not None:
            self.heading, self.prose = heading, []
        done = 0
        for found in islice(_INLINE.finditer(line), MAX_PIECES):
            code = found[2] or html.unescape(found[3])
            if len(code) > 15 and re.search(r"[<{\[(]", code):
                place = Place(*(span.start + at for at in found.span(2 if found[2] else 3)))
                code = code.replace("\\|", "|") if line.lstrip().startswith("|") else code
                lead = (
                    self._column(span, found.start()) or line[done : found.start()][-_MOST_WORDS:]
                )
                lead = lead if re.search(r"\w", lead) else self._lead()
                trail = line[found.end() : found.end() + _MOST_WORDS]
                for part in parts_of(code.strip(), ""):
                    self.pieces.append(
                        Piece(part.kind, part.text, place, self.heading, lead, trail, True)
                    )
                done = found.end()
        self.prose.append(span)

    def _column(self, row: Span, offset: int) -> str:
        """A table's cell is introduced by its column's header and its row's first cell."""
        if self.text[row.start] != "|" or offset > 5_000:
            return ""
        rows = [self.text[each.start : each.end] for each in self.prose[-30:]]
        rules = [n for n, line in enumerate(rows) if n and re.fullmatch(r"[-|: ]+", line)]
        cells = re.split(r"(?<!\\)\|", _INLINE.sub("", self.text[row.start : row.start + offset]))
        headers = rows[rules[-1] - 1].split("|") if rules else []
        return " ".join([*cells[1:2], *headers[len(cells) - 1 : len(cells)]])

    def _lead(self) -> str:
        line = self.text[self.prose[-1].start : self.prose[-1].end] if self.prose else ""
        return _DECORATION.sub("", line[-_MOST_WORDS:]).strip(" #\t")

    def _add_block(self, block: Code) -> None:
        lead = self._lead()
        is_verbatim = self.text.startswith(block.text, block.place.start)
        for part in parts_of(block.text, block.language):
            base = block.place.start
            place = Place(base + part.start, base + part.end) if is_verbatim else block.place
            self.pieces.append(Piece(part.kind, part.text, place, self.heading, part.label or lead))
        self.prose = []


def _without_quote_marks(text: str, blocks: Iterable[Code]) -> str:
    """Blanks stand for the prose's HTML comments and quote marks, so that offsets hold."""
    parts, done = [], 0
    for start, end in [*(block.outer for block in blocks), (len(text), len(text))]:
        parts += [_HIDDEN.sub(lambda found: " " * len(found[0]), text[done:start]), text[start:end]]
        done = end
    return "".join(parts)


def _filled(piece: Piece, text: str) -> Piece:
    if piece.text:
        return piece
    start, end = piece.place
    margin = text[max(start - 40, 0) : start].rpartition("\n")[2]
    indent = "" if margin.strip() else margin
    return piece._replace(text=textwrap.dedent(indent + text[start:end]).strip())
