"""Runs our parser and a peer on the same chunks, in turns, and checks what each gave."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from time import monotonic

import parsers
from playground.engines import registry
from playground.engines.host import environments
from tests.bench import workloads
from tests.bench.timing import time_stream

# Turns are taken until one of these is reached, and the quickest counts.
MAX_TURNS = 25
MAX_SECONDS = 3

# melody comes with vLLM, and reads the same chunks.
_ENGINES = {"vllm": "vllm", "melody": "vllm", "sglang": "sglang", "transformers": "transformers"}
_QUIET = {"HF_HUB_OFFLINE": "1", "TRANSFORMERS_VERBOSITY": "error", "VLLM_LOGGING_LEVEL": "ERROR"}


def chunks_of(recording):
    return [recording.text[start:end] for start, end in pairwise((0, *recording.cuts))]


class Ours:
    def __init__(self, recording, core=parsers):
        self.chunks, self.read = chunks_of(recording), core.openai_delta
        self.parser = core.StreamParser(
            recording.format.name,
            tools=recording.tools,
            starts_in_reasoning=recording.starts_in_reasoning,
        )

    def run(self, start, stop):
        feed = self.parser.feed
        return [feed(text) for text in self.chunks[start:stop]]

    def finish(self):
        return self.read(self.parser.finish())


def time_ours(workload, recording, core=parsers):
    seconds, received = time_stream(lambda: Ours(recording, core), len(recording.cuts))
    assert received == workloads.expected(workload), f"{recording.format.name} misread {workload}"
    return seconds


def turns():
    deadline = monotonic() + MAX_SECONDS
    for turn in range(MAX_TURNS):
        yield turn
        if monotonic() > deadline:
            return


@dataclass(frozen=True)
class Cell:
    """CPU seconds a chunk. The verdict is `right`, `wrong`, or `over` if the peer was stopped."""

    ours: float
    theirs: float
    verdict: str

    @property
    def ratio(self):
        return self.theirs / self.ours


class Peer:
    """A process in the peer's own environment."""

    def __init__(self, name):
        self.engine = engine = _ENGINES[name]
        python = (
            sys.executable
            if name == "transformers"
            else environments.find(registry.get(engine).package).python
        )
        self.process = subprocess.Popen(
            [python, "-m", "tests.bench.peers", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | _QUIET,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def time(self, workload, recording):
        """Seconds a chunk, and the verdict."""
        engine = registry.get(self.engine)
        job = engine.plan(recording, engine.inventory()).job
        assert job["chunks"] == chunks_of(recording)
        print(json.dumps(job), file=self.process.stdin, flush=True)
        seconds, received = json.loads(self.process.stdout.readline())
        right = received == workloads.expected(workload)
        return seconds, "over" if received is None else "right" if right else "wrong"

    def contest(self, workload, recording):
        ours, theirs = [time_ours(workload, recording) for _ in range(2)], []
        for _ in turns():
            seconds, verdict = self.time(workload, recording)
            theirs.append(seconds)
            ours.append(time_ours(workload, recording))
        return Cell(min(ours), min(theirs), verdict)
