"""A triage's answer in a few sentences. Someone saw a fault, so it is never an all-clear."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.analysis.bisection import WRONG
from playground.analysis.flags import SetupFinding
from playground.analysis.verdict import BLAME
from playground.model.trace import Cause, Finding
from playground.service.fixes import plugin_offer
from playground.service.triage.replies import Output, Run, Triage

# These say that something could not be checked, which is not the fault that was reported.
_ASIDES = ("missing_finish_reason", "unchecked_schema", "no_schema")


class Answer(NamedTuple):
    cause: Cause | None
    sentences: list[str | None]


def add_summary(triage: Triage) -> None:
    cause, sentences = next(_answers(triage))
    triage["cause"], triage["summary"] = cause, " ".join(filter(None, sentences))


def _answers(triage: Triage) -> Iterator[Answer]:
    """The most telling first."""
    chosen = next((each for each in triage["outputs"] if each["capture"] == triage["chosen"]), None)
    judged = [run for run in triage["runs"] if run["message"]]
    theirs = judged[0] if judged else None
    flags = [_of_the_flags(finding) for finding in triage["findings"]]
    if theirs and theirs["verdict"] in WRONG:
        yield _of_a_parser(triage, theirs)
    yield from flags
    if theirs and (lead := _lead_of(theirs)) and lead["kind"] not in _ASIDES:
        yield Answer(lead["cause"], [theirs["summary"]])
    if chosen and (lead := _telling(chosen)):
        if theirs and lead["cause"] != "model":
            yield _not_reproduced(triage, theirs, lead)
        yield Answer(lead["cause"], [chosen["summary"], *_not_run(triage)])
    for output in triage["outputs"]:
        if lead := _telling(output):
            where = f"That is in output {output['capture']}, at line {output['line']}."
            yield Answer(lead["cause"], [output["summary"], where])
    yield Answer(None, list(_without_a_finding(triage, chosen, theirs)))


def _of_a_parser(triage: Triage, run: Run) -> Answer:
    lead = _lead_of(run)
    sentences = [f"{run['label']} is at fault.", lead and lead["message"]]
    later = triage["runs"][-1]
    if "reported" not in run["roles"]:
        sentences.append("The reporter's own release was not run.")
    elif stand_in := triage.get("stand_in"):
        stated = triage["setup"]["version"]
        sentences.append(f"{stated} cannot be installed, and {stand_in} is the nearest that can.")
    if triage["history"] or (later is not run and later["verdict"] == "sound"):
        sentences += [triage["history"] or f"{later['label']} is right.", "Upgrade."]
    elif later is not run and later["verdict"] in WRONG:
        sentences.append(f"{later['label']} is wrong too, so report it with the test.")
    elif later is run and "newest" in run["roles"]:
        sentences.append("No later release was run, so report it with the test.")
    return Answer("parser", [*sentences, lead and plugin_offer(lead, run["label"])])


def _of_the_flags(finding: SetupFinding) -> Answer:
    return Answer(
        finding["cause"], [BLAME[finding["cause"]], finding["message"], finding["remedy"]]
    )


def _not_reproduced(triage: Triage, run: Run, lead: Finding) -> Answer:
    """The server's own reply shows a fault that its parser does not make here."""
    replayed = f"{run['label']} reads the same text without that fault here"
    if run["verdict"] != "sound":
        return Answer(lead["cause"], [lead["message"], run["summary"]])
    if "reported" in run["roles"] and "stand_in" not in triage:
        why = f"{replayed}, so check that the server really ran with these parsers and tools."
    else:
        why = f"{replayed}, but it is not the reporter's own release."
    return Answer(lead["cause"], [lead["message"], why])


def _without_a_finding(
    triage: Triage, chosen: Output | None, run: Run | None
) -> Iterator[str | None]:
    yield "The cause is not known yet."
    if error := next((each["value"] for each in triage["found"] if each["what"] == "error"), None):
        yield f"The report has this error: {error.rstrip('.')}."
    if not chosen:
        yield "It holds none of the model's output, so nothing could be replayed."
    elif chosen["format"] is None:
        yield f"Its output could not be read. {chosen['summary']}"
    elif any(each["what"] == "output" for each in triage["missing"]):
        yield "No fault shows in the server's reply, and the model's raw output is not there."
    elif not (triage["is_report"] or run):
        yield "This was not recognised as a bug report. As a model's output, it is well-formed."
    elif run and run["verdict"] == "sound":
        whose = "" if "reported" in run["roles"] else ", which may not be the reporter's release"
        yield f"This output is well-formed, and the fault did not show on {run['label']}{whose}."
    elif run:
        yield f"{run['label']} could not be judged. {run['summary']}"
    else:
        yield "This output is well-formed, so suspect the server's parser or its set-up."
    yield from _not_run(triage)
    if lacked := [each["what"] for each in triage["missing"]]:
        yield f"Still missing: {', '.join(lacked)}."


def _not_run(triage: Triage) -> Iterator[str]:
    for run in triage["runs"][:1]:
        if not run["message"]:
            yield f"It was not replayed: {run['summary'].partition(' It has: ')[0]}"


def _lead_of(run: Run) -> Finding | None:
    return None if run["leading_finding"] is None else run["findings"][run["leading_finding"]]


def _telling(output: Output) -> Finding | None:
    """The finding that the output's own summary leads with."""
    telling = [each for each in output["findings"] if each["kind"] not in _ASIDES]
    return next((each for each in telling if each["message"] in output["summary"]), None)
