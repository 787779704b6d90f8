"""The file of known failures that `check` and `audit` read and write."""

import argparse
import json
from collections.abc import Collection, Mapping
from pathlib import Path

from playground.cli.output import tell
from playground.cli.report_files import write_report
from playground.inputs.files import read_file
from playground.model import limits
from playground.model.errors import InputError

_KEY = "known_failures"
_LONGEST_PROBLEM = 100


def add_known_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--known", metavar="FILE", help="failures that do not fail this run")
    group.add_argument(
        "--write-known", metavar="FILE", help="take this run's failures as known, and save them"
    )


def read_known(path: str | None) -> dict[str, str]:
    """Each failure's name, and its problem when it was written, which is only for people."""
    if path is None:
        return {}
    text = read_file(path)
    limits.check_size(text, "The file of known failures")
    try:
        known = json.loads(text)[_KEY] if text.strip() else {}
    except (ValueError, RecursionError, KeyError, TypeError):
        known = None
    if not isinstance(known, dict):
        raise InputError(
            f"{path!r} is not a file of known failures, which is a JSON object "
            f"with an object under {_KEY!r}."
        )
    return known


def earlier_known(path: str | None) -> dict[str, str]:
    """Of a file that is to be written. Read first, so that no other kind of file is replaced."""
    return read_known(path) if path and Path(path).is_file() else {}


def write_known(
    path: str, earlier: Mapping[str, str], suites: Collection[str], failures: Mapping[str, str]
) -> None:
    """Names are `SUITE::CASE`. Those of the files or formats that did not run are kept."""
    prefixes = tuple(f"{suite}::" for suite in suites)
    known = {name: problem for name, problem in earlier.items() if not name.startswith(prefixes)}
    known |= {name: problem[:_LONGEST_PROBLEM] for name, problem in failures.items()}
    text = json.dumps({"version": 1, _KEY: dict(sorted(known.items()))}, indent=1) + "\n"
    limits.check_size(text, "The file of known failures")
    write_report(path, text.encode())
    tell("note", f"Wrote {len(known):,} known failure{'s' * (len(known) != 1)} to {path}.")
