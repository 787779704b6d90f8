import json

import pytest

from playground.inputs.reader import read_paste
from playground.inputs.reports.reader import maybe_report
from tests.fuzz import seeds
from tests.playground.inputs.reports.samples import GOT, REQUEST, VLLM, fence, response, stream
from tests.playground.inputs.test_forms import CHUNKED, PARSED, WHOLE

SERVE = fence("vllm serve Qwen/Qwen3-8B --tool-call-parser hermes", "bash")
FILING = f"<tool_call>\n<function=file_issue>\n<parameter=body>\n{VLLM}"


@pytest.mark.parametrize(
    "text",
    [
        f"Running vLLM with `--tool-call-parser hermes`. It ends up in content.\n{fence(GOT)}",
        f"vLLM 0.13.0, --tool-call-parser hermes. Output:\n{fence(GOT)}",
        f"{fence(GOT)}\nThis is what I get on SGLang 0.5.6, with no tool_calls.",
        f"I'm on ollama 0.12.3 and the call comes back as text:\n\n{GOT}\n\nAny ideas?",
        f"vllm 0.13.0 --tool-call-parser hermes\nraw output:\n{GOT}",
        f"{SERVE}\n{fence(GOT)}\nNo call is parsed, tool_calls is empty.",
        f"I get this, and my client fails:\n{fence(GOT)}",
        f"Here is the stream that llama-server sends. It never ends.\n{fence(stream('a'))}",
        f"Let me describe what I see. We use vLLM 0.13.0 and the call is lost:\n{fence(GOT)}",
        f"## Steps to reproduce\nAsk for a tide.\n## Actual behavior\n{fence(GOT)}",
        f"Environment\nvLLM 0.13.0\nActual output\n{GOT}",
        f"使用 vLLM 0.13.0 时工具调用解析失败：\n{fence(GOT)}",
        f"Describe the bug\nllama-server b9222 hangs on this.\n{GOT}",
        f"Here it is.\n{GOT}\nUsing llama.cpp with --jinja, no call is parsed.",
        "We upgraded to vLLM 0.13.0 and tool calls are now empty.",
        "Tool calls are broken on vLLM 0.13.0 with --tool-call-parser hermes.",
        "### What is the issue?\n\nNo calls.\n\n### Ollama version\n\n0.12.3",
        "<think> is not removed #12\nOpen\nreporter opened this issue on Mar 3\nOn vLLM.",
    ],
)
def test_a_short_or_informal_report_is_a_report(text):
    assert maybe_report(text)


@pytest.mark.parametrize(
    "text",
    [
        f"# Tides\n\n## Install\n{fence('pip install tides')}\n\n## Usage\nAsk.\n\n{GOT}",
        f"To enable tools in vLLM 0.13.0, run:\n{SERVE}\nThe model then writes:\n{fence(GOT)}",
        f"Your vLLM 0.13.0 server fails for a missing flag:\n{SERVE}\nI'll restart it.\n{GOT}",
        f"The error comes from vLLM 0.13.0, which lacks `--tool-call-parser`.\n\n{GOT}",
        f"## Plan\nvLLM 0.13.0 is not running. Start it with:\n{SERVE}\n\n{GOT}",
        f"I see that the ollama server failed. Let me check the logs:\n{GOT}",
        f"I ran the tests and got an error from vLLM. Checking the log now.\n{GOT}",
        f"## Steps to reproduce\nStart vLLM.\n## Expected behavior\nA call.\n\nFiling it.\n{GOT}",
        f"They use vLLM 0.13.0 and I get an error.\n</think>\n\n{SERVE}\n{GOT}",
        f"They use vLLM 0.13.0 and I get an error.</think>It is not set:\n{SERVE}",
        f"<think>\nA report is wanted.\n</think>\n{VLLM}",
        f"### Describe the bug\nvLLM 0.13.0 loses a call.\n\nI'll file this now.\n{GOT}",
        f"Sure, here is a draft:\n\n{VLLM}",
        f"{FILING}\n</parameter>\n</function>\n</tool_call>",
        f"Filing it.\n{FILING}\n</parameter>\n</function>\n</tool_call>",
        f"Filing it.\n{FILING}",
        "Filing it.\n<tool_call>" + json.dumps({"name": "file", "arguments": {"body": VLLM}}),
        json.dumps({"name": "file_issue", "parameters": {"title": "vLLM", "body": VLLM}}),
        f"[file_issue(body={VLLM!r})]",
        '{"title": "Tides", "body": "They turn twice a day."}',
        "The tools to call:\n" + fence('[{"name": "tide", "arguments": {"port": "vLLM"}}]', "json"),
        "vLLM is a server for language models, and Ollama is not as fast.",
        f"# Serving with vLLM\n\nStart it:\n{SERVE}\n\nA call is not text:\n{fence(GOT)}",
        "## Steps to reproduce\nOpen the door.\n## Expected behavior\nIt opens.",
        fence(VLLM.replace("```", "~~~")),
        f"$ curl localhost:11434 -d '{json.dumps(REQUEST)}'\n"
        + json.dumps(response("I get an error in vLLM")),
        f"# vLLM 0.13.0 fails on these chunks\nchunks = [{GOT!r}]",
    ],
)
def test_a_models_markdown_and_a_bare_capture_are_not(text):
    assert maybe_report(text) is None


def test_no_sample_or_form_of_paste_is_a_report():
    pastes = [*(text for _, text in seeds.outputs()), *(WHOLE | CHUNKED | PARSED).values()]
    assert [text for text in pastes if maybe_report(text)] == []


def test_the_raw_option_takes_a_report_as_it_is():
    assert read_paste(VLLM, raw=True).text == VLLM
