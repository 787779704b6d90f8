"""Replay files of cases, and list those that do not give their expected result."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playground.cli.known_failures import add_known_options, earlier_known, read_known, write_known
from playground.cli.options import add_shared_options, read_settings
from playground.cli.output import print_json, visible
from playground.cli.progress import progress_bar
from playground.cli.report_files import JUnitCase, add_junit_option, check_can_write, write_junit
from playground.cli.status import DONE, FOUND_A_FAULT
from playground.cli.tables import Column, print_table
from playground.inputs.files import read_file
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import CheckRequest

_SUFFIXES = (".jsonl", ".json")


class _Checked(NamedTuple):
    file: str
    line: int
    id: str
    problem: str | None
    # What the file of known failures calls it.
    name: str

    def listed(self) -> dict[str, object]:
        return {"file": self.file, "line": self.line, "id": self.id, "problem": self.problem}


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(
        parser,
        file_help="a file of cases, a folder of them",
        json_help="print the counts and failures as JSON",
    )
    parser.add_argument("more", nargs="*", default=[], metavar="FILE", help="more of them")
    parser.add_argument(
        "--inside-markers",
        action="store_true",
        help="on a real engine, also cut inside single-token markers, which no server does",
    )
    add_known_options(parser)
    add_junit_option(parser)


def run(args: argparse.Namespace) -> int:
    if "-" in args.more and "-" in (args.tools, args.chat_template):
        raise InputError("Only one of FILE, --tools and --chat-template can be standard input.")
    settings = read_settings(args)
    known, earlier = read_known(args.known), earlier_known(args.write_known)
    check_can_write(args.junit, args.write_known)
    texts = {file: read_file(file) for file in _files(args)}
    cases = [case for file, text in texts.items() for case in _check(file, text, settings, args)]
    if not cases:
        raise InputError(f"{args.file!r} holds no cases.")
    if args.write_known:
        known = {case.name: case.problem for case in cases if case.problem}
        write_known(args.write_known, earlier, [_suite(file, args) for file in texts], known)
    failures = [case for case in cases if case.problem and case.name not in known]
    excused = [case for case in cases if case.problem and case.name in known]
    mended = [case for case in cases if not case.problem and case.name in known]
    passed = len(cases) - len(failures) - len(excused)
    if args.json:
        lists = {"failures": failures, "known_failures": excused, "now_passing": mended}
        counts = {"passed": passed, "failed": len(failures), "known": len(excused)}
        print_json(counts | {key: [case.listed() for case in of] for key, of in lists.items()})
    else:
        _print_cases(failures, mended, names_files=len(texts) > 1)
        and_known = f", {len(excused)} known to fail" * bool(excused)
        print(f"{passed} passed, {len(failures)} failed{and_known}")
    if args.junit:
        suites: dict[str, list[JUnitCase]] = {file: [] for file in texts}
        for case in cases:
            suites[case.file].append(_junit_case(case, is_known=case.name in known))
        write_junit(args.junit, suites)
    return FOUND_A_FAULT if failures else DONE


def _files(args: argparse.Namespace) -> list[str]:
    """Each once. A folder gives its files at any depth, but for those that an option names."""
    options = (args.known, args.write_known, args.tools, args.format, args.chat_template)
    others = {os.path.realpath(path) for path in options if path}
    files: dict[str, str] = {}
    for given in (args.file, *args.more):
        found = [given]
        if given != "-" and Path(given).is_dir():
            found = [str(path) for path in _in_folder(Path(given), others)]
            if not found:
                raise InputError(f"{given!r} holds no {' or '.join(_SUFFIXES)} file of cases.")
        for file in found:
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def _in_folder(folder: Path, others: set[str]) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        fits = path.suffix.lower() in _SUFFIXES and path.is_file() and not is_hidden
        if fits and os.path.realpath(path) not in others:
            yield path


def _suite(file: str, args: argparse.Namespace) -> str:
    """Its path from the known failures' folder, which is the same wherever the command is run."""
    start = Path(args.known or args.write_known or file).resolve().parent
    return file if file == "-" else Path(os.path.relpath(os.path.realpath(file), start)).as_posix()


def _check(file: str, text: str, settings: Settings, args: argparse.Namespace) -> list[_Checked]:
    cases, suite = [], _suite(file, args)
    with progress_bar() as bar:
        task = bar.add_task("Checking", total=None)
        try:
            for case in operations.CHECK(CheckRequest(text, settings, args.inside_markers)):
                name = f"{suite}::{case['name']}"
                cases.append(_Checked(file, case["line"], case["id"], case["problem"], name))
                bar.update(task, completed=len(cases), total=case["total"])
        except InputError as error:
            if file == args.file and not args.more:
                raise
            raise InputError(f"In {file!r}: {error}") from error
    return cases


def _print_cases(failures: list[_Checked], mended: list[_Checked], *, names_files: bool) -> None:
    def where(case: _Checked) -> str:
        return f"{case.file}:{case.line}" if names_files else f"line {case.line}"

    width = max((len(where(case)) for case in failures), default=0)
    columns = [
        Column("where", share=2) if names_files else Column("where", width=width),
        Column("case", share=1, style="bold"),
        Column("problem", share=3),
    ]
    print_table(columns, ([where(case), case.id, case.problem or ""] for case in failures))
    for case in mended:
        print(visible(f"A known failure now passes: {where(case)} {case.id}".rstrip()))


def _junit_case(case: _Checked, *, is_known: bool) -> JUnitCase:
    name = f"{case.id} (line {case.line})" if case.id else f"line {case.line}"
    if not case.problem:
        return JUnitCase(name)
    if is_known:
        return JUnitCase(name, "skipped", f"Known to fail. {case.problem}")
    return JUnitCase(name, "failure", case.problem)
