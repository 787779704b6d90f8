"""Find the releases of an engine at which the client's message changes, and what changed there."""

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from rich.console import Console
from rich.text import Text

from playground.analysis.bisection import WRONG
from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json, print_notes, tell, visible
from playground.cli.progress import progress_line
from playground.model.messages import TEXT_FIELDS, AssistantMessage
from playground.service import operations
from playground.service.bisection import LARGE_BYTES
from playground.service.bisection_report import BisectReport, Change, Release
from playground.service.requests import BisectRequest
from playground.service.sources import notes_on_the_input

_DIFF_LINES = 40
_MOST_SHOWN = 200
_SIGNS = {"missing": "-", "unchecked": "?"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print every release's result, and the changes, as JSON")
    add = parser.add_argument
    add("--from", dest="first", metavar="VERSION", help="the oldest release to look at")
    add("--to", dest="last", metavar="VERSION", help="the newest")
    add("--all", action="store_true", help="run every release, and assume nothing")
    add("--install", action="store_true", help=f"also install those past {LARGE_BYTES // 10**6} MB")
    add("--diff", action="store_true", help=f"print each diff whole, not {_DIFF_LINES} lines of it")


def run(args: argparse.Namespace) -> None:
    request = BisectRequest(*read_request(args), args.first, args.last, args.all, args.install)
    with progress_line() as line, closing(operations.BISECT(request)) as replies:
        task = line.add_task("", total=None)
        for reply in replies:
            report = reply["report"]
            doing = "; ".join(f"{version}: {what}" for version, what in report["running"].items())
            line.update(task, description=f"{report['coverage'].partition('.')[0]}. {doing}")
    print_notes([*notes_on_the_input(request.source, request.settings), *report["notes"]])
    if any("not installed unasked" in (each["reason"] or "") for each in report["releases"]):
        tell("note", "Add --install to install the large releases that the search needs.")
    if args.json:
        print_json({key: value for key, value in report.items() if key not in ("running", "done")})
        return
    console = Console(soft_wrap=True, highlight=False)
    for text in _lines(report, None if args.diff else _DIFF_LINES):
        console.print(text)


def _lines(report: BisectReport, most: int | None) -> Iterator[Text]:
    yield Text(visible(report["summary"]), "bold")
    yield Text()
    releases = report["releases"]
    strip = Text().join(Text(_sign(each), _colour(report, each)) for each in releases)
    yield Text.assemble(f"{releases[0]['version']} ", strip, f" {releases[-1]['version']}")
    yield Text(f"{report['coverage']} A capital was run, and a small letter is assumed.", "dim")
    for _, group in groupby(releases, lambda each: (each["status"], each["result"])):
        yield Text()
        yield from _spell_lines(report, list(group))
    for change in report["changes"]:
        yield Text()
        yield from _change_lines(change, most)


def _sign(release: Release) -> str:
    if release["result"] is None:
        return _SIGNS[release["status"]]
    return chr(ord("a" if release["assumed"] else "A") + release["result"] % 26)


def _colour(report: BisectReport, release: Release) -> str:
    if release["result"] is None:
        return "dim"
    verdict = report["results"][release["result"]]["verdict"]
    return "red" if verdict in WRONG else "green" if verdict == "sound" else "yellow"


def _spell_lines(report: BisectReport, spell: list[Release]) -> Iterator[Text]:
    first, last = spell[0], spell[-1]
    span = " to ".join(dict.fromkeys([first["version"], last["version"]]))
    result = None if first["result"] is None else report["results"][first["result"]]
    standing = result["verdict"] if result else first["status"]
    yield Text(f"{_sign(first).upper()}  {span}: {standing}", f"bold {_colour(report, first)}")
    said = [result["summary"]] if result else [last["reason"] or ""]
    if result and result["message"]:
        said += _message_lines(result["message"])
    if result and (run := [each["version"] for each in spell if not each["assumed"]]):
        said.append(f"Run: {', '.join(run)}.")
    yield from (Text(f"   {visible(line)}") for line in said)


def _message_lines(message: AssistantMessage) -> Iterator[str]:
    def short(text: str) -> str:
        return text[:_MOST_SHOWN] + "…" * (len(text) > _MOST_SHOWN)

    for field in TEXT_FIELDS:
        if text := message[field]:
            yield f"{field}: {short(json.dumps(text, ensure_ascii=False))}"
    for call in message["tool_calls"]:
        yield f"call: {call['name']} {short(call['arguments']) or '(no arguments)'}"
    yield f"finish reason: {message['finish_reason'] or 'none'}"


def _change_lines(change: Change, most: int | None) -> Iterator[Text]:
    yield Text(f"From {change['before']['version']} to {change['after']['version']}", "bold")
    if "diff" not in change:
        yield Text("The engine's source cannot be seen from here.")
        return
    lines = [
        line
        for file in change["diff"]
        for line in (
            f"--- {file['before'] or '/dev/null'}",
            f"+++ {file['after'] or '/dev/null'}",
            *file["lines"],
        )
    ]
    if not lines:
        yield Text("No line that ran has changed, so look at constants and at lines not run.")
    yield from (Text(visible(line), _DIFF_STYLES.get(line[0], "")) for line in lines[:most])
    if most and len(lines) > most:
        yield Text(f"… and {len(lines) - most} more lines, which --diff prints.", "dim")
    elif not change["diff_is_whole"]:
        yield Text("… The rest is left out.", "dim")
