"""Fuzzes links and runs' files. Run as `python -m tests.fuzz.links`, with libFuzzer's flags.

The promise: any link is ignored, is refused with a sentence, or gives a sound trace. The decoder is
JavaScript, so the real module runs in one deno process, and the request that the page would make
goes to the real handler. Coverage feedback comes from that Python half alone: the decoder is only
seen through which answer it gives.

An input that starts with `#` is the fragment. Any other is the JSON inside a well-made fragment,
and is also made into a run's file, which has the same fields, for the page and the command line.
"""

import base64
import json
import os
import random
import subprocess
import sys
import zlib
from functools import cache
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["playground", "parsers"]):
    # Imported by name, since what is first imported during a run would not be instrumented.
    from playground.analysis import findings, schemas  # noqa: F401
    from playground.engines import registry
    from playground.inputs.examples import load_examples
    from playground.model import limits
    from playground.model.errors import InputError
    from playground.model.settings import Settings
    from playground.service import answers
    from playground.service.requests import Caller, RunRequest
    from playground.service.run_files import with_run_opened

from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.fuzz.traces import check_trace

_OWN_FORMAT = {"version": 1, "base": "hermes", "markers": {"<tool_call>": "<call>"}}
# For each field, values that get past its first check.
_VALUES = {
    "source": [text for _, text in seeds.outputs()],
    "format": ["own", "auto", *dict(seeds.outputs())],
    "definition": [json.dumps(_OWN_FORMAT)],
    "tools": ['[{"name": "tide", "parameters": {"$ref": "#/a", "a": {"required": ["b"]}}}]'],
    "starts_in_reasoning": [True, False],
    "finish_reason": ["stop", "length"],
    "chunking": ["whole", "chars:1", "markers:3", "random:7", "tokens:1", "recorded", "cuts:3,9"],
    "tokenizer": [" ", "a/b"],
    "raw": [True, False],
    "engine": ["builtin", "other"],
    "tool_parser": ["hermes"],
    "reasoning_parser": ["none"],
    "reparse": [True, False],
    "cut_after": [0, 3],
    "capture": [2],
    "step": [0, 3],
    "name": ["Tide"],
    "stream": [{"notes": ["Live."], "fault": "It broke."}, {"notes": [1]}],
    "__proto__": [{"source": 1}],
    "constructor": [None],
}
_ANY_VALUES = (None, True, -1, 0.5, 2**64, 1e300, "", "\ud83d", [], {})


@cache
def _decoder():
    """It has no permissions, and ends when our end of its input closes."""
    deno, driver = (
        Path(sys.executable).with_name("deno"),
        Path(__file__).with_name("link_driver.js"),
    )
    return subprocess.Popen(
        [deno, "run", "--quiet", "--no-prompt", driver, str(limits.MAX_TEXT_BYTES)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
    )


def _open(fragment):
    decoder = _decoder()
    print(json.dumps(fragment), file=decoder.stdin, flush=True)
    line = decoder.stdout.readline()
    assert line, "the decoder threw"
    return json.loads(line)


def _fragment(data):
    return "#v1." + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def _maybe_fields(data):
    try:
        fields = json.loads(data.decode())
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _check_as_a_run_file(data):
    text = '{"chunkscope_run": 1, ' + seeds.as_text(data[1:])
    opened = _open(text)
    assert "request" in opened or opened["problem"].startswith("This ")
    try:
        source, _ = with_run_opened(RunRequest(text, Settings()))
    except InputError:
        return
    if "request" in opened:
        assert json.loads(opened["request"])["source"] == json.loads(json.dumps(source))


@atheris.instrument_func
def check(data):
    if data.startswith(b"{"):
        _check_as_a_run_file(data)
    opened = _open(seeds.as_text(data) if data.startswith(b"#") else _fragment(data))
    if "request" not in opened:
        assert opened["problem"].startswith("This link") if opened else data.startswith(b"#")
        return
    request = json.loads(opened["request"])
    if fields := _maybe_fields(data):
        assert request["source"] == fields.get("source", "")
    if request["engine"] in registry.KEYS:
        request["engine"] = "builtin"  # A real engine is another process, with tests of its own.
    try:
        work = answers.page_task("trace", Caller.PUBLIC, {}, json.dumps(request).encode())
        answer = json.loads(b"".join(answers.with_refusal(work.lines)))
    except InputError as error:
        answer = {"error": str(error)}
    if "error" in answer:
        assert answer["error"]
    else:
        check_trace(answer["trace"], stored='"steps"' in request["source"])


def mutate(data, max_size, seed):
    """Mostly one field at a time, since a change to the bytes seldom leaves a link readable."""
    rng = random.Random(seed)
    fields, way = _maybe_fields(data), rng.random()
    if fields is None or way < 0.15:
        return atheris.Mutate(data, max_size)
    if way < 0.25:
        return atheris.Mutate(_fragment(data).encode()[:max_size], max_size)
    texts = [key for key, value in fields.items() if isinstance(value, str) and value]
    if texts and way < 0.75:
        key = rng.choices(texts, [len(fields[key]) ** 0.5 for key in texts])[0]
        fields[key] = seeds.as_text(atheris.Mutate(seeds.as_bytes(fields[key]), max_size))
    else:
        key = rng.choice([*_VALUES])
        fields[key] = rng.choice(_VALUES[key] if way < 0.95 else _ANY_VALUES)
    return json.dumps(fields).encode()[:max_size]


def _seeds():
    yield b"#" + (seeds.ROOT / "tests/frozen/link-v1.txt").read_bytes().split(b"#")[-1].strip()
    own = {"source": '<call>{"name": "f"}', "format": "own", "definition": json.dumps(_OWN_FORMAT)}
    yield json.dumps(own).encode()
    for example in load_examples():
        said = {key: value for key, value in vars(example.settings).items() if value is not None}
        if "tools" in said:
            said["tools"] = json.dumps(json.loads(said["tools"]))
        yield json.dumps({"source": example.source, **said}).encode()


if __name__ == "__main__":
    os.environ["CHUNKSCOPE_TOKENIZERS"] = ""  # so that no link downloads one
    words = [*seeds.words(), '"$ref": "#"', '"anyOf": [', '"pattern": "', '"enum": [', '"type": ']
    fuzz("links", check, _seeds(), words, max_length=2000, custom_mutator=mutate)
