"""The lines of a log, and the prefixes on them."""

import re

# What a container, a process manager or a timestamping pipe puts before every line.
_OUTER_PREFIX = re.compile(
    r"(?:\[\d+\] ?|\(\w+ pid=\d+\) ?|[\w.-]+ +\| ?|\d{4}-\d\d-\d\dT[\d:.]+Z ?"
    r"|\w{3} +\d\d? [\d:]{8} \S+ \S+\[\d+\]: ?)*"
)
_LOG_LINE = re.compile(
    r"(?:DEBUG|INFO|WARNING|ERROR|CRITICAL)(?: \d\d-\d\d \d|: )|\d+\.\d\d\.\d{3}\.\d{3} [DIWE] "
    r"|(?:time=\S+ )?level=[A-Z]+ |\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d"
    r"|Traceback \(most recent call last\)"
    r"|(?:\w+\.)+\w*(?:Error|Exception): |(?:srv|slot) +\w+: "
)


def lines_of(source: str) -> list[str]:
    """Without their line endings, or the `...` that stand for lines left out."""
    ending = "\n" if "\n" in source else "\r"
    lines = (line.removesuffix("\r") for line in source.removesuffix(ending).split(ending))
    return [line for line in lines if line.strip() not in ("...", "…", "[...]")]


def unprefixed(line: str) -> str:
    return line[_OUTER_PREFIX.match(line[:200]).end() :]  # type: ignore[union-attr]


def is_a_log_line(line: str) -> bool:
    return _LOG_LINE.match(line) is not None
