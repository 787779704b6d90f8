"""Whether a paste is a bug report, and what it holds if so."""

import re
from functools import lru_cache

from playground.inputs.reports.report import Report

_STARTS_AS_JSON = re.compile(r'[\s\[]*+\{\s*+"')
_ISSUES_KEY = re.compile(r'"(?:body|title)": ?"')
# A marker, a list, a string or an event, and not HTML or a title such as "[Bug]".
_STARTS_AS_OUTPUT = re.compile(
    r"""\s*+(?:<(?!details|!--|img|h\d|p>|pre|div|b>)|\{|\[\s*+["'\d]|(?:data|event):)"""
)
_NUMBERED_TITLE = re.compile(r"\s*+.{1,300}\s#\d{2,6}\s*?\n")


def maybe_report(source: str) -> Report | None:
    """`None` for a model's output or a capture, whatever Markdown it contains."""
    source = source.removeprefix("\ufeff")
    if _STARTS_AS_JSON.match(source):
        if not _ISSUES_KEY.search(source) or source.lstrip().startswith('{"version"'):
            return None
    elif _STARTS_AS_OUTPUT.match(source) and not _NUMBERED_TITLE.match(source):
        return None
    return _maybe_read(source)


# One request reads its input several times, as for each engine's verdict.
@lru_cache(maxsize=2)
def _maybe_read(source: str) -> Report | None:
    # Most pastes need none of these.
    if _STARTS_AS_JSON.match(source):
        from playground.inputs.reports.threads import maybe_thread

        text = maybe_thread(source)
    else:
        from playground.inputs.reports.signs import is_a_report

        text = source if is_a_report(source) else None
    if text is None:
        return None
    from playground.inputs.reports.contents import read_report

    return read_report(text)
