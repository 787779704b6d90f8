"""A plain call, which must pass through a copy of an engine before its results count.

Without this, a driver that does not fit a release would have its own mistake reported as the
engine's. Old releases do stream plain arguments wrongly, so only the name is asked of the stream.
"""

import json
from collections.abc import Callable

from parsers.inspection import resolve_format
from playground.model.errors import InputError
from playground.model.recording import Recording
from playground.model.trace import Trace

# More than one, since a patch or a plugin may well break a parser.
_CALLS = {
    "hermes": (
        *("<tool_call>", "\n", '{"', "name", '":', ' "', "tide", '",', ' "', "arguments", '":'),
        *(' {"', "port", '":', ' "', "Brest", '"}}', "\n", "</tool_call>"),
    ),
    "pythonic": ("[", "tide", "(", "port", '="', "Brest", '")', "]"),
}


def maybe_problem(record: Callable[[Recording], Trace]) -> str | None:
    """What happened to the first of the plain calls, if none of them passes."""
    problems = []
    for format, chunks in _CALLS.items():
        cuts = tuple(len("".join(chunks[: n + 1])) for n in range(len(chunks)))
        recording = Recording(
            "".join(chunks), cuts, resolve_format(format), None, False, "stop", "recorded", None, ()
        )
        try:
            problem = _maybe_fault(record(recording._replace(reasoning_parser="none")))
        except InputError as error:
            problem = str(error)
        if problem is None:
            return None
        problems.append(problem)
    return problems[0]


def _maybe_fault(trace: Trace) -> str | None:
    if "failure" in trace:
        return trace["failure"]["message"]
    if [call["name"] for call in trace["message"]["tool_calls"]] != ["tide"]:
        return "A plain call was not streamed as a call."
    calls = trace["result"]["tool_calls"] if trace["result"] else []
    arguments = ["".join(call["arguments"].split()) for call in calls]
    if arguments != [json.dumps({"port": "Brest"}, separators=(",", ":"))]:
        return "A plain call did not come out whole without streaming."
    return None
