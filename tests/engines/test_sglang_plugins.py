"""Files loaded as SGLang's plugins."""

import pytest

from parsers import write
from playground.engines import registry
from playground.engines.host import config
from playground.model.errors import EngineError
from tests.engines.samples_support import CALLS, both, run

# It registers parsers as it is imported, and replaces a class in the function that SGLang calls.
PORTABLE = """\
from sglang.srt.function_call import function_call_parser
from sglang.srt.function_call.pythonic_detector import PythonicDetector

try:
    from sglang.srt.parser.reasoning_parser import Qwen3Detector, ReasoningParser
except ImportError:
    from sglang.srt.reasoning_parser import Qwen3Detector, ReasoningParser


class Brittle(PythonicDetector):
    def parse_streaming_increment(self, text, tools):
        if "!" in text:
            raise ValueError("too loud")
        if "?" in text:
            raise KeyError("unsure")
        return super().parse_streaming_increment(text, tools)


class Shouting(function_call_parser.FunctionCallParser):
    def parse_non_stream(self, text):
        content, calls = super().parse_non_stream(text)
        return content.upper(), calls


function_call_parser.FunctionCallParser.ToolCallParserEnum["mine"] = Brittle
ReasoningParser.DetectorMap["musing"] = Qwen3Detector


def install_patch():
    function_call_parser.FunctionCallParser = Shouting
"""
HOOKED = """\
from sglang.srt.plugins.hook_registry import HookRegistry, HookType


def register():
    target = "sglang.srt.function_call.function_call_parser.FunctionCallParser."
    HookRegistry.register(target + "parse_stream_segments", stream, HookType.AROUND)
    HookRegistry.register("sglang.srt.managers.scheduler.Scheduler.run", print, HookType.BEFORE)


def stream(original, self, text, **options):
    if "!" in text:
        raise KeyError("too loud")
    return original(self, text.replace("Brest", "Cork"), **options)
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plugins")


def use(engine, path, source):
    path.write_text(source, encoding="utf-8")
    config.configure(plugins={engine: path})
    return registry.get(engine)


@pytest.mark.parametrize("engine", ["sglang", "sglang@0.4.10"])
def test_a_plugins_parsers_and_patches_run(engine, folder):
    inventory = use(engine, folder / "portable.py", PORTABLE).inventory()
    assert "mine" in inventory["tool_parsers"]
    assert "musing" in inventory["reasoning_parsers"]
    chunks = ["<think>", "Hm.", "</think>", "So ", "[moon()]"]
    trace = run(engine, chunks, "pythonic", tool_parser="mine", reasoning_parser="musing")
    streamed, whole = both(trace)
    assert (streamed["reasoning"], streamed["tool_calls"]) == ("Hm.", CALLS[1:])
    assert (streamed["content"], whole["content"]) == ("So", "SO")
    # The server answers the first with an error event, and lets the second through.
    for mark, raised in (("!", "ValueError: too loud"), ("?", "KeyError: 'unsure'")):
        failure = run(engine, ["So", mark, "on"], "pythonic", tool_parser="mine")["failure"]
        assert (failure["kind"], failure["step"]) == ("exception", 1)
        assert f"{raised} (portable.py:" in failure["message"]


def test_hooks_are_applied(folder):
    use("sglang", folder / "hooked.py", HOOKED)
    trace = run("sglang", write("pythonic", tool_calls=CALLS[:1]), "pythonic", chunking="whole")
    assert [each["tool_calls"][0]["arguments"]["port"] for each in both(trace)] == ["Cork", "Brest"]
    # Kimi K3's server sends no error event: it only breaks the stream off.
    failure = run("sglang", ["So", "!"], "kimi_k3", reasoning_parser="none")["failure"]
    assert failure["step"] == 1
    assert "KeyError: 'too loud' (hooked.py:" in failure["message"]


@pytest.mark.parametrize(
    ("engine", "source", "said"),
    [
        ("sglang", HOOKED.replace("parse_stream_s", "no_s"), "hook on .*no_segments cannot be"),
        ("sglang@0.4.10", HOOKED, "This release has no sglang.srt.plugins"),
        ("sglang@0.4.10", "def one(): ...\ndef two(): ...", "several functions .*: one, two"),
        ("sglang@0.4.10", "def register():\n    import absent", r"'absent' \(bad.py:2\)"),
    ],
    ids=["hook", "no hooks", "ambiguous", "import"],
)
def test_a_plugin_that_fails_is_refused_with_the_cause(engine, source, said, folder):
    with pytest.raises(EngineError, match=said):
        use(engine, folder / "bad.py", source).inventory()
