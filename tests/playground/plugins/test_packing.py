"""A plugin runs where Chunkscope is absent, and disturbs nothing there."""

import json
import subprocess
import sys

import pytest

from playground.plugins.packing import plugin_source

ADAPTER = "playground.engines.vllm.plugin"
HERON = {"version": 2, "name": "heron", "extends": "hermes", "rename": {"<tool_call>": "<act>"}}
# As much of an old vLLM as registering needs.
SERVER = {
    "version": "__version__ = VERSION",
    "reasoning": "from registry import Manager as ReasoningParserManager, ReasoningParser",
    "tool_parsers": "from registry import Manager as ToolParserManager, ToolParser",
    "entrypoints/openai/protocol": "class DeltaMessage: pass\nclass FunctionCall: pass",
    "entrypoints/openai/serving_chat": """
class OpenAIServingChat:
    def chat_completion_stream_generator(self, request, result_generator, tokenizer): pass
    chat_completion_full_generator = chat_completion_stream_generator
""",
    "../registry": """
class ToolParser: pass
class ReasoningParser: pass
class Manager:
    kinds = {}
    def register_module(name, module): Manager.kinds[name] = module
""",
    "../parsers/__init__": "OWNER = 'the user'",
}
LOAD = """
import json, runpy, sys
sys.path.insert(0, ".")
path, finders = list(sys.path), len(sys.meta_path)
for file in ("a.py", "b.py", "a.py"):
    runpy.run_path(file)
import parsers, registry
early = [name for name in sys.modules if name.endswith(".parsers")]
formats = {name: kind.entry.format.name for name, kind in registry.Manager.kinds.items()}
print(json.dumps([parsers.OWNER, sys.path == path, len(sys.meta_path) - finders, early, formats]))
"""


@pytest.fixture
def load(tmp_path):
    def run(version):
        for name, text in SERVER.items():
            file = (tmp_path / "vllm" / f"{name}.py").resolve()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace("VERSION", repr(version)))
        (tmp_path / "a.py").write_text(plugin_source(ADAPTER, {"one": "pythonic"}))
        (tmp_path / "b.py").write_text(plugin_source(ADAPTER, {"two": HERON}))
        before = sorted(tmp_path.rglob("*"))
        command = [sys.executable, "-I", "-S", "-B", "-c", LOAD]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert sorted(tmp_path.rglob("*")) == before
        return done

    return run


def test_two_plugins_load_beside_a_users_own_parsers_package(load):
    done = load("0.13.0")
    assert done.stderr == ""
    owner, is_same_path, finders, cores_loaded_early, formats = json.loads(done.stdout)
    assert (owner, is_same_path, finders, cores_loaded_early) == ("the user", True, 2, [])
    assert formats == {"one": "pythonic", "two": "heron"}


def test_a_release_that_it_cannot_serve_is_refused(load):
    assert "cannot serve vLLM 0.7.3" in load("0.7.3").stderr
