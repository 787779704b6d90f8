"""From a report to the wrong step in a real release, its fix, and a test that fails there."""

import json

import pytest

from playground.cli import main
from playground.engines.ollama.engine import ENGINE as OLLAMA

SGLANG = """\
### Describe the bug
A tool with no parameters is streamed with empty arguments, and my client cannot read them.

### Reproduction
```sh
python -m sglang.launch_server --model-path Qwen/Qwen2.5-7B-Instruct --tool-call-parser qwen25
```

The model writes:

```
<tool_call>
{"name": "now", "arguments": {}}
</tool_call>
```

### Environment
sglang: 0.5.9
"""
UNCLOSED = """\
### What is the issue?
`ollama run qwen3-coder:30b` fails now and then when it calls a tool. The raw output was:

```
<tool_call>
<function=tide>
<parameter=port>
Brest
</function>
</tool_call>
```

### Ollama version
{}
"""


@pytest.fixture
def triage(tmp_path, capsys):
    def run(report, *options):
        (tmp_path / "report.md").write_text(report)
        assert main(["triage", str(tmp_path / "report.md"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_a_parsers_fault_is_placed_and_dated(triage):
    found = triage(SGLANG)
    theirs, newest = found["runs"]
    assert (theirs["engine"], theirs["verdict"]) == ("sglang@0.5.9", "faulty")
    assert (newest["roles"], newest["verdict"]) == (["newest"], "sound")
    assert found["fixed_in"] in (None, "0.5.11")
    assert found["history"].startswith("It was fixed ")
    assert "base_format_detector.py" in found["reply"]
    assert "sglang" in found["test"]["text"]


def test_a_models_fault_is_not_put_on_the_server_that_refused_it(triage):
    found = triage(UNCLOSED.format(OLLAMA.tested))
    assert (found["cause"], found["test"]) == ("model", None)
    assert found["runs"][0]["engine"] == f"ollama@{OLLAMA.tested}"
    assert found["runs"][0]["message"] is not None
