"""The command's exit statuses."""

from playground.model.trace import Trace

DONE = 0
FOUND_A_FAULT = 1
BAD_INPUT = 2
ENGINE_FAILED = 3
INTERRUPTED = 130  # what a shell reports for Ctrl-C


def of_traces(*traces: Trace) -> int:
    """An exception in a parser is something that a trace shows; a hang or a crash is not."""
    failures = [trace["failure"]["kind"] for trace in traces if "failure" in trace]
    return ENGINE_FAILED if {"timeout", "crash"} & set(failures) else DONE
