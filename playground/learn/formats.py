"""A format's page, made from its definition."""

import json

from parsers import detect, write
from parsers.inspection import Format, diagram, get_format
from playground.engines.builtin.engine import Builtin
from playground.inputs.recordings import make_recording
from playground.learn.translate import page_input
from playground.model.assets import ASSETS
from playground.model.errors import InputError
from playground.model.settings import Settings

_CALLS: list[dict[str, object]] = [
    {"name": "tide", "arguments": {"port": "Brest", "days": 2}},
    {"name": "moon", "arguments": {}},
]


def format_page(name: str) -> dict[str, object]:
    try:
        format = get_format(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    reasoning = "Need both." if format.thinking else None
    work = page_input(
        format, write(format, reasoning=reasoning, content="Checking.", tool_calls=_CALLS), _CALLS
    )
    text = work["source"]
    trace = Builtin().record(make_recording(text, Settings(format.name, work["tools"], raw=True)))
    starts = [0, *(end for end, _ in trace["spans"])]
    own = next(each for each in detect(text) if each.format == format.name)
    return {
        "name": format.name,
        "summary": format.summary,
        "models": format.models,
        "sample": [
            [text[start:end], fate]
            for start, (end, fate) in zip(starts, trace["spans"], strict=False)
        ],
        "work": work,
        "markers": [[marker, _role(marker, format)] for marker in format.tokens],
        "diagram": diagram(format),
        "flags": {"vLLM": own.vllm_flags, "SGLang": own.sglang_flags},
        "traps": [*_traps_by_definition(format), *_known_traps().get(format.name, ())],
    }


def _role(marker: str, format: Format) -> str:
    if marker in format.stops:
        return "ends the turn"
    if marker in format.headers:
        return "starts a new message"
    if format.layout.reasoning and any(marker in side for side in format.layout.reasoning):
        return "around reasoning"
    return "around content" if any(marker in side for side in format.layout.content) else "in calls"


def _traps_by_definition(format: Format) -> list[str]:
    spelling, thinking = format.spelling, format.thinking
    raw = bool(spelling.argument)
    bare = raw and not (spelling.verbatim or spelling.entities)
    typed = any(getattr(part, "name", "") == "type" for part in spelling.argument)
    traps = [
        (format.starts_in_reasoning, "The prompt opens the thinking block, so no opener is seen."),
        (thinking and thinking.ended_by_calls, "A call may start before thinking is closed."),
        (bare, "Nothing is escaped in a value, so it may hold its own closing tag."),
        (spelling.verbatim, "A value may be wrapped in markers, and a tag inside those is data."),
        (spelling.item, "Objects and lists are tags too, so the schema is needed at every depth."),
        (format.suffix, "Each checkpoint may add its own suffix to the name in every token."),
        (raw and not typed, "Only the tool's schema says whether 2 is a number or a string."),
        (not raw, "A marker inside a string is data, so searching for it is not enough."),
        (spelling.keys and spelling.keys.name, "The arguments may come before the name."),
        (format.needs_token_ids, "Its markers decode to no text, so a server reads token ids."),
        (format.residue, "Its markers vanish if the server decodes with skip_special_tokens."),
    ]
    return [sentence for applies, sentence in traps if applies]


def _known_traps() -> dict[str, list[str]]:
    traps: dict[str, list[str]] = json.loads((ASSETS / "traps.json").read_text("utf-8"))
    return traps
