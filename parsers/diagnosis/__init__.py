"""Says what is wrong with a whole output, whose fault that is, and what to do about it.

The parser reports what it meets in its own syntax. Much damage looks like prose to it: a call in a
fence, another format's tags, markers that were stripped. So once the text is parsed, each check
here looks at what the client would get as content or reasoning.
"""

from typing import Any

from ..format import Format
from ..readings import UNSHARED, Readings
from .call_fields import markers_in_values, odd_arguments, odd_names
from .endings import cut_off_as_prose, maybe_nothing_sent
from .finding import Diagnosis, Review
from .parsed import Parsed
from .prose_calls import calls_in_content, calls_in_reasoning
from .reported import notes, reported
from .stray_markers import damaged_markers, misplaced_markers

__all__ = ["Diagnosis", "Review", "diagnose"]

# One mistake often sets off several findings. These name a cause, so they lead the others.
_LEADING = (
    "look_alike_marker",
    "stripped_markers",
    "missing_opener",
    "call_in_reasoning",
    "malformed_call",
    "too_deep",
    "cut_off_call",
    "call_as_content",
    "foreign_marker",
)
# Each of these already says why a marker reached the client.
_EXPLAIN_A_LEAK = ("missing_opener", "call_in_reasoning", "cut_off_marker")


def diagnose(
    text: str,
    format: Format,
    *,
    tools: list[dict[str, Any]] | None = None,
    starts_in_reasoning: bool | None = None,
    finish_reason: str = "stop",
    detected: bool = False,
    readings: Readings = UNSHARED,
) -> Review:
    """The findings come most telling first. `detected` says that the user named no format."""
    parsed = Parsed(text, format, tools, starts_in_reasoning, finish_reason, detected, readings)
    found = [
        *damaged_markers(parsed),
        *calls_in_content(parsed),
        *calls_in_reasoning(parsed),
        *misplaced_markers(parsed),
        *markers_in_values(parsed),
        *odd_arguments(parsed),
        *odd_names(parsed),
        *cut_off_as_prose(parsed),
        *reported(parsed),
    ]
    if any(each.kind in _EXPLAIN_A_LEAK for each in found):
        found = [each for each in found if each.kind != "marker_leaked"]
    if not found and (nothing_sent := maybe_nothing_sent(parsed)):
        found = [nothing_sent]
    found.sort(key=_importance)
    if found and found[0].cause == "setup":
        # The output was read wrongly, so the rest cannot be held against the model.
        found = [each._replace(cause="setup", remedy=found[0].remedy) for each in found]
    return Review(found, notes(parsed))


def _importance(finding: Diagnosis) -> tuple[bool, int, int]:
    place = _LEADING.index(finding.kind) if finding.kind in _LEADING else len(_LEADING)
    return finding.cause != "setup", place, finding.start
