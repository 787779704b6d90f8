"""A format's page, made from its definition."""

import json

from parsers import detect
from parsers.inspection import Format, diagram, get_format
from playground.learn.samples import sample_of
from playground.model.assets import ASSETS
from playground.model.errors import InputError


def format_page(name: str) -> dict[str, object]:
    try:
        format = get_format(name)
    except ValueError as error:
        raise InputError(str(error)) from error
    sample = sample_of(format)
    text = "".join(piece for piece, _ in sample["pieces"])
    own = next(each for each in detect(text) if each.format == format.name)
    return {
        "name": format.name,
        "summary": format.summary,
        "models": format.models,
        "sample": sample["pieces"],
        "work": sample["work"],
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
    if marker in format.layout.between:
        return "between messages"
    if format.layout.reasoning and any(marker in side for side in format.layout.reasoning):
        return "around reasoning"
    return "around content" if any(marker in side for side in format.layout.content) else "in calls"


def _traps_by_definition(format: Format) -> list[str]:
    spelling, thinking = format.spelling, format.thinking
    raw = bool(spelling.argument)
    bare = raw and not (spelling.verbatim or spelling.entities)
    typed = spelling.json_values or any(
        getattr(part, "name", "") == "type" for part in spelling.argument
    )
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
