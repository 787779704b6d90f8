"""The release that fixed the reporter's fault."""

from collections.abc import Generator, Sequence
from contextlib import closing

from playground.analysis.bisection import WRONG
from playground.engines import registry
from playground.service.bisection import bisect
from playground.service.requests import BisectRequest, Caller, RunRequest
from playground.service.triage.releases import key_of
from playground.service.triage.replies import Triage


def find_the_fix(
    triage: Triage,
    request: RunRequest,
    ends: tuple[str, str],
    offered: Sequence[str],
    caller: Caller,
    *,
    install: bool,
) -> Generator[None, None, None]:
    """The first of `ends` is wrong. `offered` is every release, or empty if they are not known."""
    if triage["runs"][-1]["verdict"] != "sound":
        return
    engine = registry.get(request.settings.engine)
    wrong, right = ends
    search = BisectRequest(*request, wrong, right, install=install)
    with closing(bisect(search, caller, diffs=False, installs=install)) as reports:
        for report in reports:
            triage["running"] = " ".join(["Finding the fix.", *report["running"]])
            yield
    # A fault can come back, so the fix is the first of the last spell of sound releases.
    verdicts = {
        each["version"]: report["results"][each["result"]]["verdict"]
        for each in report["releases"]
        if each["result"] is not None
    }
    wrong = [wrong, *(each for each in verdicts if verdicts[each] in WRONG)][-1]
    after = list(verdicts)[list(verdicts).index(wrong) + 1 :] if wrong in verdicts else []
    right = next((each for each in after if verdicts[each] == "sound"), right)
    is_listed = wrong in offered and right in offered
    between = offered[offered.index(wrong) + 1 : offered.index(right)] if is_listed else None
    if between == []:
        triage["fixed_in"] = right
        triage["history"] = f"It was fixed in {engine.title} {right}."
        return
    triage["history"] = f"It was fixed after {engine.title} {wrong}, and by {right}."
    if between and not install:
        label = f"a few of the {len(between)} releases of {engine.title} between those"
        middle = registry.get(key_of(engine, between[len(between) // 2]))
        label = label if between[1:] else middle.label
        triage["needed"].append(
            {"engine": middle.key, "label": label, "size": middle.install_size()}
        )
