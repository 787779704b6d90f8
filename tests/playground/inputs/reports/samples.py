"""Invented reports, and the parts that they are made of."""

import json
import re

from playground.inputs.reports.reader import maybe_report

SCHEMA = {"type": "object", "properties": {"port": {"type": "string"}, "days": {"type": "integer"}}}
TOOLS = [{"type": "function", "function": {"name": "tide", "parameters": SCHEMA}}]
MESSAGES = [{"role": "user", "content": "When is high water?"}]
REQUEST = {"model": "Qwen/Qwen3-8B", "messages": MESSAGES, "tools": TOOLS}


def call(port):
    return f'<tool_call>\n{{"name": "tide", "arguments": {{"port": "{port}"}}}}\n</tool_call>'


def fence(text, language=""):
    return f"```{language}\n{text}\n```"


def response(content, **more):
    message = {"role": "assistant", "content": content, **more}
    return {"id": "a", "choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


def stream(*pieces, id="a"):
    choices = [{"delta": {"content": piece}} for piece in pieces]
    choices.append({"delta": {}, "finish_reason": "stop"})
    events = [json.dumps({"id": id, "choices": [choice]}) for choice in choices]
    return "\n\n".join(f"data: {event}" for event in [*events, "[DONE]"])


GOT, WANTED = call("Cork"), call("Brest")
XML_CALL = (
    "<tool_call>\n<function=tide>\n<parameter=days>\n3\n</parameter>\n</function>\n</tool_call>"
)


def read(body):
    """`body` as the description in a report that says nothing else."""
    return maybe_report(f"[Bug]: A call goes missing\n\n### Describe the bug\n\n{body}\n")


def texts(blocks):
    return [block.text for block in blocks]


def stated(report):
    return {key: fact.value for key, fact in report.setup.items()}


def as_copied(markdown):
    """What a browser gives for the rendered page."""
    text = re.sub(
        r"(?m)^ *```\w*\n?|^#{1,4} (?!.*:$)|`|</?(?:details|summary|code)>|\*\*", "", markdown
    )
    title, _, body = re.sub(r"\n{2,}(?=\S)", "\n", text).partition("\n")
    return (
        f"Skip to content\nNavigation Menu\nCode\nIssues\n1.2k\n{title} #4021\nOpen\n@reporter\n"
        f"Description\nreporter\nopened on Mar 3\n{body}\nActivity\nreporter\nadded \nbug\n"
        "Sign up for free to join this conversation on GitHub.\n"
        "Metadata\nAssignees\nNo one assigned\n"
    )


def as_json(markdown):
    title, _, body = markdown.partition("\n")
    return json.dumps({"body": body.replace("\n", "\r\n"), "comments": [], "title": title[2:]})


VLLM = f"""# [Bug]: The <tool_call> tag ends up in content
### Your current environment

<details>
<summary>The output of <code>python collect_env.py</code></summary>

```text
PyTorch version              : 2.9.0+cu128
Python version               : 3.12.3 (main) [GCC 13.3.0]
[pip3] sglang==0.5.1
[pip3] transformers==4.57.1
vLLM Version                 : 0.13.0
```

</details>

### 🐛 Describe the bug

This worked in 0.12.0. I start the server with:

```bash
vllm serve Qwen/Qwen3-8B --enable-auto-tool-choice \\
  --tool-call-parser hermes --reasoning-parser=qwen3
```

```python
from openai import OpenAI

client = OpenAI(base_url="http://localhost:8000/v1", api_key="EMPTY")
tools = {TOOLS!r}

# Streaming makes no difference.
reply = client.chat.completions.create(
    model="Qwen/Qwen3-8B",
    messages={MESSAGES!r},
    tools=tools,
)
print(reply)
```

I expected:

{fence(WANTED)}

But the model wrote:

{fence(GOT)}

### Before submitting a new issue...

- [x] I searched for similar issues.
"""

SGLANG = f"""# [Bug] An integer comes back as a string
### Checklist

- [x] It is still there in the latest version.

### Describe the bug

With vLLM 0.13.0 this works. Here `days` is "3", though the raw output is right:

{fence(XML_CALL, "xml")}

### Reproduction

```shell
python3 -m sglang.launch_server --model-path Qwen/Qwen3-Coder-30B-A3B-Instruct \\
  --tool-call-parser qwen3_coder
curl http://localhost:30000/v1/chat/completions -d '{json.dumps(REQUEST, indent=2)}'
```

### Environment

```
Python: 3.12.3
sglang: 0.5.6.post2
transformers: 4.57.1
vllm: 0.11.0
```
"""

_ERROR = {"error": {"code": 500, "message": f"Failed to parse input at pos 0: {XML_CALL}"}}
LLAMA_CPP = f"""# Eval bug: status 500 on a second call
### Name and Version

works on:
version: 9100 (0a1b2c3d4)
broken on:
version: 9222 (4d3c2b1a0)

### Operating systems

Linux

### Models

unsloth/Qwen3.5-9B-GGUF

### Problem description & steps to reproduce

Run `llama-server -m /models/model.gguf --jinja -c 8192` and send these tools:

{fence(json.dumps(TOOLS, indent=2), "json")}

### Relevant log output

```shell
srv  params_from_: Chat format: peg-native
srv    operator(): got exception: {json.dumps(_ERROR)}
```
"""

_OLLAMA_REPLY = {
    "model": "qwen3:8b",
    "message": {"role": "assistant", "content": GOT},
    "done": True,
}
OLLAMA = f"""# Calls are returned as text
### What is the issue?

```console
$ curl -s localhost:11434/api/chat -d '{json.dumps(REQUEST | {"model": "qwen3:8b"})}' | jq
{json.dumps(_OLLAMA_REPLY, indent=2)}
```

### Relevant log output

```shell

```

### OS

macOS

### Ollama version

0.12.10
"""

WHOLE = {"vllm": VLLM, "sglang": SGLANG, "llama.cpp": LLAMA_CPP, "ollama": OLLAMA}
