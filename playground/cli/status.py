"""The command's exit statuses."""

from playground.model.trace import Failure

DONE = 0
FOUND_A_FAULT = 1
BAD_INPUT = 2
ENGINE_FAILED = 3
INTERRUPTED = 130  # what a shell reports for Ctrl-C


def of_failures(*failures: Failure | None) -> int:
    """An exception in a parser is something that a trace shows; a hang or a crash is not."""
    kinds = {failure["kind"] for failure in failures if failure}
    return ENGINE_FAILED if {"timeout", "crash"} & kinds else DONE
