"""Reports for the page, and a stand-in for the engines that the browser tests' server lacks."""

import json

from playwright.sync_api import expect

from playground.service.operations import OPERATIONS
from playground.service.requests import TriageRequest, read

KEY = "sk-proj-Zq81mTw4LbN07xYcVd52HsKe93RgPuAf"
OUTPUT = '<tool_call>\n{"name": "moon", "arguments": {}}\n</tool_call>'
NO_OUTPUT = f"""### Your current environment

```text
vLLM Version                 : 0.13.0
```

### 🐛 Describe the bug

A call with no arguments reaches my client with an empty string <img src=x onerror=alert(1)>.

```sh
vllm serve Qwen/Qwen2.5-7B-Instruct --enable-auto-tool-choice --tool-call-parser hermes
```

```sh
curl localhost:8000/v1/chat/completions -H "Authorization: Bearer {KEY}" -d '{{
  "stream": true, "messages": [{{"role": "user", "content": "Is the moon full?"}}],
  "tools": [{{"type": "function", "function": {{"name": "moon", "parameters": {{}}}}}}]}}'
```
"""
REPORT = f"""{NO_OUTPUT}
The model's raw output:

```
{OUTPUT}
```

Another time it wrote:

```
<tool_call>
{{"name": "moon", "arguments": {{"phase": "<b>new</b>"}}}}
</tool_call>
```
"""


def paste_report(app, text):
    app.fill("input", text)
    settle(app)


def settle(app):
    expect(app["triage"]).to_be_visible()
    expect(app["triage"]).to_have_attribute("data-status", "done")
    app.settle()


def replays(app):
    """Answer with the real first reply, and made-up runs. Gives the requests as they come."""
    asked = []

    def run(role, label, verdict, step, chunking):
        facts = {"roles": [role], "label": label, "verdict": verdict, "step": step}
        made = {"findings": [], "message": {}, "settings": {"chunking": chunking}}
        return facts | made | {"engine": "vllm", "summary": f"It is {verdict}."}

    def answer(route):
        asked.append(route.request.post_data_json)
        first = next(OPERATIONS["triage"](read(TriageRequest, asked[-1])))["triage"]
        last = first | {
            "summary": "vLLM 0.13.0 is at fault.",
            "cause": "parser",
            "runs": [
                run("reported", "vLLM 0.13.0", "faulty", 2, "cuts:4,9,20"),
                run("newest", "vLLM 0.35.0", "sound", None, "whole"),
            ],
            "fixed_in": "0.18.0",
            "needed": [{"engine": "vllm@0.36.0", "label": "vLLM 0.36.0", "size": 0}],
            "test": {"name": "test_moon.py", "text": "def test_moon(): ...\n"},
            "running": None,
            "done": True,
        }
        replies = [{"triage": first}, {}, {"triage": last}]
        route.fulfill(body="".join(f"{json.dumps(reply)}\n" for reply in replies))

    app.page.route("**/chunkscope/triage", answer)
    return asked
