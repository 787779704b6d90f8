"""Run generated cases on an engine, group those that fail by cause, and shrink each group."""

import argparse
import json

from playground.cli import engine_options, options
from playground.cli.audit_sides import are_the_same, side_of
from playground.cli.audit_text import print_format, print_totals
from playground.cli.known_failures import add_known_options, earlier_known, read_known, write_known
from playground.cli.output import print_json, tell, visible
from playground.cli.progress import progress_line
from playground.cli.report_files import (
    JUnitCase,
    add_junit_option,
    check_can_write,
    write_junit,
    write_report,
)
from playground.cli.status import DONE, ENGINE_FAILED, FOUND_A_FAULT
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.audit_reports import CaseResult, FormatReport, Progress, Report, Start
from playground.service.requests import AuditRequest

_USUAL = AuditRequest(Settings())


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--engine",
        default=Settings.engine,
        help=f"{engine_options.ENGINE_HELP} (default: %(default)s)",
    )
    add(
        "--format",
        dest="formats",
        metavar="FORMAT",
        action="append",
        default=[],
        help="a name or a definition's file; may be repeated (default: all that the engine reads)",
    )
    add("--chat-template", metavar="TEMPLATE", help=options.TEMPLATE_HELP)
    add("--cases", type=int, default=_USUAL.cases, help="for each format (default: %(default)s)")
    add("--seed", type=int, default=_USUAL.seed, help="of the cases (default: %(default)s)")
    add(
        "--shrink",
        type=float,
        default=_USUAL.shrink_seconds,
        metavar="SECONDS",
        help="the most time spent on shrinking, for each format (default: %(default)s)",
    )
    add("--chunking", help="only whole or markers:N (default: several that servers make)")
    flag = argparse.BooleanOptionalAction
    add("--starts-in-reasoning", action=flag, help="whether the prompt opens the thinking block")
    add("--skip-special-tokens", action=flag, help="whether special tokens are stripped")
    add("--tool-parser", metavar="NAME", help="the engine's tool parser (default: the format's)")
    add("--reasoning-parser", metavar="NAME", help="its reasoning parser, or none")
    engine_options.add_worker_options(parser)
    engine_options.add_other_side(
        parser, "--against", "list what --engine fixes and breaks relative to this engine"
    )
    add_known_options(parser)
    add_junit_option(parser)
    add("--save", metavar="FILE", help="write each group's small case, as `check` reads cases")
    add("--json", action="store_true", help="print the counts and the groups as JSON")
    # The shared options that are about a given output.
    absent = dict.fromkeys(("file", "tools", "finish_reason", "tokenizer", "capture"))
    parser.set_defaults(format=Settings.format, raw=False, reparse=False, **absent)


def run(args: argparse.Namespace) -> int:
    request, earlier = _read_request(args), earlier_known(args.write_known)
    check_can_write(args.junit, args.write_known, args.save)
    start, reports = _audit(request)
    summaries = [report["summary"] for report in reports]
    if all(each["unsupported"] == each["cases"] for each in summaries):
        raise InputError(next(iter(summaries[0]["reasons"])))
    both = zip((request.settings, request.against), start["versions"], strict=False)
    sides = [side_of(args, settings, version) for settings, version in both if settings]
    if request.against and are_the_same(request.settings, request.against):
        tell("note", f"Both sides are {sides[0].title}, so this audit proves nothing of a patch.")
    if args.json:
        named = dict(zip(("engine", "against"), (side.named for side in sides), strict=False))
        print_json({**named, "seed": args.seed, "formats": summaries})
    else:
        titles = ", against ".join(side.title for side in sides)
        print(visible(f"Audit of {titles}, with seed {args.seed}."), end="\n\n")
        given = {options.read_format(value): value for value in args.formats}
        for spec, summary in zip(start["formats"], summaries, strict=True):
            print_format(summary, sides, _format_flags(args, given.get(spec), summary))
        print_totals(summaries, sides)
    _write_files(args, reports, earlier)
    return _status(summaries, are_known=bool(args.write_known))


def _read_request(args: argparse.Namespace) -> AuditRequest:
    settings, against = options.read_settings(args), None
    if engine_options.has_other_side(args):
        against = engine_options.other_side(args, settings)
    formats = [options.read_format(value) for value in args.formats]
    known = list(read_known(args.known))
    return AuditRequest(settings, formats, against, args.cases, args.shrink, args.seed, known)


def _audit(request: AuditRequest) -> tuple[Start, list[Report]]:
    reports: list[Report] = []
    with progress_line() as line:
        task = line.add_task("Starting the engine")
        replies = operations.AUDIT(request)
        start = next(replies)["start"]
        for reply in replies:
            if "report" in reply:
                reports.append(reply["report"])
            else:
                doing = _doing(reply["progress"], len(reports) + 1, len(start["formats"]))
                line.update(task, description=visible(doing))
    return start, reports


def _doing(progress: Progress, number: int, formats: int) -> str:
    step = f"case {progress['done']} of {progress['cases']}" if progress["done"] else "shrinking"
    return f"{progress['format']}, format {number} of {formats}: {step}"


def _format_flags(args: argparse.Namespace, given: str | None, summary: FormatReport) -> list[str]:
    if args.chat_template:
        return ["--chat-template", args.chat_template, *(["--format", given] if given else [])]
    return ["--format", given or summary["format"]]


def _write_files(args: argparse.Namespace, reports: list[Report], earlier: dict[str, str]) -> None:
    results = {report["summary"]["format"]: report["results"] for report in reports}
    if args.junit:
        write_junit(args.junit, {name: [*map(_junit_case, of)] for name, of in results.items()})
    if args.write_known:
        every = (result for of in results.values() for result in of)
        failed = {r["name"]: r["message"] for r in every if r["standing"] in ("failed", "known")}
        write_known(args.write_known, earlier, results, failed)
    if args.save:
        groups = [group for report in reports for group in report["summary"]["failures"]]
        write_report(args.save, "".join(f"{json.dumps(g['case'])}\n" for g in groups).encode())


def _junit_case(result: CaseResult) -> JUnitCase:
    name, standing, message = result["name"], result["standing"], result["message"]
    if standing == "passed":
        return JUnitCase(name)
    details = [f"The output: {result['output']!r}"]
    if standing == "failed":
        return JUnitCase(name, "failure", message, details)
    lead = "Known to fail" if standing == "known" else standing.capitalize()
    return JUnitCase(name, "skipped", f"{lead}. {message}", details)


def _status(summaries: list[FormatReport], *, are_known: bool) -> int:
    """An audit that could not look must not pass for one that found nothing."""
    if any(each["failed"] for each in summaries) and not are_known:
        return FOUND_A_FAULT
    if not any(each["passed"] + each["failed"] + each["known"] for each in summaries):
        tell("error", "No case could be checked on this engine.")
        return ENGINE_FAILED
    if lost := sum(each["against"]["lost"] for each in summaries if "against" in each):
        tell("error", f"{lost:,} of the cases that the other engine passes could not be checked.")
        return ENGINE_FAILED
    return DONE
