"""Markers that are missing, misspelled, another format's, or where they have no meaning."""

from collections.abc import Iterator

from ..detection.damage import Damage, LookAlikes, call_tokens, maybe_residue
from ..detection.markers import Code, Found, is_everyday, owners, turn_tokens, used_markers
from ..detection.signs import tags_of
from ..format import Format
from ..formats import all_formats, get_format
from ..readers.scalars import excerpt
from ..spelling import spell
from .finding import KEEP_TOKENS, Diagnosis, model_fault
from .parsed import Parsed, Region

_MAX_REGIONS = 200
_MAX_OWNERS_NAMED = 3
_NEXT_MARKER = 64
_REASONING_PARSER = "Run a reasoning parser for this model before the tool parser."
_STOP_TOKEN = "Check that the format is this model's, and that the server stops at that token."
_TOKEN_NAMES = (
    "Write each token's name from the vocabulary into the text, or give the parser token ids."
)
_RAW_TEXT = "Capture the raw text again. If the model itself wrote this, check its tokenizer."


def damaged_markers(parsed: Parsed) -> Iterator[Diagnosis]:
    """What was done to the format's markers on their way here."""
    text, format = parsed.text, parsed.format
    if _lacks_token_ids(parsed):
        message = (
            f"{format.name}'s markers are tokens that decode to no text, and this text has none. "
            "Without token ids, its reasoning, answer and calls cannot be told apart."
        )
        yield Diagnosis("stripped_markers", message, 0, len(text), "setup", _TOKEN_NAMES)
        return
    prose = [
        region for fate in ("content", "reasoning", "dropped") for region in parsed.regions(fate)
    ]
    for start, end in sorted(prose)[:_MAX_REGIONS]:
        _, damage = LookAlikes(text[start:end]).repair(format)
        if damage and not Code(text, start, end).around(start + damage.start):
            span = start + damage.start, start + damage.end
            yield Diagnosis("look_alike_marker", damage.sentence, *span, "setup", _RAW_TEXT)
            return
    for region in parsed.regions("content")[:_MAX_REGIONS]:
        if damage := _maybe_stripped(parsed, region):
            yield Diagnosis("stripped_markers", *damage, "setup", KEEP_TOKENS)
            return


def _lacks_token_ids(parsed: Parsed) -> bool:
    """Only a plain answer, after a prompt that closed thinking, needs no marker at all."""
    text, format = parsed.text, parsed.format
    if not format.needs_token_ids or any(token in text for token in format.tokens):
        return False
    names = format.spelling.keys.name if format.spelling.keys else ()
    return bool(parsed.message.reasoning) or any(f'{{"{key}":"' in text for key in names)


def _maybe_stripped(parsed: Parsed, region: Region) -> Damage | None:
    """A call that still has some of its markers was not stripped: the model left one out."""
    near = parsed.text[region.start : region.end + _NEXT_MARKER]
    for format in (parsed.format, *all_formats()):
        damage = maybe_residue(parsed.text, format, parsed.tools, *region)
        if not damage:
            continue
        # What is left of a thinking block's opener is a sign whatever became of the calls.
        opener = spell(format.thinking.opener, "\n") if format.thinking else ""
        is_thought = parsed.text[damage.start : damage.end] in opener
        if is_thought or not any(token in near for token in call_tokens(format)):
            return damage
    return _maybe_run_together(parsed, region)


def _maybe_run_together(parsed: Parsed, region: Region) -> Damage | None:
    """Where tags alone separate a tool's name from its first key, stripping them joins the two."""
    if not (parsed.format.spelling.argument or parsed.detected):
        return None
    content = parsed.text[region.start : region.end]
    for tool in parsed.tools or ():
        name, keys = tool["function"]["name"], tool["function"]["parameters"].get("properties")
        keys = filter(None, keys) if isinstance(keys, dict) else ()
        for joined in (name + gap + key for key in keys for gap in ("", "\n")):
            if (at := content.find(joined)) >= 0 and "_" not in joined[len(name)]:
                sentence = f"{excerpt(joined)} looks like a call with its markers stripped."
                return Damage(sentence, region.start + at, region.start + at + len(joined))
    return None


def misplaced_markers(parsed: Parsed) -> Iterator[Diagnosis]:
    """At most one of the format's own and one of another's, for each kind of text."""
    own = tags_of(parsed.format)
    for fate in ("content", "reasoning", "dropped"):
        found = [each for region in parsed.regions(fate) for each in _markup(parsed, region, fate)]
        if foreign := [each for each in found if each.marker not in own]:
            yield _foreign(parsed, foreign, fate)
        leaked = next((each for each in found if each.marker in own), None)
        if leaked and fate != "dropped":
            message = (
                f"{leaked.marker} means nothing where it stands, so it leaked into the {fate}."
            )
            yield model_fault("marker_leaked", message, leaked.start, leaked.end)


def _markup(parsed: Parsed, region: Region, fate: str) -> list[Found]:
    text = parsed.text
    found = list(used_markers(text, *region, also=tags_of(parsed.format)))
    if not found or fate == "dropped":
        return found
    code = Code(text, *region)
    first = region.end - len(text[region.start : region.end].lstrip())
    last = region.start + len(text[region.start : region.end].rstrip())
    found = [each for each in found if not code.around(each.start)]
    at_edge = [each for each in found if each.start == first or each.end == last]
    telling = [each for each in found if not is_everyday(each.marker)]
    # One marker in the middle of a thought is the model thinking about it.
    if fate == "reasoning" and len({each.marker for each in telling}) < 2:
        return [each for each in at_edge if each.start == first]
    return sorted({*telling, *at_edge}, key=lambda each: each.start)


def _foreign(parsed: Parsed, found: list[Found], fate: str) -> Diagnosis:
    (marker, start, end), format = found[0], parsed.format
    formats = _owners_of_most(found)
    better = parsed.better_fit
    if better and marker in tags_of(better.format):
        formats = [better.format]
    names = " or ".join(each.name for each in formats[:_MAX_OWNERS_NAMED])
    whose = f"a marker of {names}" if names else "a marker of no known format"
    result = "was dropped" if fate == "dropped" else f"leaked into the {fate}"
    message = f"{marker} is {whose}. {format.name} does not know it, so it {result}."
    if better and formats == [better.format]:
        remedy = f"Choose the format {names}, and that parser on the server. It reads the calls."
        return Diagnosis("foreign_marker", message, start, end, "setup", remedy)
    if not format.thinking and any(marker in _thinking_markers(each) for each in formats):
        return Diagnosis("foreign_marker", message, start, end, "setup", _REASONING_PARSER)
    if marker in turn_tokens() and not parsed.text[end:].strip():
        return Diagnosis("foreign_marker", message, start, end, "setup", _STOP_TOKEN)
    return model_fault("foreign_marker", message, start, end)


def _thinking_markers(format: Format) -> list[str]:
    return [
        spell(side) for block in format.thinking_blocks for side in (block.opener, block.closer)
    ]


def _owners_of_most(found: list[Found]) -> list[Format]:
    """Of the formats that have the first marker, those that also have the most of the others."""
    markers = {each.marker for each in found}
    known = {
        f: len(markers & set(tags_of(f)))
        for f in map(get_format, owners().get(found[0].marker, ()))
    }
    return [format for format, count in known.items() if count == max(known.values())]
