"""An error in the middle of llama-server's stream does not say which token caused it."""

import pytest

from playground.engines import registry
from playground.engines.llama_cpp.listening import Listener
from playground.engines.servers.model import vocabulary_of
from playground.engines.servers.recital import Recital
from playground.model.settings import Settings
from playground.service.sources import make_recording


class FailsAt:
    """Sends content for the first token only, and an error once it has made this many."""

    def __init__(self, script, count):
        vocabulary, ids = vocabulary_of(script)
        self.ids, self.count, self.log = [*ids, vocabulary.index(script.stop)], count, []

    def events(self, _path, body):
        made = self.ids[: min(body["max_tokens"], self.count if "stream" in body else 99)]
        slot = "0.00.000.001 D slot process_toke: id  0 | task 0 |"
        for number, token in enumerate(made, 1):
            self.log.append(
                f"{slot} n_decoded = {number}, n_remaining = 1, next token: {token} 'a'"
            )
        self.log.append(f"{slot} stop processing: n_tokens = 1")
        if "stream" not in body:
            yield {"choices": [{"message": {"content": "abcdef"}, "finish_reason": "stop"}]}
            return
        choice = {"delta": {"content": "a"}, "finish_reason": None}
        yield {"choices": [choice], "timings": {"predicted_n": 1}}
        if len(made) == self.count:
            yield {"error": {"message": "Invalid diff: now finding less tool calls!"}}

    def take_log(self, *_):
        lines, self.log = self.log, []
        return lines


@pytest.mark.parametrize("step", [1, 3, 5, 6])
def test_shorter_streams_find_its_step(step):
    engine = registry.get("llama.cpp")
    recording = make_recording("abcdef", Settings("hermes", chunking="chars:1"))
    plan = engine.plan(recording, {"version": engine.tested})
    recital = Recital(recording, plan, engine.script(plan, recording))
    body = {"max_tokens": recital.script.max_tokens}
    Listener(FailsAt(recital.script, step + 1), recital, body).listen()
    trace = recital.trace({"name": engine.name, "version": engine.tested}, engine.title)
    assert (trace["failure"]["kind"], trace["failure"]["step"]) == ("exception", step)
    assert (trace["message"]["content"], trace["result"]["content"]) == ("a", "abcdef")
