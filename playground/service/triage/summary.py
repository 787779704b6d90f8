"""A triage's answer in a few sentences. Someone saw a fault, so it is never an all-clear."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.analysis.bisection import WRONG
from playground.analysis.flags import SetupFinding
from playground.analysis.verdict import BLAME
from playground.model.trace import Cause, Finding
from playground.service.fixes import plugin_offer
from playground.service.triage.judgement import ASIDES, OF_THE_PASTE
from playground.service.triage.replies import Output, Run, Triage

_UNKNOWN = "The cause is not known yet."
_RECONSTRUCTED = (
    "The report has no raw output, so one was reconstructed from its call, and gives the same "
    "wrong reply."
)


class Answer(NamedTuple):
    cause: Cause | None
    sentences: Sequence[str | None]


def add_summary(triage: Triage) -> None:
    cause, sentences = next(_answers(triage))
    triage["cause"], triage["summary"] = cause, " ".join(filter(None, sentences))


def _answers(triage: Triage) -> Iterator[Answer]:
    """The most telling first."""
    chosen = next((each for each in triage["outputs"] if each["capture"] == triage["chosen"]), None)
    judged = [run for run in triage["runs"] if run["message"]]
    theirs = judged[0] if judged else None
    flags = [_of_the_flags(finding) for finding in triage["findings"]]
    wrong = theirs if theirs and theirs["verdict"] in WRONG and "doubt" not in theirs else None
    if wrong and "reported" in wrong["roles"]:
        yield _of_a_parser(triage, wrong)
    yield from flags
    cause = chosen["cause"] if chosen else None
    # Another release's fault comes after what the reporter's own output shows.
    if wrong and cause != "model":
        yield _of_a_parser(triage, wrong)
    lead = _lead_of(theirs) if theirs and theirs["verdict"] not in WRONG else None
    is_open = chosen and not cause and chosen["shows"]
    if theirs and lead and lead["kind"] not in (*ASIDES, *OF_THE_PASTE) and not is_open:
        yield Answer(lead["cause"], [theirs["summary"]])
    if chosen and cause:
        if theirs and cause != "model":
            yield _not_reproduced(triage, theirs, chosen)
        yield Answer(cause, [chosen["summary"], *_not_run(triage)])
    for output in triage["outputs"]:
        if output["cause"]:
            where = f"That is in output {output['capture']}, at line {output['line']}."
            yield Answer(output["cause"], [output["summary"], where])
    yield Answer(None, list(_without_a_finding(triage, chosen, theirs)))


def _of_a_parser(triage: Triage, run: Run) -> Answer:
    lead = _lead_of(run)
    sentences = [f"{run['label']} is at fault.", lead and lead["message"]]
    sentences += [_RECONSTRUCTED] * ("source" in run)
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
    blame = BLAME.get(finding["cause"], "The server is at fault.")
    return Answer(finding["cause"], [blame, finding["message"], finding["remedy"]])


def _not_reproduced(triage: Triage, run: Run, output: Output) -> Answer:
    """The server's own reply shows a fault that its parser does not make here."""
    lead = next(each for each in output["findings"] if each["message"] in output["summary"])
    said = [lead["message"], _of_the_replay(triage, run, is_seen=True)]
    if lead["cause"] == "setup" and not (run["verdict"] == "sound" and _is_theirs(triage, run)):
        return Answer(None, [_UNKNOWN, *said])
    return Answer(lead["cause"], said)


def _without_a_finding(
    triage: Triage, chosen: Output | None, run: Run | None
) -> Iterator[str | None]:
    yield _UNKNOWN
    if error := next((each["value"] for each in triage["found"] if each["what"] == "error"), None):
        yield f"The report has this error: {error.rstrip('.')}."
    yield chosen["shows"] if chosen else None
    lacked = [each["what"] for each in triage["missing"]]
    if not chosen:
        yield "It holds none of the model's output, so nothing could be replayed."
    elif chosen["format"] is None:
        yield f"Its output could not be read. {chosen['summary']}"
    elif "output" in lacked:
        yield "Only the model's raw output can show why, and it is not there."
    elif run and (not chosen["shows"] or run["verdict"] in ("sound", *WRONG)):
        yield _of_the_replay(triage, run, is_seen=bool(chosen["shows"]))
    elif chosen["shows"]:
        pass
    elif not triage["is_report"]:
        yield "This was not recognised as a bug report. As a model's output, it is well-formed."
    else:
        yield "This output is well-formed, so suspect the server's parser or its set-up."
    yield from _not_run(triage)
    if lacked:
        yield f"Still missing: {', '.join(lacked)}."


def _of_the_replay(triage: Triage, run: Run, *, is_seen: bool) -> str:
    """`is_seen` says that the report's output itself shows a fault."""
    label, lead = run["label"], _lead_of(run)
    if lead and "doubt" in run:
        why = f"may not be the reporter's, since {run['doubt']}"
        return f"{label} has a fault with this output that {why}. {lead['message']}"
    if run["verdict"] != "sound":
        return f"{label} could not be judged. {run['summary']}"
    if not is_seen:
        whose = "" if "reported" in run["roles"] else ", which may not be the reporter's release"
        return f"This output is well-formed, and the fault did not show on {label}{whose}."
    replayed = f"{label} reads the same text without that fault here"
    if _is_theirs(triage, run):
        return f"{replayed}, so check that the server really ran with these parsers and tools."
    return f"{replayed}, but it is not the reporter's own release."


def _is_theirs(triage: Triage, run: Run) -> bool:
    return "reported" in run["roles"] and "stand_in" not in triage


def _not_run(triage: Triage) -> Iterator[str]:
    for run in triage["runs"][:1]:
        if not run["message"]:
            yield f"It was not replayed: {run['summary'].partition(' It has: ')[0]}"


def _lead_of(run: Run) -> Finding | None:
    return None if run["leading_finding"] is None else run["findings"][run["leading_finding"]]
