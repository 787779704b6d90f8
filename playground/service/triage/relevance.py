"""Whether a fault that a replay shows is the one that was reported."""

import re

from playground.analysis.differences import differences
from playground.inputs.reports.markers import has_a_call
from playground.model.trace import Trace, is_client_trace
from playground.service.triage.subject import Subject

_UNSTREAMED = re.compile(r"""(?i)stream["']? ?[:=] ?false|(?:non|not|without|no)[- ]stream\w*""")
_STREAMED = re.compile(r"(?i)(?<![a-z])(?:stream(?!lit)|delta|chunk(?!ed.prefill)|data: ?\{)")


def maybe_doubt(subject: Subject, trace: Trace, *, is_hunted: bool) -> str | None:
    """Why `trace`, which is wrong, may not be wrong in the reporter's way."""
    if not (subject.is_report and (theirs := subject.trace) and subject.raw_text):
        return None
    words, denials = _UNSTREAMED.subn("", subject.report.text)
    whole = trace["result"]
    if is_client_trace(theirs):
        got = [trace["message"], *filter(None, [whole])]
        leaks = any(has_a_call(each["content"] or "") or not each["tool_calls"] for each in got)
        if not leaks and not any(each["kind"] == "marker_leaked" for each in trace["findings"]):
            return "the report's reply is wrong in another way"
    is_right_whole = whole and theirs["result"] and not any(differences(whole, theirs["result"]))
    if not _STREAMED.search(words) and (is_hunted or (denials and is_right_whole)):
        return "it shows only in a stream, and the report speaks of none"
    return None
