"""The table of a trace's steps, which can be printed a part at a time."""

import re
from collections.abc import Iterator

from playground.cli.tables import Cell, Column, Table
from playground.model.messages import CALL_FIELDS, TEXT_FIELDS, AssistantMessage, Delta
from playground.model.trace import Step, Trace

# Held text and the stack can be as long as the input and recur at every step, so a row shows
# only this many characters from their ends.
_TAIL = 40


class StepTable:
    """The widths are fixed at the start, so that later rows line up."""

    def __init__(self, step_width: int, state_width: int) -> None:
        self.printed = 0
        self._now: Step = {"end": 0}  # Carries the sticky keys forward.
        columns = [
            Column("step", width=max(len("step"), step_width), style="dim"),
            Column("chunk", share=3, style="bold"),
            Column("state", width=max(len("state"), state_width), style="cyan"),
            Column("stack", share=3),
            Column("held", share=2, style="yellow"),
            Column("suffix", width=len("suffix"), style="magenta"),
            Column("delta", share=5, style="green"),
        ]
        self._table = Table(columns)

    @classmethod
    def fitting(cls, trace: Trace) -> "StepTable":
        steps = trace["steps"]
        states = [step["state"] for step in steps if step.get("state")]
        return cls(len(str(len(steps))), max(map(len, states), default=0))

    def print_steps(self, text: str, steps: list[Step], *, flushed: bool = False) -> None:
        """`steps` come after those printed so far. If `flushed`, the last is the final flush."""
        if steps and not self.printed:
            self._table.print_header()
        self._table.print_rows(self._rows(text, steps, flushed))

    def print_rest(self, trace: Trace) -> None:
        steps = trace["steps"]
        stopped_at = trace["failure"]["step"] if "failure" in trace else None
        # After a failure the last step is a chunk, unless it was the flush that failed.
        flushed = stopped_at is None or steps[-1]["end"] == (steps[-2]["end"] if stopped_at else 0)
        self.print_steps(trace["text"], steps[self.printed :], flushed=flushed)

    def _rows(self, text: str, steps: list[Step], flushed: bool) -> Iterator[tuple[Cell, ...]]:
        now, flush = self._now, steps[-1] if flushed and steps else None
        stack = _stack(now.get("stack"))
        for step in steps:
            start, end = now["end"], step["end"]
            now.update(step)
            self.printed += 1
            if "stack" in step:
                stack = _stack(step["stack"])
            own = now.get("held_text")
            yield (
                str(self.printed),
                "(finish)" if step is flush else repr(text[start:end]),
                now.get("state") or "",
                stack,
                _held(own, 0, len(own)) if own else _held(text, now.get("held_from"), end),
                now.get("withheld_suffix") or "",
                _delta(step["delta"])
                if "delta" in step
                else _event_type(step["event"])
                if "event" in step
                else "",
            )


def _stack(stack: list[str] | None) -> str:
    shown = " ".join(stack or ())
    return shown if len(shown) <= _TAIL else "..." + shown[-_TAIL:]


def _held(text: str, start: int | None, end: int) -> str:
    if start is None:
        return ""
    return repr(text[start:end]) if end - start <= _TAIL else "..." + repr(text[end - _TAIL : end])


def _event_type(event: str) -> str:
    """What a server's event that carries no output is there for."""
    named = re.search(r'"type": "((?:message_|content_block_|response\.|error)[\w.]*)', event)
    return f"({named[1]})" if named else ""


def text_lines(message: AssistantMessage | Delta) -> list[str]:
    return [f"{key} {message[key]!r}" for key in TEXT_FIELDS if message.get(key)]


def _delta(delta: Delta) -> Cell:
    calls = delta.get("tool_calls", ())
    lines = [] if calls and len(delta) == 1 else text_lines(delta)
    for call in calls:
        function = call.get("function", {})
        for key in CALL_FIELDS:
            if value := function.get(key):
                lines.append(f"call {call['index']} {key} {value!r}")
    return lines[0] if len(lines) == 1 else tuple(lines)
