"""The other parsers, as subjects for `timing`. Run in an engine's environment, it times jobs.

Each is set up by the driver that the debugger uses. Only the calls into the parser are timed, not
what a server does around them.
"""

import json
import os
import sys
from functools import partial
from importlib import import_module

from playground.engines.host.worker import no_torch
from playground.engines.sglang import driver as sglang_driver
from playground.engines.transformers import driver as transformers_driver
from playground.engines.vllm import driver as vllm_driver
from tests.bench.timing import time_stream


class Vllm(vllm_driver.Driver):
    def __init__(self, job):
        super().__init__(job)
        self.encoded = [(text, self.tokenizer.encode(text)) for text in self.chunks]
        self.request, self.prompt = self.stream.request, self.stream.backend.renderer.ids

    def run(self, start, stop):
        parse, request, prompt = self.parts.parser.parse_delta, self.request, self.prompt
        chunks = self.encoded[start:stop]
        return [parse(text, ids, request, prompt, finished=False) for text, ids in chunks]

    def finish(self):
        parse = self.parts.parser.parse_delta
        return self.read(parse("", self.stop_ids, self.request, self.prompt, finished=True))

    def read(self, result):
        return result and result.model_dump(exclude_none=True)


class Sglang(sglang_driver.Driver):
    def __init__(self, job):
        super().__init__(job)
        self.chunks = job["chunks"]

    def run(self, start, stop):
        texts = self.chunks[start:stop]
        if reasoning := self.parsers.get("reasoning"):
            texts = [reasoning.parse_stream_chunk(text)[1] or "" for text in texts]
        parse = self.parsers["tool"].parse_stream_segments
        return [parse(text, finished=False, finish_reason=None) for text in texts]

    def read(self, segments):
        calls = [
            {
                "index": call.tool_index,
                "function": {"name": call.name, "arguments": call.parameters},
            }
            for _, found in segments
            for call in found
        ]
        return {"content": "".join(text or "" for text, _ in segments), "tool_calls": calls}

    def finish(self):
        """The parsers' flush, and the arguments that the detector has parsed but not sent."""
        text, tool = self._output.stop, self.parsers["tool"]
        if reasoning := self.parsers.get("reasoning"):
            pairs = reasoning.parse_stream_chunk(text), reasoning.parse_stream_end()
            text = "".join(content or "" for _, content in pairs)
        ending = {"type": "stop"}
        delta = self.read(tool.parse_stream_segments(text, finished=True, finish_reason=ending))
        calls = zip(
            tool.detector.prev_tool_call_arr, tool.detector.streamed_args_for_tool, strict=False
        )
        for index, (call, sent) in list(enumerate(calls))[-1:]:
            full = call.get("arguments", {})
            full = full if isinstance(full, str) else json.dumps(full, ensure_ascii=False)
            if full.startswith(sent):
                function = {"arguments": full.removeprefix(sent)}
                delta["tool_calls"].append({"index": index, "function": function})
        return delta


class Transformers(transformers_driver.Driver):
    def run(self, start, stop):
        feed = self.parser.feed
        return [feed(text) for text in self._job["chunks"][start:stop]]

    def read(self, events):
        return self.delta_of(events)


class Melody:
    def __init__(self, job):
        self.chunks = job["chunks"]
        self.filter = import_module("cohere_melody").PyFilter.cmd4()

    def run(self, start, stop):
        feed = self.filter.write_decoded
        return [feed(text) for text in self.chunks[start:stop]]

    def read(self, result):
        calls = [
            {"index": call.index, "function": {"name": call.name, "arguments": call.arguments}}
            for call in result.tool_calls
        ]
        return {"content": result.content, "tool_calls": calls}

    def finish(self):
        return self.read(self.filter.flush_partials())


SUBJECTS = {"vllm": Vllm, "sglang": Sglang, "transformers": Transformers, "melody": Melody}


def main(peer):
    """A job on each line of the input, and its time and result on each line of the output."""
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # vLLM logs to standard output.
    if peer in ("vllm", "sglang"):
        no_torch.install()
        import_module(f"playground.engines.{peer}.driver").load()
    for job in map(json.loads, sys.stdin):
        reply = time_stream(partial(SUBJECTS[peer], job), len(job["chunks"]))
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
