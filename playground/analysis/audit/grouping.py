"""Groups failures by cause: by what a case still needs, once it is shrunk, in order to fail."""

import time
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field

from playground.analysis.audit.outcomes import Outcome, Symptom
from playground.analysis.audit.shrinking import simpler_cases
from playground.analysis.audit.traits import in_words, traits_of
from playground.analysis.audit.turns import USUAL, Case, Writer

# The outcome of a case if it fails in the sense that is being grouped, and otherwise nothing.
Probe = Callable[[Case], Outcome | None]

_LARGE_CHUNKS = "several tokens in a chunk"


@dataclass
class Group:
    # Its smallest case, and how that fails.
    case: Case
    outcome: Outcome
    traits: frozenset[str]
    # Whether shrinking went to its end. If not, `traits` are only what its cases have in common.
    shrunk: bool
    # An engine infers tools that it is not given, and those may show the fault as well.
    needs_tools: bool = True
    members: list[Case] = field(default_factory=list)
    # The ways of failing, each with a size of token, that have been shrunk to this cause.
    seen: set[tuple[Symptom | None, int]] = field(default_factory=set)

    @property
    def cause(self) -> str:
        words = in_words(self.traits)
        if not words:
            return "a plain call" if self.shrunk else "cases with nothing in common"
        return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


class Grouper:
    """All its shrinking shares one budget of seconds."""

    def __init__(self, writer: Writer, seconds: float, *, keep_chunking: bool = False) -> None:
        self._writer = writer
        self._seconds_left = seconds
        self._keep_chunking = keep_chunking

    def groups(self, cases: Sequence[Case], probe: Probe) -> Generator[None, None, list[Group]]:
        """Yields after each run. The simplest cases go first, since they explain the others."""
        groups: list[Group] = []
        for case in sorted(cases, key=lambda each: (len(self._traits(each)), len(each.text))):
            outcome = probe(case)
            assert outcome
            way, traits = (outcome.symptom, case.chunking.characters), self._traits(case)
            fitting = [g for g in groups if g.shrunk and g.traits <= traits and _akin(g, outcome)]
            can_shrink = self._seconds_left > 0 and not outcome.stopped_the_engine
            group = next((g for g in fitting if way in g.seen or not can_shrink), None)
            if not group:
                found = Group(case, outcome, traits, shrunk=False)
                if can_shrink:
                    found = yield from self._shrink(found, probe)
                group = _merged(found, groups)
                group.seen.add(way)
            group.members.append(case)
        return sorted(groups, key=lambda group: -len(group.members))

    def _traits(self, case: Case) -> frozenset[str]:
        is_large = case.chunking.tokens != 1 and not self._keep_chunking
        return traits_of(case.turn, self._writer.format) | {_LARGE_CHUNKS for _ in range(is_large)}

    def _shrink(self, start: Group, probe: Probe) -> Generator[None, None, Group]:
        case, outcome = start.case, start.outcome
        candidates, shrunk = simpler_cases(case, self._writer), False
        tried = {case.key}
        while self._seconds_left > 0 and not shrunk:
            began = time.monotonic()
            candidate = next(candidates, None)
            if not candidate:
                # Of two chunkings that show a fault, the likelier one makes the better report.
                shrunk, candidate = True, case._replace(chunking=USUAL)
            is_allowed = not self._keep_chunking or candidate.chunking == case.chunking
            if is_allowed and (shrunk or candidate.key not in tried):
                tried.add(candidate.key)
                found = probe(candidate)
                if found and found.symptom == outcome.symptom:
                    case, outcome = candidate, found
                    candidates = simpler_cases(case, self._writer)
            self._seconds_left -= time.monotonic() - began
            yield
        bare = probe(case._replace(tools=[])) if shrunk else None
        needs_tools = not (bare and bare.message == outcome.message)
        return Group(case, outcome, self._traits(case), shrunk, needs_tools)


def _akin(group: Group, outcome: Outcome) -> bool:
    ours, theirs = group.outcome.symptom, outcome.symptom
    return bool(ours and theirs and ours.family == theirs.family)


def _merged(found: Group, groups: list[Group]) -> Group:
    """The group that has the same cause, or else `found` as a new one."""
    for group in groups:
        if found.shrunk and group.shrunk:
            if group.traits in (found.traits, found.traits - {_LARGE_CHUNKS}) and _akin(
                group, found.outcome
            ):
                return group
        elif not (found.shrunk or group.shrunk) and group.outcome.symptom == found.outcome.symptom:
            group.traits &= found.traits
            return group
    groups.append(found)
    return found
