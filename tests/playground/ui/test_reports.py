"""What the page's routes say of a bug report, besides its triage."""

import pytest

from tests.playground.page_requests import ask

KEY = "sk-proj-Zq81mTw4LbN07xYcVd52HsKe93RgPuAf"
REPORT = f"""### Describe the bug

The call is lost.

```sh
vllm serve Qwen/Qwen3-8B --tool-call-parser hermes --api-key {KEY}
```

### Environment

vLLM Version: 0.13.0
"""
OUTPUT = '\nThe raw output:\n\n```\n<tool_call>{"name": "f", "arguments": {}}</tool_call>\n```\n'


@pytest.mark.parametrize("route", ["trace", "trace_in_parts"])
def test_a_refused_trace_says_whether_its_source_is_a_report(route):
    empty = ask(route, source=REPORT)
    mistaken = ask(route, source=REPORT + OUTPUT, tools="{")
    assert (empty["report"], empty["no_output"]) == (True, True)
    assert (mistaken["report"], mistaken["no_output"]) == (True, False)
    assert list(ask(route, source="plain", tools="{")) == ["error"]
    assert list(ask(route, source=REPORT, tools="{", raw=True)) == ["error"]


def test_keys_are_taken_out_of_a_report_and_what_goes_with_it():
    answer = ask("redact", source=REPORT, others=[f"Bearer {KEY}", "[]"])
    assert KEY not in str(answer)
    assert answer["source"].startswith(REPORT.partition(KEY)[0])
    assert answer["others"][1] == "[]"


def test_model_output_is_left_alone():
    assert ask("redact", source=f"Your key is {KEY}.") == {"is_report": False}
