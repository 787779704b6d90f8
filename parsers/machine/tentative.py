"""Text that may yet be a call or prose. The machine reads it as a call, and sends nothing."""

from ..events import Diagnostic
from .output import Output


class Tentative:
    def __init__(self, out: Output) -> None:
        # Where that text starts, or `None` if there is none.
        self.start: int | None = None
        self._out = out
        self._diagnostics: list[Diagnostic] = []

    def report(self, diagnostic: Diagnostic) -> None:
        """What is wrong with a call only counts once it is known to be one."""
        if self.start is None:
            self._out.report(diagnostic)
        else:
            self._diagnostics.append(diagnostic)

    def confirm(self) -> None:
        """The text is not prose."""
        self.start = None
        for diagnostic in self._diagnostics:
            self._out.report(diagnostic)
        self._diagnostics.clear()

    def cancel(self) -> None:
        """The text is prose."""
        self.start = None
        self._diagnostics.clear()
