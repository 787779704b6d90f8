"""The table of a trace's steps, which can be printed a part at a time."""

from collections.abc import Iterator

from playground.cli.tables import Cell, Column, print_table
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
        self._columns = [
            Column("step", width=max(len("step"), step_width), style="dim"),
            Column("chunk", share=3, style="bold"),
            Column("state", width=max(len("state"), state_width), style="cyan"),
            Column("stack", share=3),
            Column("held", share=2, style="yellow"),
            Column("suffix", width=len("suffix"), style="magenta"),
            Column("delta", share=5, style="green"),
        ]

    @classmethod
    def fitting(cls, trace: Trace) -> "StepTable":
        steps = trace["steps"]
        return cls(len(str(len(steps))), max(len(step.get("state", "")) for step in steps))

    def print_steps(self, text: str, steps: list[Step], *, flushed: bool = False) -> None:
        """`steps` come after those printed so far. If `flushed`, the last is the final flush."""
        header = not self.printed
        rows = (self._row(text, step, flushed and step is steps[-1]) for step in steps)
        print_table(self._columns, rows, header=header)

    def print_rest(self, trace: Trace) -> None:
        steps = trace["steps"]
        stopped_at = trace["failure"]["step"] if "failure" in trace else None
        # After a failure the last step is a chunk, unless it was the flush that failed.
        flushed = stopped_at is None or steps[-1]["end"] == (steps[-2]["end"] if stopped_at else 0)
        self.print_steps(trace["text"], steps[self.printed :], flushed=flushed)

    def _row(self, text: str, step: Step, is_flush: bool) -> list[Cell]:
        now, start = self._now, self._now["end"]
        now.update(step)
        self.printed += 1
        own = now.get("held_text")
        return [
            str(self.printed),
            "(finish)" if is_flush else repr(text[start : now["end"]]),
            now.get("state", ""),
            _stack(now.get("stack", [])),
            _held(own, 0, len(own)) if own else _held(text, now.get("held_from"), now["end"]),
            now.get("withheld_suffix", ""),
            list(_delta_lines(step.get("delta", {}))),
        ]


def _stack(stack: list[str]) -> str:
    shown = " ".join(stack)
    return shown if len(shown) <= _TAIL else "..." + shown[-_TAIL:]


def _held(text: str, start: int | None, end: int) -> str:
    if start is None:
        return ""
    return repr(text[start:end]) if end - start <= _TAIL else "..." + repr(text[end - _TAIL : end])


def text_lines(message: AssistantMessage | Delta) -> Iterator[str]:
    return (f"{key} {message[key]!r}" for key in TEXT_FIELDS if message.get(key))


def _delta_lines(delta: Delta) -> Iterator[str]:
    yield from text_lines(delta)
    for call in delta.get("tool_calls", ()):
        for key in CALL_FIELDS:
            if value := call.get("function", {}).get(key):
                yield f"call {call['index']} {key} {value!r}"
