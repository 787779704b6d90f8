"""A trace as a pytest file that stands alone: the case and its tests, then the engine's driver."""

import json
from pathlib import Path
from string import Template

from playground.engines import registry
from playground.engines.host import config
from playground.exports.expectation import as_tested, is_compared, right_message
from playground.exports.python_text import literal, split_module, with_imported
from playground.model.engine import Standalone
from playground.model.errors import InputError
from playground.model.messages import TEXT_FIELDS, AssistantMessage, Expected
from playground.model.recording import Recording
from playground.model.trace import DEPARTURE, SERVER, Trace, format_of

_TEMPLATE = Path(__file__).with_name("pytest_file.txt")
_IMPORTS = ("faulthandler", "importlib", "json", "subprocess", "sys")
# The findings that `test_streaming` looks for besides comparing the message.
_PROTOCOL = ("missing_id", "missing_name", "repeated_id", "skipped_index")


def pytest_file(trace: Trace, expected: Expected) -> str:
    name, engine = trace["engine"]["name"], registry.maybe_engine_of(trace)
    if name == SERVER:
        raise InputError("Choose the server's engine, which replays these tokens, and export that.")
    if engine is None:
        raise InputError(f"No test can be written for the unknown engine {name!r}.")
    if "failure" in trace and trace["failure"]["kind"] == DEPARTURE:
        raise InputError(f"No test can be written for this run. {trace['failure']['message']}")
    recording = Recording.behind(trace, format_of(trace))
    standalone = engine.standalone(recording)
    job, due = dict(standalone.job), _expectation(trace, expected)
    unfinished = [call.name for call in recording.reference_parse().unfinished]
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        title=standalone.title,
        **_what_runs(standalone, name),
        version=literal(f"{name} {trace['engine']['version']}"),
        chunks=literal(job.pop("chunks")),
        tools=literal(job.pop("tools")),
        expected=literal(due),
        unfinished=literal(unfinished),
        outcome=_outcome(trace, _failing_tests(trace, due, unfinished)),
        job=literal(job),
        time_limit=f"{config.time_limit():g}",
        **_code(standalone),
    )


def _what_runs(standalone: Standalone, name: str) -> dict[str, str]:
    if standalone.program:
        how = f"Chunkscope is installed. It needs no GPU and no model.\n{standalone.program}"
        return {"how": how, "package": literal(name), "find_version": "driver.version"}
    return {
        "how": f"`{standalone.package}` can be imported. It needs no GPU and no model.\n"
        "It tests whichever version that is, so it also shows whether an upgrade from "
        "RECORDED_WITH helps.",
        "package": literal(standalone.package),
        "find_version": 'getattr(importlib.import_module(PACKAGE), "__version__", '
        '"of an unknown version")',
    }


def _expectation(trace: Trace, expected: Expected) -> dict[str, object]:
    calls = [{key: call[key] for key in ("name", "arguments")} for call in expected["tool_calls"]]
    return {
        **{key: (expected[key] or "").strip() or None for key in TEXT_FIELDS},
        "tool_calls": calls,
        "finish_reason": right_message(trace)["finish_reason"],
    }


def _failing_tests(trace: Trace, expected: object, unfinished: list[str]) -> list[str]:
    """Those that fail for as long as the engine does what it did in this run."""

    def is_right(message: AssistantMessage | None) -> bool:
        seen = message and as_tested(message, unfinished)
        return json.dumps(seen, sort_keys=True) == json.dumps(expected, sort_keys=True)

    breaks_protocol = any(finding["kind"] in _PROTOCOL for finding in trace["findings"])
    streaming = ["test_streaming"] * (breaks_protocol or not is_right(trace["message"]))
    # After a stream that hung or crashed, the whole text was never tried.
    is_tried = trace["result"] is not None or not streaming
    return streaming + ["test_whole_text"] * (is_tried and not is_right(trace["result"]))


def _outcome(trace: Trace, failing: list[str]) -> str:
    """The user's text has no place in this, since it goes into a docstring."""
    if not failing:
        said = "Both tests pass as recorded, so this file reproduces no bug. It guards against one."
    else:
        said = f"As recorded, {' and '.join(failing)} fail{'s' * (len(failing) == 1)}."
    if not is_compared(trace):
        return f"{said}\nEXPECTED is only what the same parser gives without streaming."
    if failing and trace.get("verdict", "faulty") not in ("faulty", "failed"):
        return f"{said}\nThat need not be a bug: EXPECTED is only Chunkscope's reading of it."
    return said


def _code(standalone: Standalone) -> dict[str, str]:
    """The parts of the file that load and drive the engine."""
    imports, setting = [f"import {name}" for name in _IMPORTS], ""
    if plugin := standalone.plugin:
        setting = f"\n# The parser plugin. Keep it beside this file.\nPLUGIN = {plugin.name!r}\n"
        imports.append("from pathlib import Path")
    if standalone.program:
        imports.remove("import importlib")
    modules = [split_module(path) for path in with_imported(standalone.modules)]
    imports += [line for lines, _ in modules for line in lines]
    return {
        "imports": "\n".join(sorted(set(imports), key=lambda line: (line[0] == "f", line))),
        "plugin": setting,
        "start": "".join(f"    {line}\n" for line in standalone.start),
        "sources": "\n\n\n".join(body for _, body in modules),
    }
