"""Files that `check` and `audit` write for other programs."""

import argparse
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playground.cli.output import visible
from playground.model.errors import InputError


class JUnitCase(NamedTuple):
    name: str
    # The element that says why it did not pass, with its message and its lines.
    mark: Literal["failure", "skipped"] | None = None
    message: str = ""
    details: Sequence[str] = ()


def add_junit_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--junit", metavar="FILE", help="also write the results as JUnit XML")


def check_can_write(*paths: str | None) -> None:
    """Before a long run, whose results would otherwise be lost."""
    for path in filter(None, paths):
        if Path(path).is_dir():
            raise InputError(f"{path!r} cannot be written: it is a folder.")
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path!r} cannot be written: {error.strerror}.") from error


def write_report(path: str, data: bytes) -> None:
    try:
        Path(path).write_bytes(data)
    except OSError as error:
        raise InputError(f"{path!r} cannot be written: {error.strerror}.") from error


def write_junit(path: str, suites: Mapping[str, Sequence[JUnitCase]]) -> None:
    """XML cannot hold most control characters in any form, so they become Python's escapes."""
    root = Element("testsuites", _counts(case for cases in suites.values() for case in cases))
    for title, cases in suites.items():
        suite = SubElement(root, "testsuite", _counts(cases), name=visible(title))
        for name, mark, message, details in cases:
            case = SubElement(suite, "testcase", classname=visible(title), name=visible(name))
            if mark:
                reason = SubElement(case, mark, message=visible(message))
                reason.text = "\n".join(map(visible, [message, *details]))
    indent(root)
    write_report(path, tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def _counts(cases: Iterable[JUnitCase]) -> dict[str, str]:
    marks = Counter(case.mark for case in cases)
    counts = {"tests": marks.total(), "failures": marks["failure"], "skipped": marks["skipped"]}
    return {"errors": "0", **{key: str(count) for key, count in counts.items()}}
