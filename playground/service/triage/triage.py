"""A report's triage, as a series of answers that grow."""

from collections.abc import Generator
from contextlib import closing
from copy import deepcopy

from playground.model.errors import InputError
from playground.model.trace import Trace
from playground.service.requests import Caller, TriageRequest
from playground.service.triage.reading import first_triage
from playground.service.triage.reconstruction import guesses
from playground.service.triage.replies import Triage
from playground.service.triage.reply import reply_to
from playground.service.triage.subject import read_subject
from playground.service.triage.summary import add_summary


def triage(request: TriageRequest, caller: Caller) -> Generator[Triage | None, None, None]:
    """The first comes before any real engine has run, and the last is `done`.

    `None` comes a few times a second while nothing changes. Closing it ends the runs and installs.
    """
    if request.install and caller is Caller.PUBLIC:
        raise InputError(
            "This server is public, so it runs only the engines that its operator installed. "
            "On your own machine, run: chunkscope triage FILE --install"
        )
    subject = read_subject(request)
    found, evidence = first_triage(subject), None
    guessed = guesses(subject)
    if subject.engine and (subject.raw_text or guessed):
        from playground.service.triage.replay import Replay  # It needs other processes.

        replay = Replay(subject, subject.engine, found, guessed, caller, install=request.install)
        sent = None
        with closing(replay.run()) as work:
            for _ in work:
                state = found["running"], len(found["runs"])
                yield None if state == sent else _written_up(found, replay.evidence)
                sent = state
        evidence = replay.evidence
    yield _written_up({**found, "running": None, "done": True}, evidence)


def _written_up(found: Triage, evidence: Trace | None) -> Triage:
    answer = deepcopy(found)
    add_summary(answer)
    answer["reply"] = reply_to(answer, evidence)
    return answer
