"""An audit's report, for people."""

import json
import shlex
from collections.abc import Mapping, Sequence

from playground.cli.audit_sides import Side
from playground.cli.output import visible
from playground.cli.tables import Column, print_table
from playground.service.audit_reports import FormatReport, GroupReport

_MOST_REASONS = 3


def print_format(report: FormatReport, sides: Sequence[Side], format_flags: list[str]) -> None:
    """A format of which there is nothing to say is only in the totals."""
    against, lines = report.get("against"), []
    # A case on which the other engine has no verdict was not broken by this one.
    verb = "Breaks" if against and against["broken"] else "Fails"
    for group in report["failures"]:
        lines += _group(verb, group, sides[0], format_flags)
    lines += _reasons("Not checked", report["reasons"])
    if against:
        for group in against["fixes"]:
            lines += _group("Fixes", group, sides[1], format_flags)
        lines += [
            f"  Both fail {_cases(group['count'])}: {group['cause']}"
            for group in report["known_failures"]
        ]
        if changed := against["changed"]:
            lines.append(f"  In {_cases(changed)} that both fail, their messages differ.")
        lines += _reasons(f"Not checked on {sides[1].title}", against["reasons"])
    if mended := report["now_passing"]:
        lines.append(f"  Known to fail, but now passing: {', '.join(mended)}")
    if lines:
        print("\n".join(map(visible, [report["format"], *lines])), end="\n\n")


def _group(verb: str, group: GroupReport, side: Side, format_flags: list[str]) -> list[str]:
    cause = group["cause"] + " (not shrunk)" * (not group["shrunk"])
    return [
        f"  {verb} {_cases(group['count'])}: {cause}",
        f"    {group['case']['output']!r}",
        f"    {group['message']}",
        f"    {_command(group, [*side.flags, *format_flags])}",
    ]


def _command(group: GroupReport, flags: list[str]) -> str:
    """For bash or zsh."""
    case, trace = group["case"], shlex.join(["chunkscope", "trace", "-", *flags])
    tools = f" --tools <({_printing(case['tools'])})" * group["needs_tools"]
    return f"{_printing(case['chunks'])} | {trace}{tools}"


def _printing(value: object) -> str:
    """ASCII JSON holds nothing that `visible` would change."""
    return f"printf %s {shlex.quote(json.dumps(value, separators=(',', ':')))}"


def _reasons(lead: str, reasons: Mapping[str, int]) -> list[str]:
    listed = sorted(reasons.items(), key=lambda pair: -pair[1])
    lines = [f"  {lead}, {_cases(count)}: {reason}" for reason, count in listed[:_MOST_REASONS]]
    rest = sum(count for _, count in listed[_MOST_REASONS:])
    return lines + [f"  {lead}, {_cases(rest)}: for other reasons."] * bool(rest)


def _cases(count: int) -> str:
    return f"{count:,} case{'s' * (count != 1)}"


def print_totals(reports: Sequence[FormatReport], sides: Sequence[Side]) -> None:
    rows = [_counts(report) for report in reports]
    totals = {key: sum(row[key] for row in rows) for key in rows[0]}
    always = ("cases", "passed", "failed", "fixed", "broken")
    shown = [key for key, total in totals.items() if total or key in always]
    if rows[1:]:
        width = max(len("format"), *(len(report["format"]) for report in reports))
        columns = [Column("format", width), *(Column(key, max(len(key), 6)) for key in shown)]
        named = zip(reports, rows, strict=True)
        print_table(columns, ([r["format"], *(str(row[k]) for k in shown)] for r, row in named))
        print()
    counts = ", ".join(f"{totals[key]:,} {key}" for key in shown[1:] if key not in always[3:])
    print(f"{_cases(totals['cases'])}: {counts}")
    if sides[1:]:
        does = f"fixes {_cases(totals['fixed'])} and breaks {totals['broken']:,}"
        print(visible(f"Relative to {sides[1].title}, it {does}."))


def _counts(report: FormatReport) -> dict[str, int]:
    counts = {
        "cases": report["cases"],
        "passed": report["passed"],
        "failed": report["failed"],
        "known to fail": report["known"],
        "unchecked": report["unchecked"],
        "unsupported": report["unsupported"],
    }
    if against := report.get("against"):
        counts |= {"fixed": against["fixed"], "broken": against["broken"]}
    return counts
