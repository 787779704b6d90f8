"""Read a whole bug report, and say what is wrong, in which release, and what is missing."""

import argparse
import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.text import Text

from playground.analysis.bisection import WRONG
from playground.cli.options import add_shared_options, read_settings
from playground.cli.output import print_json, print_notes, tell, visible
from playground.cli.progress import progress_line
from playground.inputs.files import read_file
from playground.model.errors import InputError
from playground.service import operations
from playground.service.requests import TriageRequest
from playground.service.run_files import with_report_opened
from playground.service.triage.replies import Run, Triage

_MOST_SHOWN = 100
_COLOURS = {"sound": "green", **dict.fromkeys(WRONG, "red")}
_ROLES = {"reported": "reported", "newest": "newest tried"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print all that was found as JSON", file_help="the report")
    add = parser.add_argument
    add("--model", metavar="NAME", help="the model, if the report's is missing or wrong")
    add("--install", action="store_true", help="install the releases that are needed")
    add("--markdown", action="store_true", help="print a reply that is ready to post")
    add("--test", metavar="FILE", type=Path, help="write the failing test to this new file")


def run(args: argparse.Namespace) -> None:
    if args.json and args.markdown:
        raise InputError("Choose one of --json and --markdown. The JSON has the reply too.")
    if args.test and args.test.exists():
        raise InputError(f"{str(args.test)!r} exists already, so name another file for the test.")
    asked = read_settings(args, names_its_engine=True)
    request = with_report_opened(
        TriageRequest(read_file(args.file), asked, args.model, args.install)
    )
    with progress_line() as line, closing(operations.TRIAGE(request)) as replies:
        task = line.add_task("", total=None)
        for reply in filter(None, replies):
            triage = reply["triage"]
            line.update(task, description=visible(triage["running"] or ""))
    print_notes(triage["notes"])
    if args.json:
        print_json({key: value for key, value in triage.items() if key not in ("running", "done")})
    elif args.markdown:
        sys.stdout.buffer.write(triage["reply"].encode())
    else:
        console = Console(soft_wrap=True, highlight=False)
        for text in _lines(triage, is_written=bool(args.test)):
            console.print(text)
    if needed := [each["label"] + _size(each["size"]) for each in triage["needed"]]:
        tell("note", f"To learn more, add --install, which installs {', and '.join(needed)}.")
    if args.test:
        _write_test(triage, args.test)


def _size(size: int) -> str:
    return f" (about {size // 1_000_000} MB)" if size else ""


def _write_test(triage: Triage, path: Path) -> None:
    if not triage["test"]:
        tell("note", "No parser's fault was reproduced, so no test was written.")
        return
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(triage["test"]["text"])
    except OSError as error:
        raise InputError(f"The test could not be written: {error}.") from error
    tell("note", f"The failing test is in {path}.")


def _lines(triage: Triage, *, is_written: bool) -> Iterator[Text]:
    yield Text(visible(triage["summary"]), "bold")
    yield from _section("Runs", [line for run in triage["runs"] for line in _run_lines(run)])
    if triage["test"] and not is_written:
        yield Text("  --test FILE writes the failing test, and --markdown prints a reply.", "dim")
    others = [each for each in triage["findings"] if each["message"] not in triage["summary"]]
    yield from _section("Set-up", [f"{each['message']} {each['remedy'] or ''}" for each in others])
    yield from _section("Found", list(_found_lines(triage)))
    yield from _section("Outputs", list(_output_lines(triage)))
    yield from _section("Missing, as a reply to paste", triage["ask"].splitlines())


def _section(title: str, lines: "list[str] | list[Text]") -> Iterator[Text]:
    if lines:
        yield Text()
        yield Text(title, "bold")
    for line in lines:
        yield Text.assemble("  " * bool(line), visible(line) if isinstance(line, str) else line)


def _run_lines(run: Run) -> Iterator[Text]:
    colour = _COLOURS.get(run["verdict"], "yellow")
    roles = ", ".join(_ROLES[role] for role in run["roles"])
    yield Text.assemble(f"{visible(run['label'])} ({roles}): ", (run["verdict"], colour))
    if run["step"] is not None and run["leading_finding"] is not None:
        chunk = "the final flush" if run["chunk"] is None else _short(run["chunk"])
        message = run["findings"][run["leading_finding"]]["message"]
        yield Text(visible(f"  Step {run['step'] + 1}, {chunk}: {message}"))
        flags = " ".join(_flag(*each) for each in run["settings"].items())
        piped = f"printf %s {shlex.quote(run['source'])} | " if "source" in run else ""
        command = f"{piped}chunkscope trace {'-' if piped else 'FILE'} {flags}"
        yield Text(visible(f"  To step through it: {command}"), "dim")
    elif run["verdict"] not in ("sound", "missing"):
        yield Text(visible(f"  {run['summary']}"))


def _flag(key: str, value: object) -> str:
    flag = f"--{key.replace('_', '-')}"
    return flag if value is True else f"{flag} {shlex.quote(str(value))}"


def _found_lines(triage: Triage) -> Iterator[str]:
    setup: dict[str, object] = {**triage["setup"]}
    for each in triage["found"]:
        what, value = each["what"], each["value"]
        if setup.get(what, value) == value:
            setup.pop(what, None)
            yield f"{what.replace('_', ' '):<17}{'line ' + str(each['line']):<11}{value}"
    for what, given in setup.items():
        if given:
            yield f"{what.replace('_', ' '):<17}{'given':<11}{given}"


def _output_lines(triage: Triage) -> Iterator[str]:
    for each in triage["outputs"]:
        mark = "*" if each["capture"] == triage["chosen"] else " "
        format = f", {each['format']}" if each["format"] and each["text"] else ""
        what = f"{each['kind']} at line {each['line']}{format}"
        shown = f": {_short(each['text'])}" if each["text"] else ""
        yield f"{mark}{each['capture']:>2}  {what}{shown}"
        yield from (f"       {f['message']} ({f['cause']})" for f in each["findings"][:5])
        if each["format"] is None:
            yield f"       {each['summary']}"
    if triage["outputs"][1:]:
        yield "--capture N chooses another."


def _short(text: str) -> str:
    return json.dumps(text[:_MOST_SHOWN], ensure_ascii=False) + "…" * (len(text) > _MOST_SHOWN)
