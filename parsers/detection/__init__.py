"""Ranks the formats that fit a text."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ..format import EngineParsers, Format
from ..formats import all_formats
from ..tools import read_tools
from .damage import call_tokens, maybe_residue, repair_look_alikes
from .fit import Fit, leaves_nothing, maybe_fit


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
    return _ranked(text, list(_fits(text, read_tools(tools))))


def maybe_best(text: str, *, tools: object = None) -> Detection | None:
    """The first of `detect`, without parsing in formats that have nothing left to explain."""
    fits = []
    for fit in _fits(text, read_tools(tools)):
        fits.append(fit)
        if leaves_nothing(fit):
            break
    return next(iter(_ranked(text, fits)), None)


def _fits(text: str, tools: object) -> Iterator[Fit]:
    return filter(None, (_maybe_fit(text, format, tools) for format in all_formats()))


def _ranked(text: str, fits: list[Fit]) -> list[Detection]:
    fits.sort(key=lambda fit: fit.rank)
    # What a good parse leaves in a call's arguments is no sign of damage.
    if not (fits and fits[0].clean and fits[0].has_markers):
        fits = _with_stripped(text, fits)
    return [_describe(fit) for fit in fits]


def _maybe_fit(text: str, format: Format, tools: object) -> Fit | None:
    fit = maybe_fit(text, format, tools)
    repaired, damage = repair_look_alikes(text, format)
    other = maybe_fit(repaired, format, tools) if damage else None
    if other and (not fit or other.rank < fit.rank):
        return other._replace(damage=damage)
    return fit


def _with_stripped(text: str, fits: list[Fit]) -> list[Fit]:
    """Formats whose markers were stripped rank below a convincing parse, and above any other."""
    repaired = {fit.format for fit in fits if fit.damage and fit.calls}
    stripped = {
        format: Fit(format, damage=(sentence,))
        for format in all_formats()
        if format not in repaired and (sentence := maybe_residue(text, format))
    }
    kept = [fit for fit in fits if fit.format not in stripped]
    ahead = 1 if kept and _is_convincing(text, kept[0]) else 0
    return [*kept[:ahead], *stripped.values(), *kept[ahead:]]


def _is_convincing(text: str, fit: Fit) -> bool:
    tokens = call_tokens(fit.format)
    return fit.clean or (fit.calls > 0 and (not tokens or any(token in text for token in tokens)))


def _describe(fit: Fit) -> Detection:
    format = fit.format
    # Without a reasoning parser, a server leaves the markers around an answer in its content.
    needed = fit.has_reasoning or format.starts_in_reasoning or bool(format.layout.content[0])
    vllm = _flags(format.parsers_in("vllm"), needed)
    return Detection(
        format=format.name,
        starts_in_reasoning=fit.starts_in_reasoning,
        calls=fit.calls,
        reasons=(*fit.damage, *fit.evidence),
        damage=fit.damage,
        vllm_flags=vllm and f"--enable-auto-tool-choice {vllm}",
        sglang_flags=_flags(format.parsers_in("sglang"), needed),
    )


def _flags(parsers: EngineParsers, with_reasoning: bool) -> str | None:
    if not parsers.tool_parsers:
        return None
    flags = f"--tool-call-parser {parsers.tool_parsers[0]}"
    if with_reasoning and parsers.reasoning_parser:
        return f"{flags} --reasoning-parser {parsers.reasoning_parser}"
    return flags
