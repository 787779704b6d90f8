"""Replay a JSON Lines file of cases, and list those that do not give their expected result."""

import argparse
import json
import math
import sys
from dataclasses import asdict, dataclass, replace

from rich.console import Console
from rich.progress import track

from playground.analysis.differences import differences, streamed
from playground.cli.options import add_shared_options, read_settings
from playground.cli.output import print_json
from playground.cli.status import DONE, FOUND_A_FAULT
from playground.cli.tables import Column, print_table
from playground.inputs.cases import Case, read_case
from playground.inputs.files import read_file
from playground.inputs.recordings import tools_of
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source


@dataclass(frozen=True)
class Failure:
    line: int
    id: str
    problem: str


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(
        parser, file_help="the cases", json_help="print the counts and failures as JSON"
    )


def run(args: argparse.Namespace) -> int:
    defaults = read_settings(args)
    # A mistake in the options is no fault of each case.
    limits.check_size(defaults.tools or "", "The tools' JSON")
    tools_of(defaults)
    text = read_file(args.file)
    limits.check_size(text, "The file of cases")
    # Not `splitlines`, which also splits at characters that JSON allows inside a string.
    lines = [pair for pair in enumerate(text.split("\n"), start=1) if pair[1].strip()]
    if not lines:
        raise InputError(f"{args.file!r} holds no cases.")
    shown = track(
        lines,
        "Checking",
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    failures = [failure for pair in shown if (failure := _maybe_failure(*pair, defaults))]
    passed = len(lines) - len(failures)
    if args.json:
        print_json(
            {"passed": passed, "failed": len(failures), "failures": [*map(asdict, failures)]}
        )
    else:
        columns = [
            Column("where", width=len(f"line {lines[-1][0]}")),
            Column("case", share=1, style="bold"),
            Column("problem", share=3),
        ]
        print_table(columns, ([f"line {f.line}", f.id, f.problem] for f in failures))
        print(f"{passed} passed, {len(failures)} failed")
    return FOUND_A_FAULT if failures else DONE


def _maybe_failure(number: int, line: str, defaults: Settings) -> Failure | None:
    name = ""
    try:
        case = read_case(line, defaults)
        name = case.id
        problem = _maybe_problem(case)
    except InputError as error:
        problem = str(error)
    return Failure(number, name, problem) if problem else None


def _chunkings(case: Case) -> list[str]:
    """The one asked for, or else several, down to the finest that the limit on steps allows."""
    if case.settings.chunking:
        return [case.settings.chunking]
    finest = max(1, math.ceil(len(case.output) / (limits.MAX_STEPS - 1)))
    # Each marker ends a chunk early, so this kind needs room to spare.
    around_markers = f"markers:{4 * finest}"
    return ["recorded"] * bool(case.chunks) + ["whole", around_markers, f"chars:{finest}"]


def _maybe_problem(case: Case) -> str | None:
    for chunking in _chunkings(case):
        recorded = chunking == "recorded" and bool(case.chunks)
        source = (
            json.dumps(case.chunks, ensure_ascii=False, separators=(",", ":"))
            if recorded
            else case.output
        )
        trace = trace_source(source, replace(case.settings, chunking=chunking, raw=not recorded))
        if trace["result"] is None or "failure" in trace:
            return f"With {chunking} chunks: {trace['failure']['message']}"
        for way, message in (
            ("Not streamed", trace["result"]),
            (f"With {chunking} chunks", streamed(trace)),
        ):
            if found := next(differences(case.expected, message), None):
                return f"{way}, {found.part}: expected {found.shown(0)}, got {found.shown(1)}."
    return None
