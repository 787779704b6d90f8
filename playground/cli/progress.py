"""Progress goes to standard error, only if that is a terminal, and is gone when the work ends."""

import sys

from rich.console import Console
from rich.progress import Progress, ProgressColumn, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column


def progress_bar(*columns: ProgressColumn) -> Progress:
    return Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        # Otherwise what is printed meanwhile would go to standard error too.
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


def progress_line() -> Progress:
    """For work whose length is not known: a task's description, on one line at any width."""
    words = TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True))
    return progress_bar(SpinnerColumn("line"), TimeElapsedColumn(), words)
