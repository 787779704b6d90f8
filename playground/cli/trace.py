"""Feed a model's output to a parser chunk by chunk and print every step."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from playground.analysis.verdict import cause_label, summary_of
from playground.cli import status
from playground.cli.options import add_shared_options, read_settings
from playground.cli.output import json_pieces, print_lines, print_notes, tell, visible
from playground.cli.step_table import StepTable, text_lines
from playground.engines import registry
from playground.inputs.files import read_file
from playground.live.engine_follower import continues
from playground.live.follower import Follower
from playground.live.pipe import Pipe
from playground.live.request import StreamError
from playground.model import limits
from playground.model.errors import InputError
from playground.model.messages import AssistantMessage
from playground.model.settings import Settings
from playground.model.trace import Trace, engine_words, is_servers_trace
from playground.service import operations
from playground.service.requests import RunRequest
from playground.service.run_files import with_run_opened

# The longest of our states' names, which a stream may reach at any time.
_STATE_WIDTH = 16
_ROWS_ON_A_SCREEN = 20
_WHOLE = "whole"

_INSIDES = {
    "state": "state",
    "stack": "bracket stack",
    "held_from": "held text",
    "withheld_suffix": "withheld suffix",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print the whole trace as JSON, not a table")
    parser.add_argument(
        "--html", metavar="OUT", help="write a file that steps offline, not a table"
    )
    parser.add_argument(
        "--step",
        type=_read_step,
        metavar="N",
        help=f"show the engine's source at step N, or with '{_WHOLE}' in the non-streaming parse",
    )


def _read_step(value: str) -> int | str:
    if value == _WHOLE:
        return value
    if not (value.isdecimal() and int(value)):
        raise argparse.ArgumentTypeError(f"give a step's number, from 1, or {_WHOLE}")
    return int(value)


def run(args: argparse.Namespace) -> int:
    # The non-streaming parse is recorded with the last step.
    lines_at = limits.MAX_STEPS if args.step == _WHOLE else args.step
    settings = replace(read_settings(args), lines_at=lines_at)
    is_live = (
        args.file == "-" and sys.stdin and not (args.json or args.html or args.raw or args.reparse)
    ) and (args.capture, args.chat_template) == (None, None)
    if is_live and settings.chunking in (None, "recorded"):
        trace, table = _follow_pipe(settings)
    else:
        trace, table = _trace(read_file(args.file), settings), None
    print_notes(trace["notes"])
    if args.html:
        _write_html(trace, args.html)
    if args.json:
        saved = [*json_pieces(trace), "\n"]
        limits.check_can_reopen(*saved)
        sys.stdout.writelines(saved)
    elif not args.html:
        _print_run(trace, table)
        _print_source(trace, args.step)
    exit_status = status.of_failures(trace.get("failure"))
    if exit_status == status.ENGINE_FAILED:
        tell("error", trace["failure"]["message"])
    return exit_status


def _trace(source: str, settings: Settings) -> Trace:
    return operations.TRACE(with_run_opened(RunRequest(source, settings)))["trace"]


def _write_html(trace: Trace, path: str) -> None:
    from playground.exports.html import html  # Exports are slow to import.

    try:
        Path(path).write_text(html(trace), "utf-8")
    except OSError as error:
        raise InputError(f"{path!r} cannot be written: {error.strerror}.") from error


def _follow_pipe(settings: Settings) -> tuple[Trace, StepTable | None]:
    """Print steps while a server's events arrive. Returns the table that the trace continues."""
    pipe, follower = Pipe(), Follower(settings, stands_in=False)
    table: StepTable | None = None
    begun: Trace | None = None
    try:
        for events in pipe.events():
            for event in events:
                follower.add(event)
            if not (update := follower.maybe_update()):
                continue
            new = update["trace"]
            if not (table and begun) or update["restart"]:
                print_notes(["It reads differently now, so the steps start again."] * bool(table))
                table, begun = StepTable(0, _STATE_WIDTH), {**new, "text": "", "steps": []}
            begun["text"] += new["text"]
            begun["steps"] += new["steps"]
            table.print_steps(begun["text"], new["steps"])
            sys.stdout.flush()
    except StreamError as error:
        tell("note", str(error))
        return _trace(follower.recorded(), settings), None
    finally:
        follower.close()
    trace = _trace(pipe.text(), settings)
    return trace, table if begun and continues(trace, begun) else None


def _print_run(trace: Trace, begun: StepTable | None) -> None:
    """The summary leads. It follows a table that has pushed it off the screen, or came first."""
    summary = visible(summary_of(trace))
    if not begun:
        print(summary, end="\n\n")
    if "prompt" in trace:
        print("The prompt:")
        print_lines(trace["prompt"])
        print()
    (begun or StepTable.fitting(trace)).print_rest(trace)
    print()
    if begun or len(trace["steps"]) > _ROWS_ON_A_SCREEN:
        print(summary, end="\n\n")
    for line in [*_engine_lines(trace), *_message_lines(trace["message"]), *_finding_lines(trace)]:
        print(visible(line))


def _print_source(trace: Trace, step: int | str | None) -> None:
    if step or "code" in trace:
        from playground.cli.source_lines import source_lines  # Exports are slow to import.

        for line in source_lines(trace, step):
            print(visible(line.expandtabs(4)))


def _engine_lines(trace: Trace) -> Iterator[str]:
    engine, steps = trace["engine"], trace["steps"]
    known = registry.maybe_engine_of(trace)
    if is_servers_trace(trace) or (known and known.capabilities.reference):
        return
    yield f"Engine: {engine_words(engine)}."
    if absent := [title for key, title in _INSIDES.items() if key not in steps[0]]:
        yield f"  It has no {' or '.join(absent)} to show."
    for number, step in enumerate(steps, start=1):
        for log in step.get("logs", ()):
            place = f"{log['file']}:{log['line']}"
            yield f"  step {number}, {log['level']} at {place}: {log['message']}"
    if failure := trace.get("failure"):
        place = "without streaming" if failure["step"] is None else f"step {failure['step'] + 1}"
        yield f"  {place}, {failure['kind']}: {failure['message']}"


def _message_lines(message: AssistantMessage) -> Iterator[str]:
    yield "The client has:"
    for line in text_lines(message):
        yield f"  {line}"
    for place, call in enumerate(message["tool_calls"]):
        yield f"  call {call.get('index', place)} {call['name']} {call['arguments']}"
    yield f"  finish_reason {message['finish_reason']}"


def _finding_lines(trace: Trace) -> Iterator[str]:
    yield "Findings:" if trace["findings"] else "No findings."
    for finding in trace["findings"]:
        what = f"{finding['kind']}: {finding['message']}{cause_label(finding)}"
        yield f"  step {finding['step'] + 1}, {what}"
