"""Fuzzes chat templates. Run as `python -m tests.fuzz.templates`, with libFuzzer's flags.

The promise: a template is refused with an `InputError`, or it has an outcome and a study. A
definition that comes of it loads. There is no time limit here, so no seed has a long loop.
"""

import json

import atheris

with atheris.instrument_imports(include=["playground"]):
    from playground.engines.ollama.modelfile import read_go_template
    from playground.engines.ollama.templates import tag_in
    from playground.inputs.chat_templates import read_template
    from playground.templates.inference import infer
    from playground.templates.prompts import ChatRequest
    from playground.templates.rendering import compile_template
    from playground.templates.study import study

from parsers.inspection import resolve_format
from playground.model.errors import InputError
from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.playground.templates import own_templates as own

REQUEST = ChatRequest(json.loads(own.request("{}"))["messages"], own.TOOLS)


def check(data):
    try:
        template = read_template(seeds.as_text(data))
        assert tag_in(read_go_template(template.source).source)
        compile_template(template.source)
        inferred = infer(template)
        json.dumps([study(template, REQUEST), inferred])
    except InputError:
        return
    if inferred["outcome"] in ("built_in", "defined"):
        resolve_format(inferred["definition"])


if __name__ == "__main__":
    texts = [own.HERMES, own.THINKS, own.TERN, own.NO_CALLS]
    texts.append(json.dumps({"chat_template": own.TERN, "eos_token": {"content": "<|im_end|>"}}))
    texts.append('FROM m\nTEMPLATE """{{ if .ToolCalls }}<a>{{ end }}"""\nPARSER qwen3\n')
    words = [
        "{{ ",
        " }}",
        " | tojson",
        "call.id",
        "call.function.name",
        "loop.index",
        "\\n",
        "<",
        ">",
    ]
    words += ['"response_template": {"fields": {}}, ', '"added_tokens_decoder": {"1": {}}, ']
    fuzz("templates", check, [text.encode() for text in texts], words, max_length=4096)
