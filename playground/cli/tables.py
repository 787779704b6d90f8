"""Print tables, taking every cell literally.

A trace has up to a million rows, and rich takes half a millisecond to lay out each. So the rows are
laid out here, and rich is imported only for a terminal's colours and the width of other scripts.
"""

import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from playground.cli.output import visible

if TYPE_CHECKING:
    from rich.console import Console

# Few enough that `| head` ends the work at once.
_ROWS_AT_ONCE = 200
# A file or a pager has room for more than 80 columns.
_WIDTH_WHEN_PIPED = 140
# States, stacks and most chunks recur, so each column remembers how it laid out this many cells.
_CELLS_KEPT = 4096
_GAP = "  "
# Room for one wide character.
_MIN_WIDTH = 2
_WORD = re.compile(" *[^ ]+ *")

Cell = str | tuple[str, ...]  # one line or several


@dataclass(frozen=True)
class Column:
    """A column of fixed `width`, or else with a `share` of the width that is left."""

    title: str
    width: int | None = None
    share: int | None = None
    style: str = ""


class Table:
    """The widths are fixed at the start, so that rows line up whenever they are printed."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._console = _maybe_console()
        self._titles = [column.title for column in columns]
        self._widths = _widths(columns, self._console.width if self._console else _WIDTH_WHEN_PIPED)
        self._fitters = [
            lru_cache(_CELLS_KEPT)(partial(_fitted, width=width)) for width in self._widths
        ]
        self._blanks = [" " * width for width in self._widths]
        self._line = self._template([column.style for column in columns])
        self._plain_line = _GAP.join(f"%-{width}s" for width in self._widths)
        self._width = len(_GAP.join(self._blanks))

    def print_header(self) -> None:
        print(self._wrapped(self._titles, self._template(["bold"] * len(self._titles))))
        print(("─" if _encodable("─") == "─" else "-") * self._width)

    def print_rows(self, rows: Iterable[Sequence[Cell]]) -> None:
        texts = map(self._text, rows)
        while part := list(islice(texts, _ROWS_AT_ONCE)):
            print("\n".join(part))

    def _text(self, row: Sequence[Cell]) -> str:
        if not self._console and tuple not in map(type, row):
            # Most rows: every cell is plain ASCII, and none has overflowed its column.
            line = self._plain_line % tuple(row)
            if len(line) == self._width and line.isascii() and line.isprintable():
                return line.rstrip()
        return self._wrapped(row, self._line)

    def _wrapped(self, row: Sequence[Cell], template: str) -> str:
        cells = [fit(cell) for fit, cell in zip(self._fitters, row, strict=True)]
        first, *rest = zip_longest(*cells)
        text = (template % first).rstrip()
        for line in rest:
            filled = [part or blank for part, blank in zip(line, self._blanks, strict=True)]
            text += "\n" + (template % tuple(filled)).rstrip()
        return text

    def _template(self, styles: list[str]) -> str:
        """A line with a `%s` for each cell, in its style's control codes."""
        return _GAP.join(self._styled("%s", style) for style in styles)

    def _styled(self, text: str, style: str) -> str:
        if not self._console:
            return text
        with self._console.capture() as capture:
            self._console.out(text, style=style, end="", highlight=False)
        return capture.get()


def print_table(columns: Sequence[Column], rows: Iterable[Sequence[Cell]]) -> None:
    """With no rows, it prints nothing."""
    if listed := list(rows):
        table = Table(columns)
        table.print_header()
        table.print_rows(listed)


def _maybe_console() -> "Console | None":
    if not (sys.stdout.isatty() or os.environ.get("FORCE_COLOR")):
        return None
    from rich.console import Console

    return Console(width=None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED)


def _widths(columns: Sequence[Column], total: int) -> list[int]:
    """A share includes one space of the gap that follows it."""
    spaces = [1] * (len(columns) - 1) + [0]
    paired = list(zip(columns, spaces, strict=True))
    room = total - sum(spaces) - sum(each.width + space for each, space in paired if each.width)
    shares = sum(column.share or 0 for column in columns)
    widths = []
    for column, space in paired:
        width = column.width or 0
        if column.share:
            width = max(math.ceil(room * column.share / shares) - space, _MIN_WIDTH)
            room, shares = room - width - space, shares - column.share
        widths.append(width)
    return widths


def _fitted(cell: Cell, width: int) -> list[str]:
    """The cell's lines, each exactly `width` wide on a terminal."""
    if not isinstance(cell, str):
        return [line for text in cell or [""] for line in _fitted(text, width)]
    text = visible(cell)
    if text.isascii():
        if len(text) <= width:
            return [text.ljust(width)]
        return [line.ljust(width) for line in _wrap(text, width, len, _chop)]
    from rich.cells import cell_len, chop_cells

    # Escaping what the console cannot show before the layout keeps the columns straight.
    text = _encodable(text)
    lines = [text] if cell_len(text) <= width else _wrap(text, width, cell_len, chop_cells)
    return [line + " " * (width - cell_len(line)) for line in lines]


def _wrap(
    text: str, width: int, measure: Callable[[str], int], chop: Callable[[str, int], list[str]]
) -> list[str]:
    """Break between words, and inside only a word that is wider than the column."""
    lines: list[str] = []
    for word in _WORD.findall(text):
        if lines and measure(lines[-1] + word.rstrip()) <= width:
            lines[-1] += word
        elif measure(word.rstrip()) <= width:
            lines.append(word)
        else:
            lines += chop(word, width)
    return [line.rstrip() for line in lines] or [""]


def _chop(text: str, width: int) -> list[str]:
    return [text[start : start + width] for start in range(0, len(text), width)]


def _encodable(text: str) -> str:
    encoding = sys.stdout.encoding or "ascii"
    return text.encode(encoding, "backslashreplace").decode(encoding)
