"""Finds the releases at which a run's result changes. It is told the results, and runs nothing.

A result can change any number of times, so the search starts from releases all over the range, and
halves every gap whose ends differ. A fault that came and went inside one gap is missed.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from playground.analysis.verdict import ALL_CLEAR
from playground.model.messages import AssistantMessage
from playground.model.trace import Trace

# The search starts with the two ends, and enough between them to leave no wider gap than this.
WIDEST_GAP = 12
WRONG = ("faulty", "failed")


class Outcome(NamedTuple):
    """What one release did. Only one whose status is `run` has a message."""

    status: Literal["run", "missing", "unchecked"]
    # The run's summary, or why there was no run.
    summary: str
    verdict: str | None = None
    message: AssistantMessage | None = None

    @classmethod
    def of(cls, trace: Trace) -> "Outcome":
        """What to do about a parser's fault is the bisection's own answer, so that is left out."""
        summary, lead = trace["summary"], trace["leading_finding"]
        if lead is not None and trace["verdict"] == "faulty":
            summary = trace["findings"][lead]["message"]
        return cls("run", summary, trace["verdict"], trace["message"])

    @property
    def result(self) -> str:
        """Equal for releases that a client cannot tell apart, but for ids and spacing in JSON."""
        if self.message is None:
            return self.status
        calls = [(call["name"], _spaced(call["arguments"])) for call in self.message["tool_calls"]]
        texts = self.message["reasoning"] or None, self.message["content"] or None
        return json.dumps([self.verdict, texts, calls, self.message["finish_reason"]])


def first_to_run(versions: Sequence[str], at_hand: Collection[str]) -> list[str]:
    """The ends, and then enough of the releases between them."""
    chosen = {0, len(versions) - 1} if versions else set()
    while wide := [(a, b) for a, b in pairwise(sorted(chosen)) if b - a > WIDEST_GAP]:
        chosen |= {_middle(versions, a, b, at_hand) for a, b in wide}
    return [versions[index] for index in sorted(chosen, reverse=True)]


def next_to_run(
    versions: Sequence[str],
    outcomes: Mapping[str, Outcome],
    running: Collection[str],
    at_hand: Collection[str],
) -> list[str]:
    """The middle of each gap whose ends are known to differ, newest first."""
    begun = [n for n, version in enumerate(versions) if version in outcomes or version in running]
    return [
        versions[_middle(versions, a, b, at_hand)]
        for a, b in reversed(list(pairwise(begun)))
        if b - a > 1 and versions[a] in outcomes and versions[b] in outcomes
        if outcomes[versions[a]].result != outcomes[versions[b]].result
    ]


def assumed(versions: Sequence[str], outcomes: Mapping[str, Outcome]) -> dict[str, Outcome]:
    """For each release that lies between two with the same result, that result."""
    known = [n for n, version in enumerate(versions) if version in outcomes]
    return {
        version: outcomes[versions[a]]
        for a, b in pairwise(known)
        if outcomes[versions[a]].result == outcomes[versions[b]].result
        for version in versions[a + 1 : b]
    }


def changes(versions: Sequence[str], outcomes: Mapping[str, Outcome]) -> list[tuple[str, str]]:
    """Pairs of releases with different results, between which no other was run."""
    run = [each for each in versions if each in outcomes and outcomes[each].status == "run"]
    return [(a, b) for a, b in pairwise(run) if outcomes[a].result != outcomes[b].result]


def story(versions: Sequence[str], outcomes: Mapping[str, Outcome]) -> str:
    """When it went wrong and when it was fixed, in words. `versions` has all of the range."""
    known = [(each, outcomes[each]) for each in versions if each in outcomes]
    run = [(version, outcome) for version, outcome in known if outcome.status == "run"]
    if not run:
        return f"No release could be run. {known[-1][1].summary if known else ''}".strip()
    spells = [list(spell) for _, spell in groupby(run, lambda each: _standing(each[1]))]
    sentences = []
    for before, spell, after in zip([None, *spells], spells, [*spells[1:], None], strict=False):
        first, last, standing = spell[0][0], spell[-1][0], _standing(spell[0][1])
        if standing == "unchecked":
            sentences.append(f"{_span(first, last)} cannot be judged. {spell[-1][1].summary}")
        elif standing == "wrong":
            again = " again" if any(each.startswith("Wrong") for each in sentences) else ""
            since = _since(versions, outcomes, before[-1][0] if before else None, first)
            until = _until(versions, last, after)
            is_alone = first == last and until.startswith("and still")
            when = f"in {first}" if is_alone and not before else f"since {since}, {until}"
            sentences.append(f"Wrong{again} {when}.")
    if len(spells) == 1 and not sentences:
        sentences.append(_nobody_at_fault(run))
    lacking = [version for version, outcome in known if outcome.status == "missing"]
    if lacking and versions.index(lacking[-1]) > versions.index(run[-1][0]):
        sentences.append(f"The parser is missing from {lacking[-1]}.")
    elif lacking:
        sentences.append(f"The parser is missing up to {lacking[-1]}.")
    return " ".join(sentences)


def _standing(outcome: Outcome) -> str | None:
    return "wrong" if outcome.verdict in WRONG else outcome.verdict


def _span(first: str, last: str) -> str:
    return first if first == last else f"{first} to {last}"


def _since(
    versions: Sequence[str], outcomes: Mapping[str, Outcome], before: str | None, first: str
) -> str:
    previous = [None, *versions][versions.index(first)]
    is_new = previous in outcomes and outcomes[str(previous)].status == "missing"
    is_judged = before is not None and outcomes[before].verdict == "sound"
    return first if is_new or (previous == before and is_judged) else f"{first} or earlier"


def _until(versions: Sequence[str], last: str, after: list[tuple[str, Outcome]] | None) -> str:
    if not after or after[0][1].verdict != "sound":
        return f"and still in {last}"
    fixed = after[0][0]
    is_next = versions.index(fixed) == versions.index(last) + 1
    return f"fixed in {fixed}" if is_next else f"fixed after {last} and by {fixed}"


def _nobody_at_fault(run: list[tuple[str, Outcome]]) -> str:
    said = run[-1][1].summary
    sentence = f"No release that was run, of {_span(run[0][0], run[-1][0])}, is at fault."
    if moved := [b for (_, old), (b, new) in pairwise(run) if old.result != new.result]:
        sentence += f" What the client gets differs all the same, from {' and from '.join(moved)}."
    return sentence if said == ALL_CLEAR else f"{sentence} {said}"


def _middle(versions: Sequence[str], a: int, b: int, at_hand: Collection[str]) -> int:
    """One that is installed already will do, if it is in the middle half."""
    inner = sorted(range(a + 1, b), key=lambda index: abs(2 * index - a - b))
    near = inner[: (len(inner) + 1) // 2]
    return next((index for index in near if versions[index] in at_hand), inner[0])


def _spaced(arguments: str) -> str:
    try:
        return json.dumps(json.loads(arguments))
    except (ValueError, RecursionError):
        return arguments
