"""Ranks the formats that fit a text."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ..format import Format
from ..formats import all_formats, format_names, get_format
from ..message import Message
from ..readings import UNSHARED, Readings, Tools
from ..stream import parse
from ..tools import read_tools
from .damage import LookAlikes, call_tokens, maybe_residue
from .fit import Fit, Sample, leaves_nothing, maybe_fit
from .signs import all_signs, tags_of

# Naming the formats that read a text alike takes a parse for each, which a long text goes without.
_MAX_TEXT_FOR_SIBLINGS = 20_000


@dataclass(frozen=True)
class Detection:
    """A format that fits, and why."""

    format: str
    starts_in_reasoning: bool
    # How many calls it reads, finished or not.
    calls: int
    reasons: tuple[str, ...]
    # What was done to the markers, so that the format cannot read the text as it stands.
    damage: tuple[str, ...]
    vllm_flags: str | None
    sglang_flags: str | None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"reasons": [*self.reasons], "damage": [*self.damage]}


def detect(text: str, *, tools: object = None) -> list[Detection]:
    """Best first, and empty for plain prose. Ties go to the more common format."""
    sample, offered = Sample(text), read_tools(tools)
    return [_describe(fit) for fit in _ranked(sample, list(_fits(sample, offered)), offered)]


def maybe_best(
    text: str, *, tools: object = None, readings: Readings = UNSHARED
) -> Detection | None:
    """The first of `detect`, without parsing in formats that have nothing left to explain."""
    best = maybe_best_fit(text, read_tools(tools), readings)
    return _describe(best) if best else None


def maybe_best_fit(text: str, tools: Tools, readings: Readings = UNSHARED) -> Fit | None:
    sample, fits = Sample(text, readings), []
    for fit in _fits(sample, tools):
        fits.append(fit)
        if leaves_nothing(fit):
            break
    return next(iter(_ranked(sample, fits, tools)), None)


def _fits(sample: Sample, tools: Tools) -> Iterator[Fit]:
    look_alikes = LookAlikes(sample.text)
    formats = map(get_format, format_names())  # Each is compiled only when its turn comes.
    return filter(None, (_maybe_fit(sample, each, tools, look_alikes) for each in formats))


def _ranked(sample: Sample, fits: list[Fit], tools: Tools) -> list[Fit]:
    fits.sort(key=lambda fit: fit.rank)
    # What a good parse leaves in a call's arguments is no sign of damage.
    if not (fits and fits[0].clean and fits[0].has_markers):
        fits = _with_stripped(sample.text, fits, tools)
    if fits and (others := _siblings(sample, fits[0], tools)):
        sentence = f"The same message comes from {', '.join(others)}."
        fits[0] = fits[0]._replace(evidence=(*fits[0].evidence, sentence))
    return fits


def _maybe_fit(sample: Sample, format: Format, tools: Tools, look_alikes: LookAlikes) -> Fit | None:
    if format.suffix and (suffix := format.suffix.usual_in(sample.text)):
        bare = maybe_fit(Sample(format.suffix.removed_from(sample.text)), format, tools)
        sentence = f"Its tokens have the suffix {format.suffix.separator}{suffix}."
        return bare and bare._replace(evidence=(*bare.evidence, sentence))
    fit = maybe_fit(sample, format, tools)
    repaired, damage = look_alikes.repair(format)
    other = maybe_fit(Sample(repaired), format, tools) if damage else None
    if damage and other and (not fit or other.rank < fit.rank):
        return other._replace(damage=(damage.sentence,))
    return fit


def _with_stripped(text: str, fits: list[Fit], tools: Tools) -> list[Fit]:
    """Formats whose markers were stripped rank below a convincing parse, and above any other."""
    repaired = {fit.format for fit in fits if fit.damage and fit.calls}
    stripped = {
        format: Fit(format, damage=(f"{found.sentence} Decode with skip_special_tokens=False.",))
        for format in all_formats()
        if format not in repaired
        and not any(token in text for token in call_tokens(format))
        and (found := maybe_residue(text, format, tools))
    }
    kept = [fit for fit in fits if fit.format not in stripped]
    ahead = 1 if kept and _is_convincing(text, kept[0]) else 0
    return [*kept[:ahead], *stripped.values(), *kept[ahead:]]


def _is_convincing(text: str, fit: Fit) -> bool:
    tokens = call_tokens(fit.format)
    has_tokens = any(token in text for token in tokens)
    return fit.clean or has_tokens or (fit.calls > 0 and not tokens)


def _siblings(sample: Sample, best: Fit, tools: Tools) -> list[str]:
    """The other formats that have all its markers here, and read the same calls and text."""
    found = set(sample.call_tags) & set(tags_of(best.format))
    if not (best.message and best.calls and found) or len(sample.text) > _MAX_TEXT_FOR_SIBLINGS:
        return []
    options: dict[str, Any] = {"tools": tools, "starts_in_reasoning": best.starts_in_reasoning}
    shape = all_signs()[best.format.name].call_shape
    return [
        name
        for name, signs in all_signs().items()
        if name != best.format.name
        and signs.call_shape == shape
        and found <= set(signs.tags)
        and _gist(parse(sample.text, name, **options)) == _gist(best.message)
    ]


def _gist(message: Message) -> tuple[object, ...]:
    calls = [(call.name, call.arguments) for call in message.tool_calls + message.unfinished]
    return message.reasoning, message.content, calls, [each.kind for each in message.diagnostics]


def _describe(fit: Fit) -> Detection:
    format = fit.format
    has_reasoning = fit.starts_in_reasoning or bool(fit.message and fit.message.reasoning)
    # Without a reasoning parser, a server leaves the markers around an answer in its content.
    needed = has_reasoning or format.starts_in_reasoning or bool(format.layout.content[0])
    flags = format.server_flags(with_reasoning=needed)
    return Detection(
        format=format.name,
        starts_in_reasoning=fit.starts_in_reasoning,
        calls=fit.calls,
        reasons=(*fit.damage, *fit.evidence),
        damage=fit.damage,
        vllm_flags=flags.get("vllm"),
        sglang_flags=flags.get("sglang"),
    )
