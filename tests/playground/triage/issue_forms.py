"""The parts of a whole issue, and the forms in which one is pasted."""

import json
import re
from typing import NamedTuple


class Issue(NamedTuple):
    title: str
    body: str
    comments: tuple = ()

    def markdown(self):
        return "\n\n".join([f"# {self.title}", self.body, *self.comments]) + "\n"

    def gh_json(self):
        comments = [{"author": {"login": "helper"}, "body": crlf(each)} for each in self.comments]
        return json.dumps({"body": crlf(self.body), "comments": comments, "title": self.title})

    def copied(self):
        head = f"Skip to content\nIssues\nPull requests\n{self.title} #4321\nOpen\nDescription\n"
        posts = [f"reporter\nopened on Mar 3, 2026\n{_rendered(self.body)}\nActivity"]
        posts += [f"helper commented on Mar 4\nMember\n{_rendered(each)}" for each in self.comments]
        return head + "\n".join(posts) + "\nAssignees\nNo one assigned\nLabels\nbug\n"

    def forms(self):
        plain = {"markdown": self.markdown(), "copied": self.copied(), "gh": self.gh_json()}
        return plain | {f"{name}, CRLF": crlf(plain[name]) for name in ("markdown", "copied")}


def crlf(text):
    return text.replace("\n", "\r\n")


def _rendered(markdown):
    """A browser gives no fences, hashes or backticks, and no blank line around a block."""
    parts = re.split(r"\n*^```\w*\n(.*?)\n```$\n*", markdown, flags=re.M | re.S)
    markup = r"(?m)^#+ |`|\*\*|</?(details|summary|code)>|^- \[x\] "
    parts[::2] = [re.sub(markup, "", each) for each in parts[::2]]
    return "\n".join(parts)


def fence(text, language=""):
    return f"```{language}\n{text}\n```"


def paragraphs(*parts):
    return "\n\n".join(parts)


def tool(name, **types):
    schema = {"type": "object", "properties": {key: {"type": t} for key, t in types.items()}}
    return {"type": "function", "function": {"name": name, "parameters": schema}}


def curl(model, *tools, stream=False, path="8000/v1/chat/completions"):
    messages = [{"role": "user", "content": "Help me with the harbour."}]
    body = json.dumps({"model": model, "messages": messages, "tools": tools, "stream": stream})
    header = "-H 'Authorization: Bearer sk-Qw8rT2yU5iO9pA3sD6fG1hJ4'"
    return fence(f"curl http://localhost:{path} \\\n  {header} \\\n  -d '{body}'", "bash")


def script(model, *tools, stream=True):
    code = f"""from openai import OpenAI

client = OpenAI(base_url="http://localhost:8000/v1", api_key="EMPTY")
MODEL = {model!r}
tools = {json.dumps(tools, indent=4)}

reply = client.chat.completions.create(
    model=MODEL,
    messages=[{{"role": "user", "content": "Help me with the harbour."}}],
    tools=tools,
    stream={stream},
)
print(reply)"""
    return fence(code, "python")


def call(name, arguments):
    return {"id": "c1", "type": "function", "function": {"name": name, "arguments": arguments}}


def response(content=None, *calls):
    message = {"role": "assistant", "content": content, "tool_calls": calls}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return fence(json.dumps({"object": "chat.completion", "choices": [choice]}, indent=2), "json")


def stream(name, *pieces):
    rest = [{"function": {"arguments": each}} for each in pieces]
    deltas = [{"tool_calls": [{"index": 0, **each}]} for each in [call(name, ""), *rest]]
    choices = [{"index": 0, "delta": each, "finish_reason": None} for each in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": "tool_calls"})
    events = [json.dumps({"object": "chat.completion.chunk", "choices": [c]}) for c in choices]
    return fence("\n\n".join(f"data: {each}" for each in [*events, "[DONE]"]))


def vllm_form(version, *parts):
    rows = [f"Vulnerability kind {n:<10}: Not affected" for n in range(60)]
    rows += [f"[pip3] nvidia-part{n}-cu12==12.{n}.90" for n in range(80)]
    env = [
        "Collecting environment information...\n==============================\n    System Info",
        "OS                           : Ubuntu 24.04.1 LTS (x86_64)",
        "PyTorch version              : 2.9.0+cu128\nPython version               : 3.12.3",
        "Model name:                  AMD EPYC 9354\nModel:                       17",
        *rows,
        f"[pip3] transformers==4.57.3\nvLLM Version                 : {version}",
        "vLLM Build Flags:\n  CUDA Archs: Not Set; ROCm: Disabled",
    ]
    return paragraphs(
        "### Your current environment",
        "<details>\n<summary>The output of <code>python collect_env.py</code></summary>",
        fence("\n".join(env), "text"),
        "</details>",
        "### 🐛 Describe the bug",
        *parts,
        "### Before submitting a new issue...",
        "- [x] I looked for an issue like this one.",
    )


def sglang_form(version, bug, *steps):
    env = (
        f"Python: 3.12.3\nCUDA available: True\nsglang: {version}\nsgl_kernel: 0.3.21\nvllm: 0.9.1"
    )
    heads = "### Checklist", "- [x] I looked for an issue like this one.", "### Describe the bug"
    return paragraphs(*heads, bug, "### Reproduction", *steps, "### Environment", fence(env))


def llama_form(build, model, *parts, log=""):
    return paragraphs(
        f"### Name and Version\n\nversion: {build} (1a2b3c4d)\nbuilt with GNU 13.3.0 for Linux",
        f"### Operating systems\n\nLinux\n\n### GGML backends\n\nCUDA\n\n### Models\n\n{model}",
        "### Problem description & steps to reproduce",
        *parts,
        "### First Bad Commit\n\n_No response_\n\n### Relevant log output",
        fence(log, "shell"),
    )


def ollama_form(version, *parts, log=""):
    end = f"### OS\n\nLinux\n\n### GPU\n\nNvidia\n\n### Ollama version\n\n{version}"
    log = fence(log, "shell")
    return paragraphs("### What is the issue?", *parts, "### Relevant log output", log, end)
