"""Whole issues on the four servers' forms, each with the set-up that it states."""

import json

from tests.playground.triage.issue_forms import (
    Issue,
    call,
    curl,
    fence,
    llama_form,
    ollama_form,
    response,
    script,
    sglang_form,
    stream,
    tool,
    vllm_form,
)

TIDE = tool("tide", port="string", offset="integer")
EDIT = tool("edit", line="string")
QWEN, CODER = "Qwen/Qwen2.5-7B-Instruct", "Qwen/Qwen3-Coder-30B-A3B-Instruct"
LLAMA = "meta-llama/Llama-3.2-3B-Instruct"
BREST = '<tool_call>\n{"name": "tide", "arguments": {"port": "Brest"}}\n</tool_call>'


def xml(name, key, value):
    return f"<function={name}>\n<parameter={key}>\n{value}\n</parameter>\n</function>"


def vllm(model, parser):
    return fence(f"vllm serve {model} \\\n  --enable-auto-tool-choice --tool-call-parser {parser}")


def sglang(model, parser):
    return fence(f"python -m sglang.launch_server --model-path {model} --tool-call-parser {parser}")


def ollama_reply(name, **arguments):
    calls = [{"function": {"name": name, "arguments": arguments}}]
    message = {"role": "assistant", "content": "", "tool_calls": calls}
    return fence(json.dumps({"model": "m", "message": message, "done": True}), "json")


ISSUES = {
    "extra brace, streamed": (
        Issue(
            "[Bug]: Streamed arguments end in two braces",
            vllm_form(
                "0.13.0",
                "My client fails with a JSONDecodeError when I stream.",
                vllm(QWEN, "hermes"),
                script(QWEN, TIDE),
                "This is what I get:",
                stream("tide", '{"port": "Brest"}}'),
            ),
            ("Does it happen with `stream=False`?", "No, that works."),
        ),
        ("vllm", "0.13.0", QWEN, "hermes"),
    ),
    "negative number, raw": (
        Issue(
            "[Bug]: A negative argument loses the call",
            vllm_form(
                "0.26.0",
                "The tool call is lost.",
                vllm(LLAMA, "pythonic"),
                curl(LLAMA, TIDE),
                "The raw output of the model is:",
                fence("[tide(offset=-5)]"),
                "**Expected:**",
                response(None, call("tide", '{"offset": -5}')),
            ),
            ("Same here on 0.22.0.",),
        ),
        ("vllm", "0.26.0", LLAMA, "pythonic"),
    ),
    "negative number, as content": (
        Issue(
            "[Bug]: Call comes back as content",
            vllm_form(
                "0.13.0",
                vllm(LLAMA, "pythonic"),
                script(LLAMA, TIDE, stream=False),
                "Actual response:",
                response("[tide(offset=-5)]"),
            ),
        ),
        ("vllm", "0.13.0", LLAMA, "pythonic"),
    ),
    "wrong parser": (
        Issue(
            "[Bug]: tool_calls is empty",
            vllm_form(
                "0.26.0",
                vllm(CODER, "hermes"),
                curl(CODER, TIDE),
                "It returns:",
                response(f"<tool_call>\n{xml('tide', 'port', 'Brest')}\n</tool_call>"),
            ),
        ),
        ("vllm", "0.26.0", CODER, "hermes"),
    ),
    "null, expected beside actual": (
        Issue(
            "[Bug] The string null becomes None",
            sglang_form(
                "0.5.9",
                "A string argument arrives with the wrong type.",
                sglang(CODER, "qwen3_coder"),
                curl(CODER, EDIT),
                "Expected:",
                response(None, call("edit", '{"line": "null"}')),
                "Actual:",
                response(None, call("edit", '{"line": null}')),
            ),
        ),
        ("sglang", "0.5.9", CODER, "qwen3_coder"),
    ),
    "two calls, raw": (
        Issue(
            "[Bug] The second call is lost",
            sglang_form(
                "0.5.9",
                "With speculative decoding, parallel calls break.",
                sglang(QWEN, "qwen25"),
                script(QWEN, TIDE),
                "The model generated:",
                fence(f"{BREST}\n{BREST.replace('Brest', 'Cork')}"),
            ),
            ("Which version? I cannot reproduce it on main.",),
        ),
        ("sglang", "0.5.9", QWEN, "qwen25"),
    ),
    "wrong value, not the parser's": (
        Issue(
            "[Bug] Wrong port in the arguments",
            sglang_form(
                "0.5.9",
                "The arguments are wrong.",
                sglang(QWEN, "qwen25"),
                script(QWEN, TIDE),
                "I expected:",
                fence('{"name": "tide", "arguments": {"port": "Brest"}}', "json"),
                "But I get:",
                stream("tide", '{"port": ', '"Cork"}'),
            ),
        ),
        ("sglang", "0.5.9", QWEN, "qwen25"),
    ),
    "indent, expected beside actual": (
        Issue(
            "Eval bug: edits lose a space",
            llama_form(
                9222,
                CODER,
                "Indentation is broken in tool calls.",
                fence("llama-server -m coder.gguf --jinja"),
                curl(CODER, EDIT),
                "The response:",
                response(None, call("edit", '{"line":"   return depth"}')),
                "It should be:",
                fence('{"line": "    return depth"}', "json"),
            ),
        ),
        ("llama.cpp", "9222", CODER, None),
    ),
    "indent, logged": (
        Issue(
            "Eval bug: wrong indentation",
            llama_form(
                9222,
                CODER,
                "The edit tool gets a wrong line.",
                curl(CODER, EDIT),
                log="srv  log_server_r: request: POST /v1/chat/completions 127.0.0.1 200\n"
                f"Parsing chat message: <tool_call>\n{xml('edit', 'line', '    return depth')}\n"
                "</tool_call>\nsrv  update_slots: all slots are idle",
            ),
        ),
        ("llama.cpp", "9222", CODER, None),
    ),
    "ampersand, logged": (
        Issue(
            "Tool call fails",
            ollama_form(
                "0.12.3",
                "With `qwen3-coder:30b` the call never arrives.",
                curl("qwen3-coder:30b", EDIT, path="11434/api/chat"),
                log="time=2026-03-03T10:00:00Z level=TRACE "
                'source=qwen3coder.go:84 msg="qwen events parsed" events='
                + json.dumps(f"[{{raw:\n{xml('edit', 'line', 'if a < b && c:')}\n}}]")
                + " state=0",
            ),
        ),
        ("ollama", "0.12.3", "qwen3-coder:30b", None),
    ),
    "malformed, quoted": (
        Issue(
            "500 on tool calls",
            ollama_form(
                "0.12.3",
                "Some requests fail.",
                curl("gpt-oss:20b", TIDE, path="11434/api/chat"),
                "The error:",
                fence(
                    json.dumps(
                        {
                            "error": "error parsing tool call: "
                            "raw='{\"port\":\"Brest\"]}', err=invalid character ']'"
                        }
                    )
                ),
            ),
            ("Can you post the server's log?",),
        ),
        ("ollama", "0.12.3", "gpt-oss:20b", None),
    ),
    "number for a string": (
        Issue(
            "Argument has the wrong type",
            ollama_form(
                "0.12.3",
                "The port's code should be a string.",
                curl("qwen3:8b", TIDE, path="11434/api/chat"),
                "Response:",
                ollama_reply("tide", port=29),
            ),
        ),
        ("ollama", "0.12.3", "qwen3:8b", None),
    ),
}
