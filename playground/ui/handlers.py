"""The page's requests that have one answer, from JSON text to JSON text."""

from typing import get_type_hints

from playground.engines import registry
from playground.service.grammar import grammar_text
from playground.service.investigations import compare_sources
from playground.service.runs import detect_source, trace_source
from playground.ui.requests import Answer, answer, read, read_work, settings_from

_GRAMMAR_FIELDS = {
    name: kind for name, kind in get_type_hints(grammar_text).items() if name != "return"
}
_COMPARE_FIELDS = {"source": str, "left": dict, "right": dict}


def answer_trace_request(request: str, *, public: bool) -> str:
    return answer(lambda: {"trace": trace_source(*read_work(request, public=public))})


def answer_detect_request(request: str, *, public: bool) -> str:
    def detect() -> Answer:
        detections, notes = detect_source(*read_work(request, public=public))
        return {"detections": [each.to_dict() for each in detections], "notes": notes}

    return answer(detect)


def answer_grammar_request(request: str) -> str:
    return answer(
        lambda: {"grammar": grammar_text(**read(request, _GRAMMAR_FIELDS, "format", "tools"))}
    )


def answer_engines_request() -> str:
    return answer(lambda: {"engines": [status.to_dict() for status in registry.statuses()]})


def answer_compare_request(request: str, *, public: bool) -> str:
    def compare() -> Answer:
        fields = read(request, _COMPARE_FIELDS, *_COMPARE_FIELDS)
        left, right = (settings_from(fields[side], public=public) for side in ("left", "right"))
        return {**compare_sources(fields["source"], left, right)}

    return answer(compare)
