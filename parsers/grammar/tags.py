"""xgrammar structural tags: a format's calls, a JSON answer, or either."""

from typing import Any

from ..format import Architecture, Format
from ..formats import FormatSpec, all_formats, resolve_format
from ..spelling import text_of
from ..tools import read_tools
from .calls import call_tags, runs_to_the_end
from .nodes import BLANKS, Node, Tag, either, json_schema, sequence, triggered, whitespace
from .request import read_demand
from .schemas import Definitions


def structural_tag(
    format: FormatSpec,
    tools: object = None,
    *,
    response_format: object = None,
    structured_outputs: object = None,
    architecture: str | None = None,
) -> dict[str, Any] | None:
    """A tag that holds calls to their tools' schemas, and the answer to the one requested.

    It is `None` if there is nothing to constrain. A tag that the request already has is returned
    as it is. Raises `ValueError` for a mistake in the input, or a format that has no such tag.
    """
    spec = resolve_format(format)
    wrappers = _answer_wrappers(spec, architecture)
    offered = [tool["function"] for tool in read_tools(tools) or ()]
    demand = read_demand(response_format, structured_outputs)
    if demand.tag:
        return demand.tag
    if spec.needs_token_ids and (offered or demand.schema is not None):
        raise ValueError(
            f"{spec.name} has no structural tag: its markers have no text for a trigger to match, "
            "and their token ids depend on the model's tokenizer."
        )
    calls = call_tags(spec, offered) if offered else []
    if demand.schema is None:
        return _whole(triggered(calls, stop_after_first=runs_to_the_end(spec))) if calls else None
    definitions = Definitions()
    answer = json_schema(definitions.attached_to(definitions.adopt(demand.schema, "the answer")))
    if not wrappers:
        return _whole(_bare_answer(spec, answer, calls))
    if calls and spec.layout.calls_in_content:
        answer = either([answer, triggered(calls, at_least_one=True, stop_after_first=True)])
    elif calls and spec.layout.always_content:
        answer = {"type": "optional", "content": answer}  # empty, when calls follow
    return _whole(triggered([_answer_tag(*pair, answer) for pair in wrappers] + calls))


def format_for(architecture: str) -> Format:
    """The format whose usual architecture wraps answers as this one does."""
    formats = [format for format in all_formats() if format.architectures]
    known = {entry.name: entry for format in formats for entry in format.architectures}
    answers = _chosen(known, architecture).answers
    return next(format for format in formats if format.architectures[0].answers == answers)


def _whole(node: Node) -> dict[str, Any]:
    return {"type": "structural_tag", "format": node}


def _chosen(known: dict[str, Architecture], name: object) -> Architecture:
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"Unknown architecture {name!r}. Choose from: {', '.join(sorted(known))}.")
    return known[name]


def _answer_wrappers(format: Format, architecture: str | None) -> tuple[tuple[str, str], ...]:
    if format.architectures:
        known = {entry.name: entry for entry in format.architectures}
        usual = format.architectures[0].name
        return _chosen(known, usual if architecture is None else architecture).answers
    if architecture is not None:
        names = ", ".join(other.name for other in all_formats() if other.architectures)
        raise ValueError(f"{format.name} takes no architecture. These formats do: {names}.")
    opener, closer = map(text_of, format.layout.content)
    return ((opener, closer),) if opener else ()


def _answer_tag(opener: str, closer: str, answer: Node) -> Tag:
    begin, end = opener.strip(BLANKS), closer.strip(BLANKS)
    padded = (begin, end) != (opener, closer)
    return Tag(
        begin, begin, sequence(whitespace(), answer, whitespace()) if padded else answer, end
    )


def _bare_answer(format: Format, answer: Node, calls: list[Tag]) -> Node:
    """No marker announces the answer, so there is no free text: the turn is JSON, or calls."""
    options = [sequence(answer, whitespace())]
    if calls:
        last = runs_to_the_end(format)
        options.append(triggered(calls, at_least_one=True, stop_after_first=last))
    if not format.layout.reasoning:
        return sequence(whitespace(), either(options))
    begin, end = (text_of(marker).strip(BLANKS) for marker in format.layout.reasoning)
    thinking = {"type": "tag", "begin": begin, "content": {"type": "any_text"}, "end": end}
    return sequence({"type": "optional", "content": thinking}, whitespace(), either(options))
