"""What a report's traceback or log comes down to."""

import re

_LONGEST_LINE = 2_000
# The likeliest first: an exception that is not a mere wrapper, a logger's field, any error.
_TELLING = (
    re.compile(r"(?<![\w.])(?:[\w.]*(?:Error|Exception|ExceptionGroup)): \S.*"),
    re.compile(r"""(?:msg="[^"]*+" )?\berr(?:or)?=\S.*"""),
    re.compile(r"(?i)\b(?:error|exception|failed|panic)\b.*"),
)
_FRAME = re.compile(r'File "([^"\n]{1,400})", line (\d+), in (\w+)')
_A_PARSERS = re.compile(
    r"(?:_parsers?|function_call|reasoning)[/\\]\w+\.py$|(?:_parser|_detector)\.py$"
)


def gist(error: str) -> str:
    lines = [line[-_LONGEST_LINE:] for line in error.strip().splitlines()] or [""]
    for pattern in _TELLING:
        if found := next(filter(None, map(pattern.search, reversed(lines))), None):
            said = found[0] if pattern is not _TELLING[-1] else found.string
            return _raiser(error[: error.rfind(said)]) * (pattern is _TELLING[0]) + said
    return lines[-1]


def _raiser(before: str) -> str:
    """The innermost frame of the last traceback that is a parser's."""
    frames = _FRAME.findall(before.rpartition("Traceback (")[2])
    for path, line, function in reversed(frames):
        if _A_PARSERS.search(path):
            name = path.replace("\\", "/").rpartition("/")[2]
            return f"{name}, line {line}, in {function}, raised "
    return ""
