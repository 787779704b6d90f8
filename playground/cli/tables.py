"""Print tables with rich, taking every cell literally, and show progress."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from playground.cli.output import visible

if TYPE_CHECKING:
    from rich.progress import Progress

# rich lays out a whole table before it prints any, so a long one goes out in parts.
_ROWS_AT_ONCE = 100

# A file or a pager has room for more than the 80 columns that rich assumes.
_WIDTH_WHEN_PIPED = 140

Cell = str | list[str]  # one line or several


@dataclass(frozen=True)
class Column:
    """A column of fixed `width`, or else with a `share` of the width that is left."""

    title: str
    width: int | None = None
    share: int | None = None
    style: str = ""


def print_table(
    columns: Sequence[Column], rows: Iterable[Sequence[Cell]], *, header: bool = True
) -> None:
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED)
    remaining = iter(rows)
    is_first = header
    while part := list(islice(remaining, _ROWS_AT_ONCE)):
        table = _empty_table(columns, show_header=is_first)
        for row in part:
            table.add_row(*map(_literal, row))
        # Left to write for itself, rich answers a closed pipe with exit status 1.
        with console.capture() as capture:
            console.print(table)
        for line in capture.get().splitlines():
            print(line.rstrip())
        is_first = False


def progress_bar() -> "Progress":
    """On standard error, only if that is a terminal, and gone when it ends."""
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())


def _empty_table(columns: Sequence[Column], *, show_header: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_header=show_header, show_edge=False, expand=True)
    table.collapse_padding = True
    table.pad_edge = False
    for column in columns:
        table.add_column(
            column.title,
            width=column.width,
            ratio=column.share,
            style=column.style,
            overflow="fold",
        )
    return table


def _literal(cell: Cell) -> Text:
    text = "\n".join(map(visible, [cell] if isinstance(cell, str) else cell))
    # Escaping what the console cannot show before the layout keeps the columns straight.
    encoding = sys.stdout.encoding or "ascii"
    return Text(text.encode(encoding, "backslashreplace").decode(encoding))
