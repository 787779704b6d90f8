"""Which of an engine's faults are its own, and which follow from the model's output."""

from playground.analysis.faults import Fault
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.trace import Finding

# An output with only these is well-formed, but engines differ by design on what to make of it.
_MISFITS = frozenset(
    {
        "unknown_tool",
        "no_schema",
        "wrong_type",
        "repeated_key",
        "nested_arguments",
        "built_in_tool",
        "dotted_name",
    }
)
_AGAINST_OURS = frozenset({"marker_leaked", "input_lost", "unexpected_result", "schema_violation"})
# A stream cannot take back what it sent before the output broke.
_OWN_READING = frozenset({"stream_differs", "invalid_arguments", "exception", "timeout"})
# Where the model itself ended the turn, only the engine's repair says whether there is a call.
_ENDING = frozenset({"cut_off_finished", "wrong_finish_reason"})


class Damage:
    """What is wrong with an output that an engine was given."""

    def __init__(self, findings: list[Finding], recording: Recording, ours: ParseResult) -> None:
        self._ours = ours
        self._excused: frozenset[str] = frozenset()
        self._intact_calls = 0
        if not findings:
            return
        self._excused = _AGAINST_OURS
        if any(finding["kind"] not in _MISFITS for finding in findings):
            self._excused |= _OWN_READING
            if recording.finish_reason != "length":
                self._excused |= _ENDING
            elif not recording._replace(finish_reason="stop").reference_parse().unfinished:
                # Only the closer was cut off, so the arguments really are whole.
                self._excused |= {"cut_off_finished"}
        before = recording.text[: min(finding["start"] for finding in findings)]
        intact = recording._replace(text=before, finish_reason="length").reference_parse()
        self._intact_calls = len(intact.tool_calls)

    def explains(self, fault: Fault) -> bool:
        """A call that was whole before the damage began still has one right value."""
        is_in_intact_call = fault.call is not None and fault.call < self._intact_calls
        return fault.cause == "parser" and fault.kind in self._excused and not is_in_intact_call

    def shows_in_our_stream(self, fault: Fault, whole: ParseResult | None) -> bool:
        """Ours too streams the start of a call that its non-streaming parse leaves out."""
        if not self._ours["unfinished"]:
            return False
        if fault.kind == "stream_differs" and whole:
            return len(whole["tool_calls"]) == len(self._ours["tool_calls"])
        return fault.kind == "invalid_arguments"
